#include "readers/storage/gunzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <functional>
#include <vector>

#include "readers/storage/limits.h"
#include "readers/storage/linux_calls.h"

namespace trialview {
namespace {

/// Hands the plain bytes to `take`, and leaves the result's file null.
Result<Gunzipped> inflateTo(const std::function<bool(std::string_view)>& take, const InputFile& packed,
                            std::uint64_t enough, std::uint64_t most, const std::stop_token& stop,
                            std::optional<DeflatedPart> part = {}) {
    constexpr std::size_t chunkBytes = 64 << 10;
    constexpr int gzipWrapper = 16;
    z_stream stream{};
    if (inflateInit2(&stream, part ? -MAX_WBITS : gzipWrapper + MAX_WBITS) != Z_OK)
        return failure("cannot unpack it: out of memory");
    const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, inflateEnd);

    Gunzipped result;
    FileWindow window(packed, chunkBytes);
    std::vector<char> chunk(chunkBytes);
    std::uint64_t consumed = 0;
    std::uint64_t produced = 0;
    int status = Z_OK;
    while (produced < enough && !stop.stop_requested()) {
        const std::string_view input =
            part ? window.from(part->offset + consumed, 1).substr(0, part->size - consumed) : window.from(consumed, 1);
        if (status == Z_STREAM_END) {
            // `gzip >>` appends members, and some tools pad the last one with zeros.
            if (part || input.empty() || input.front() == '\0') break;
            inflateReset(&stream);
        }
        stream.next_in = reinterpret_cast<const Bytef*>(input.data());
        stream.avail_in = static_cast<uInt>(input.size());
        stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
        stream.avail_out = chunkBytes;
        status = inflate(&stream, Z_NO_FLUSH);
        consumed += input.size() - stream.avail_in;
        produced += chunkBytes - stream.avail_out;
        if (produced > most || produced > limits::expansionAllowance + consumed * limits::expansionRatio) {
            return failure("it unpacks to more than the limit of {} GiB or {} times its size", most >> 30,
                           limits::expansionRatio);
        }
        if (!take({chunk.data(), chunkBytes - stream.avail_out})) return failure("cannot unpack it: {}", systemError());
        if (status == Z_OK || status == Z_STREAM_END) continue;
        result.cutShort = status == Z_BUF_ERROR;
        result.problem = fmt::format("the {} data is {} at byte {}", part ? "deflated" : "gzip",
                                     result.cutShort ? "cut short" : "damaged", consumed);
        break;
    }
    return result;
}

Result<Gunzipped> inflateToMemory(const InputFile& packed, std::uint64_t enough, const std::stop_token& stop,
                                  std::optional<DeflatedPart> part) {
    Descriptor memory = memoryFile();
    if (!memory.valid()) return failure("cannot unpack it: {}", systemError());
    Result<Gunzipped> result = inflateTo([&](std::string_view bytes) { return memory.writeAll(bytes); }, packed, enough,
                                         limits::gunzippedBytes, stop, part);
    if (!result) return result;
    return InputFile::adopt(std::move(memory)).map([&](InputFilePtr file) {
        result->file = std::move(file);
        return *result;
    });
}

}  // namespace

Result<Gunzipped> gunzip(const InputFile& packed, std::uint64_t enough, const std::stop_token& stop) {
    return inflateToMemory(packed, enough, stop, std::nullopt);
}

Result<InputFilePtr> inflatePart(const InputFile& packed, DeflatedPart part, std::uint64_t enough) {
    return inflateToMemory(packed, enough, {}, part).and_then([](const Gunzipped& plain) -> Result<InputFilePtr> {
        if (!plain.problem.empty()) return failure("{}", plain.problem);
        return plain.file;
    });
}

std::string gzipProblemOf(const InputFile& file, const std::stop_token& stop) {
    if (file.read(0, 2) != "\x1f\x8b") return {};
    const auto discard = [](std::string_view /*bytes*/) { return true; };
    // What is past the limits cannot be checked, and is no sign of damage.
    return inflateTo(discard, file, ~std::uint64_t{0}, limits::archiveBytes, stop).value_or(Gunzipped{}).problem;
}

}  // namespace trialview
