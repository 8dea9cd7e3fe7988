#include "model/compare/series_finder.h"

#include "model/runs/other_names.h"

namespace trialview {
namespace {

using SeriesList = std::vector<const ScalarSeries*>;

enum class IdPart : std::uint8_t { Metric, Name, LastWord, LastWordOfName };
constexpr std::array idParts{IdPart::Metric, IdPart::Name, IdPart::LastWord, IdPart::LastWordOfName};

std::string_view partOfId(const SeriesId& id, IdPart part) {
    const std::string_view text = part == IdPart::Name || part == IdPart::LastWordOfName ? id.name : id.metric;
    return part == IdPart::Metric || part == IdPart::Name ? text : text.substr(text.rfind(' ') + 1);
}

/// `having(part, text)` gives the series whose id has that text in that part.
template <class Having>
SeriesList resolveName(std::string_view name, Having having) {
    const auto split = splitModePrefix(name);
    const auto withOrWithoutMode = [&](IdPart part) {
        SeriesList found = having(part, name);
        if (!found.empty() || !split.first) return found;
        found = having(part, split.second);
        std::erase_if(found, [&](const ScalarSeries* series) { return series->id.mode != split.first; });
        return found;
    };
    if (SeriesList found = withOrWithoutMode(IdPart::Metric); !found.empty()) return found;
    if (SeriesList found = having(IdPart::Name, name); !found.empty()) return found;
    // What joined series were called apart: `val_loss`, `eval/epoch_loss`.
    const MarkedName marked = splitModeMarker(name);
    SeriesList found = having(IdPart::Name, withEpochPrefix(marked.metric));
    std::erase_if(found,
                  [&](const ScalarSeries* s) { return s->id.mode != marked.mode || otherNameOf(s->id).empty(); });
    if (!found.empty()) return found;
    // Scripts and workspaces know a key of several words by its last, which was once all that a log's reader kept.
    found = withOrWithoutMode(IdPart::LastWord);
    // In `Loss Val` it is the mode.
    return found.empty() ? withOrWithoutMode(IdPart::LastWordOfName) : found;
}

}  // namespace

struct SeriesFinder::Index {
    std::array<std::unordered_map<std::string_view, SeriesList>, idParts.size()> byPart;
};

std::pair<std::optional<Mode>, std::string_view> splitModePrefix(std::string_view name) {
    const std::size_t slash = name.find('/');
    const auto mode = slash == std::string_view::npos ? std::nullopt : modeOfWord(name.substr(0, slash));
    return {mode, mode ? name.substr(slash + 1) : name};
}

SeriesList seriesNamed(const Run& run, std::string_view name) {
    return resolveName(name, [&](IdPart part, std::string_view text) {
        SeriesList found;
        for (const ScalarSeries& series : run.scalars) {
            if (partOfId(series.id, part) == text) found.push_back(&series);
        }
        return found;
    });
}

std::vector<NamedMember> membersNamed(const Run& run, std::string_view pattern) {
    const auto [mode, rest] = splitModePrefix(pattern);
    const NamePattern whole(pattern);
    const NamePattern withoutMode(rest);
    std::map<Stars, SeriesList> matches;
    for (const ScalarSeries& series : run.scalars) {
        const SeriesId& id = series.id;
        if (id.metric == pattern || id.name == pattern || (id.mode == mode && id.metric == rest)) return {};
        std::optional<Stars> stars = whole.starsOf(id.metric);
        if (!stars && id.mode == mode) stars = withoutMode.starsOf(id.metric);
        if (stars) matches[*stars].push_back(&series);
    }
    for (std::size_t i = 0, byMetric = matches.size(); byMetric == 0 && i < run.scalars.size(); ++i) {
        if (const auto stars = whole.starsOf(run.scalars[i].id.name)) matches[*stars].push_back(&run.scalars[i]);
    }
    std::vector<NamedMember> members;
    members.reserve(matches.size());
    for (auto& [stars, series] : matches) members.push_back({stars, std::move(series)});
    const auto isNumbered = [](const NamedMember& member) { return allDigits(member.stars.front()); };
    if (whole.prefersNumbers() && std::ranges::any_of(members, isNumbered))
        std::erase_if(members, std::not_fn(isNumbered));
    std::ranges::sort(members, [](const NamedMember& a, const NamedMember& b) {
        return std::ranges::lexicographical_compare(a.stars, b.stars, NaturalOrder());
    });
    return members;
}

SeriesList SeriesFinder::named(const RunPtr& run, std::string_view name) {
    const std::shared_ptr<const Index> index = indexIfWorthwhile(run);
    if (!index) return seriesNamed(*run, name);
    return resolveName(name, [&](IdPart part, std::string_view text) {
        const auto& lists = index->byPart[static_cast<std::size_t>(part)];
        const auto found = lists.find(text);
        return found != lists.end() ? found->second : SeriesList();
    });
}

std::shared_ptr<const SeriesFinder::Index> SeriesFinder::indexIfWorthwhile(const RunPtr& run) {
    // An index costs about as much as this many searches, and a live run is replaced after a screenful of them.
    constexpr std::size_t questionsBeforeIndex = 64;
    constexpr std::size_t fewestSeries = 256;
    if (run->scalars.size() < fewestSeries) return nullptr;

    const std::scoped_lock lock(mutex_);
    if (entries_.size() > 2 * entriesAfterSweep_) {
        std::erase_if(entries_, [](const auto& entry) { return entry.first.expired(); });
        entriesAfterSweep_ = entries_.size();
    }
    Entry& entry = entries_[run];
    if (++entry.questions == questionsBeforeIndex) {
        auto index = std::make_shared<Index>();
        for (const ScalarSeries& series : run->scalars) {
            for (const IdPart part : idParts)
                index->byPart[static_cast<std::size_t>(part)][partOfId(series.id, part)].push_back(&series);
        }
        entry.index = std::move(index);
    }
    return entry.index;
}

}  // namespace trialview
