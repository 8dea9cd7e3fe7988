#include "readers/kit/events/event_decoder.h"

#include "readers/kit/events/event_store.h"
#include "readers/kit/json_value.h"

namespace trialview {
namespace {

JsonValue jsonOf(const wire::Settings& settings);

JsonValue jsonOf(const wire::Setting& setting) {
    if (setting.has_number()) return JsonValue::ofNumber(setting.number());
    if (setting.has_text()) return {.kind = JsonValue::Kind::Text, .text = setting.text()};
    if (setting.has_flag()) return JsonValue::ofBool(setting.flag());
    if (setting.has_nested()) return jsonOf(setting.nested());
    JsonValue list{.kind = setting.has_list() ? JsonValue::Kind::Array : JsonValue::Kind::Null};
    for (const wire::Setting& item : setting.list().items()) list.children.push_back(jsonOf(item));
    return list;
}

JsonValue jsonOf(const wire::Settings& settings) {
    JsonValue object{.kind = JsonValue::Kind::Object};
    for (const auto& entry : settings.entries()) object.children.emplace_back(jsonOf(entry.value())).key = entry.key();
    return object;
}

HistogramRecord histogramOf(Record record, const std::vector<Bucket>& buckets) {
    HistogramRecord histogram{std::move(record)};
    for (const Bucket& bucket : buckets) histogram.count += bucket.count;
    if (!buckets.empty()) {
        histogram.min = buckets.front().left;
        histogram.max = buckets.back().right;
    }
    return histogram;
}

Mode modeNumbered(std::int64_t number) {
    switch (number) {
        case 1: return Mode::Train;
        case 2: return Mode::Eval;
        case 3: return Mode::Predict;
        default: return Mode::Global;
    }
}

std::string placeOf(std::uint64_t offset) { return fmt::format("byte {}", offset); }

}  // namespace

EventDecoder::EventDecoder(EventFileSetup setup, EventFileMemory memory)
    : setup_(std::move(setup)), memory_(std::move(memory)), builder_(*setup_.format), key_{.worker = setup_.worker} {}

std::uint64_t EventDecoder::decode(const InputFile& file, std::uint64_t from, std::uint64_t to,
                                   const std::stop_token& stop) {
    // smdebug's files are nearly all tensor bytes, which are stepped over; the others are read through, in cache.
    const std::size_t readAhead = setup_.dialect == Dialect::Smdebug ? 4 << 10 : 128 << 10;
    std::array windows{FileWindow(file, readAhead), FileWindow(file, readAhead)};
    std::size_t current = 0;
    RecordSearch search(file, setup_.dialect, stop);
    std::uint64_t at = from;
    while (at < to && !stop.stop_requested()) {
        // The window that read past a tensor to its footer has the next record's start too.
        if (!windows[current].holds(at) && windows[1 - current].holds(at)) current = 1 - current;
        FileWindow& window = windows[current];
        const std::size_t used = shortcut_.consume(window.from(at, recordFramingBytes), to - at, builder_);
        at += used;
        if (at >= to) break;
        const FramedRecord record = recordAt(window, at, setup_.dialect, &windows[1 - current]);
        if (record.state == RecordState::Whole) {
            decodeRecord(window, record);
            at = record.end();
            continue;
        }
        const auto next = search.firstAfter(record);
        if (!next) break;
        builder_.warn(placeOf(at), fmt::format("{}; skipped {}", faultOf(record), counted(*next - at, "byte")));
        at = *next;
    }
    builder_.flush();
    return at;
}

bool EventDecoder::absorb(EventDecoder&& later) {
    for (const auto& [tag, unused] : later.tagsTakenAsPlain_) {
        if (memory_.plugins.contains(tag)) return false;
    }
    for (const auto& [tag, plugin] : later.memory_.plugins) {
        const auto known = memory_.plugins.find(tag);
        if (known != memory_.plugins.end() && known->second != plugin) return false;
    }
    memory_.plugins.merge(later.memory_.plugins);
    builder_.absorb(std::move(later.builder_));
    return true;
}

void EventDecoder::decodeRecord(FileWindow& window, const FramedRecord& framed) {
    if (!message_.parse(window, framed)) return builder_.warn(placeOf(framed.offset), "the record is not an event");
    builder_.facts().makesRun = true;
    const wire::Event& event = message_.event();
    if (event.has_file_version() && framed.offset > 0) builder_.addRestart(event.wall_time(), std::nullopt);
    if (event.session_log().status() == 1) builder_.addRestart(event.wall_time(), event.step());
    const int count = event.summary().values_size();
    plainScalar_.reset();
    for (int index = 0; index < count; ++index) {
        const wire::Value& value = event.summary().values(index);
        Record record{event.step(), event.step(), event.has_wall_time() ? event.wall_time() : notANumber};
        record.offset = framed.offset;
        record.index = static_cast<std::uint32_t>(index);
        key_.name = value.tag().empty() ? value.old_name() : value.tag();
        if (setup_.dialect == Dialect::Smdebug) {
            rememberMode(value, event.step());
            std::tie(key_.mode, record.step) = *memory_.modeAndStep;
            if (key_.mode == Mode::Global) record.step = record.globalStep;
        }
        if (const Result<void> added = addValue(window, value, std::move(record)); !added) {
            builder_.warn(placeOf(framed.offset), fmt::format("skipped '{}': {}", key_.name, added.error()));
        }
    }
    if (plainScalar_ && count == 1 && setup_.useShortcut && setup_.dialect == Dialect::TensorBoard) {
        shortcut_.learn(window.view(framed.payload(), framed.length), plainScalar_->second, plainScalar_->first);
    }
}

Result<void> EventDecoder::addValue(FileWindow& window, const wire::Value& value, Record record) {
    if (value.has_simple_value()) {
        addScalar(record, Number(value.simple_value()));
        return {};
    }
    record.store = setup_.store;
    const std::string_view plugin = setup_.dialect == Dialect::Smdebug ? "" : pluginOf(value);
    if (value.has_histogram()) {
        const wire::Histogram& histogram = value.histogram();
        builder_.add(key_, HistogramRecord{std::move(record), histogram.count(), histogram.min(), histogram.max()});
    } else if (value.has_image() || (value.has_tensor() && (plugin == "images" || plugin == "text"))) {
        record.detail = plugin == "text" ? 0 : 1;
        builder_.add(key_, MediaRecord{std::move(record)});
    } else if (plugin == "hparams" && value.metadata().plugins_size() > 0) {
        wire::Hparams hparams;
        if (!hparams.ParseFromString(value.metadata().plugins(0).content())) return failure("its settings are damaged");
        addParams(jsonOf(hparams.session_start()), builder_.facts().params);
    } else if (value.has_tensor() && plugin == "histograms") {
        return bucketsOfTensor(window, value.tensor(), message_.contentOf(static_cast<int>(record.index)))
            .map([&](const std::vector<Bucket>& buckets) {
                builder_.add(key_, histogramOf(std::move(record), buckets));
            });
    } else if (value.has_tensor() && (plugin.empty() || plugin == "scalars" || plugin == "tensor")) {
        return addTensor(window, value.tensor(), std::move(record), plugin != "scalars");
    }
    return {};
}

Result<void> EventDecoder::addTensor(FileWindow& window, const wire::Tensor& tensor, Record record, bool listed) {
    const ByteSpan content = message_.contentOf(static_cast<int>(record.index));
    Result<TensorLayout> layout = layoutOf(tensor, content, setup_.dialect);
    if (!layout) return tl::make_unexpected(layout.error());
    if (layout->count == 1 && isReal(layout->dtype)) {
        addScalar(record, decodeElement(layout->dtype, tensorBytes(window, tensor, content, *layout).data()));
        if (listed || layout->dtype != DType::Float32) plainScalar_.reset();
    } else if (!listed) {
        return failure("a scalar must be one number, but its shape is {}", shapeText(layout->shape));
    }
    record.detail = content.length > 0 ? content.offset : 0;
    if (listed) builder_.add(key_, TensorRecord{std::move(record), layout->dtype, std::move(layout->shape)});
    return {};
}

void EventDecoder::addScalar(const Record& record, Number value) {
    const ContentBuilder::TrackId track = builder_.scalarTrack(key_.name, key_.worker, key_.mode);
    builder_.writer(track).add({record.step, record.globalStep, record.time, notANumber, value});
    plainScalar_.emplace(track, value.toFloat32());
}

void EventDecoder::rememberMode(const wire::Value& value, std::int64_t globalStep) {
    if (memory_.modeAndStep) return;
    auto& [mode, step] = memory_.modeAndStep.emplace(Mode::Global, globalStep);
    for (const auto& plugin : value.metadata().plugins()) {
        const auto number = parseInteger(plugin.content());
        if (plugin.name() == "mode_step") step = number.value_or(step);
        if (plugin.name() == "mode") mode = modeNumbered(number.value_or(0));
    }
}

std::string_view EventDecoder::pluginOf(const wire::Value& value) {
    const auto& plugins = value.metadata().plugins();
    if (!plugins.empty() && !plugins[0].name().empty()) {
        memory_.plugins.try_emplace(key_.name, plugins[0].name());
        return plugins[0].name();
    }
    if (!value.has_tensor()) return {};
    if (const auto known = memory_.plugins.find(key_.name); known != memory_.plugins.end()) return known->second;
    tagsTakenAsPlain_.try_emplace(key_.name);
    return {};
}

}  // namespace trialview
