#include "readers/loader/trial_loader.h"

#include <unordered_set>

#include "model/util/parallel.h"
#include "readers/loader/file_reports.h"
#include "readers/loader/run_names.h"
#include "readers/storage/location.h"

namespace trialview {
namespace {

std::vector<StoragePtr> storagesAt(const std::vector<fs::path>& locations, const FormatList& formats) {
    std::vector<StoragePtr> storages(locations.size());
    std::ranges::transform(locations, storages.begin(),
                           [&](const fs::path& location) { return openStorage(location, formats.filter()); });
    return storages;
}

/// A run that others may be looking at is never changed.
void giveName(std::shared_ptr<Run>& run, const std::string& name) {
    if (run->name == name) return;
    if (!run->name.empty()) run = std::make_shared<Run>(*run);
    run->name = name;
}

}  // namespace

TrialLoader::TrialLoader(const std::vector<StoragePtr>& storages, LoaderOptions options)
    : options_(std::move(options)) {
    for (const StoragePtr& storage : storages)
        roots_.push_back(std::make_unique<StorageRuns>(storage, *options_.formats, options_.beforeListing));
}

TrialLoader::TrialLoader(const std::vector<fs::path>& locations, const LoaderOptions& options)
    : TrialLoader(storagesAt(locations, *options.formats), options) {}

void TrialLoader::recheckAll(bool distrustTimes) {
    for (const auto& root : roots_) root->tree().queueAll(distrustTimes);
}

void TrialLoader::recheck(const fs::path& path) {
    for (const auto& root : roots_) root->tree().queue(path);
}

std::vector<TrialLoader::FileToRead> TrialLoader::survey(bool waitForTails) {
    std::vector<FileToRead> files;
    progress_ = {};
    tailDue_.reset();
    for (const auto& root : roots_) {
        const Survey survey = root->tree().survey(waitForTails);
        for (const UnreadFile& unread : survey.unread) files.push_back({unread, &root->tree()});
        progress_.totalBytes += survey.totalBytes;
        progress_.doneBytes += survey.totalBytes - survey.unreadBytes;
        progress_.complete = progress_.complete && root->tree().idle() && survey.unread.empty();
        if (survey.tailDue) tailDue_ = std::min(tailDue_.value_or(infinity), *survey.tailDue);
    }
    return files;
}

bool TrialLoader::advance(const Allowance& allowance, const std::stop_token& stop, bool readHeldTails) {
    using Clock = std::chrono::steady_clock;
    const auto deadline = [&] { return allowance.time ? Clock::now() + *allowance.time : Clock::time_point::max(); };
    const Clock::time_point started = Clock::now();
    bool changed = false;
    for (const auto& root : roots_) changed = root->tree().scan(deadline(), stop) || changed;
    lastScanTime_ = Clock::now() - started;

    ReadOptions options{.formats = *options_.formats,
                        .patterns = options_.patterns,
                        .budget = allowance.bytes,
                        .waitForTails = options_.waitForTails && !readHeldTails,
                        .stop = stop,
                        .isFollowed = options_.waitForTails};
    std::vector<FileToRead> files = survey(options.waitForTails);
    if (files.empty()) return changed;
    // What surely gives a chart comes first. Which files the bytes suffice for is settled before threads race for them.
    std::ranges::stable_sort(files, {}, [](const FileToRead& file) { return file.unread.file->weight(); });
    std::size_t count = 0;
    for (std::uint64_t taken = 0; count < files.size() && (count == 0 || taken < allowance.bytes); ++count)
        taken += std::min(files[count].unread.file->unreadBytes(), allowance.bytes) + 1;
    files.resize(count);
    // Setting up a series costs far more than its points, and the head of a huge file may name 50,000.
    const bool isHead =
        allowance.time && progress().doneBytes == 0 && files.front().unread.file->unreadBytes() / 8 > allowance.bytes;
    if (isHead) options.budget /= 16;

    const Clock::time_point end = deadline();
    const auto readIfAllowed = [&](FileToRead& file) {
        const bool allowed = &file == &files.front() || Clock::now() < end;
        file.changed = allowed && !stop.stop_requested() && file.unread.file->read(options);
    };
    // A few large files get all the cores, one file after another. Otherwise each core takes whole files, which serves
    // text better: only a part of its work can be shared.
    constexpr std::uint64_t largeFile = 8 << 20;
    const auto isLarge = [](const FileToRead& file) { return file.unread.file->unreadBytes() >= largeFile; };
    const auto largeFiles = static_cast<std::size_t>(std::ranges::count_if(files, isLarge));
    const auto splits = [&](const FileToRead& file) {
        return isLarge(file) && largeFiles < (file.unread.file->weight() == Weight::Records ? 4 : 1) * coreCount();
    };
    // On a slow disk, a small file costs mostly waiting. A packed one may take much memory.
    const auto mostlyWaits = [&](const FileToRead& file) {
        return file.tree->diskIsSlow() && !isLarge(file) && file.unread.file->path().extension() != ".gz";
    };
    std::vector<FileToRead*> whole, waiting;
    options.threads = coreCount();
    for (FileToRead& file : files) {
        if (splits(file)) {
            readIfAllowed(file);
        } else {
            (mostlyWaits(file) ? waiting : whole).push_back(&file);
        }
    }
    options.threads = 1;
    parallelFor(
        waiting.size(), [&](std::size_t i) { readIfAllowed(*waiting[i]); }, Lookahead::waitingThreads);
    parallelFor(whole.size(), [&](std::size_t i) { readIfAllowed(*whole[i]); });

    for (const FileToRead& file : files) {
        if (file.changed) file.tree->noteNewContents(*file.unread.folder);
        changed = changed || file.changed;
    }
    survey(options.waitForTails);
    return changed;
}

void TrialLoader::listRunsAnew() {
    std::vector<StorageRuns::Entry*> entries;
    std::vector<RootedName> names;
    std::unordered_set<RunId> listed;
    for (const auto& root : roots_) {
        for (auto& [name, entry] : root->named()) {
            entry->position.reset();
            // One opened path may lie inside another.
            if (roots_.size() > 1 && !listed.insert(entry->run->id).second) continue;
            entries.push_back(entry);
            names.push_back({std::move(name), root->storage().address()});
        }
    }
    if (roots_.size() > 1) makeNamesDistinct(names);
    runs_.resize(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
        giveName(entries[i]->run, names[i].name);
        entries[i]->position = i;
        runs_[i] = entries[i]->run;
    }
}

Trial TrialLoader::trial() {
    Trial trial;
    bool needsNaming = false;
    for (const auto& root : roots_) {
        const StorageRuns::Update update = root->update();
        needsNaming = needsNaming || update.needsNaming;
        for (StorageRuns::Entry* entry : update.reassembled) {
            if (!entry->position) continue;
            giveName(entry->run, runs_[*entry->position]->name);
            runs_[*entry->position] = entry->run;
        }
        std::ranges::move(root->diagnostics(), std::back_inserter(trial.diagnostics));
        if (!root->tree().failure().empty()) {
            trial.failures.push_back({root->storage().label(), {}, root->tree().failure()});
        } else if (root->empty() && progress_.complete) {
            FileSurvey files{.formats = options_.formats};
            root->addTo(files, "");
            trial.failures.push_back({root->storage().label(), {}, whyNothingIsReadable(files)});
        }
    }
    if (needsNaming) listRunsAnew();
    trial.runs = runs_;
    if (roots_.size() > 1) {
        std::unordered_set<std::string> said;
        std::erase_if(trial.diagnostics, [&](const Diagnostic& fault) { return !said.insert(fault.text()).second; });
    }
    return trial;
}

FileSurvey TrialLoader::files() {
    trial();
    FileSurvey survey{options_.formats, options_.patterns};
    for (const auto& root : roots_) {
        const Storage& storage = root->storage();
        const fs::path opened(storage.label());
        const fs::path above = root->tree().isOneFile() ? opened.parent_path() : opened;
        root->addTo(survey, roots_.size() > 1 ? (above / "").native() : "");
    }
    return survey;
}

Trial loadTrial(const std::vector<fs::path>& locations, std::shared_ptr<const LogPatterns> patterns) {
    TrialLoader loader(locations, {.patterns = std::move(patterns)});
    loader.advance({}, {});
    return loader.trial();
}

}  // namespace trialview
