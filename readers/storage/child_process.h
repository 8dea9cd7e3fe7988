#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "model/util/result.h"
#include "readers/storage/descriptor.h"

namespace trialview {

/// A program started from an argument list, never through a shell. It is killed when this goes.
class ChildProcess {
public:
    using Deadline = std::chrono::steady_clock::time_point;
    /// Where its standard error goes: one of these, or a descriptor.
    enum Errors : std::int8_t { Discard = -1, WithOutput = -2 };
    struct Setup {
        std::vector<std::string> variables{};  ///< Each `NAME=VALUE`, over this process's own.
        bool detached = false;                 ///< It has no terminal, and its own children are killed with it.
    };

    static Result<std::unique_ptr<ChildProcess>> start(const std::vector<std::string>& arguments, int errors);
    static Result<std::unique_ptr<ChildProcess>> start(const std::vector<std::string>& arguments, int errors,
                                                       const Setup& setup);
    ChildProcess() = default;
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    bool send(std::string_view bytes) const;
    void closeInput() const;
    /// Some of the child's output; 0 at its end. Nothing if the deadline passed or a stop was requested.
    std::optional<std::size_t> receive(std::span<char> out, Deadline deadline, const std::stop_token& stop) const;
    /// Waits for the end. The exit status, or -1 after a signal.
    int finish();

private:
    pid_t id_ = -1;
    bool detached_ = false;
    Descriptor socket_;
};

}  // namespace trialview
