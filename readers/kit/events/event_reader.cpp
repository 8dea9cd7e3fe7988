#include "readers/kit/events/event_reader.h"

#include "model/util/parallel.h"
#include "readers/kit/events/event_decoder.h"
#include "readers/kit/events/event_store.h"

namespace trialview {
namespace {

class EventReader : public Reader {
public:
    EventReader(const Format& format, const FileRef& file, const EventReaderOptions& options)
        : setup_{&format, options.dialect, options.worker, eventStore(file, options.dialect), options.useShortcut},
          decoder_(setup_, {}),
          smallestPiece_(options.smallestPiece),
          revise_(options.revise) {}

    ReadOutcome read(const ReadRequest& request) override {
        const std::uint64_t limit = std::min(request.file.size(), cursor_ + request.budget);
        if (setup_.dialect == Dialect::TensorBoard && request.threads > 1 && limit > cursor_ + 2 * smallestPiece_) {
            // The head goes first, so that every piece knows the plugins that it names.
            if (cursor_ == 0) cursor_ = decoder_.decode(request.file, 0, smallestPiece_ / 8, request.stop);
            if (cursor_ < limit) readInPieces(request, limit);
        }
        cursor_ = decoder_.decode(request.file, cursor_, limit, request.stop);

        ReadOutcome outcome{decoder_.builder().snapshot(), cursor_};
        if (revise_) revise_(*outcome.content);
        outcome.moreToRead = request.stop.stop_requested() || (cursor_ >= limit && cursor_ < request.file.size());
        if (!outcome.moreToRead && cursor_ < request.file.size())
            outcome.content->diagnostics.push_back(describeTail(request.file));
        return outcome;
    }

private:
    struct Piece {
        std::optional<EventDecoder> decoder;
        std::uint64_t start = 0, end = 0;
    };

    /// Cores differ in speed, so each gets several pieces, unless setting all series up again would cost more.
    std::size_t piecesFor(std::uint64_t bytes, std::size_t threads) {
        constexpr std::uint64_t mostForEach = 4, bytesWorthASeries = 1 << 20;
        const std::uint64_t worthwhile =
            std::max(smallestPiece_, decoder_.builder().facts().scalars.size() * bytesWorthASeries);
        const std::uint64_t forEach = std::clamp<std::uint64_t>(bytes / threads / worthwhile, 1, mostForEach);
        return std::clamp<std::uint64_t>(bytes / smallestPiece_, 1, threads * forEach);
    }

    void readInPieces(const ReadRequest& request, std::uint64_t limit) {
        const std::uint64_t from = cursor_;
        const std::size_t count = piecesFor(limit - from, request.threads);
        const auto boundary = [&](std::size_t i) { return i == count ? limit : from + (limit - from) / count * i; };
        const EventFileMemory memory = decoder_.memory();
        std::vector<Piece> pieces(count);
        parallelFor(
            count,
            [&](std::size_t i) {
                if (i == 0) {
                    cursor_ = decoder_.decode(request.file, from, boundary(1), request.stop);
                    return;
                }
                const auto start =
                    RecordSearch(request.file, setup_.dialect, request.stop).firstIn(boundary(i), boundary(i + 1));
                if (!start) return;
                pieces[i].start = *start;
                pieces[i].end = pieces[i]
                                    .decoder.emplace(setup_, memory)
                                    .decode(request.file, *start, boundary(i + 1), request.stop);
            },
            request.threads);
        // A piece counts only if the one before it ends exactly at its start: a tensor's bytes can look like records.
        for (std::size_t i = 1; i < count; ++i) {
            Piece& piece = pieces[i];
            const bool follows = piece.decoder && piece.start == cursor_ && decoder_.absorb(std::move(*piece.decoder));
            cursor_ = follows ? piece.end : decoder_.decode(request.file, cursor_, boundary(i + 1), request.stop);
        }
    }

    Diagnostic describeTail(const InputFile& file) const {
        FileWindow window(file, 4096);
        const FramedRecord record = recordAt(window, cursor_, setup_.dialect);
        // A copying tool may have made room that it has not filled yet.
        const bool endsInZeros = window.view(file.size() - 1, 1) == std::string_view("\0", 1);
        return {{},
                fmt::format("byte {}", cursor_),
                fmt::format("{}; left the last {}", faultOf(record), counted(file.size() - cursor_, "byte")),
                record.state == RecordState::Cut || endsInZeros};
    }

    EventFileSetup setup_;
    EventDecoder decoder_;
    std::uint64_t smallestPiece_;
    std::function<void(SourceContent&)> revise_;
    std::uint64_t cursor_ = 0;
};

}  // namespace

ReaderPtr eventReader(const Format& format, const FileRef& file, const EventReaderOptions& options) {
    return std::make_unique<EventReader>(format, file, options);
}

}  // namespace trialview
