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
    };

    /// Appends the cells of a line that holds nothing but numbers. Any other line adds none.
    static bool readCells(std::string_view row, std::vector<Cell>& cells);

    /// Whether the line may be one.
    bool noteHeader(std::string_view message);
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
    };

    /// The ways to split one header into names.
    using Splits = std::vector<std::vector<Heading>>;

    void noteFlagColumn(std::span<const Cell> cells);

    // Prose can look like a header: it replaces the last one only once a row fits it.
    Splits candidate_, proven_;
    std::vector<std::string> classHeadings_;
    std::vector<Cell> cells_;
    std::optional<std::int64_t> total_;
    bool hasClassRow_ = false;  ///< Since the last row of training.
};

}  // namespace trialview
