#include "model/explain/suspects.h"

#include "model/health/siblings.h"
#include "model/naming/families.h"
#include "model/naming/roles.h"
#include "model/util/parallel.h"

namespace trialview {
namespace {

struct Candidate {
    Suspect suspect;
    double stride = 0;
    double claim = 0;  ///< Its onset, moved by all that speaks for or against it. The lowest comes first.
    bool isWeak = false;
};

double levelIn(const IndexedPoints& points, Range range) { return medianOf(courseOf(points, range, 15).y); }

bool onlyCounts(const Subject& subject, const IndexedPoints& points) {
    if (subject.statistic || !namesProgress(subject.id.metric)) return false;
    const Samples course = courseOf(points, 100);
    return std::ranges::is_sorted(course.y) || std::ranges::is_sorted(course.y, std::greater());
}

/// Judges the members of one family; a series without siblings is a family of one.
class FamilySearch {
public:
    FamilySearch(std::vector<const Subject*> members, const SuspectSearch& search)
        : members_(std::move(members)), search_(search) {
        indexed_.reserve(members_.size());
        std::vector<const IndexedPoints*> all;
        for (const Subject* member : members_) all.push_back(&indexed_.emplace_back(member->points));
        if (all.size() >= Siblings::fewest) siblings_.emplace(std::move(all));
    }

    std::vector<Candidate> candidates() {
        std::vector<Candidate> found;
        for (std::size_t i = 0; i < members_.size(); ++i) {
            if (std::optional<Candidate> candidate = judge(i)) found.push_back(std::move(*candidate));
        }
        std::ranges::stable_sort(found, {}, [](const Candidate& c) { return std::pair(c.isWeak, c.claim); });
        std::vector<Candidate> rows;
        for (auto begin = found.begin(); begin != found.end();) {
            const double together = std::max(1.5 * begin->stride, 0.005 * run());
            auto end = begin + 1;
            while (end != found.end() && end->claim - end[-1].claim <= together) ++end;
            // Of those that moved first, the one that moved farthest speaks for the rest.
            const auto late =
                std::find_if(begin, end, [&](const Candidate& c) { return c.claim > begin->claim + together; });
            Candidate lead = *std::max_element(
                begin, late, [](const Candidate& a, const Candidate& b) { return growthOf(a) < growthOf(b); });
            lead.claim = begin->claim;
            lead.suspect.companions = static_cast<std::size_t>(end - begin) - 1;
            lead.suspect.leftSiblings =
                lead.suspect.leftSiblings && 2 * (lead.suspect.companions + 1) <= members_.size();
            rows.push_back(std::move(lead));
            begin = end;
        }
        return withStragglersJoined(std::move(rows));
    }

private:
    /// How long the run had gone on at the moment.
    double run() const { return std::max(1.0, search_.moment - positionOf(indexed_.front()[0])); }

    static double growthOf(const Candidate& candidate) {
        const Suspect& suspect = candidate.suspect;
        const double least = std::min(std::abs(suspect.from), std::abs(suspect.to));
        return std::isfinite(suspect.to) ? std::abs(suspect.to - suspect.from) / std::max(least, 1e-30) : infinity;
    }

    /// After the first row of a family, the others are one.
    static std::vector<Candidate> withStragglersJoined(std::vector<Candidate> rows) {
        const std::size_t kept = !rows.empty() && rows.front().suspect.companions == 0 ? 2 : 1;
        for (; rows.size() > kept; rows.pop_back()) {
            Suspect& lead = rows[kept - 1].suspect;
            lead.companions += rows.back().suspect.companions + 1;
            lead.leftSiblings = false;
        }
        return rows;
    }

    std::optional<Candidate> judge(std::size_t member) {
        const Subject& subject = *members_[member];
        const IndexedPoints& points = indexed_[member];
        const Range extent{positionOf(points[0]), positionOf(points[points.size() - 1])};
        const double stride = (extent.high - extent.low) / static_cast<double>(points.size() - 1);
        const bool isPassedOver =
            !subject.statistic && std::ranges::find(search_.passedOver, subject.id) != search_.passedOver.end();
        if (isPassedOver || !(stride > 0) || extent.high < search_.moment - 3 * stride || onlyCounts(subject, points))
            return std::nullopt;

        std::optional<Candidate> best;
        const auto consider = [&](const Departure& departure, bool leftSiblings) {
            Candidate candidate = weighed(subject, points, departure, stride, leftSiblings);
            if (healthyRunDoesTheSame(candidate)) return;
            if (!best || std::pair(candidate.isWeak, candidate.claim) < std::pair(best->isWeak, best->claim))
                best = std::move(candidate);
        };
        const bool inLogarithms = hasUnevenNoise(courseOf(points, {extent.low, search_.moment}, 100));
        const auto own = [&](Range range, std::size_t bins) {
            return inLogarithms ? logarithmsOf(courseOf(points, range, bins)) : courseOf(points, range, bins);
        };
        DepartureSearch ownSearch = search_;
        ownSearch.isKeen = !subject.statistic && namesInput(subject.id.metric);
        for (const Departure& departure : departuresOf(own, extent, stride, ownSearch)) consider(departure, false);
        if (const auto leap = leapOf(points, {std::max(search_.earliest, search_.moment - 3 * stride),
                                              std::min(search_.end, search_.moment + 3 * stride)}))
            consider(*leap, false);
        if (!siblings_) return best;
        const auto apart = [&, &siblings = *siblings_](Range range, std::size_t bins) {
            return siblings.ownCourse(member, range, bins);
        };
        const std::optional<Candidate> byItself = best;
        for (const Departure& departure : departuresOf(apart, extent, stride, search_)) {
            // Its own course dates it better, unless the siblings show it sooner.
            const bool isKnown = byItself && !byItself->isWeak && byItself->suspect.departure.clear <= departure.clear;
            if (!isKnown || departure.onset <= byItself->suspect.departure.clear)
                consider(isKnown ? byItself->suspect.departure : departure, true);
        }
        return best;
    }

    Candidate weighed(const Subject& subject, const IndexedPoints& points, const Departure& departure, double stride,
                      bool leftSiblings) const {
        const double onset = departure.onset;
        const double lag = search_.moment - onset;
        const double until =
            std::min(search_.end, std::max(search_.moment, departure.clear + 2 * (departure.clear - onset)));
        const std::size_t last = std::max<std::size_t>(1, indexAt(points, std::nextafter(until, infinity))) - 1;
        const double width = std::min(5 * stride, (until - departure.clear) / 2);
        Suspect suspect{subject,
                        departure,
                        points[std::min(indexAt(points, onset), points.size() - 1)].step,
                        levelIn(points, {onset - std::max(10 * stride, 2 * departure.resolution), onset - stride / 2}),
                        levelIn(points, {std::min(until - width, positionOf(points[last])), until}),
                        leftSiblings};
        if (!std::isfinite(points[last].value.toDouble()) && departure.clear >= until)
            suspect.to = points[last].value.toDouble();
        const bool isInput = !subject.statistic && namesInput(subject.id.metric);
        const double doubt = std::max({departure.clear - onset, 2 * stride, 0.01 * run()});
        suspect.followed = lag < -(isInput ? doubt : stride);

        // It left its course somewhere since its previous point.
        Candidate candidate{std::move(suspect), stride, onset - departure.resolution / 2};
        if (isInput) candidate.claim -= doubt;
        if (leftSiblings) candidate.claim -= stride;
        // A result of evaluation is never ahead of training.
        if (isEvaluation(subject.id.mode)) candidate.claim = std::max(onset, search_.moment);
        const bool isOldNews =
            !departure.keepsMoving && lag > (isInput ? 0.5 : 0.15) * run() && !std::isfinite(search_.earliest);
        const bool isWarmUp = lag > 0.85 * run() && !std::isfinite(search_.earliest);
        // A schedule lowers the rate, and may set it back to where it was.
        const auto highestBefore = [&] {
            const Samples before = courseOf(points, {-infinity, onset - stride}, 500);
            return before.y.empty() ? 0 : std::ranges::max(before.y);
        };
        const bool isScheduled = search_.asksForCause && namesLearningRate(subject.id.metric) &&
                                 (departure.sign < 0 || (lag > 0.05 * run() && !departure.keepsMoving &&
                                                         candidate.suspect.to <= 1.25 * highestBefore()));
        // It may differ from its siblings only because they moved.
        const bool stoodStill = std::isfinite(candidate.suspect.to) &&
                                departure.sign * (candidate.suspect.to - candidate.suspect.from) <= 0;
        candidate.isWeak =
            isOldNews || isWarmUp || isScheduled || stoodStill || growthOf(candidate) < (isInput ? 0.01 : 0.1);
        return candidate;
    }

    bool healthyRunDoesTheSame(const Candidate& candidate) const {
        if (search_.healthy == nullptr) return false;
        const Suspect& suspect = candidate.suspect;
        const auto twin = std::ranges::find_if(*search_.healthy, [&](const Subject& other) {
            return other.id == suspect.subject.id && other.kind == suspect.subject.kind;
        });
        if (twin == search_.healthy->end()) return false;
        const IndexedPoints points(twin->points);
        const double until = std::max(search_.moment, suspect.departure.clear);
        const double from = levelIn(
            points, {suspect.departure.onset - 10 * candidate.stride, suspect.departure.onset - candidate.stride / 2});
        const double to =
            levelIn(points, {std::max(suspect.departure.clear - candidate.stride / 2, until - 5 * candidate.stride),
                             until + candidate.stride / 2});
        return ((to - from) / std::abs(from)) / ((suspect.to - suspect.from) / std::abs(suspect.from)) > 0.6;
    }

    std::vector<const Subject*> members_;
    const SuspectSearch& search_;
    std::vector<IndexedPoints> indexed_;
    std::optional<Siblings> siblings_;
};

}  // namespace

std::string Suspect::detail() const {
    std::string text = std::isfinite(to) ? fmt::format("{} from about {} to {}", to > from ? "rose" : "fell",
                                                       roundedText(from, 3), roundedText(to, 3))
                                         : "became " + exactText(to);
    if (subject.statistic) text = "its root mean square " + text;
    if (leftSiblings) text = "left its siblings: " + text;
    if (companions > 0)
        text += fmt::format(", with {} of {}", counted(companions, "other"), familyPatternOf(subject.id.name));
    return followed ? "followed: " + text : text;
}

std::vector<Suspect> suspectsAmong(const std::vector<Subject>& subjects, const SuspectSearch& search,
                                   const std::stop_token& stop) {
    std::map<std::tuple<std::string, SeriesKind, Mode>, std::vector<const Subject*>> byPattern;
    for (const Subject& subject : subjects)
        byPattern[{familyPatternOf(subject.id.name), subject.kind, subject.id.mode}].push_back(&subject);
    std::vector<std::vector<const Subject*>> families;
    families.reserve(byPattern.size());
    for (auto& [pattern, members] : byPattern) families.push_back(std::move(members));
    std::vector<std::vector<Candidate>> found(families.size());
    parallelFor(families.size(), [&](std::size_t i) {
        if (!stop.stop_requested()) found[i] = FamilySearch(families[i], search).candidates();
    });

    std::vector<Candidate> all;
    for (std::vector<Candidate>& own : found) std::ranges::move(own, std::back_inserter(all));
    std::erase_if(all, [](const Candidate& candidate) { return candidate.isWeak; });
    std::ranges::stable_sort(all, {},
                             [](const Candidate& c) { return std::pair(c.claim, -c.suspect.departure.strength); });
    std::vector<Suspect> suspects;
    suspects.reserve(all.size());
    for (Candidate& candidate : all) suspects.push_back(std::move(candidate.suspect));
    return suspects;
}

}  // namespace trialview
