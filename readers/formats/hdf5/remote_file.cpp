#include "readers/formats/hdf5/remote_file.h"

#include <condition_variable>
#include <mutex>

#include "model/util/machine.h"
#include "model/util/text.h"
#include "readers/formats/hdf5/helper_main.h"
#include "readers/formats/hdf5/limits.h"
#include "readers/storage/linux_calls.h"

namespace trialview::hdf5 {
namespace {

/// Starting a helper costs far more than reading a small checkpoint, so idle ones are kept.
class HelperPool {
public:
    static HelperPool& instance() {
        static HelperPool pool;
        return pool;
    }

    Result<std::unique_ptr<ChildProcess>> take() {
        std::unique_lock lock(mutex_);
        while (idle_.empty() && std::chrono::steady_clock::now() < nextStart_) givenBack_.wait_until(lock, nextStart_);
        if (idle_.empty()) {
            // On a slow disk dozens of threads ask at once. Past one for each core, helpers start only as waits last.
            if (++started_ >= coreCount())
                nextStart_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
            return ChildProcess::start({ownProgram(), std::string(hdf5HelperFlag)}, ChildProcess::Errors::Discard);
        }
        std::unique_ptr<ChildProcess> helper = std::move(idle_.back());
        idle_.pop_back();
        return helper;
    }

    void giveBack(std::unique_ptr<ChildProcess> helper) {
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(helper));
        givenBack_.notify_one();
    }

private:
    std::mutex mutex_;
    std::condition_variable givenBack_;
    std::vector<std::unique_ptr<ChildProcess>> idle_;
    std::size_t started_ = 0;
    std::chrono::steady_clock::time_point nextStart_;
};

}  // namespace

RemoteFile::~RemoteFile() {
    helper::Request close;
    close.set_open("");
    // A helper that met a fault is not trusted with another file.
    if (helper_ && failures_ == 0 && ask(close)) HelperPool::instance().giveBack(std::move(helper_));
}

Result<InputFilePtr> RemoteFile::openPlain() const {
    return file_.open().and_then([&](const InputFilePtr& file) { return member_.value_or(FilePart{}).openIn(file); });
}

Result<void> RemoteFile::connect() {
    if (helper_) return {};
    constexpr int mostFailures = 3;
    if (failures_ >= mostFailures) return failure("not read, since the HDF5 library keeps failing on this file");
    auto helper = HelperPool::instance().take();
    if (!helper) return failure("cannot start the HDF5 helper: {}", helper.error());
    helper_ = std::move(*helper);
    helper::Request request;
    if (file_.inMemory || file_.isGzipped || (member_ && member_->deflated)) {
        const Result<InputFilePtr> plain = openPlain();
        if (!plain) return tl::make_unexpected(plain.error());
        unpacked_ = *plain;
    }
    request.set_open(unpacked_ ? pathOf(unpacked_->descriptor()).string() : file_.path.string());
    if (member_) {
        request.set_offset(member_->offset);
        request.set_size(member_->size);
    }
    return ask(request).map([](const helper::Reply& /*reply*/) {});
}

Result<helper::Reply> RemoteFile::ask(const helper::Request& request) {
    const std::string bytes = request.SerializeAsString();
    const auto length = static_cast<std::uint32_t>(bytes.size());
    helper_->send(std::string(reinterpret_cast<const char*>(&length), sizeof length) + bytes);
    return receive();
}

Result<helper::Reply> RemoteFile::receive() {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(limits::hdf5Seconds);
    bool timedOut = false;
    const auto fill = [&](std::span<char> out) {
        while (!out.empty()) {
            const auto got = helper_->receive(out, deadline, stop_);
            timedOut = !got;
            if (got.value_or(0) == 0) return false;
            out = out.subspan(*got);
        }
        return true;
    };
    constexpr std::uint32_t longestReply = 64 << 20;
    std::uint32_t length = 0;
    helper::Reply reply;
    if (fill({reinterpret_cast<char*>(&length), sizeof length}) && length <= longestReply) {
        if (std::string bytes(length, '\0'); fill(bytes) && reply.ParseFromString(bytes)) {
            if (!reply.has_error()) return reply;
            failures_ = std::max(failures_, 1);
            return failure("{}", reply.error());
        }
    }
    helper_.reset();
    failures_ += timedOut ? 3 : 1;
    if (timedOut)
        return failure("the HDF5 library gave no answer in {} s; the file is probably damaged", limits::hdf5Seconds);
    return failure("the HDF5 library crashed on it; the file is probably damaged");
}

Result<void> RemoteFile::list(std::vector<helper::Object>& objects) {
    if (Result<void> connected = connect(); !connected) return connected;
    helper::Request request;
    request.set_list(true);
    for (Result<helper::Reply> reply = ask(request);; reply = receive()) {
        if (!reply) return tl::make_unexpected(reply.error());
        if (!reply->has_object()) return {};
        if (objects.size() == limits::hdf5Objects) {
            helper_.reset();
            return failure("it has more than the limit of {}", counted(limits::hdf5Objects, "object"));
        }
        objects.push_back(std::move(*reply->mutable_object()));
    }
}

Result<std::string> RemoteFile::read(const helper::Object& dataset, std::uint64_t first, std::uint64_t count) {
    constexpr std::uint64_t elementsAtOnce = 1 << 20;
    const std::size_t size = elementSize(dtypeOf(dataset));
    std::string bytes;
    if (dataset.has_offset()) {
        const auto file = openPlain();
        if (!file) return tl::make_unexpected(file.error());
        bytes = (*file)->read((member_ ? member_->offset : 0) + dataset.offset() + first * size, count * size);
    }
    for (std::uint64_t done = 0; !dataset.has_offset() && done < count; done += elementsAtOnce) {
        helper::Request request;
        helper::Slice& slice = *request.mutable_read();
        slice.set_dataset(dataset.path());
        if (dataset.has_field()) slice.set_field(dataset.field());
        slice.set_first(first + done);
        slice.set_count(std::min(elementsAtOnce, count - done));
        const Result<helper::Reply> reply = connect().and_then([&] { return ask(request); });
        if (!reply) return tl::make_unexpected(reply.error());
        bytes += reply->data();
    }
    if (bytes.size() != count * size) return failure("its values are cut short");
    return bytes;
}

}  // namespace trialview::hdf5
