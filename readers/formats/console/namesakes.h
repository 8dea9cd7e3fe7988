#pragma once

#include "readers/formats/console/line_shapes.h"
#include "readers/formats/console/log_lessons.h"
#include "readers/formats/console/log_points.h"

namespace trialview {

/// Keeps apart what lines of several kinds print under one name: an epoch's mean loss from its batches', or the
/// `precision` of one class from another's.
class Namesakes {
public:
    /// A value that is about to be added.
    struct Use {
        const LineShape& shape;
        const ShapeMeaning::Value& value;
        double number = 0;
        Mode mode = Mode::Global;
        std::optional<LogMoment> moment;  ///< None in a log that is numbered by its lines.
        std::string part;                 ///< `class 3`, where the line comes for each.
    };

    LogPoints::TrackId trackFor(const Use& use, const LogSink& sink, LogContext& context);

private:
    /// The kind of line that first printed a name.
    struct Owner {
        std::string shape, title, firstKey;
        std::size_t keys = 0;
        bool printsSteps = false, countsEpisodes = false, isAtEpochs = false;
    };

    static LogPoints::TrackId qualifiedTrack(const Use& use, std::string_view qualifier, const LogSink& sink);
    std::string qualifierOf(const Use& use, LogPoints::TrackId plain, const LogSink& sink, LogContext& context);

    std::map<LogPoints::TrackId, Owner> owners_;
    std::map<std::pair<std::size_t, LogPoints::TrackId>, LogPoints::TrackId> chosen_;  ///< By shape and plain track.
};

}  // namespace trialview
