#include "model/dashboard/chart_list.h"

#include "model/dashboard/automatic_sections.h"

namespace trialview {
namespace {

std::string usualTitleOf(const std::string& id) {
    static const std::map<std::string, std::string> titles{{pinnedSection, "Pinned"},
                                                           {ownSection, "Own charts"},
                                                           {keySection, "Key charts"},
                                                           {otherSection, "Other metrics"},
                                                           {counterSection, "Counters"}};
    return titles.contains(id) ? titles.at(id) : id.substr(0, id.size() - 1);
}

/// In the usual order.
enum class SectionKind : std::uint8_t { Pinned, Own, Key, Evaluation, Hierarchy, Other, Counters };

SectionKind kindOfSection(const std::string& id) {
    if (isUsersSection(id)) return id == pinnedSection ? SectionKind::Pinned : SectionKind::Own;
    if (id == keySection) return SectionKind::Key;
    if (!id.ends_with('/')) return id == counterSection ? SectionKind::Counters : SectionKind::Other;
    return splitModePrefix(id).first ? SectionKind::Evaluation : SectionKind::Hierarchy;
}

}  // namespace

class ChartList::Builder {
public:
    explicit Builder(ChartList& list)
        : list_(list),
          request_(list.request_),
          dashboard_(request_.dashboard),
          isNarrowed_(request_.isSearched || request_.isSelected) {}

    void build() {
        for (const auto& [id, section] : dashboard_.sections) {
            for (const ChartSpec& chart : section.charts) {
                for (const CurveSpec& curve : chart.curves) named_[curve.metric];
                if (standsForName(chart)) placed_.insert(chart.title());
            }
        }
        if (!named_.empty()) lookUpNames();
        for (const auto& [id, section] : dashboard_.sections) addPlaced(id, section);
        if (dashboard_.automatic || isNarrowed_) addAutomatic();
        const auto placeOf = [&](const Draft& draft) {
            const SectionKind kind = kindOfSection(draft.id);
            const auto chosen = std::ranges::find(dashboard_.order, draft.id);
            const bool isNewOwn = chosen == dashboard_.order.end() && kind <= SectionKind::Own;
            return std::tuple(isNewOwn ? -1 : chosen - dashboard_.order.begin(), kind, draft.firstAutomatic);
        };
        std::ranges::stable_sort(drafts_, {}, placeOf);
        for (Draft& draft : drafts_) finish(draft);
    }

private:
    struct Draft {
        std::string id;
        std::vector<Item> placed{}, automatic{};
        std::size_t firstAutomatic = 0;  ///< The catalog's order stays when the user places charts.
    };
    struct Named {
        const CatalogEntry* entry = nullptr;
        bool isChosen = false;
    };

    Draft& draftOf(std::string_view id) {
        const auto [position, isNew] = positions_.try_emplace(id, drafts_.size());
        if (isNew) drafts_.push_back({std::string(id)});
        return drafts_[position->second];
    }

    void lookUpNames() {
        const auto note = [&](const CatalogEntry& entry, bool isChosen) {
            const auto noteName = [&](const std::string& name) {
                if (const auto found = named_.find(name); found != named_.end()) found->second = {&entry, isChosen};
            };
            noteName(entry.name);
            noteName(entry.family);
            for (const std::string& reduction : entry.reductions) noteName(reduction);
        };
        for (const CatalogEntry& entry : *request_.catalog) note(entry, false);
        for (const CatalogEntry* entry : request_.names) note(*entry, true);
    }

    void addPlaced(const std::string& id, const DashboardSection& section) {
        Draft& draft = draftOf(id);
        for (const ChartSpec& chart : section.charts) {
            const CatalogEntry* entry = standsForName(chart) ? named_[chart.curves.front().metric].entry : nullptr;
            const auto isChosen = [&](const CurveSpec& curve) {
                const Named& named = named_[curve.metric];
                return named.isChosen && (named.entry->family != curve.metric || isWhole(*named.entry));
            };
            // A chart that was only moved goes with its name.
            const bool isGone = entry == nullptr && !isUsersSection(id) &&
                                chart == ChartSpec{chart.curves, {}, {}, {}, {}, chart.size} && standsForName(chart) &&
                                nameOrExpression(chart.curves.front().metric).operands.empty();
            if (!isGone && (!isNarrowed_ || id == pinnedSection || std::ranges::any_of(chart.curves, isChosen)))
                draft.placed.push_back({&chart, entry});
        }
    }

    /// Whether all of its family is chosen.
    bool isWhole(const CatalogEntry& member) {
        if (!isNarrowed_) return true;
        if (chosenMembers_.empty()) {
            for (const CatalogEntry* entry : request_.names) ++chosenMembers_[entry->family];
        }
        return chosenMembers_[member.family] >= member.familySize;
    }

    void addAutomatic() {
        const std::optional<AutomaticSections> sections =
            request_.isFlat ? std::nullopt : std::make_optional<AutomaticSections>(*request_.catalog, request_.suspect);
        // A name can be in several collections, and both a scalar and a tensor.
        std::unordered_set<std::string_view> listed, listedTensors;
        std::size_t position = 0;
        for (const CatalogEntry* entry : request_.names) {
            const auto add = [&](const std::string& metric, std::optional<Statistic> statistic) {
                Draft& draft = draftOf(sections ? sections->sectionOf(*entry) : otherSection);
                if (draft.firstAutomatic == 0) draft.firstAutomatic = ++position;
                if (!placed_.empty() || !dashboard_.removed.empty()) {
                    const std::string title = CurveSpec{metric, statistic}.title();
                    if (placed_.contains(title) || (!isNarrowed_ && dashboard_.removed.contains(title))) return;
                }
                draft.automatic.push_back(
                    {nullptr, entry, &metric, statistic, std::nullopt, sections ? sections->rankOf(*entry) : 0});
            };
            const bool isInFamily =
                sections && !entry->family.empty() && !dashboard_.apart.contains(entry->family) && isWhole(*entry);
            const std::string& name = isInFamily ? entry->family : entry->name;
            if (entry->scalar && listed.insert(name).second) add(name, std::nullopt);
            if ((entry->reductions.empty() && !entry->numbers) || !listedTensors.insert(entry->name).second) continue;
            for (const std::string& reduction : entry->reductions) add(reduction, std::nullopt);
            for (const Statistic statistic :
                 {Statistic::Mean, Statistic::Std, Statistic::Min, Statistic::Max, Statistic::L2}) {
                if (request_.isSelected && entry->numbers) add(entry->name, statistic);
            }
        }
    }

    void addByMode(Item item) {
        const std::size_t before = list_.items_.size();
        for (const Mode mode : allModes) {
            item.mode = mode;
            if (request_.split == Split::ByMode && item.entry != nullptr && item.entry->hasMode(mode))
                list_.items_.push_back(item);
        }
        item.mode.reset();
        if (list_.items_.size() == before) list_.items_.push_back(item);
    }

    void finish(Draft& draft) {
        static const DashboardSection untouched;
        const auto found = dashboard_.sections.find(draft.id);
        const DashboardSection& own = found != dashboard_.sections.end() ? found->second : untouched;
        Section section{draft.id, own.title.empty() ? usualTitleOf(draft.id) : own.title, list_.size()};
        section.size = draft.placed.size() + draft.automatic.size();
        const bool waitsForCharts = isUsersSection(draft.id) && !own.title.empty() && !isNarrowed_;
        if ((section.size == 0 && !waitsForCharts) || (own.removed && !isNarrowed_)) return;
        const bool foldsByItself = draft.id == counterSection && !list_.sections_.empty();
        section.folded = (!isNarrowed_ || draft.id == pinnedSection) && own.folded.value_or(foldsByItself);
        if (!section.folded) {
            if (draft.id == keySection) std::ranges::stable_sort(draft.automatic, {}, &Item::rank);
            for (const Item& item : draft.placed) addByMode(item);
            section.placed = list_.size() - section.first;
            for (const Item& item : draft.automatic) addByMode(item);
        }
        section.count = list_.size() - section.first;
        list_.sections_.push_back(std::move(section));
    }

    ChartList& list_;
    const Request& request_;
    const Dashboard& dashboard_;
    bool isNarrowed_;
    std::vector<Draft> drafts_;
    std::unordered_map<std::string_view, std::size_t> positions_, chosenMembers_;
    std::unordered_map<std::string_view, Named> named_;  ///< The metrics of placed charts.
    std::unordered_set<std::string> placed_;
};

ChartList::ChartList(Request request) : request_(std::move(request)) { Builder(*this).build(); }

ChartSpec ChartList::at(std::size_t index) const {
    const Item& item = items_[index / copies()];
    ChartSpec spec = item.chart();
    if (item.mode) spec.mode = item.mode;
    if (!request_.runs.empty()) spec.run = request_.runs[index % copies()];
    return spec;
}

const ChartList::Section& ChartList::sectionAt(std::size_t index) const {
    return *std::ranges::upper_bound(sections_, index, {},
                                     [](const Section& section) { return section.first + section.count; });
}

ChartPlace ChartList::placeAt(std::size_t index) const {
    constexpr std::size_t mostFixed = 500;
    const Section& section = sectionAt(index);
    const Item& item = items_[index / copies()];
    ChartPlace place{section.id, item.chart()};
    const bool hasStatistic = place.chart.curves.front().statistic.has_value();
    const ChartSpec plain{{{place.chart.curves.front().metric}}};
    place.followsFromName = item.entry != nullptr && place.chart == plain && !hasStatistic;
    const std::size_t first = (section.first + section.placed) / copies();
    for (std::size_t i = first; i <= index / copies() && index / copies() < first + mostFixed; ++i)
        place.automatic.push_back(items_[i].chart());
    return place;
}

std::string ChartList::familyAt(std::size_t index) const {
    const CatalogEntry* entry = items_[index / copies()].entry;
    return entry != nullptr ? entry->family : "";
}

std::vector<std::string> splitRunsOf(const Selection& selection, Split split) {
    std::vector<std::string> runs;
    std::unordered_set<std::string_view> groups;
    for (const ChosenRun* run : split == Split::ByRun ? selection.shown() : std::vector<const ChosenRun*>()) {
        if (!selection.grouped || groups.insert(run->group).second)
            runs.push_back(selection.grouped ? run->group : run->id().text());
    }
    return runs;
}

}  // namespace trialview
