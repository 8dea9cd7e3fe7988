#pragma once

#include "model/compare/catalog.h"
#include "model/dashboard/dashboard.h"

namespace trialview {

/// A dashboard's charts in their sections, each split as the options say. With 50,000 names and 1,000 runs it is far
/// too long to spell out, so a chart is made when it is asked for.
class ChartList {
public:
    struct Request {
        Dashboard dashboard;
        std::shared_ptr<const Catalog> catalog;
        std::vector<const CatalogEntry*> names;  ///< Of the catalog, in its order.
        bool isSearched = false;
        /// A saved tensor's statistics are charted only if it was selected, since that reads all of it.
        bool isSelected = false;
        Split split = Split::None;
        std::vector<std::string> runs{};  ///< For a chart per run: from `splitRunsOf`.
        std::string suspect{};            ///< As in AutomaticSections.
        bool isFlat = false;              ///< After the pinned charts comes one for each name, in no section.

        bool operator==(const Request&) const = default;
    };
    struct Section {
        std::string id, title;
        std::size_t first = 0, count = 0;  ///< Among the charts; a folded section has none there.
        std::size_t size = 0;              ///< Before any split, and folded or not.
        std::size_t placed = 0;            ///< How many of `count` the user has placed. They come first.
        bool folded = false;
    };

    explicit ChartList(Request request);
    ChartList(const ChartList&) = delete;
    ChartList& operator=(const ChartList&) = delete;

    const Request& request() const { return request_; }
    const std::vector<Section>& sections() const { return sections_; }
    std::size_t size() const { return items_.size() * copies(); }
    ChartSpec at(std::size_t index) const;
    const Section& sectionAt(std::size_t index) const;
    ChartPlace placeAt(std::size_t index) const;
    /// The family that it shows, or that it is a member of; else empty.
    std::string familyAt(std::size_t index) const;

private:
    struct Item {
        const ChartSpec* placed = nullptr;
        const CatalogEntry* entry = nullptr;  ///< Null for a placed chart that no name stands for.
        const std::string* metric = nullptr;
        std::optional<Statistic> statistic{};
        std::optional<Mode> mode{};
        int rank = 0;

        ChartSpec chart() const {
            if (placed != nullptr) return *placed;
            return ChartSpec{{{*metric, statistic}}};
        }
    };
    class Builder;

    std::size_t copies() const { return std::max<std::size_t>(request_.runs.size(), 1); }

    Request request_;
    std::vector<Item> items_;
    std::vector<Section> sections_;
};

/// The shown runs' ids or the groups, if each gets a chart of its own.
std::vector<std::string> splitRunsOf(const Selection& selection, Split split);

}  // namespace trialview
