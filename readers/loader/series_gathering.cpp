#include "readers/loader/series_gathering.h"

#include <deque>
#include <unordered_set>

#include "model/runs/copies.h"
#include "model/runs/timelines.h"
#include "model/series/repeats.h"
#include "model/util/parallel.h"
#include "readers/kit/name_index.h"
#include "readers/loader/copy_removal.h"

namespace trialview {
namespace {

/// The rules for modes in docs/formats/README.md, but for the twin.
SeriesId identify(const TrackKey& key, const Role& role, const std::string& name) {
    const std::string& stem = key.stem.empty() ? name : key.stem;
    const std::string& worker = key.worker.empty() ? role.worker : key.worker;
    if (key.fixedMode) return {name, stem, worker, *key.fixedMode};
    MarkedName marked = splitModeMarker(stem, key.mode != Mode::Global ? key.mode : role.mode);
    return {name, std::move(marked.metric), worker, marked.mode};
}

/// Series in the order of their first appearance.
template <class Series>
class SeriesList {
public:
    Series& operator[](SeriesId&& id) {
        const auto idAt = [&](std::size_t i) -> const SeriesId& { return all_[i].id; };
        const std::size_t position = index_.findOrAdd(id.name, id.worker, id.mode, all_.size(), idAt);
        if (position == all_.size()) all_.emplace_back().id = std::move(id);
        return all_[position];
    }
    std::vector<Series>& all() { return all_; }

private:
    NameIndex index_;
    std::vector<Series> all_;
};

using EvalMetrics = std::unordered_set<std::string>;

void addEvalMetrics(const Placement& part, EvalMetrics& metrics) {
    if (part.role.mode != Mode::Global) return;
    for (const ScalarTrack& track : part.content->scalars) {
        if (track.key.mode != Mode::Global && part.content->format->recordsModes) continue;
        SeriesId id = identify(track.key, part.role, track.key.name);
        if (id.mode == Mode::Eval) metrics.insert(std::move(id.metric));
    }
}

bool givesScalars(const Placement& part) { return part.usesScalars && !part.content->scalars.empty(); }

/// Where equal points are real, only a file that begins as an earlier one does is its copy, as far as that one goes.
Points joinedFiles(std::span<const SeriesFile> files, BlockMemo& memo) {
    Points all;
    for (auto file = files.begin(); file != files.end(); ++file) {
        std::size_t copied = 0;
        for (auto earlier = files.begin(); earlier != file; ++earlier) {
            if (earlier->points->size() > copied && beginAlike(*earlier->points, *file->points, &memo))
                copied = earlier->points->size();
        }
        const Points added = pointsAfter(*file->points, copied, &memo);
        for (const BlockPtr& block : added.blocks()) all.append(block);
    }
    return all;
}

bool hasRealRepeats(const ScalarTrack& track) {
    double highestStep = -infinity;
    return track.repeatsAreReal && std::ranges::any_of(track.points.blocks(), [&](const BlockPtr& block) {
               return block->mayRepeatPoints || block->steps.low <= std::exchange(highestStep, block->steps.high);
           });
}

struct GatheredSeries : SourcedSeries {
    SeriesFile firstFile;
    std::vector<SeriesFile> files;  ///< Empty while there is only the first, as is usual.
    bool measuresAgain = false;

    /// A log may print a series in two kinds of line, of which only one names the mode. Neither is a later start.
    void mergeTracksOfOneFile(std::deque<Points>& merged, BlockMemo& memo) {
        std::vector<SeriesFile> distinct;
        for (const SeriesFile& next : files) {
            if (distinct.empty() || distinct.back().part != next.part) {
                distinct.push_back(next);
            } else {
                distinct.back().points =
                    &merged.emplace_back(interleaved(*distinct.back().points, *next.points, &memo));
            }
        }
        files = std::move(distinct);
    }

    void joinFiles(const StartFinder& finder, BlockMemo& memo) {
        const bool keepsRepeats = repeatsAreReal || measuresAgain;
        if (files.empty()) {
            starts = finder.startsIn({&firstFile, 1});
        } else {
            std::deque<Points> merged;
            mergeTracksOfOneFile(merged, memo);
            orderAsWritten(files);
            starts = finder.startsIn(files);
            recordedEvidence = nullptr;
            points = keepsRepeats ? joinedFiles(files, memo) : Points();
            for (std::size_t i = 0; !keepsRepeats && i < files.size(); ++i) points.append(*files[i].points);
        }
        if (!keepsRepeats) points = withoutRepeats(std::move(points), &memo);
    }
};

std::vector<SourcedSeries> gatherScalars(const std::vector<Placement>& parts, const FormatList& formats,
                                         const StartFinder& finder, BlockMemo& memo) {
    const auto twinsSpanRun = [](const Placement& part) {
        return part.content->format->twins == Format::Twins::InTheRun;
    };
    std::map<const Format*, EvalMetrics> ofRun;
    for (const Placement& part : parts) {
        if (givesScalars(part) && twinsSpanRun(part)) addEvalMetrics(part, ofRun[part.content->format]);
    }
    std::map<std::size_t, SeriesList<GatheredSeries>> byFormat;
    for (const Placement& part : parts) {
        if (!givesScalars(part)) continue;
        EvalMetrics ofFile;
        if (!twinsSpanRun(part)) addEvalMetrics(part, ofFile);
        const EvalMetrics& twins = twinsSpanRun(part) ? ofRun[part.content->format] : ofFile;
        const std::size_t format = formats.positionOf(part.content->format);
        SeriesList<GatheredSeries>& list = byFormat[format];
        const std::vector<ScalarTrack>& tracks = part.content->scalars;
        std::vector<std::pair<SeriesId, Points>> found(tracks.size());
        parallelForMany(tracks.size(), [&](std::size_t i) {
            const TrackKey& key = tracks[i].key;
            SeriesId id = identify(key, part.role, part.role.seriesName.empty() ? key.name : part.role.seriesName);
            if (id.mode == Mode::Global && !key.fixedMode && !twins.empty() && twins.contains(id.metric))
                id.mode = Mode::Train;
            found[i] = {std::move(id), tracks[i].points};
        });
        if (list.all().empty()) list.all().reserve(tracks.size());
        for (std::size_t i = 0; i < tracks.size(); ++i) {
            const ScalarTrack& track = tracks[i];
            GatheredSeries& series = list[std::move(found[i].first)];
            const bool first = series.points.empty();
            series.format = format;
            if (first) {
                series.file = part.path;
                series.firstFile = {&part, &track.points};
                series.points = std::move(found[i].second);
                series.startsAreKnown = part.content->hasOneWriter;
                series.recordedEvidence = track.evidence.get();
            } else {
                if (series.files.empty()) series.files.push_back(series.firstFile);
                series.files.push_back({&part, &track.points});
            }
            series.repeatsAreReal = series.repeatsAreReal || hasRealRepeats(track);
            series.measuresAgain = series.measuresAgain || track.measuresAgain;
            series.stepIsBorrowed = (first || series.stepIsBorrowed) && track.stepIsBorrowed;
            series.epochOffset = first || series.epochOffset == track.epochOffset ? track.epochOffset : std::nullopt;
        }
    }
    std::vector<SourcedSeries> all;
    for (auto& [format, list] : byFormat) {
        std::vector<GatheredSeries>& gathered = list.all();
        const std::size_t before = all.size();
        all.resize(before + gathered.size());
        parallelForMany(gathered.size(), [&](std::size_t i) {
            GatheredSeries& series = gathered[i];
            series.joinFiles(finder, memo);
            all[before + i] = std::move(static_cast<SourcedSeries&>(series));
        });
    }
    return all;
}

/// Leaves out what an earlier file gave (a copy of a file adds nothing), and a shape whose values are there too.
template <class R>
std::shared_ptr<const std::vector<R>> joinRecords(const std::vector<std::shared_ptr<const std::vector<R>>>& lists) {
    if (lists.size() == 1) return lists.front();
    auto all = std::make_shared<std::vector<R>>();
    all->reserve(lists.size());
    for (const auto& list : lists) all->insert(all->end(), list->begin(), list->end());
    // The usual trial has a file for each step, and then nothing can repeat.
    if (std::ranges::adjacent_find(*all, std::greater_equal(), &R::globalStep) == all->end()) return all;

    all->clear();
    std::set<std::pair<std::int64_t, double>> earlier;
    std::unordered_set<std::int64_t> withValues;
    for (const auto& list : lists) {
        for (const R& record : *list) {
            if (std::isnan(record.time) || !earlier.contains({record.globalStep, record.time})) all->push_back(record);
        }
        for (const R& record : *list) {
            if (!std::isnan(record.time)) earlier.emplace(record.globalStep, record.time);
            if (record.store) withValues.insert(record.globalStep);
        }
    }
    std::erase_if(*all, [&](const R& record) { return !record.store && withValues.contains(record.globalStep); });
    // Checkpoints and saved shapes have no order of writing but their steps.
    if (std::ranges::any_of(*all, [](const R& record) { return std::isnan(record.time); }))
        std::ranges::stable_sort(*all, {}, &R::globalStep);
    return all;
}

/// Joins series of records, and asks for the timelines of those that need one.
class RecordGathering {
public:
    RecordGathering(const std::vector<Placement>& parts, const StartFinder& finder,
                    std::vector<TimelineRequest>& requests)
        : parts_(parts), finder_(finder), requests_(requests) {}

    template <class R>
    void gather(std::vector<RecordTrack<R>> SourceContent::*tracks, std::vector<RecordSeries<R>>& all) {
        SeriesList<Gathered<R>> gathered;
        for (const Placement& part : parts_) {
            for (const RecordTrack<R>& track : (*part.content).*tracks)
                gathered[identify(track.key, part.role, track.key.name)].files.emplace_back(&part, track.records);
        }
        all.reserve(gathered.all().size());  // The requests point into it.
        for (Gathered<R>& series : gathered.all())
            join(series, all.emplace_back(RecordSeries<R>{std::move(series.id)}));
    }

private:
    template <class R>
    struct Gathered {
        SeriesId id;
        std::vector<std::pair<const Placement*, std::shared_ptr<const std::vector<R>>>> files;
    };

    template <class R>
    void join(Gathered<R>& gathered, RecordSeries<R>& series) {
        const bool startsAreKnown = std::ranges::all_of(gathered.files, [](const auto& file) {
            return file.first->content->hasOneWriter && !std::isnan(file.second->front().time);
        });
        if (startsAreKnown)
            std::ranges::stable_sort(gathered.files, {}, [](const auto& file) { return file.second->front().time; });
        std::vector<std::shared_ptr<const std::vector<R>>> lists;
        for (const auto& [part, records] : gathered.files) lists.push_back(records);
        series.records = joinRecords(lists);
        const bool stepsRise =
            std::ranges::adjacent_find(*series.records, std::greater_equal(), &R::step) == series.records->end();
        if (stepsRise && !(startsAreKnown && finder_.knowsRestarts())) return;

        std::vector<SeriesFile> files;
        for (std::size_t i = 0; startsAreKnown && i < lists.size(); ++i)
            files.push_back({gathered.files[i].first, &moments_.emplace_back(momentsOf(*lists[i]))});
        const std::vector<FileStart>& starts =
            starts_.emplace_back(files.empty() ? std::vector<FileStart>() : finder_.startsIn(files));
        requests_.push_back({&series.id,
                             &moments_.emplace_back(momentsOf(*series.records)),
                             starts,
                             {.startsAreKnown = startsAreKnown},
                             &series.timeline,
                             true});
    }

    const std::vector<Placement>& parts_;
    const StartFinder& finder_;
    std::vector<TimelineRequest>& requests_;
    std::deque<Points> moments_;
    std::deque<std::vector<FileStart>> starts_;
};

}  // namespace

void gatherSeries(RunDraft& draft, const FormatList& formats, BlockMemo& memo, Run& run) {
    const StartFinder finder(draft.parts);
    std::vector<SourcedSeries> scalars = gatherScalars(draft.parts, formats, finder, memo);
    removeCopiesAmong(scalars, memo, draft.diagnostics);
    std::vector<TimelineRequest> requests;
    for (SourcedSeries& series : scalars) {
        const StepEvidence known{.startsAreKnown = series.startsAreKnown,
                                 .stepsAreEpochs = series.epochOffset.has_value()};
        if (series.starts.empty() && series.id.worker.empty() && risesAsWritten(series.points, known.stepsAreEpochs))
            continue;
        requests.push_back({&series.id, &series.points, series.starts,
                            series.recordedEvidence != nullptr ? *series.recordedEvidence : known, &series.timeline});
    }
    RecordGathering records(draft.parts, finder, requests);
    records.gather(&SourceContent::tensors, run.tensors);
    records.gather(&SourceContent::histograms, run.histograms);
    records.gather(&SourceContent::media, run.media);
    readTimelines(std::move(requests), memo);
    run.scalars.reserve(scalars.size());
    for (ScalarSeries& series : scalars) run.scalars.push_back(std::move(series));
}

}  // namespace trialview
