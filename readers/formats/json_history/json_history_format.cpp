#include "readers/formats/json_history/json_history_format.h"

#include "readers/formats/json_history/appended_objects.h"
#include "readers/formats/json_history/python_text.h"
#include "readers/formats/json_history/value_lists.h"
#include "readers/formats/records/record_points.h"
#include "readers/formats/records/sibling_files.h"
#include "readers/formats/table/downloads.h"
#include "readers/kit/limits.h"
#include "readers/kit/text_encoding.h"

namespace trialview {
namespace {

using JsonKind = JsonValue::Kind;

/// A key that only says that a history follows is no part of a name.
std::string pathBelow(const std::string& path, std::string_view key) {
    const bool saysNothing = isOneOf(key, {"history", "training_history", "log_history", "epoch_history", "log", "logs",
                                           "metrics", "results", "records", "data", "epoch_metrics", "per_epoch"});
    if (saysNothing) return path;
    return path.empty() ? std::string(key) : fmt::format("{}/{}", path, key);
}

bool isObject(const JsonValue& value) { return value.kind == JsonKind::Object; }

/// pandas' `split` orient as an array of records.
JsonValue recordsOfSplit(const JsonValue& table) {
    const std::vector<JsonValue>& columns = table["columns"].children;
    const std::vector<JsonValue>& index = table["index"].children;
    JsonValue records{.kind = JsonKind::Array};
    for (const JsonValue& row : table["data"].children) {
        const std::size_t number = records.children.size();
        JsonValue& record = records.children.emplace_back(JsonValue{.kind = JsonKind::Object});
        if (number < index.size()) record.children.emplace_back(index[number]).key = "";
        for (std::size_t i = 0; i < std::min(columns.size(), row.children.size()); ++i)
            record.children.emplace_back(row.children[i]).key = columns[i].text.substr(0, limits::nestedKeyBytes);
    }
    return records;
}

/// Finds the histories in a document.
class HistoryWalk {
public:
    explicit HistoryWalk(std::string_view fileName) : fileName_(fileName) {}

    ContentBuilder read(const JsonValue& document) && {
        // A bare list has its name only in the file's.
        if (!lists_.take(document, keyOfTensorBoardDownload(fileName_).name)) visit(document, {}, 0);
        lists_.addTo(builder_, fileName_);
        return std::move(builder_);
    }

private:
    void visit(const JsonValue& value, const std::string& path, int depth) {
        constexpr int deepest = 5;
        constexpr std::size_t mostParts = 32;
        if (value.children.empty() || depth > deepest || path.size() > limits::nestedKeyBytes) return;
        if (!value["columns"].children.empty() && addRecords(recordsOfSplit(value), path)) return;
        if (addRecords(value, path)) return;
        if (isObject(value)) {
            // Beside one number for the loss, a list of scores has one for each class.
            const bool isOneEvaluation = value["loss"].kind == JsonKind::Number && !hasLossList(value);
            for (const JsonValue& member : value.children) {
                const std::string name = path.empty() ? member.key : path + "/" + member.key;
                if (isOneOf(member.key, {"config", "args", "params", "hparams", "hyperparameters"})) continue;
                const bool mayBeHistory = !isOneEvaluation || mentionsAny(member.key, {"hist", "curve", "epoch"});
                if (!mayBeHistory || !lists_.take(member, name)) visit(member, pathBelow(path, member.key), depth + 1);
            }
        } else if (value.children.size() <= mostParts && std::ranges::all_of(value.children, hasLossList)) {
            // The histories of several folds or stages.
            for (std::size_t i = 0; i < value.children.size(); ++i)
                visit(value.children[i], value.children.size() > 1 ? pathBelow(path, std::to_string(i)) : path,
                      depth + 1);
        }
    }

    static bool hasLossList(const JsonValue& part) {
        return isObject(part) && std::ranges::any_of(part.children, [](const JsonValue& member) {
                   return member.children.size() > 1 &&
                          (member.key == "history" || (namesCurve(member.key) && mentionsAny(member.key, {"loss"})));
               });
    }

    /// Calls `use` with the fields of up to `most` records. The key of one that is keyed by row is a nameless field.
    template <class Use>
    static void forEachRecord(const JsonValue& records, std::size_t most, Use use) {
        JsonFields parsed;
        std::vector<JsonField> fields;
        for (std::size_t i = 0; i < std::min(most, records.children.size()); ++i) {
            if (!parsed.take(records.children[i])) continue;
            fields = parsed.all();
            if (const auto row = isObject(records) ? rowOfKey(records.children[i].key) : std::nullopt)
                fields.push_back(
                    {allDigits(records.children[i].key) ? "" : "epoch", {}, static_cast<double>(*row), true});
            use(fields, i);
        }
    }

    bool addRecords(const JsonValue& records, const std::string& path) {
        const auto isRecord = [&](const JsonValue& item) {
            return isObject(item) && (!isObject(records) || rowOfKey(item.key));
        };
        if (!std::ranges::all_of(records.children, isRecord) || std::ranges::any_of(records.children, hasLossList))
            return false;
        RecordSample sample;
        forEachRecord(records, RecordSample::enough, [&](Fields fields, std::size_t) { sample.add(fields); });
        const bool namedAbove = namesCurve(path);
        const std::optional<RecordPlan> plan = sample.counted() > 0 && (sample.hasMeasure() || namedAbove)
                                                   ? RecordPlan{}
                                                   : sample.loosePlan(modeOfWord(records.key).has_value());
        if (!plan) return false;

        // Names stay short, unless the key above gives their mode or they are taken.
        const bool needsPath = std::exchange(hasRecords_, true) || namedAbove || modeOfWord(path) ||
                               splitModeMarker(path).mode != Mode::Global || contains(path, "/");
        RecordPoints::Setup setup{.plan = *plan, .prefix = needsPath && !path.empty() ? path + "/" : ""};
        while (true) {
            ContentBuilder trial(jsonHistoryFormat);
            RecordPoints points(setup);
            forEachRecord(records, records.children.size(), [&](Fields fields, std::size_t i) {
                if (!points.add(fields, trial) && points.hasBegun() && !fields.empty())
                    trial.warn(fmt::format("{}[{}]", records.key, i), "it has no step or epoch");
            });
            setup = points.setup();
            if (points.mustRestart()) continue;
            points.finish(trial);
            keep(*trial.snapshot());
            return true;
        }
    }

    void keep(const SourceContent& found) {
        for (const ScalarTrack& track : found.scalars) {
            ScalarTrack& kept = builder_.track(builder_.scalarTrack(track.key.name, track.key.worker, track.key.mode));
            Points points = std::move(kept.points);
            points.append(track.points);
            kept = track;
            kept.points = std::move(points);
        }
        for (const Diagnostic& fault : found.diagnostics) builder_.warn(fault.place, fault.cause);
    }

    std::string_view fileName_;
    ContentBuilder builder_{jsonHistoryFormat};
    ValueLists lists_;
    bool hasRecords_ = false;
};

Result<JsonValue> parseStart(std::string start) {
    const std::string array = arrayOfAppendedObjects(start);
    const std::string closed = closedJson(array.empty() ? jsonOfPythonText(std::move(start)) : array);
    return closed.empty() ? JsonValue{} : parseJson(closed);
}

bool beginsHistory(const Probe& probe) {
    const Result<JsonValue> start = parseStart(probe.textHead());
    // A fault is worth a warning in what was surely meant for a history.
    if (!start) return probe.extension() == ".json" && mentionsAny(probe.textHead(), {"loss\": [", "loss': ["});
    // One record, whose values happen to be in brackets, is the start of JSON lines.
    const auto isCounter = [](const JsonValue& member) {
        return member.isNumber() && counterNamed(member.key) != Counter::None;
    };
    const auto isList = [](const JsonValue& member) { return member.children.size() > 1; };
    if (std::ranges::any_of(start->children, isCounter) && std::ranges::none_of(start->children, isList)) return false;
    return HistoryWalk(probe.name).read(*start).snapshot()->makesRun;
}

std::shared_ptr<SourceContent> readHistory(const InputFile& file, std::string_view name, bool isPython) {
    const auto document = readJsonFile(file, limits::jsonDocumentBytes);
    if (document) return HistoryWalk(name).read(*document).snapshot();
    std::string text = contains(document.error().cause, "limit") ? "" : decodedText(file.read(0, file.size()));
    Diagnostic fault = document.error();
    if (std::string array = arrayOfAppendedObjects(text); !array.empty()) {
        const auto records = parseJsonDocument(array);
        if (records) return HistoryWalk(name).read(*records).snapshot();
        fault = records.error();
        text = std::move(array);
    }
    const Result<JsonValue> start = isPython || fault.mayStillArrive ? parseStart(std::move(text)) : JsonValue{};
    auto content = HistoryWalk(name).read(start.value_or(JsonValue{})).snapshot();
    if (fault.mayStillArrive || !content->makesRun) content->diagnostics.push_back(std::move(fault));
    return content;
}

ReaderPtr openJsonHistory(const Probe& probe) {
    // Chainer's history is called `log`.
    const bool isNamedAsLog = isOneOf(probe.extension(), {".txt", ".log"}) || probe.name == "log";
    const bool hasListLines = (isNamedAsLog || probe.openedByName) && isListLines(probe.textHead());
    const bool mayBeSavedText =
        hasListLines || (isNamedAsLog && (probe.textHead().starts_with('{') || probe.textHead().starts_with('[')));
    // The head decides, so that a large data set is never parsed.
    if ((probe.extension() != ".json" && !probe.openedByName && !mayBeSavedText) || !beginsHistory(probe))
        return nullptr;
    const bool isPython = hasListLines || isPythonText(probe.textHead());
    return wholeFileReader([name = probe.name, isPython](const ReadRequest& request) {
        return readHistory(request.file, name, isPython);
    });
}

void placeHistories(const FolderView& folder, std::vector<Placement>& parts) {
    placeSiblingFiles(jsonHistoryFormat, folder, parts);
}

}  // namespace

const Format jsonHistoryFormat{
    .id = "json-history",
    .description = "JSON histories",
    .files = {{"*.json", Weight::MaybeData, true}},
    .open = openJsonHistory,
    .place = placeHistories,
};

}  // namespace trialview
