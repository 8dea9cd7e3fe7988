#pragma once

#include <span>

#include "readers/formats/console/line_fields.h"

namespace trialview {

/// A header such as `Step  samples/sec  MLM Loss`, and later rows of numbers, set apart by spaces or bars.
class HeaderColumns {
public:
    struct Cell {
        double value = 0;
        std::optional<double> total;
        bool isNumber = true, isFlag = false;
        bool mayHaveSmallerUnit = false;  ///< The `1 hr` of `1 hr 06 min`.
    };

    /// Appends the cells of a line that holds nothing but numbers. Any other line adds none.
    static bool readCells(std::string_view row, std::vector<Cell>& cells);

    /// Whether the line may be one, or a rule with the modes of one: `|--- VALID ---|--- TRAIN ---|`.
    bool noteHeader(std::string_view message, std::size_t line);
    bool readRow(std::string_view message, LineFields& fields);
    bool readRow(std::span<const Cell> cells, LineFields& fields);
    /// Of the last row's step, if that was a fraction.
    std::optional<std::int64_t> total() const { return total_; }

    /// YOLO's row `all` under its header `Class Images ...`, which has no counter.
    void noteClassHeader(std::string_view message);
    bool readClassRow(std::string_view message, LineFields& fields);

private:
    struct Heading {
        std::string name;
        Counter counter = Counter::None;
        Mode mode = Mode::Global;
    };

    /// The ways to split one header into names.
    using Splits = std::vector<std::vector<Heading>>;

    static std::vector<Heading> headingsOf(const std::vector<std::string>& names, std::vector<Mode> modes);
    void noteFlagColumn(std::span<const Cell> cells);

    // Prose can look like a header: it replaces the last one only once a row fits it.
    Splits candidate_, proven_;
    std::vector<Mode> groups_;  ///< For each stretch between the bars of the header under `groupsLine_`.
    std::size_t groupsLine_ = 0;
    std::vector<std::string> classHeadings_;
    std::vector<Cell> cells_;
    std::optional<std::int64_t> total_;
    bool hasClassRow_ = false;  ///< Since the last row of training.
};

}  // namespace trialview
