#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

namespace trialview {

/// Something that ssh asks or tells the user while it logs in. One thread waits for what another answers.
class LoginPrompt {
public:
    enum class Kind : std::uint8_t {
        Secret,   ///< A password, a passphrase or a code.
        YesOrNo,  ///< Such as whether to trust a new host.
        Notice,   ///< Such as to touch a security key. It ends by itself.
    };
    struct Reply {
        bool refused = false;
        std::string text{};
    };

    LoginPrompt(std::string askingHost, std::string question, Kind kindOfQuestion)
        : host(std::move(askingHost)), text(std::move(question)), kind(kindOfQuestion) {}

    void answer(Reply reply) {
        const std::scoped_lock lock(mutex_);
        reply_ = std::move(reply);
    }
    /// The answer leaves this object, so that a secret is not kept.
    std::optional<Reply> takeReply() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(reply_, std::nullopt);
    }

    const std::string host, text;
    const Kind kind;

private:
    std::mutex mutex_;
    std::optional<Reply> reply_;
};

/// Is given each prompt, and null when that is over.
using PromptListener = std::function<void(std::shared_ptr<LoginPrompt>)>;

}  // namespace trialview
