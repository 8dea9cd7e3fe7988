#include "readers/loader/parallel_files.h"

#include "model/naming/ranks.h"
#include "readers/kit/format.h"

namespace trialview {
namespace {

struct Coverage {
    Range steps, times;
};

Coverage coverageOf(const Points& points) {
    Coverage coverage{.times = {points.front().time, points.back().time}};
    for (const BlockPtr& block : points.blocks()) coverage.steps.add(block->steps);
    return coverage;
}

template <class R>
Coverage coverageOf(const std::vector<R>& records) {
    Coverage coverage{.times = {records.front().time, records.back().time}};
    for (const R* record : {&records.front(), &records.back()}) coverage.steps.add(static_cast<double>(record->step));
    return coverage;
}

/// One process's file, known by its longest series.
class WrittenFile {
public:
    explicit WrittenFile(Placement& placement) : part(&placement) {
        const SourceContent& content = *part->content;
        if (!content.scalars.empty()) {
            const auto size = [](const ScalarTrack& track) { return track.points.size(); };
            longest = std::ranges::max_element(content.scalars, {}, size)->key.name;
        } else {
            longest = content.histograms.front().key.name;
        }
        own = coverageFor(longest).value_or(Coverage{});
    }

    std::optional<Coverage> coverageFor(std::string_view name) const {
        if (const Points* points = scalar(name)) return coverageOf(*points);
        for (const auto& track : part->content->histograms) {
            if (track.key.name == name) return coverageOf(*track.records);
        }
        return std::nullopt;
    }

    bool runsBeside(const WrittenFile& other) const {
        const std::optional<Coverage> theirs = other.coverageFor(longest);
        if (!theirs || !own.steps.overlaps(theirs->steps) || isCopyOf(other)) return false;
        // The clocks of two hosts differ, so a job may seem to start a little before the last one ended.
        const double together =
            std::min(own.times.high, theirs->times.high) - std::max(own.times.low, theirs->times.low);
        const double shorter = std::min(own.times.high - own.times.low, theirs->times.high - theirs->times.low);
        return together >= shorter / 2;
    }

    Placement* part;
    std::string_view longest;
    Coverage own;
    std::vector<const WrittenFile*> beside;
    std::optional<std::size_t> number;

private:
    const Points* scalar(std::string_view name) const {
        const std::vector<ScalarTrack>& tracks = part->content->scalars;
        const auto found = std::ranges::find_if(tracks, [&](const ScalarTrack& t) { return t.key.name == name; });
        return found != tracks.end() ? &found->points : nullptr;
    }

    bool isCopyOf(const WrittenFile& other) const {
        const Points* mine = scalar(longest);
        const Points* theirs = other.scalar(longest);
        if (mine == nullptr || theirs == nullptr) return own.times.low == other.own.times.low;
        // Ranks may begin with the same value, so the last one that both have must agree too.
        const std::size_t last = std::min(mine->size(), theirs->size()) - 1;
        return std::ranges::all_of(std::array{std::size_t{0}, last}, [&](std::size_t index) {
            const Point a = IndexedPoints(*mine)[index];
            const Point b = IndexedPoints(*theirs)[index];
            return a.step == b.step && a.time == b.time && a.value.bits() == b.value.bits();
        });
    }
};

/// Returns whether any two were written side by side.
bool findNeighbours(std::vector<WrittenFile>& files) {
    std::erase_if(files, [](const WrittenFile& file) { return file.own.times.empty(); });
    std::ranges::stable_sort(files, {}, [](const WrittenFile& file) { return file.own.times.low; });
    bool any = false;
    for (auto file = files.begin(); file != files.end(); ++file) {
        for (auto later = file + 1; later != files.end() && later->own.times.low <= file->own.times.high; ++later) {
            if (!file->runsBeside(*later) && !later->runsBeside(*file)) continue;
            file->beside.push_back(&*later);
            later->beside.push_back(&*file);
            any = true;
        }
    }
    return any;
}

void numberFiles(std::vector<WrittenFile>& files) {
    std::set<std::string_view> shared;
    std::vector<WrittenFile*> byName;
    for (WrittenFile& file : files) {
        if (!file.beside.empty()) shared.insert(file.longest);
        byName.push_back(&file);
    }
    // A second writer of one process, with series of its own, is no worker.
    std::erase_if(byName, [&](const WrittenFile* file) {
        return std::ranges::none_of(shared, [&](std::string_view name) { return file->coverageFor(name).has_value(); });
    });
    // Names hold the time of creation, the host and the process, and do not change as the files grow.
    std::ranges::stable_sort(byName, [](const WrittenFile* a, const WrittenFile* b) {
        return naturalLess(a->part->fileName(), b->part->fileName());
    });
    const auto rankOf = [](const WrittenFile* file) { return rankInName(file->part->fileName()); };
    const bool namesTell = std::ranges::all_of(byName, [&](const WrittenFile* file) {
        return rankOf(file) && std::ranges::none_of(file->beside, [&](const WrittenFile* other) {
                   return rankOf(other) == rankOf(file);
               });
    });
    for (WrittenFile* file : byName) {
        std::set<std::optional<std::size_t>> taken;
        for (const WrittenFile* other : file->beside) taken.insert(other->number);
        std::size_t number = 0;
        while (taken.contains(number)) ++number;
        file->number = number;
        file->part->role.worker = namesTell ? rankOf(file).value_or("") : std::to_string(number);
    }
}

}  // namespace

void numberParallelFiles(std::vector<Placement>& parts) {
    std::map<std::tuple<std::string_view, Mode, std::string_view>, std::vector<Placement*>> byPlace;
    for (Placement& part : parts) {
        const SourceContent& content = *part.content;
        if (content.hasOneWriter && part.usesScalars && (!content.scalars.empty() || !content.histograms.empty()))
            byPlace[{content.format->id, part.role.mode, part.role.seriesName}].push_back(&part);
    }
    for (const auto& [place, own] : byPlace) {
        if (own.size() < 2) continue;
        std::vector<WrittenFile> files;
        for (Placement* part : own) files.emplace_back(*part);
        if (findNeighbours(files)) numberFiles(files);
    }
}

}  // namespace trialview
