#pragma once

#include "readers/formats/console/shape_meaning.h"

namespace trialview {

/// What was noticed on the way through a line, besides its fields.
struct LineRemarks {
    bool epochIsNamed = false, epochIsPlural = false;
    bool mayOpenWithRank = false;                      ///< `(0/4)`
    bool isFromRuntime = false;                        ///< A C++ source file of the framework printed it.
    bool quotes = false, saves = false, ends = false;  ///< See `Remark`.
    bool hasEvaluated = false, hasTrained = false;     ///< Whether some value is of evaluation, and of training.
};

/// Judges a line as a whole once its fields are known: it is a record, a heading, or neither.
ShapeMeaning judged(ShapeMeaning meaning, const LineRemarks& remarks, std::string_view message,
                    std::size_t messageNumbers);

}  // namespace trialview
