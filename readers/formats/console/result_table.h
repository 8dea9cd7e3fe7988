#pragma once

#include "readers/formats/console/worker_records.h"

namespace trialview {

/// A small table of one evaluation, which has no counter: scores over one row of numbers, or scores against modes
/// either way round.
class ResultTable {
public:
    /// For a line without numbers. Whether it may be one.
    bool noteHeader(std::string_view message);
    bool isOpen() const { return !headings_.empty(); }
    /// Whether the line is a row of the table, or a rule in it. If not, `close` comes next.
    bool takeRow(std::string_view message, std::size_t line);
    /// Adds the results at the place where training now is.
    void close(const WorkerRecords& records, const LogSink& sink);

private:
    struct Result {
        std::string name;
        double value = 0;
        Mode mode = Mode::Global;
        std::size_t line = 0;
    };

    std::vector<std::string> headings_;
    std::vector<Result> results_;
    bool hasModesAbove_ = false;
    std::size_t bareRows_ = 0;
};

}  // namespace trialview
