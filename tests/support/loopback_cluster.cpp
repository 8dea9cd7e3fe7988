#include "tests/support/loopback_cluster.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <QStandardPaths>
#include <csignal>

#include "model/util/text.h"
#include "tests/support/programs.h"

namespace trialview::testing {
namespace {

std::string sshdProgram() {
    const QString onPath = QStandardPaths::findExecutable("sshd");
    return (onPath.isEmpty() ? QStandardPaths::findExecutable("sshd", {"/usr/sbin"}) : onPath).toStdString();
}

int freePort() {
    const Descriptor socket(::socket(AF_INET, SOCK_STREAM, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (::bind(socket.number(), generic, size) != 0 || ::getsockname(socket.number(), generic, &size) != 0) return 0;
    return ntohs(address.sin_port);
}

ProgramOutcome makeKey(const std::filesystem::path& file) {
    return runToEnd({"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", file});
}

}  // namespace

std::string LoopbackCluster::obstacle() {
    if (sshdProgram().empty()) return "sshd is not installed";
    const ScratchFolder folder;
    makeKey(folder.path("key"));
    const ProgramOutcome checked =
        runToEnd({sshdProgram(), "-t", "-f", folder.write("config", ""), "-h", folder.path("key")});
    return checked.status == 0 ? "" : checked.output;
}

Result<int> LoopbackCluster::startServer(const std::string& name, const std::string& settings) {
    const int port = freePort();
    const std::filesystem::path key = home().path(name + "_key"), log = home().write(name + ".log", "");
    makeKey(key);
    const std::string config = fmt::format(
        "{}ListenAddress 127.0.0.1:{}\nHostKey {}\nAuthorizedKeysFile {}\nStrictModes no\nPidFile none\nLogLevel "
        "VERBOSE\n",
        settings, port, key.string(), home().path("user_key.pub").string());
    auto server = ChildProcess::start({sshdProgram(), "-D", "-E", log, "-f", home().write(name + ".conf", config)},
                                      ChildProcess::Errors::Discard);
    if (!server) return tl::make_unexpected(server.error());
    servers_.push_back(std::move(*server));
    for (int tries = 0; tries < 2000; ++tries, ::usleep(10'000)) {
        if (contains(readFile(log), "Server listening")) return port;
    }
    return failure("sshd did not start: {}", readFile(log));
}

Result<void> LoopbackCluster::start(const std::string& nodeSettings) {
    makeKey(home().path("user_key"));
    const Result<int> gate = startServer("gate", ""), node = startServer("node", nodeSettings);
    if (!gate || !node) return tl::make_unexpected(gate ? node.error() : gate.error());
    home().write("known_hosts", fmt::format("[127.0.0.1]:{} {}", *gate, readFile(home().path("gate_key.pub"))));
    home().write("site_hosts", "the-cluster " + readFile(home().path("node_key.pub")));
    hosts_ = fmt::format(
        "Host gate\nPort {1}\nHost node\nPort {2}\nProxyJump gate\nHostKeyAlias the-cluster\n"
        "RemoteCommand echo only for shells\nRequestTTY force\n"
        "Host *\nHostName 127.0.0.1\nIdentityFile {0}/user_key\nIdentitiesOnly yes\nUpdateHostKeys no\n"
        "UserKnownHostsFile {0}/known_hosts\nGlobalKnownHostsFile {0}/site_hosts\n",
        home().path().string(), *gate, *node);
    setOptions("");
    return {};
}

void LoopbackCluster::setOptions(const std::string& lines) { configureSsh(lines + hosts_); }

void LoopbackCluster::protectKeyWith(const std::string& passphrase) const {
    runToEnd({"ssh-keygen", "-q", "-p", "-a", "1", "-P", "", "-N", passphrase, "-f", home().path("user_key")});
}

void LoopbackCluster::dropConnections() const {
    if (const auto id = parseInteger(trimmed(readFile(home().path("ssh.pid")))))
        ::kill(static_cast<pid_t>(*id), SIGKILL);
}

std::size_t LoopbackCluster::timesLogged(std::string_view words) const {
    const std::string log = readFile(home().path("node.log"));
    return static_cast<std::size_t>(
        std::ranges::count_if(split(log, '\n'), [&](std::string_view line) { return contains(line, words); }));
}

}  // namespace trialview::testing
