#include "readers/remote/rclone.h"

#include "readers/formats.h"
#include "readers/io/child_process.h"
#include "readers/json/json_value.h"

namespace trialview {
namespace {

/// A value in one of rclone's connection strings.
std::string connectionValue(std::string_view value) {
    std::string quoted = "\"";
    for (const char c : value) quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

/// Runs a program to its end, and hands over each line that it prints. Returns its exit status.
Result<int> runProgram(const std::vector<std::string>& arguments, const std::function<void(std::string_view)>& onLine,
                       const std::stop_token& stop) {
    auto child = ChildProcess::start(arguments, ChildProcess::Errors::WithOutput);
    if (!child)
        return failure("cannot run {}: {}. Remote folders need rclone to be installed", arguments.front(),
                       child.error());
    (*child)->closeInput();  // A question for a password must fail, not wait.
    std::string text;
    std::array<char, 4096> buffer{};
    while (true) {
        const auto got = (*child)->receive(buffer, ChildProcess::Deadline::max(), stop);
        if (!got) return failure("cancelled");
        if (*got == 0) return (*child)->finish();
        text.append(buffer.data(), *got);
        for (std::size_t end = text.find('\n'); end != std::string::npos; end = text.find('\n')) {
            onLine(std::string_view(text).substr(0, end));
            text.erase(0, end + 1);
        }
    }
}

/// rclone does not read ssh's configuration, where clusters usually have their alias, user and port.
std::string sshParameters(const std::string& destination) {
    const std::size_t at = destination.rfind('@');
    std::map<std::string, std::string> settings{{"host", destination.substr(at + 1)}};
    if (at != std::string::npos) settings["user"] = destination.substr(0, at);
    const char* home = std::getenv("HOME");
    const auto expanded = [&](std::string_view path) {
        return path.starts_with("~/") && home != nullptr ? home + std::string(path.substr(1)) : std::string(path);
    };
    const auto onLine = [&](std::string_view line) {
        const std::string_view key = line.substr(0, line.find(' '));
        const std::string_view value = line.substr(std::min(key.size() + 1, line.size()));
        if (key == "hostname" || key == "user" || key == "port")
            settings[key == "hostname" ? "host" : std::string(key)] = value;
        if (key == "identityfile" && std::getenv("SSH_AUTH_SOCK") == nullptr && stampOf(expanded(value)))
            settings.emplace("key_file", expanded(value));
        if (const std::string file = expanded(value.substr(0, value.find(' ')));
            key == "userknownhostsfile" && stampOf(file))
            settings["known_hosts_file"] = file;
    };
    runProgram({"ssh", "-G", "--", destination}, onLine, {}).value_or(0);  // Without ssh, rclone's defaults serve.
    std::string parameters;
    for (const auto& [key, value] : settings) parameters += fmt::format(",{}={}", key, connectionValue(value));
    return parameters;
}

}  // namespace

bool isRemoteLocation(const std::string& location) {
    const std::size_t colon = location.find(':');
    return colon != std::string::npos && colon < location.find('/') && !location.starts_with('-') && !stampOf(location);
}

std::string rcloneSource(const std::string& location, const std::vector<std::string>& remotes) {
    constexpr std::string_view s3 = "s3://";
    if (location.starts_with(s3)) return ":s3,env_auth=true:" + location.substr(s3.size());
    const std::size_t colon = location.find(':');
    const std::string name = location.substr(0, colon);
    const bool known =
        std::ranges::any_of(remotes, [&](const std::string& remote) { return equalsIgnoringCase(remote, name); });
    if (known || name.empty() || contains(name, ",")) return location;
    const std::string path = location.substr(colon + 1);
    return fmt::format(":sftp{}:{}", sshParameters(name), path.starts_with("~/") ? path.substr(2) : path);
}

Result<void> RemoteMirror::sync(SyncScope scope, const std::function<void(SyncProgress)>& onProgress,
                                const std::stop_token& stop) {
    if (source_.empty()) {
        std::vector<std::string> remotes;
        const auto addRemote = [&](std::string_view line) { remotes.emplace_back(line.substr(0, line.find(':'))); };
        const Result<int> listed =
            runProgram({"rclone", "listremotes", "--ask-password=false", "--quiet"}, addRemote, stop);
        if (!listed) return tl::make_unexpected(listed.error());
        source_ = rcloneSource(location_, remotes);
    }
    std::vector<std::string> arguments{
        "rclone", "sync", "--use-json-log", "--stats=500ms", "--stats-log-level=NOTICE", "--ask-password=false",
        "--retries=1", "--low-level-retries=2", "--contimeout=15s", "--timeout=60s", "--multi-thread-streams=0",
        // A running job's files grow while they are copied; the next pass brings the rest.
        "--ignore-checksum", "--local-no-check-updated", "--local-no-preallocate", "--ignore-case", "--filter=- .*/**",
        "--filter=- {site-packages,node_modules,__pycache__}/**"};
    for (const std::string& pattern : logNamePatterns()) arguments.push_back("--filter=+ " + pattern);
    if (scope == SyncScope::WithCheckpoints) arguments.emplace_back("--filter=+ *.{h5,hdf5,keras,tar.gz,tgz}");
    arguments.insert(arguments.end(), {"--filter=- *", "--", source_, folder_.string()});

    std::string firstError;
    std::string lastLine;
    const auto onLine = [&](std::string_view line) {
        const JsonValue entry = parseJson(line).value_or(JsonValue{});
        if (const JsonValue& stats = entry["stats"]; stats.kind == JsonValue::Kind::Object) {
            const auto bytes = [&](std::string_view key) {
                return static_cast<std::uint64_t>(stats[key].integer().value_or(0));
            };
            if (onProgress) onProgress({bytes("bytes"), bytes("totalBytes")});
            return;
        }
        if (!trimmed(line).empty()) lastLine = trimmed(entry["msg"].text.empty() ? line : entry["msg"].text);
        if (firstError.empty() && isOneOf(entry["level"].text, {"error", "critical", "fatal"})) firstError = lastLine;
    };
    const Result<int> status = runProgram(arguments, onLine, stop);
    if (!status) return tl::make_unexpected(status.error());
    if (*status != 0) return failure("rclone: {}", firstError.empty() ? lastLine : firstError);
    return {};
}

}  // namespace trialview
