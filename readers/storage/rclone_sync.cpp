#include "readers/storage/rclone_sync.h"

#include "model/util/text.h"

namespace trialview {
namespace {

/// Fetching only the new bytes starts rclone twice, which costs about as much as copying this many.
constexpr std::uint64_t smallestExtendedByRclone = 4 << 20;

std::string ruleForPath(char sign, std::string_view path) {
    std::string rule = fmt::format("--filter={} /", sign);
    for (const char c : path) {
        if (contains(R"(*?[]{}\)", {&c, 1})) rule += '\\';
        rule += c;
    }
    return rule;
}

std::vector<std::string> filterArguments(const FileFilter& filter, SyncScope scope, std::string_view folderName,
                                         const std::vector<std::string>& leftOut) {
    std::vector<std::string> arguments{"--ignore-case"};
    for (const std::string& path : leftOut) arguments.push_back(ruleForPath('-', path));
    for (const std::string& rule :
         filter.rules(scope == SyncScope::Logs ? Weight::MaybeData : Weight::Checkpoint, folderName))
        arguments.push_back("--filter=" + rule);
    if (scope == SyncScope::WithCheckpoints) arguments.push_back(fmt::format("--filter=+ {}", modelArchiveGlob));
    arguments.emplace_back("--filter=- *");
    return arguments;
}

/// The latest first, since those are the ones that may be growing.
std::vector<std::string> largeLogsIn(const Staging& staging, const FileFilter& filter) {
    constexpr std::size_t most = 256;
    std::multimap<std::int64_t, std::string, std::greater<>> byTime;
    for (const auto& [path, stamp] : staging.arrivedFiles()) {
        if (stamp.size >= smallestExtendedByRclone &&
            filter.weightOf(path.filename().native()).value_or(Weight::Checkpoint) != Weight::Checkpoint)
            byTime.emplace(stamp.modifiedNanos, path);
    }
    std::vector<std::string> paths;
    for (const auto& [time, path] : byTime) {
        if (paths.size() < most) paths.push_back(path);
    }
    return paths;
}

bool anyMentions(const Result<RcloneErrors>& errors, std::string_view words) {
    return errors &&
           std::ranges::any_of(*errors, [&](const Diagnostic& error) { return contains(error.cause, words); });
}

}  // namespace

RcloneSync::RcloneSync(const std::string& location, const FileFilter& filter)
    : source_(rcloneSource(location)), filter_(filter) {
    while (source_.ends_with('/') && !source_.ends_with(":/")) source_.pop_back();
    folderName_ = source_.substr(source_.find_last_of("/:") + 1);
}

Result<std::size_t> RcloneSync::pass(const Staging& staging, const FetchRequest& request,
                                     std::vector<Diagnostic>& unreadable) {
    const auto [upToDate, isAll] = extendLargeLogs(staging, request);
    if (isAll) return staging.publish(Staging::Pass::Whole);
    // Logs first, so that charts show while the checkpoints come.
    Result<std::size_t> files = sync(staging, request, SyncScope::Logs, upToDate, unreadable);
    if (!files || request.scope == SyncScope::Logs) return files;
    unreadable.clear();
    return sync(staging, request, request.scope, upToDate, unreadable);
}

RcloneSync::UpToDate RcloneSync::extendLargeLogs(const Staging& staging, const FetchRequest& request) const {
    const std::vector<std::string> large = largeLogsIn(staging, filter_);
    if (large.empty()) return {};
    const bool mayBeOneFile = large.front() == folderName_;
    std::vector<std::string> arguments;
    if (!mayBeOneFile) {
        for (const std::string& path : large) arguments.push_back(ruleForPath('+', path));
        arguments.emplace_back("--filter=- *");
    }
    arguments.insert(arguments.end(), {"--", source_});

    const std::vector<RcloneFile> listed = rcloneList(arguments, request.stop);
    const bool isOneFile = mayBeOneFile && listed.size() == 1;
    std::vector<std::string> upToDate;
    for (const RcloneFile& file : listed) {
        if (std::ranges::find(large, file.path) == large.end()) continue;
        const fs::path copy = staging.incoming() / file.path;
        if (const auto had = stampOf(copy); had && had->isCopyOf(file)) upToDate.push_back(file.path);
        std::optional<GrowingCopy> growing = GrowingCopy::of(copy, file.size, smallestExtendedByRclone);
        const std::string remote = isOneFile ? source_ : source_ + (folderName_.empty() ? "" : "/") + file.path;
        const auto fetch = [&](ByteRange range) {
            return rcloneRead(
                remote, range, [&](std::string_view bytes) { return growing->take(bytes); }, request.stop);
        };
        // Whatever fails here, the sync copies whole or reports.
        if (!growing || !std::ranges::all_of(growing->ranges(), fetch)) continue;
        setModified(copy, file.modifiedNanos);
        upToDate.push_back(file.path);
    }
    return {upToDate, isOneFile && !upToDate.empty()};
}

Result<std::size_t> RcloneSync::sync(const Staging& staging, const FetchRequest& request, SyncScope scope,
                                     const std::vector<std::string>& upToDate, std::vector<Diagnostic>& unreadable) {
    const auto showProgress = [&](SyncProgress progress) {
        std::ignore = staging.publish(Staging::Pass::Running);  // A fault is met again, and told, at the end.
        if (request.onProgress) request.onProgress(progress);
    };
    const auto transfer = [&](bool checkSizes) -> Result<RcloneErrors> {
        std::vector<std::string> arguments =
            isOneFile_ ? std::vector<std::string>() : filterArguments(filter_, scope, folderName_, upToDate);
        if (!checkSizes) arguments.emplace_back("--ignore-size");
        arguments.insert(arguments.end(), {"--backup-dir", staging.replaced(), "--", source_, staging.incoming()});
        return rcloneSync(arguments, showProgress, request.stop);
    };

    Result<RcloneErrors> errors = transfer(true);
    if (!isOneFile_ && anyMentions(errors, "single file")) {
        isOneFile_ = true;
        errors = transfer(true);
    }
    // A running job's file grew while it was copied, so rclone dropped the copy. The next pass compares sizes again.
    if (anyMentions(errors, "corrupted on transfer")) errors = transfer(false);
    if (!errors) return tl::make_unexpected(errors.error());

    const auto ofWhole =
        std::ranges::find_if(*errors, [&](const Diagnostic& error) { return isOneFile_ || error.file.empty(); });
    if (ofWhole != errors->end()) {
        std::ignore = staging.publish(Staging::Pass::Failed);
        return failure("rclone: {}", ofWhole->cause);
    }
    std::set<fs::path> paths;
    for (const Diagnostic& error : *errors) {
        if (paths.insert(error.file).second) unreadable.push_back(error);
    }
    return staging.publish(Staging::Pass::Whole, paths);
}

}  // namespace trialview
