#include "readers/kit/events/record_framing.h"

#include "readers/kit/limits.h"

namespace trialview {

FramedRecord recordAt(FileWindow& window, std::uint64_t offset, Dialect dialect, FileWindow* ahead) {
    const std::string_view header = window.view(offset, recordHeaderBytes);
    if (header.size() < recordHeaderBytes) return {offset, 0, RecordState::Cut};
    if (!lengthHolds(header.data())) return {offset, 0, RecordState::BadLength};
    FramedRecord record{offset, loadLittle<std::uint64_t>(header.data()), RecordState::Cut};
    if (record.length > limits::eventRecordBytes) return {offset, record.length, RecordState::TooLong};
    if (record.end() > window.fileSize()) return record;

    if (dialect == Dialect::Smdebug) {
        const std::string_view footer =
            (ahead == nullptr || window.holds(record.end()) ? window : *ahead).view(record.end() - 4, 4);
        if (footer.size() == 4 && loadLittle<std::uint32_t>(footer.data()) == smdebugFooter) {
            return {offset, record.length, RecordState::Whole};
        }
    }
    const std::string_view rest = window.view(record.payload(), record.length + 4);
    if (rest.size() < record.length + 4) return record;
    const bool holds = maskedCrc(rest.substr(0, record.length)) == loadLittle<std::uint32_t>(&rest[record.length]);
    record.state = holds ? RecordState::Whole : RecordState::BadPayload;
    return record;
}

std::uint64_t RecordSearch::placeAfter(const FramedRecord& damaged) {
    if (damaged.state != RecordState::BadPayload) return damaged.offset + 1;
    // A record that was cut and then appended to holds whole ones. But if many overlap, looking into each would take
    // quadratic time.
    const bool affordable = checkedInVain_ <= limits::expansionAllowance + 2 * damaged.offset;
    checkedInVain_ += damaged.length;
    return affordable ? damaged.offset + 1 : damaged.end();
}

std::optional<std::uint64_t> RecordSearch::firstIn(std::uint64_t from, std::uint64_t to) {
    while (from < to && !stop_.stop_requested()) {
        const std::string_view bytes = window_.from(from, recordHeaderBytes);
        if (bytes.size() < recordHeaderBytes) break;
        const std::size_t starts = std::min<std::uint64_t>(bytes.size() - recordHeaderBytes + 1, to - from);
        std::size_t at = 0;
        while (at < starts && (loadLittle<std::uint32_t>(&bytes[at + 4]) != 0 || !lengthHolds(&bytes[at]))) ++at;
        from += at;
        if (at == starts) continue;
        const FramedRecord record = recordAt(window_, from, dialect_);
        if (record.state == RecordState::Whole) return from;
        from = placeAfter(record);
    }
    return std::nullopt;
}

std::string faultOf(const FramedRecord& record) {
    switch (record.state) {
        case RecordState::BadLength: return "the checksum of the record's length is wrong";
        case RecordState::BadPayload: return "the record's checksum is wrong";
        case RecordState::TooLong:
            return fmt::format("the record claims {} bytes, past the limit of 2 GiB", record.length);
        default: return "the record is cut short";
    }
}

}  // namespace trialview
