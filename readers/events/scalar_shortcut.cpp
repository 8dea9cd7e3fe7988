#include "readers/events/scalar_shortcut.h"

#include "event.pb.h"
#include "readers/events/record_framing.h"
#include "readers/events/wire_format.h"

namespace trialview {
namespace {

constexpr std::size_t longestBody = 4096;

struct SplitEvent {
    double time = 0;
    std::uint64_t step = 0;
    std::string_view body;
};

inline bool splitEvent(std::string_view payload, SplitEvent& event) {
    constexpr std::size_t timeBytes = 9;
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

/// Compares by words, and may read up to seven bytes past either end.
inline bool sameBytes(const char* a, const char* b, std::size_t size) {
    std::uint64_t difference = 0;
    for (; size >= 8; size -= 8, a += 8, b += 8)
        difference |= loadLittle<std::uint64_t>(a) ^ loadLittle<std::uint64_t>(b);
    const std::uint64_t rest = (std::uint64_t{1} << (8 * size)) - 1;
    return (difference | ((loadLittle<std::uint64_t>(a) ^ loadLittle<std::uint64_t>(b)) & rest)) == 0;
}

}  // namespace

inline bool ScalarShortcut::fits(const Form& form, std::string_view body) const {
    const char* const known = bodies_.data() + form.start;
    const std::size_t afterValue = form.valueAt + sizeof(float);
    return body.size() == form.size && sameBytes(known, body.data(), form.valueAt) &&
           (afterValue == form.size || sameBytes(known + afterValue, body.data() + afterValue, form.size - afterValue));
}

std::optional<std::uint32_t> ScalarShortcut::formFor(std::string_view body, bool make) {
    struct Key {
        std::string_view name, worker;
        Mode mode;
    };
    const std::string_view tag = tagIn(body);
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

void ScalarShortcut::learn(std::string_view payload, float value, ContentBuilder::TrackId track) {
    constexpr std::size_t mostBytes = 256 << 20;
    SplitEvent event;
    if (!splitEvent(payload, event) || event.body.size() > longestBody || bodies_.size() > mostBytes) return;
    const std::string_view number = numberIn(onlyValue(event.body).value_or(""));
    if (number.size() != sizeof value ||
        loadLittle<std::uint32_t>(number.data()) != std::bit_cast<std::uint32_t>(value))
        return;
    const auto position = formFor(event.body, true);
    if (!position) return;

    Form& form = forms_[*position];
    if (event.body.size() > form.size) {
        form.start = static_cast<std::uint32_t>(bodies_.size());
        bodies_.append(event.body.size() + sizeof(std::uint64_t), '\0');
    }
    std::ranges::copy(event.body, &bodies_[form.start]);
    form.size = static_cast<std::uint16_t>(event.body.size());
    form.valueAt = static_cast<std::uint16_t>(number.data() - event.body.data());
    form.track = static_cast<std::uint32_t>(track);
    forms_[last_].next = *position;
    last_ = *position;
}

std::size_t ScalarShortcut::consume(std::string_view bytes, std::size_t limit, ContentBuilder& builder) {
    if (forms_.empty()) return 0;
    std::size_t used = 0;
    std::uint32_t last = last_;
    const bool manyTags = forms_.size() > 1000;
    while (used < limit && bytes.size() - used >= recordFramingBytes) {
        const char* const record = bytes.data() + used;
        const auto length = loadLittle<std::uint64_t>(record);
        if (length > bytes.size() - used - recordFramingBytes) break;
        const std::string_view payload(record + recordHeaderBytes, length);
        SplitEvent event;
        if (!splitEvent(payload, event)) break;

        std::uint32_t position = forms_[last].next;
        if (!fits(forms_[position], event.body)) [[unlikely]] {
            const auto other = length <= longestBody ? formFor(event.body, false) : std::nullopt;
            if (!other || !fits(forms_[*other], event.body)) break;
            position = forms_[last].next = *other;
        }
        if (!lengthHolds(record) || maskedCrc(payload) != loadLittle<std::uint32_t>(payload.data() + length)) break;

        const Form& form = forms_[position];
        if (manyTags) {
            // Tags mostly come in the order in which they were first seen, and these are too many for the cache.
            builder.writer(forms_[std::min<std::size_t>(position + 8, forms_.size() - 1)].track).prefetch();
        }
        builder.writer(form.track)
            .add(static_cast<std::int64_t>(event.step), event.time,
                 loadLittle<float>(event.body.data() + form.valueAt));
        last = position;
        used += recordFramingBytes + length;
    }
    last_ = last;
    return used;
}

}  // namespace trialview
