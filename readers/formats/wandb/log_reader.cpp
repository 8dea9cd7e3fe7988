#include "readers/formats/wandb/log_reader.h"

#include <fmt/ranges.h>

#include "readers/formats/wandb/history.h"
#include "readers/formats/wandb/wandb_format.h"

namespace trialview::wandb {
namespace {

double secondsOfTime(const message::Time& time) {
    return static_cast<double>(time.seconds()) + time.nanoseconds() / 1e9;
}

std::string nameOfItem(const message::Item& item) {
    return item.nested_key().empty() ? item.key() : fmt::format("{}", fmt::join(item.nested_key(), "."));
}

/// Also all that lies below it.
template <class Map>
void eraseName(Map& map, const std::string& name) {
    map.erase(name);
    map.erase(map.lower_bound(name + "."), map.lower_bound(name + static_cast<char>('.' + 1)));
}

class LogReader : public Reader {
public:
    explicit LogReader(const Probe& probe) : history_(builder_, probe.ref) {
        // Until the writer has filled its first block, the name is all that tells of the run.
        facts_.id = fs::path(probe.name).stem();
        if (facts_.id.starts_with("run-")) facts_.id.erase(0, 4);
        builder_.facts().makesRun = builder_.facts().hasOneWriter = true;
    }

    ReadOutcome read(const ReadRequest& request) override {
        const auto warn = [this](std::uint64_t offset, std::string_view cause) {
            builder_.warn(fmt::format("byte {}", offset), std::string(cause));
        };
        RecordScanner scanner(request.file, position_, 256 << 10, warn);
        const std::uint64_t enough = position_.offset + request.budget;
        bool hasMore = false;
        while (!hasMore) {
            const std::optional<std::string_view> record = scanner.next();
            position_ = record ? scanner.end() : scanner.start();
            if (!record) break;
            const auto body = bodyOf(*record);
            if (!body || !add(*body, scanner.start())) warn(scanner.start().offset, "a record cannot be decoded");
            hasMore = position_.offset >= enough || request.stop.stop_requested();
        }
        std::shared_ptr<SourceContent> content = builder_.snapshot();
        history_.settleAxes(*content);
        facts_.lastStep = history_.lastStep();
        content->details = facts_;
        return {content, std::min(position_.offset, request.file.size()), hasMore};
    }

private:
    bool add(const RecordBody& body, const Position& position) {
        switch (body.kind) {
            case RecordKind::History:
                if (!row_.parse(body.bytes)) return false;
                history_.add(row_, position);
                return true;
            case RecordKind::Summary:
                return (!facts_.hasExited && contains(body.bytes, "\x05_step")) || addSummary(body.bytes);
            case RecordKind::Config: return decodeAnd(body.bytes, &LogReader::addConfig);
            case RecordKind::Stats: return decodeAnd(body.bytes, &LogReader::addStats);
            case RecordKind::Metric: return decodeAnd(body.bytes, &LogReader::addMetric);
            case RecordKind::Run: return decodeAnd(body.bytes, &LogReader::addRun);
            case RecordKind::Exit: facts_.hasExited = true; return true;
            default: return true;
        }
    }

    template <class Message>
    bool decodeAnd(std::string_view bytes, void (LogReader::*use)(const Message&)) {
        Message decoded;
        if (!decoded.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return false;
        (this->*use)(decoded);
        return true;
    }

    /// Not for the Go writer's copy of each row, which has `_step` and is half of its file.
    bool addSummary(std::string_view bytes) {
        message::Changes changes;
        if (!row_.parse(bytes) || !changes.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) return false;
        for (const message::Item& item : changes.set()) eraseName(facts_.summary, nameOfItem(item));
        forEachValue(treeOf(row_.items), [this](const std::string& name, const JsonValue& value) {
            if (const auto number = scalarOf(value)) facts_.summary[name] = *number;
        });
        for (const message::Item& item : changes.removed()) eraseName(facts_.summary, nameOfItem(item));
        return true;
    }

    void addConfig(const message::Changes& changes) {
        Params& params = builder_.facts().params;
        for (const message::Item& item : changes.set()) {
            const std::string name = nameOfItem(item);
            if (name == "_wandb" || name.starts_with("_wandb.")) continue;
            eraseName(params, name);
            JsonValue holder{.kind = JsonValue::Kind::Object};
            holder.children
                .emplace_back(parseJson(item.value_json())
                                  .value_or(JsonValue{.kind = JsonValue::Kind::Text, .text = item.value_json()}))
                .key = name;
            addParams(holder, params);
        }
        for (const message::Item& item : changes.removed()) eraseName(params, nameOfItem(item));
    }

    void addRun(const message::Run& run) {
        if (!run.id().empty()) facts_.id = run.id();
        if (!run.project().empty()) facts_.project = run.project();
        if (!run.display_name().empty()) facts_.displayName = run.display_name();
        if (facts_.started == 0) facts_.started = secondsOfTime(run.start());
        addConfig(run.config());
        std::vector<std::string> tags;
        for (const std::string& tag : run.tags()) tags.push_back(jsonQuoted(tag));
        const auto set = [this](const std::string& key, const std::string& text) {
            if (!text.empty()) builder_.facts().params["wandb." + key] = {text};
        };
        set("group", run.group());
        set("job_type", run.job_type());
        set("sweep", run.sweep());
        set("notes", run.notes());
        set("tags", tags.empty() ? "" : "[" + joined(tags, ",") + "]");
    }

    void addMetric(const message::Metric& metric) {
        history_.define(metric);
        if (metric.summary().min() != metric.summary().max())
            facts_.higherIsBetter[metric.name()] = metric.summary().max();
        if (metric.goal() != 0) facts_.higherIsBetter[metric.name()] = metric.goal() == 2;
    }

    void addStats(const message::Stats& stats) {
        for (const message::Item& item : stats.items()) {
            const auto value = parseDouble(item.value_json());
            if (!value) continue;
            const auto track = builder_.scalarTrack("system/" + nameOfItem(item));
            builder_.track(track).key.fixedMode = Mode::Global;
            builder_.add(track, facts_.systemSamples, *value, notANumber, secondsOfTime(stats.time()));
        }
        ++facts_.systemSamples;
    }

    ContentBuilder builder_{wandbFormat};
    History history_;
    LogFacts facts_;
    Position position_;
    Row row_;
};

}  // namespace

ReaderPtr openLog(const Probe& probe) {
    const bool isNamed = probe.extension() == ".wandb";
    const std::string header = isNamed || probe.openedByName ? probe.file.read(0, fileHeaderBytes) : "";
    if (header.size() < fileHeaderBytes || (!isNamed && !header.starts_with(fileMagic))) return nullptr;
    if (header.starts_with(fileMagic) && header.back() == 0) return std::make_unique<LogReader>(probe);
    const std::string cause = header.starts_with(fileMagic)
                                  ? fmt::format("version {} of W&B's log is not known", int{header.back()})
                                  : "not a W&B log: its signature is missing";
    return wholeFileReader([cause](const ReadRequest& /*request*/) {
        return std::make_shared<SourceContent>(
            SourceContent{.format = &wandbFormat, .diagnostics = {{{}, "byte 0", cause}}});
    });
}

}  // namespace trialview::wandb
