#include "tests/support/loopback_remote.h"

#include <fmt/format.h>

#include <QStandardPaths>

#include "readers/storage/ssh/sftp_sync.h"
#include "tests/support/programs.h"

namespace trialview::testing {

namespace fs = std::filesystem;

std::string rcloneWithS3Server() {
    const std::string program = qEnvironmentVariable("TRIALVIEW_S3_SERVER", "rclone").toStdString();
    return contains(runToEnd({program, "serve", "s3", "--help"}).output, "--auth-key") ? program : "";
}

LoopbackRemote::LoopbackRemote() {
    // None of the user's credentials, remotes or proxies may take part.
    std::vector<std::string> names;
    for (char** entry = environ; *entry != nullptr; ++entry) names.emplace_back(split(*entry, '=').front());
    for (const std::string& name : names) {
        if (name.starts_with("AWS_") || name.starts_with("RCLONE_") || name.starts_with("SSH_") ||
            lowered(name).ends_with("_proxy"))
            environment_.set(name, std::nullopt);
    }
    environment_.set("HOME", home_.path());
    environment_.set("XDG_CACHE_HOME", home_.path("cache"));
    environment_.set("RCLONE_CONFIG", home_.write("rclone.conf", ""));
    environment_.set("AWS_EC2_METADATA_DISABLED", "true");
    environment_.set("AWS_ACCESS_KEY_ID", "dummy");
    environment_.set("AWS_SECRET_ACCESS_KEY", "dummy-secret");
}

LoopbackRemote::~LoopbackRemote() { closeSshSessions(); }

Result<void> LoopbackRemote::serve(const std::string& protocol) {
    if (protocol == "sftp") return serveSftp();
    if (protocol == "s3") return serveS3();
    prefix_ = "lab:";
    return start({"rclone", "serve", "webdav"}).map([&](const std::string& port) {
        home_.write("rclone.conf", fmt::format("[lab]\ntype = webdav\nurl = http://127.0.0.1:{}\n", port));
    });
}

Result<void> LoopbackRemote::serveSftp() {
    prefix_ = "cluster:";
    for (const char* key : {"user_key", "host_key"}) {
        const ProgramOutcome made = runToEnd({"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", home_.path(key)});
        if (made.status != 0) return failure("ssh-keygen: {}", made.output);
    }
    const Result<std::string> port = start(
        {"rclone", "serve", "sftp", "--key", home_.path("host_key"), "--authorized-keys", home_.path("user_key.pub")});
    return port.map([&](const std::string& number) {
        home_.write("known_hosts", fmt::format("[127.0.0.1]:{} {}", number, readFile(home_.path("host_key.pub"))));
        configureSsh(
            fmt::format("Host cluster\nUser trainer\nHostName 127.0.0.1\nPort {}\nIdentityFile {}\n"
                        "UserKnownHostsFile {}\nBatchMode yes\n",
                        number, home_.path("user_key").string(), home_.path("known_hosts").string()));
    });
}

void LoopbackRemote::configureSsh(const std::string& text) {
    // Left alone, ssh would read the user's own configuration, whatever HOME says.
    const fs::path config = home_.write("ssh_config", text);
    if (fs::exists(home_.path("bin/ssh"))) return;
    const fs::path ssh = home_.write(
        "bin/ssh", fmt::format("#!/bin/sh\necho $$ > '{}'\nexec '{}' -F '{}' \"$@\"\n", home_.path("ssh.pid").string(),
                               QStandardPaths::findExecutable("ssh").toStdString(), config.string()));
    fs::permissions(ssh, fs::perms::owner_all);
    environment_.set("PATH", ssh.parent_path().string() + ":" + qgetenv("PATH").toStdString());
}

Result<void> LoopbackRemote::serveS3() {
    prefix_ = "s3://";
    // With hashes, this server would read a whole file for each request.
    return start({rcloneWithS3Server(), "serve", "s3", "--auth-key=dummy,dummy-secret", "--etag-hash="})
        .and_then([&](const std::string& port) {
            return ChildProcess::start(
                {"python3", TRIALVIEW_SOURCE_DIR "/tests/support/s3_relay.py", port, home_.write("requests", "")},
                ChildProcess::Errors::Discard);
        })
        .and_then([&](std::unique_ptr<ChildProcess> relay) -> Result<void> {
            relay_ = std::move(relay);
            std::string port(16, '\0');
            port.resize(relay_->receive(port, ChildProcess::Deadline::max(), {}).value_or(0));
            if (port.empty()) return failure("the relay did not start");
            environment_.set("AWS_ENDPOINT_URL", fmt::format("http://127.0.0.1:{}", trimmed(port)));
            return {};
        });
}

std::vector<std::string> LoopbackRemote::takeRequests() const {
    const std::string log = readFile(home_.path("requests"));
    home_.write("requests", "");
    std::vector<std::string> requests;
    for (const std::string_view line : split(log, '\n')) {
        if (!line.empty()) requests.emplace_back(line);
    }
    return requests;
}

Result<std::string> LoopbackRemote::start(std::vector<std::string> arguments) {
    // The log goes to a file, since nobody would empty a pipe.
    const fs::path log = home_.path("server.log");
    arguments.insert(arguments.end(),
                     {"--addr=127.0.0.1:0", "--dir-cache-time=0", "--log-file", log, served_.path().string()});
    auto child = ChildProcess::start(arguments, ChildProcess::Errors::Discard);
    if (!child) return failure("cannot run rclone: {}", child.error());
    server_ = std::move(*child);
    constexpr std::string_view host = "127.0.0.1:";
    for (int tries = 0; tries < 2000; ++tries, ::usleep(10'000)) {
        const std::string text = readFile(log);
        if (!contains(text, host) || !text.ends_with('\n')) continue;
        const std::size_t port = text.find(host) + host.size();
        return text.substr(port, text.find_first_not_of("0123456789", port) - port);
    }
    return failure("the server did not start: {}", readFile(log));
}

}  // namespace trialview::testing
