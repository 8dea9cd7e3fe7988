// What passes over a remote folder cost: with 100 small runs, and with one log of 1 GB. The servers are on loopback.
#include <fstream>

#include "tests/live/storages.h"
#include "tests/support/loopback_cluster.h"

namespace {

using namespace trialview;
using namespace trialview::testing;

std::uint64_t loopbackBytes() {
    std::ifstream devices("/proc/net/dev");
    std::string word;
    while (devices >> word && word != "lo:") {
    }
    std::uint64_t bytes = 0;
    devices >> bytes;
    return bytes;
}

/// `hops` is how often each byte crosses the loopback.
void measurePasses(std::string_view protocol, const LoopbackRemote& remote, std::uint64_t hops,
                   const std::function<std::string(std::string_view)>& locationOf) {
    const auto pass = [&](std::string_view what, const StoragePtr& storage) {
        std::vector<Diagnostic> warnings;
        const std::uint64_t before = loopbackBytes();
        const auto started = std::chrono::steady_clock::now();
        const Result<void> done = storage->fetch({}, warnings);
        const std::chrono::duration<double> time = std::chrono::steady_clock::now() - started;
        const std::size_t requests = remote.takeRequests().size();
        fmt::print("{}, {}: {:.3f} s, {} kB{} {}\n", protocol, what, time.count(),
                   (loopbackBytes() - before) / hops / 1000, requests > 0 ? fmt::format(", {} requests", requests) : "",
                   done ? "" : done.error());
    };
    for (int run = 0; run < 100; ++run)
        remote.served().write(fmt::format("bucket/sweep/{}/log.csv", run), "step,loss\n0,1\n");
    const StoragePtr sweep = storageAt(locationOf("bucket/sweep"));
    pass("100 runs", sweep);
    pass("the same, unchanged", sweep);

    std::string megabyte;
    for (int step = 0; megabyte.size() < 1'000'000; ++step) megabyte += fmt::format("step={} loss=0.5\n", step);
    remote.served().write("bucket/job/train.log", "");
    for (int i = 0; i < 1000; ++i) remote.served().append("bucket/job/train.log", megabyte);
    const StoragePtr job = storageAt(locationOf("bucket/job"));
    pass("a log of 1 GB", job);
    remote.served().append("bucket/job/train.log", "step=0 loss=0.4\n");
    pass("one more line", job);
}

}  // namespace

int main() {
    if (LoopbackCluster cluster; cluster.start())
        measurePasses("ssh", cluster, 2, [&](std::string_view path) { return cluster.at(path); });
    for (const std::string protocol : {"s3", "webdav"}) {
        if (protocol == "s3" && rcloneWithS3Server().empty()) continue;
        if (LoopbackRemote remote; remote.serve(protocol))
            measurePasses(protocol, remote, protocol == "s3" ? 2 : 1,
                          [&](std::string_view path) { return remote.location(path); });
    }
}
