#include "readers/kit/events/scalar_shortcut.h"

#include "event.pb.h"
#include "readers/kit/events/record_framing.h"
#include "readers/kit/events/wire_format.h"

namespace trialview {
namespace {

constexpr std::size_t longestBody = 4096, timeBytes = 9;
constexpr std::size_t mostFormBytes = 256 << 20;

struct SplitEvent {
    double time = 0;
    std::uint64_t step = 0;
    std::string_view body;
};

inline bool splitEvent(std::string_view payload, SplitEvent& event) {
    if (payload.size() <= timeBytes || payload[0] != fieldKey(wire::Event::kWallTimeFieldNumber, WireType::Fixed64))
        return false;
    event.time = loadLittle<double>(&payload[1]);
    event.step = 0;
    const char* at = &payload[timeBytes];
    const char* const end = payload.data() + payload.size();
    if (*at == fieldKey(wire::Event::kStepFieldNumber, WireType::Varint) && !readVarint(++at, end, event.step))
        return false;
    event.body = {at, static_cast<std::size_t>(end - at)};
    return true;
}

/// The body of the only field with this number and type; nothing if there are none, several, or the message is broken.
[[gnu::always_inline]] inline std::optional<std::string_view> onlyField(std::string_view message, int number,
                                                                        WireType type) {
    std::optional<std::string_view> found;
    while (!message.empty()) {
        const auto head = fieldHeadOf(message);
        if (!head || head->bodyBytes > message.size() - head->headBytes) return std::nullopt;
        if (head->number == static_cast<std::uint64_t>(number)) {
            if (found || head->type != type) return std::nullopt;
            found = message.substr(head->headBytes, head->bodyBytes);
        }
        message.remove_prefix(head->headBytes + head->bodyBytes);
    }
    return found;
}

/// The one Value of a body that is a summary and nothing else.
std::optional<std::string_view> onlyValue(std::string_view body) {
    const auto head = fieldHeadOf(body);
    if (!head || head->bodyBytes != body.size() - head->headBytes) return std::nullopt;
    const auto summary = onlyField(body, wire::Event::kSummaryFieldNumber, WireType::Delimited);
    return summary ? onlyField(*summary, wire::Summary::kValuesFieldNumber, WireType::Delimited) : std::nullopt;
}

/// Only a key to find a form by, so the first will do.
[[gnu::flatten]] std::string_view tagIn(std::string_view body) {
    for (const int number : {int{wire::Event::kSummaryFieldNumber}, int{wire::Summary::kValuesFieldNumber},
                             int{wire::Value::kTagFieldNumber}}) {
        for (bool found = false; !found;) {
            const auto head = fieldHeadOf(body);
            if (!head || head->bodyBytes > body.size() - head->headBytes) return {};
            found = head->number == static_cast<std::uint64_t>(number);
            body =
                found ? body.substr(head->headBytes, head->bodyBytes) : body.substr(head->headBytes + head->bodyBytes);
        }
    }
    return body;
}

std::string_view numberIn(std::string_view value) {
    if (const auto simple = onlyField(value, wire::Value::kSimpleValueFieldNumber, WireType::Fixed32)) return *simple;
    const std::string_view tensor = onlyField(value, wire::Value::kTensorFieldNumber, WireType::Delimited).value_or("");
    if (const auto content = onlyField(tensor, wire::Tensor::kContentFieldNumber, WireType::Delimited)) return *content;
    return onlyField(tensor, wire::Tensor::kFloatsFieldNumber, WireType::Delimited).value_or("");
}

/// The tag of a body that is a summary of one tag and its simple value, in that order and with nothing else.
[[gnu::flatten]] std::string_view tagOfPlainScalar(std::string_view body) {
    const auto enter = [&](int number, std::size_t bytesAfter) {
        const auto head = fieldHeadOf(body);
        // Protobuf refuses a key or length that is padded too far.
        if (!head || head->headBytes > 3 || body.front() != fieldKey(number, WireType::Delimited) ||
            head->headBytes + head->bodyBytes + bytesAfter != body.size())
            return false;
        body.remove_prefix(head->headBytes);
        return true;
    };
    constexpr std::size_t valueBytes = 1 + sizeof(float);
    if (!enter(wire::Event::kSummaryFieldNumber, 0) || !enter(wire::Summary::kValuesFieldNumber, 0) ||
        !enter(wire::Value::kTagFieldNumber, valueBytes))
        return {};
    const std::size_t size = body.size() - valueBytes;
    return body[size] == fieldKey(wire::Value::kSimpleValueFieldNumber, WireType::Fixed32) ? body.substr(0, size) : "";
}

/// Compares by words, of which the last overlaps. It may read up to seven bytes past either end.
[[gnu::always_inline]] inline bool sameBytes(const char* a, const char* b, std::size_t size) {
    const auto differenceAt = [&](std::size_t at) {
        return loadLittle<std::uint64_t>(a + at) ^ loadLittle<std::uint64_t>(b + at);
    };
    if (size >= 16) [[likely]] {
        using Words = std::uint64_t __attribute__((vector_size(16)));
        const auto wideAt = [&](std::size_t at) { return loadLittle<Words>(a + at) ^ loadLittle<Words>(b + at); };
        Words wide = wideAt(0) | wideAt(size - 16);
        for (std::size_t at = 16; at + 16 < size; at += 16) wide |= wideAt(at);
        return (wide[0] | wide[1]) == 0;
    }
    if (size < 8) return (differenceAt(0) & ((std::uint64_t{1} << (8 * size)) - 1)) == 0;
    return (differenceAt(0) | differenceAt(size - 8)) == 0;
}

/// What the length of a short record decides.
struct ShortFraming {
    std::uint32_t lengthCrc = 0;
    /// The payload is checksummed in whole words, of which the first begins in the header. That leads from this state
    /// to the initial one.
    CrcState start;
};

constexpr auto shortFramings = [] {
    std::array<ShortFraming, 256> framings{};
    for (std::size_t length = 0; length < framings.size(); ++length) {
        std::array<std::uint8_t, recordHeaderBytes> header{static_cast<std::uint8_t>(length)};
        CrcState ofLength;
        for (std::size_t i = 0; i < 8; ++i) ofLength.passOver(header[i]);
        ShortFraming& framing = framings[length];
        framing.lengthCrc = maskOfCrc(~ofLength.bits);
        for (std::size_t i = 0; i < 4; ++i) header[8 + i] = static_cast<std::uint8_t>(framing.lengthCrc >> (8 * i));
        for (std::size_t i = 1; i <= (0 - length) % 8; ++i) framing.start.goBackOver(header[header.size() - i]);
    }
    return framings;
}();

[[gnu::always_inline]] inline bool shortRecordHolds(const char* record, std::size_t length) {
    const ShortFraming& framing = shortFramings[length];
    const char* const end = record + recordHeaderBytes + length;
    return framing.lengthCrc == loadLittle<std::uint32_t>(record + 8) &&
           maskOfCrc(crcOfWords(framing.start.bits, end, (length + 7) / 8)) == loadLittle<std::uint32_t>(end);
}

/// The step field of the last record. Writers log all their tags at one step, so the next has mostly the same bytes.
struct StepField {
    std::uint64_t bytes = 1, mask = 0;  ///< At first they match nothing.
    std::size_t size = 0;
    std::uint64_t step = 0;

    /// False unless a field of up to eight bytes begins here.
    bool read(const char* start) {
        const auto word = loadLittle<std::uint64_t>(start);
        if ((word & mask) == bytes) [[likely]]
            return true;
        const char* at = start + 1;
        if (*start != fieldKey(wire::Event::kStepFieldNumber, WireType::Varint) || !readVarint(at, start + 8, step))
            return false;
        size = static_cast<std::size_t>(at - start);
        mask = ~std::uint64_t{0} >> (64 - 8 * size);
        bytes = word & mask;
        return true;
    }
};

}  // namespace

[[gnu::always_inline]] inline bool ScalarShortcut::fits(const Form& form, const char* bodies, std::string_view body) {
    const char* const known = bodies + form.start;
    const std::size_t afterValue = form.valueAt + sizeof(float);
    return body.size() == form.size && sameBytes(known, body.data(), form.valueAt) &&
           (afterValue == form.size || sameBytes(known + afterValue, body.data() + afterValue, form.size - afterValue));
}

std::optional<std::uint32_t> ScalarShortcut::formFor(std::string_view tag, bool make) {
    struct Key {
        std::string_view name, worker;
        Mode mode;
    };
    if (tag.empty()) return std::nullopt;
    const auto keyAt = [&](std::size_t i) {
        return Key{tagIn(std::string_view(bodies_).substr(forms_[i].start, forms_[i].size)), {}, Mode::Global};
    };
    const std::size_t position = make ? index_.findOrAdd(tag, {}, Mode::Global, forms_.size(), keyAt)
                                      : index_.find(tag, {}, Mode::Global, keyAt).value_or(forms_.size());
    if (position == forms_.size()) {
        if (!make) return std::nullopt;
        forms_.emplace_back();
    }
    return static_cast<std::uint32_t>(position);
}

void ScalarShortcut::keep(std::uint32_t position, std::string_view body, const char* value,
                          ContentBuilder::TrackId track) {
    Form& form = forms_[position];
    if (body.size() > form.size) {
        form.start = static_cast<std::uint32_t>(bodies_.size());
        bodies_.append(body.size() + sizeof(std::uint64_t), '\0');
    }
    std::ranges::copy(body, &bodies_[form.start]);
    form.size = static_cast<std::uint16_t>(body.size());
    form.valueAt = static_cast<std::uint16_t>(value - body.data());
    form.track = static_cast<std::uint32_t>(track);
}

void ScalarShortcut::learn(std::string_view payload, float value, ContentBuilder::TrackId track) {
    SplitEvent event;
    if (!splitEvent(payload, event) || event.body.size() > longestBody || bodies_.size() > mostFormBytes) return;
    const std::string_view number = numberIn(onlyValue(event.body).value_or(""));
    if (number.size() != sizeof value ||
        loadLittle<std::uint32_t>(number.data()) != std::bit_cast<std::uint32_t>(value))
        return;
    const auto position = formFor(tagIn(event.body), true);
    if (!position) return;
    keep(*position, event.body, number.data(), track);
    forms_[last_].next = *position;
    last_ = *position;
}

std::optional<std::uint32_t> ScalarShortcut::unexpectedForm(std::string_view body, ContentBuilder& builder) {
    if (body.size() > longestBody) return std::nullopt;
    const std::string_view plainTag = bodies_.size() <= mostFormBytes ? tagOfPlainScalar(body) : "";
    const auto position = plainTag.empty() ? formFor(tagIn(body), false) : formFor(plainTag, true);
    if (!position || fits(forms_[*position], bodies_.data(), body)) return position;
    if (plainTag.empty()) return std::nullopt;
    keep(*position, body, body.data() + body.size() - sizeof(float), builder.scalarTrack(plainTag));
    return position;
}

std::size_t ScalarShortcut::consumeOne(std::string_view bytes, ContentBuilder& builder) {
    if (bytes.size() < recordFramingBytes) return 0;
    const auto length = loadLittle<std::uint64_t>(bytes.data());
    if (length > bytes.size() - recordFramingBytes) return 0;
    const std::string_view payload = bytes.substr(recordHeaderBytes, length);
    SplitEvent event;
    if (!splitEvent(payload, event) || !lengthHolds(bytes.data()) ||
        maskedCrc(payload) != loadLittle<std::uint32_t>(payload.data() + length))
        return 0;
    if (!fits(forms_[forms_[last_].next], bodies_.data(), event.body)) {
        const auto other = unexpectedForm(event.body, builder);
        if (!other) return 0;
        forms_[last_].next = *other;
    }
    last_ = forms_[last_].next;
    const Form& form = forms_[last_];
    builder.writer(form.track)
        .add(static_cast<std::int64_t>(event.step), event.time, loadLittle<float>(event.body.data() + form.valueAt));
    return recordFramingBytes + length;
}

template <bool hasManyForms>
[[gnu::noinline]] std::size_t ScalarShortcut::consumeInTurn(std::string_view bytes, std::size_t limit,
                                                            ContentBuilder& builder) {
    // Within these bounds a record is whole, which saves a test. The few after them are taken one by one.
    constexpr std::size_t longestRecord = 255;
    const char* record = bytes.data();
    const char* const stop = record + std::min(limit, bytes.size() - std::min(bytes.size(), longestRecord));
    const Form* const forms = forms_.data();
    const char* const bodies = bodies_.data();
    PointsWriter* const writers = &builder.writer(0);
    const Form* last = forms + last_;
    for (StepField stepField; record < stop;) {
        const char* const payload = record + recordHeaderBytes;
        const auto length = loadLittle<std::uint64_t>(record);
        const Form& form = forms[last->next];
        if (*payload != fieldKey(wire::Event::kWallTimeFieldNumber, WireType::Fixed64) ||
            !stepField.read(payload + timeBytes))
            break;
        const std::string_view body(payload + timeBytes + stepField.size, form.size);
        if (length != timeBytes + stepField.size + body.size() || length > longestRecord - recordFramingBytes ||
            !fits(form, bodies, body) || !shortRecordHolds(record, length))
            break;
        PointsWriter& writer = writers[form.track];
        if (!writer.addIfUsual(static_cast<std::int64_t>(stepField.step), loadLittle<double>(payload + 1),
                               loadLittle<float>(body.data() + form.valueAt)))
            break;
        if constexpr (hasManyForms) {
            // Tags mostly come in the order in which they were first seen.
            if (last->next + 64 < forms_.size()) {
                writers[(&form)[32].track].prefetchItself();
                __builtin_prefetch(&form + 64);
                __builtin_prefetch(bodies + (&form)[32].start);
                writers[(&form)[12].track].prefetch();
            }
        } else {
            writer.prefetch(16);
        }
        last = &form;
        record += recordFramingBytes + length;
    }
    last_ = static_cast<std::uint32_t>(last - forms);
    return static_cast<std::size_t>(record - bytes.data());
}

std::size_t ScalarShortcut::consume(std::string_view bytes, std::size_t limit, ContentBuilder& builder) {
    constexpr std::size_t formsInCache = 1000;
    std::size_t used = 0;
    while (!forms_.empty() && used < limit) {
        if (hasCrcInstruction) {
            used += forms_.size() > formsInCache ? consumeInTurn<true>(bytes.substr(used), limit - used, builder)
                                                 : consumeInTurn<false>(bytes.substr(used), limit - used, builder);
        }
        const std::size_t one = used < limit ? consumeOne(bytes.substr(used), builder) : 0;
        if (one == 0) break;
        used += one;
    }
    return used;
}

}  // namespace trialview
