#pragma once

#include <stop_token>

#include "readers/storage/crc32c.h"
#include "readers/storage/input_file.h"

namespace trialview {

/// A TFRecord is: length, the length's checksum, payload, footer.
inline constexpr std::size_t recordHeaderBytes = 12;
inline constexpr std::size_t recordFramingBytes = 16;
/// What smdebug writes in place of the payload's checksum.
inline constexpr std::uint32_t smdebugFooter = 0x062DC0B3;

enum class Dialect : std::uint8_t { TensorBoard, Smdebug };

enum class RecordState : std::uint8_t { Whole, Cut, BadLength, TooLong, BadPayload };

struct FramedRecord {
    std::uint64_t offset = 0;
    std::uint64_t length = 0;  ///< Of the payload.
    RecordState state = RecordState::Cut;

    std::uint64_t payload() const { return offset + recordHeaderBytes; }
    std::uint64_t end() const { return offset + recordFramingBytes + length; }
};

inline bool lengthHolds(const char* header) { return maskedCrc({header, 8}) == loadLittle<std::uint32_t>(header + 8); }

/// Checks the record at `offset`. A payload that has smdebug's footer is not read, and a footer that `window` does not
/// have yet is read through `ahead`, if that is given.
FramedRecord recordAt(FileWindow& window, std::uint64_t offset, Dialect dialect, FileWindow* ahead = nullptr);

/// Finds whole records. It serves both recovery after damage and splitting a file.
class RecordSearch {
public:
    RecordSearch(const InputFile& file, Dialect dialect, std::stop_token stop)
        : window_(file, 64 << 10), dialect_(dialect), stop_(std::move(stop)) {}

    /// The first that begins in [from, to).
    std::optional<std::uint64_t> firstIn(std::uint64_t from, std::uint64_t to);
    std::optional<std::uint64_t> firstAfter(const FramedRecord& damaged) {
        return firstIn(placeAfter(damaged), window_.fileSize());
    }

private:
    std::uint64_t placeAfter(const FramedRecord& damaged);

    FileWindow window_;
    Dialect dialect_;
    std::stop_token stop_;
    std::uint64_t checkedInVain_ = 0;
};

/// Why a record that is not whole cannot be used.
std::string faultOf(const FramedRecord& record);

}  // namespace trialview
