#include "readers/storage/ssh/sftp_channel.h"

#include "model/util/text.h"

namespace trialview {

bool SftpReply::isEnd() const {
    constexpr std::uint32_t endOfFile = 1;
    return type == SftpType::Status && SftpFields(fields).number<std::uint32_t>() == endOfFile;
}

std::string SftpReply::error() const {
    if (type != SftpType::Status) return "the server's answer makes no sense";
    SftpFields status = fields;
    const auto code = status.number<std::uint32_t>();
    const std::string_view message = status.text();
    return message.empty() ? fmt::format("SFTP error {}", code) : std::string(message);
}

void SftpChannel::request(SftpType type, std::string_view fields, OnReply onReply) {
    outgoing_ += sftpPacket(type, nextId_, fields);
    pending_.emplace(nextId_++, std::move(onReply));
}

void SftpChannel::close(const std::string& handle) {
    handles_.erase(handle);
    outgoing_ += sftpPacket(SftpType::Close, nextId_++, sftpText(handle));
}

Result<void> SftpChannel::run(const std::stop_token& stop) {
    // The work refers to its caller's variables, so none may outlive this call, even after an exception.
    const auto dropWork = [](SftpChannel* channel) {
        channel->waiting_.clear();
        channel->pending_.clear();
        while (!channel->handles_.empty()) channel->close(std::string(*channel->handles_.begin()));
        channel->connection_.process->send(std::exchange(channel->outgoing_, {}));
    };
    const std::unique_ptr<SftpChannel, decltype(dropWork)> guard(this, dropWork);
    isBroken_ = true;
    Result<void> done = exchange(stop);
    isBroken_ = !done && !stop.stop_requested();
    return done;
}

Result<void> SftpChannel::exchange(const std::stop_token& stop) {
    constexpr std::size_t mostPending = 128;
    std::string buffer(1 << 18, '\0');
    while (true) {
        for (; !waiting_.empty() && pending_.size() < mostPending; waiting_.pop_front()) waiting_.front()();
        if (pending_.empty()) return {};
        // If that fails, so does the reading.
        connection_.process->send(std::exchange(outgoing_, {}));
        const auto got = connection_.process->receive(buffer, ChildProcess::Deadline::max(), stop);
        if (!got) return failure("cancelled");
        if (*got == 0) return failure("the connection was lost ({})", connection_.lastWords());
        incoming_.append(buffer, 0, *got);
        if (!dispatchReplies()) return failure("the server does not answer in SFTP");
    }
}

bool SftpChannel::dispatchReplies() {
    constexpr std::uint32_t largestPacket = 4 << 20;
    std::string_view rest = incoming_;
    while (SftpFields(rest).number<std::uint32_t>() <= largestPacket) {
        SftpFields framed(rest);
        const std::string_view packet = framed.text();
        if (framed.isCut()) {
            incoming_.erase(0, incoming_.size() - rest.size());
            return true;
        }
        rest.remove_prefix(sizeof(std::uint32_t) + packet.size());
        SftpFields fields(packet);
        const auto type = static_cast<SftpType>(fields.number<std::uint8_t>());
        const auto asked = pending_.extract(fields.number<std::uint32_t>());
        if (type == SftpType::Handle) {
            const std::string handle(SftpFields(fields).text());
            handles_.insert(handle);
            if (!asked) close(handle);  // Of work that was dropped.
        }
        if (asked) asked.mapped()({type, fields});
    }
    return false;
}

}  // namespace trialview
