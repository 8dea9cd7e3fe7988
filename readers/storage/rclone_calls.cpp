#include "readers/storage/rclone_calls.h"

#include <simdjson.h>

#include "model/util/text.h"
#include "readers/storage/child_process.h"

namespace trialview {
namespace {

/// A value in one of rclone's connection strings.
std::string connectionValue(std::string_view value) {
    std::string quoted = "\"";
    for (const char c : value) quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

/// The first of these environment variables that is set.
std::string_view firstVariableOf(Words names) {
    for (const std::string_view name : names) {
        if (const char* value = std::getenv(std::string(name).c_str()); value != nullptr && *value != '\0')
            return value;
    }
    return {};
}

/// Runs rclone until it ends or `take` has had enough of its output. Returns its exit status.
Result<int> runRclone(const std::vector<std::string>& call, ChildProcess::Errors errors,
                      const std::function<bool(std::string_view)>& take, const std::stop_token& stop) {
    std::vector<std::string> arguments{
        "rclone", "--ask-password=false", "--retries=1", "--low-level-retries=2", "--contimeout=15s", "--timeout=60s",
        // Without these, S3 gets a request for each folder, and one for the time of each file.
        "--fast-list", "--use-server-modtime"};
    arguments.insert(arguments.end(), call.begin(), call.end());
    auto child = ChildProcess::start(arguments, errors);
    if (!child) return failure("cannot run rclone: {}. This location needs rclone to be installed", child.error());
    (*child)->closeInput();  // A question for a password must fail, not wait.
    std::string buffer(1 << 16, '\0');
    while (true) {
        const auto got = (*child)->receive(buffer, ChildProcess::Deadline::max(), stop);
        if (!got) return failure("cancelled");
        if (*got == 0) return (*child)->finish();
        if (!take({buffer.data(), *got})) return -1;
    }
}

Result<int> readRcloneLines(const std::vector<std::string>& call, ChildProcess::Errors errors,
                            const std::function<void(std::string_view)>& onLine, const std::stop_token& stop) {
    std::string text;
    const auto take = [&](std::string_view bytes) {
        text += bytes;
        for (std::size_t end = text.find('\n'); end != std::string::npos; end = text.find('\n')) {
            onLine(std::string_view(text).substr(0, end));
            text.erase(0, end + 1);
        }
        return true;
    };
    return runRclone(call, errors, take, stop);
}

template <class T, class Member>
T memberOr(const Member& member, T otherwise) {
    T value{};
    return member.get(value) == simdjson::SUCCESS ? value : otherwise;
}

/// One line of rclone's log, which is JSON unless rclone failed at its start.
struct RcloneMessage {
    std::string text, level;
    std::string path;  ///< If it is about one file or subfolder.
    std::optional<SyncProgress> progress;
};

RcloneMessage rcloneMessageIn(std::string_view line) {
    simdjson::dom::parser parser;
    const auto entry = parser.parse(line.data(), line.size());
    const auto textOf = [&](const char* key) { return std::string(memberOr(entry[key], std::string_view())); };
    RcloneMessage message{textOf("msg").empty() ? std::string(line) : textOf("msg"), textOf("level")};
    if (textOf("objectType").ends_with(".Object") || textOf("objectType") == "string") message.path = textOf("object");
    if (const auto stats = entry["stats"]; stats.is_object())
        message.progress = {memberOr(stats["bytes"], std::uint64_t{}), memberOr(stats["totalBytes"], std::uint64_t{})};
    return message;
}

/// Of a time such as `2026-12-29T21:24:54.123456789+01:00`.
std::optional<std::int64_t> nanosOfRfc3339(const std::string& text) {
    std::tm parts{}, zone{};
    const char* rest = ::strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
    if (rest == nullptr) return std::nullopt;
    std::string fraction;
    for (rest += *rest == '.' ? 1 : 0; isDigit(*rest); ++rest) fraction += *rest;
    fraction.resize(9, '0');
    if (::strptime(rest, "%z", &zone) == nullptr) return std::nullopt;
    const std::int64_t seconds = ::timegm(&parts) - zone.tm_gmtoff;
    if (seconds < 0 || seconds > std::numeric_limits<std::uint32_t>::max()) return std::nullopt;
    return seconds * 1'000'000'000 + parseInteger(fraction).value_or(0);
}

}  // namespace

bool isRcloneRemote(std::string_view name, const std::stop_token& stop) {
    bool found = false;
    const auto onLine = [&](std::string_view line) {
        found = found || equalsIgnoringCase(line.substr(0, line.find(':')), name);
    };
    return readRcloneLines({"listremotes"}, ChildProcess::Errors::Discard, onLine, stop) && found;
}

std::string rcloneSource(const std::string& location) {
    constexpr std::string_view s3 = "s3://";
    if (!location.starts_with(s3)) return location;
    // rclone takes credentials from the variables of the AWS tools, but not these.
    std::string source = ":s3,env_auth=true";
    if (const auto region = firstVariableOf({"RCLONE_S3_REGION", "AWS_REGION", "AWS_DEFAULT_REGION"}); !region.empty())
        source += ",region=" + connectionValue(region);
    if (const auto url = firstVariableOf({"RCLONE_S3_ENDPOINT", "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"});
        !url.empty()) {
        source += ",endpoint=" + connectionValue(url);
        if (firstVariableOf({"RCLONE_S3_PROVIDER"}).empty()) source += ",provider=Other";
    }
    return source + ":" + location.substr(s3.size());
}

Result<RcloneErrors> rcloneSync(const std::vector<std::string>& arguments,
                                const std::function<void(SyncProgress)>& onProgress, const std::stop_token& stop) {
    std::vector<std::string> call{"sync", "--use-json-log", "--stats=500ms", "--stats-log-level=NOTICE",
                                  "--multi-thread-streams=0",
                                  // One unreadable file must not keep those that were deleted.
                                  "--ignore-errors",
                                  // A running job's files grow while they are copied; the next pass brings the rest.
                                  "--ignore-checksum", "--local-no-check-updated", "--local-no-preallocate"};
    call.insert(call.end(), arguments.begin(), arguments.end());
    RcloneErrors errors;
    std::string lastLine = "it ended without a message";
    const auto onLine = [&](std::string_view line) {
        const RcloneMessage message = rcloneMessageIn(line);
        if (message.progress) return onProgress(*message.progress);
        if (!trimmed(line).empty()) lastLine = trimmed(message.text);
        // The last words of a failed sync only repeat an earlier error.
        const bool isSummary = lastLine.starts_with("Attempt ") || lastLine.starts_with("Failed to sync");
        if (isOneOf(message.level, {"error", "critical", "fatal"}) && !isSummary)
            errors.push_back({message.path, {}, lastLine});
    };
    return readRcloneLines(call, ChildProcess::Errors::WithOutput, onLine, stop).map([&](int status) {
        if (errors.empty()) errors.push_back({{}, {}, lastLine});
        return status == 0 ? RcloneErrors() : errors;
    });
}

std::vector<RcloneFile> rcloneList(const std::vector<std::string>& arguments, const std::stop_token& stop) {
    std::vector<std::string> call{"lsjson", "--recursive", "--files-only", "--no-mimetype"};
    call.insert(call.end(), arguments.begin(), arguments.end());
    std::vector<RcloneFile> files;
    simdjson::dom::parser parser;
    const auto onLine = [&](std::string_view line) {
        if (line.ends_with(',')) line.remove_suffix(1);
        const auto entry = parser.parse(line.data(), line.size());
        if (const auto modified = nanosOfRfc3339(std::string(memberOr(entry["ModTime"], std::string_view())))) {
            files.push_back({std::string(memberOr(entry["Path"], std::string_view())),
                             memberOr(entry["Size"], std::uint64_t{}), *modified});
        }
    };
    return readRcloneLines(call, ChildProcess::Errors::Discard, onLine, stop) ? files : std::vector<RcloneFile>();
}

bool rcloneRead(const std::string& file, ByteRange range, const std::function<bool(std::string_view)>& take,
                const std::stop_token& stop) {
    std::uint64_t got = 0;
    const auto count = [&](std::string_view bytes) {
        got += bytes.size();
        return take(bytes);
    };
    const Result<int> status =
        runRclone({"cat", fmt::format("--offset={}", range.offset), fmt::format("--count={}", range.size), "--", file},
                  ChildProcess::Errors::Discard, count, stop);
    return status == 0 && got == range.size;
}

}  // namespace trialview
