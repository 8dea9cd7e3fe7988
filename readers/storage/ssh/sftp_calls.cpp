#include "readers/storage/ssh/sftp_calls.h"

#include <sys/stat.h>

namespace trialview {
namespace {

SftpEntry takeAttributes(SftpFields& fields) {
    constexpr std::uint32_t hasSize = 1, hasOwner = 2, hasMode = 4, hasTimes = 8, hasMore = 0x8000'0000;
    const auto flags = fields.number<std::uint32_t>();
    SftpEntry entry;
    if ((flags & hasSize) != 0) entry.size = fields.number<std::uint64_t>();
    if ((flags & hasOwner) != 0) fields.number<std::uint64_t>();
    const std::uint32_t mode = (flags & hasMode) != 0 ? fields.number<std::uint32_t>() : 0;
    if ((flags & hasTimes) != 0) {
        fields.number<std::uint32_t>();  // Of the last access.
        entry.modifiedNanos = std::int64_t{fields.number<std::uint32_t>()} * 1'000'000'000;
    }
    for (auto left = (flags & hasMore) != 0 ? fields.number<std::uint32_t>() : 0; left > 0 && !fields.isCut(); --left) {
        fields.text();
        fields.text();
    }
    entry.isFile = S_ISREG(mode);
    entry.isFolder = S_ISDIR(mode);
    entry.isLink = S_ISLNK(mode);
    return entry;
}

std::vector<SftpEntry> takeNames(SftpFields& fields) {
    std::vector<SftpEntry> entries;
    for (auto left = fields.number<std::uint32_t>(); left > 0 && !fields.isCut(); --left) {
        const std::string_view name = fields.text();
        fields.text();  // A line as `ls -l` prints it.
        entries.push_back(takeAttributes(fields));
        entries.back().name = name;
    }
    return entries;
}

bool isPlainName(std::string_view name) {
    return !name.empty() && name != "." && name != ".." &&
           name.find_first_of(std::string_view("/\0", 2)) == std::string_view::npos;
}

struct FolderReader : std::enable_shared_from_this<FolderReader> {
    SftpChannel* channel = nullptr;
    std::function<void(const Result<std::vector<SftpEntry>>&)> onEnd;
    std::string handle;
    std::vector<SftpEntry> entries;

    void askForMore() {
        channel->request(SftpType::ReadFolder, sftpText(handle),
                         [self = shared_from_this()](SftpReply reply) { self->take(reply); });
    }

    void take(SftpReply& reply) {
        if (reply.type == SftpType::Name) {
            for (SftpEntry& entry : takeNames(reply.fields)) {
                if (isPlainName(entry.name)) entries.push_back(std::move(entry));
            }
            if (!reply.fields.isCut()) return askForMore();
        }
        channel->close(handle);
        if (!reply.isEnd()) return onEnd(tl::make_unexpected(reply.error()));
        onEnd(std::move(entries));
    }
};

/// Asks for many pieces at once. A server may answer them in any order, and each with fewer bytes.
struct PieceReader : std::enable_shared_from_this<PieceReader> {
    struct Piece {
        ByteRange range;
        std::string bytes{};
        bool isDone = false;
        std::string error{};
    };

    SftpChannel* channel = nullptr;
    SftpReading reading;
    std::string handle;
    std::deque<std::shared_ptr<Piece>> pieces;
    bool hasEnded = false;

    void goOn() {
        for (; !pieces.empty() && pieces.front()->isDone; pieces.pop_front()) {
            const Piece& piece = *pieces.front();
            if (!piece.error.empty()) return end(tl::make_unexpected(piece.error));
            if (!reading.take(piece.bytes) || piece.bytes.size() < piece.range.size) return end({});
        }
        constexpr std::uint64_t pieceSize = 32 << 10, mostPieces = 96;  // Every server must take this size.
        for (ByteRange& range : reading.ranges) {
            while (range.size > 0 && pieces.size() < mostPieces) {
                const ByteRange part{range.offset, std::min(range.size, pieceSize)};
                range = {range.offset + part.size, range.size - part.size};
                askForRest(pieces.emplace_back(std::make_shared<Piece>(Piece{part})));
            }
        }
        if (pieces.empty()) end({});
    }

    void askForRest(const std::shared_ptr<Piece>& piece) {
        const std::uint64_t offset = piece->range.offset + piece->bytes.size();
        const auto size = static_cast<std::uint32_t>(piece->range.size - piece->bytes.size());
        channel->request(SftpType::Read, sftpText(handle) + sftpNumber(offset) + sftpNumber(size),
                         [self = shared_from_this(), piece](SftpReply reply) { self->take(piece, reply); });
    }

    void take(const std::shared_ptr<Piece>& piece, SftpReply& reply) {
        if (hasEnded) return;
        const std::string_view bytes = reply.type == SftpType::Data ? reply.fields.text() : "";
        piece->bytes += bytes.substr(0, piece->range.size - piece->bytes.size());
        if (!bytes.empty() && piece->bytes.size() < piece->range.size) return askForRest(piece);
        if (bytes.empty() && !reply.isEnd()) piece->error = reply.error();
        piece->isDone = true;
        goOn();
    }

    void end(const Result<void>& result) {
        hasEnded = true;
        channel->close(handle);
        reading.onEnd(result);
    }
};

}  // namespace

void sftpResolve(SftpChannel& channel, const std::string& path, std::function<void(const Result<SftpEntry>&)> onEnd) {
    channel.schedule([&channel, path, onEnd = std::move(onEnd)] {
        channel.request(SftpType::RealPath, sftpText(path), [&channel, onEnd](SftpReply named) {
            if (named.type != SftpType::Name) return onEnd(tl::make_unexpected(named.error()));
            named.fields.number<std::uint32_t>();
            const std::string real(named.fields.text());
            channel.request(SftpType::Stat, sftpText(real), [real, onEnd](SftpReply reply) {
                if (reply.type != SftpType::Attributes) return onEnd(tl::make_unexpected(reply.error()));
                SftpEntry entry = takeAttributes(reply.fields);
                entry.name = real;
                onEnd(entry);
            });
        });
    });
}

void sftpList(SftpChannel& channel, const std::string& path,
              std::function<void(const Result<std::vector<SftpEntry>>&)> onEnd) {
    const auto reader = std::make_shared<FolderReader>();
    reader->channel = &channel;
    reader->onEnd = std::move(onEnd);
    channel.schedule([reader, path] {
        reader->channel->request(SftpType::OpenFolder, sftpText(path), [reader](SftpReply reply) {
            if (reply.type != SftpType::Handle) return reader->onEnd(tl::make_unexpected(reply.error()));
            reader->handle = reply.fields.text();
            reader->askForMore();
        });
    });
}

void sftpRead(SftpChannel& channel, const std::string& path, std::function<SftpReading()> prepare) {
    channel.schedule([&channel, path, prepare = std::move(prepare)] {
        const auto reader = std::make_shared<PieceReader>();
        reader->channel = &channel;
        reader->reading = prepare();
        constexpr std::uint32_t readOnly = 1, noAttributes = 0;
        const std::string fields = sftpText(path) + sftpNumber(readOnly) + sftpNumber(noAttributes);
        channel.request(SftpType::Open, fields, [reader](SftpReply reply) {
            if (reply.type != SftpType::Handle) return reader->reading.onEnd(tl::make_unexpected(reply.error()));
            reader->handle = reply.fields.text();
            reader->goOn();
        });
    });
}

}  // namespace trialview
