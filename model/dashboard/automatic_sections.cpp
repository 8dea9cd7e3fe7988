#include "model/dashboard/automatic_sections.h"

#include "model/dashboard/dashboard.h"

namespace trialview {
namespace {

constexpr std::size_t mostKeyCharts = 6;

std::string_view topOfPath(const CatalogEntry& entry) {
    return std::string_view(entry.path).substr(0, entry.path.find('/', 1) + 1);
}

const std::string& chartNameOf(const CatalogEntry& entry) { return entry.family.empty() ? entry.name : entry.family; }

}  // namespace

AutomaticSections::AutomaticSections(const Catalog& catalog, std::string_view suspect) {
    std::size_t charts = 0;
    std::unordered_set<std::string_view> families;
    for (const CatalogEntry& entry : catalog) {
        if (entry.role == KeyRole::Counter) continue;
        if (charts <= mostKeyCharts && (entry.family.empty() || families.insert(entry.family).second))
            charts += entry.reductions.size() + (entry.scalar ? 1 : 0);
    }
    isSmall_ = charts <= mostKeyCharts;
    if (!isSmall_) chooseKeys(catalog, suspect);
    for (const CatalogEntry& entry : catalog) {
        if (entry.role != KeyRole::Counter && !keys_.contains(chartNameOf(entry))) ++sizes_[topOfPath(entry)];
    }
}

void AutomaticSections::chooseKeys(const Catalog& catalog, std::string_view suspect) {
    std::map<KeyRole, std::vector<const CatalogEntry*>> byRole;
    for (const CatalogEntry& entry : catalog) {
        if (entry.role < KeyRole::None) byRole[entry.role].push_back(&entry);
    }
    const auto add = [&](const CatalogEntry& entry) {
        keys_.try_emplace(chartNameOf(entry), static_cast<int>(keys_.size()));
    };
    const auto depthOf = [](const CatalogEntry* entry) { return std::ranges::count(entry->name, '/'); };
    for (auto& [role, entries] : byRole) {
        // Beside `loss`, a metric `train_loss` is the one mean that a trainer prints at its end.
        if (std::ranges::find(entries, "loss", &CatalogEntry::name) != entries.end())
            std::erase_if(entries, [](const CatalogEntry* entry) { return entry->name == "train_loss"; });
        std::ranges::stable_sort(entries, {}, depthOf);
        const auto depth = depthOf(entries.front());
        const auto equals = static_cast<std::size_t>(std::ranges::count(entries, depth, depthOf));
        // One of many equals, such as the score of one task, does not speak for the run.
        if (depth > 0 && equals > (role <= KeyRole::PartOfLoss ? 4U : 2U)) continue;
        std::size_t wanted = role <= KeyRole::Score ? 2 : 1;
        if (role == KeyRole::PartOfLoss) wanted = byRole.contains(KeyRole::WholeLoss) ? 0 : 3;
        for (std::size_t i = 0; i < std::min(wanted, equals) && keys_.size() < mostKeyCharts; ++i) add(*entries[i]);
    }
    const auto suspected = std::ranges::find(catalog, suspect, &CatalogEntry::name);
    if (!suspect.empty() && suspected != catalog.end() && suspected->scalar) add(*suspected);
}

std::string_view AutomaticSections::sectionOf(const CatalogEntry& entry) const {
    if (entry.role == KeyRole::Counter) return counterSection;
    if (isSmall_ || keys_.contains(chartNameOf(entry))) return keySection;
    const std::string_view top = topOfPath(entry);
    return top == "scalars/" || (sizes_.at(top) < 2 && top != "derived/") ? otherSection : top;
}

int AutomaticSections::rankOf(const CatalogEntry& entry) const {
    if (isSmall_) return static_cast<int>(entry.role == KeyRole::PartOfLoss ? KeyRole::WholeLoss : entry.role);
    const auto found = keys_.find(chartNameOf(entry));
    return found != keys_.end() ? found->second : 0;
}

}  // namespace trialview
