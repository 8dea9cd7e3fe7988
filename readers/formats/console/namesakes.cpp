#include "readers/formats/console/namesakes.h"

namespace trialview {
namespace {

LogPoints::Tier tierOf(const Namesakes::Use& use) {
    return use.moment ? LogPoints::Tier::Records : LogPoints::Tier::Uncounted;
}

}  // namespace

std::string Namesakes::qualifierOf(const Use& use, LogPoints::TrackId plain, const LogSink& sink, LogContext& context) {
    const ShapeMeaning& meaning = use.shape.meaning();
    // The `best` of `psnr: 30 best: 31` belongs to the line's first key.
    const bool isFirst = &use.value == &meaning.values.front();
    const std::string firstKey = !isFirst && use.moment && !meaning.hasCounter() ? meaning.values.front().name : "";
    const bool printsSteps = use.moment && use.moment->origin == LogMoment::Origin::PrintedStep;
    const bool countsEpisodes =
        printsSteps && std::ranges::count(meaning.counts, ShapeMeaning::Rank::Episode, &ShapeMeaning::Count::rank) > 0;
    const bool isAtEpochs = use.moment && use.moment->origin == LogMoment::Origin::Epoch && meaning.epoch;
    const std::size_t keys = meaning.values.size();
    const auto [known, isNew] = owners_.try_emplace(
        plain, Owner{use.shape.key(), meaning.title, firstKey, keys, printsSteps, countsEpisodes, isAtEpochs});
    const Owner& owner = known->second;
    const bool isUntitled = meaning.title.empty() && owner.title.empty();
    const std::string& title = isUntitled ? firstKey : meaning.title;
    const std::string& ownersTitle = isUntitled ? owner.firstKey : owner.title;
    std::set<std::pair<std::string, std::string>>& titled = context.lessons.titledNames;
    if (titled.contains({owner.shape, use.value.name})) return title;
    if (isNew || owner.shape == use.shape.key()) return {};

    // An evaluation measures the same, whether a step or the end of an epoch called for it.
    if (!meaning.evaluates && !isEvaluation(use.mode) && use.moment && sink.points.countOf(plain) > 1) {
        if (owner.printsSteps && !printsSteps && !std::isnan(use.moment->epoch)) return "epoch";
        if (printsSteps && (owner.isAtEpochs || (owner.printsSteps && owner.countsEpisodes != countsEpisodes)))
            return countsEpisodes ? "episode" : "step";
    }
    if (use.moment && !sink.points.contradicts(plain, use.moment->step, use.number)) return {};
    // An evaluation once training is over, as of the best weights, is not the last point of the curve.
    constexpr std::size_t shortestCurve = 3;
    if ((title.empty() || title == ownersTitle) && use.moment && !meaning.hasCounter() &&
        !sink.points.standingOf(plain).isCounted && sink.points.countOf(plain) >= shortestCurve &&
        sink.points.hasOnePointAStep(plain))
        return "2";
    if (title == ownersTitle) return printsSteps && owner.printsSteps && keys != owner.keys ? "2" : "";
    // Of two that begin together, neither is the main one.
    if (!ownersTitle.empty() && sink.points.countOf(plain) == 1 && titled.emplace(owner.shape, use.value.name).second)
        context.noteLesson();
    return title;
}

LogPoints::TrackId Namesakes::qualifiedTrack(const Use& use, std::string_view qualifier, const LogSink& sink) {
    const std::string ending = " (" + std::string(qualifier) + ")";
    const std::string name = use.value.name + ending;
    const MarkedName marked = splitModeMarker(use.value.name, use.mode);
    const Mode mode = use.mode != Mode::Global ? use.mode : marked.mode;
    const LogPoints::TrackId track = sink.points.trackFor(sink.builder, {name, 0, mode}, sink.worker, tierOf(use));
    sink.builder.track(track).key.stem = (use.value.stem.empty() ? marked.metric : use.value.stem) + ending;
    return track;
}

LogPoints::TrackId Namesakes::trackFor(const Use& use, const LogSink& sink, LogContext& context) {
    if (!use.part.empty()) return qualifiedTrack(use, use.part, sink);
    const LogPoints::TrackId plain =
        sink.points.trackFor(sink.builder, {use.value.name, 0, use.mode}, sink.worker, tierOf(use));
    const auto [chosen, isNew] = chosen_.try_emplace({use.shape.id(), plain}, plain);
    if (!isNew && !use.shape.key().empty()) return chosen->second;

    const std::string qualifier = qualifierOf(use, plain, sink, context);
    if (qualifier.empty()) {
        if (!use.value.stem.empty()) sink.builder.track(plain).key.stem = use.value.stem;
        return chosen->second = plain;
    }
    return chosen->second = qualifiedTrack(use, qualifier, sink);
}

}  // namespace trialview
