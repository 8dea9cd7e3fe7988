#include "app/session/workspace_json.h"

#include <QJsonArray>
#include <QJsonDocument>

#include "app/util/atomic_file.h"
#include "app/util/qt_text.h"
#include "readers/storage/input_file.h"

namespace trialview {
namespace {

/// One description of the file serves writing and reading: `Archive` is either of the two classes below.
template <class Archive>
void describeFields(Archive& a, RunNote& note) {
    a("hidden", note.hidden)("label", note.label)("note", note.note)("tags", note.tags)("predecessor",
                                                                                        note.predecessor);
    a("readings", note.readings)("color", note.color);
}

template <class Archive>
void describeFields(Archive& a, RunChoices& c) {
    a("notes", c.notes)("filter", c.filter)("sortBy", c.sortBy)("descending", c.descending)("top", c.top)("groupBy",
                                                                                                          c.groupBy);
    a("folderPattern", c.folderPattern)("colorBy", c.colorBy)("labelBy", c.labelBy)("baseline", c.baseline);
    a("derived", c.derived)("directions", c.directions)("overSeeds", c.overSeeds);
}

template <class Archive>
void describeFields(Archive& a, ChartOptions& o) {
    a("x", o.xAxis)("smoothing", o.smoothing)("logX", o.logX)("logY", o.logY)("ignoreOutliers", o.ignoreOutliers);
    a("superseded", o.showSuperseded)("spread", o.spread)("split", o.split);
    a("kernel", o.kernel)("fullRange", o.fullRange)("logCount", o.logCount)("workersApart", o.workersApart);
    a("lastSteps", o.lastSteps);
}

template <class Archive>
void describeFields(Archive& a, CurveSpec& curve) {
    a("metric", curve.metric)("statistic", curve.statistic)("rightAxis", curve.rightAxis);
}

template <class Archive>
void describeFields(Archive& a, ChartSpec& chart) {
    a("curves", chart.curves)("x", chart.xAxis)("mode", chart.mode);
    ChartLook& look = chart.look;
    a("title", look.title)("smoothing", look.smoothing)("logX", look.logX)("logY", look.logY);
    a("xFrom", look.xFrom)("xTo", look.xTo)("yFrom", look.yFrom)("yTo", look.yTo);
    a("columns", chart.size.columns)("rows", chart.size.rows);
}

template <class Archive>
void describeFields(Archive& a, DashboardSection& section) {
    a("charts", section.charts)("title", section.title)("folded", section.folded)("removed", section.removed);
}

template <class Archive>
void describeFields(Archive& a, Dashboard& d) {
    a("automatic", d.automatic)("sections", d.sections)("order", d.order)("removed", d.removed)("apart", d.apart);
}

template <class Archive>
void describeFields(Archive& a, std::pair<std::string, std::string>& selected) {
    a("collection", selected.first)("name", selected.second);
}

template <class Archive>
void describeFields(Archive& a, Range& range) {
    a("from", range.low)("to", range.high);
}

template <class Archive>
void describeFields(Archive& a, Zoom& zoom) {
    a("x", zoom.x)("y", zoom.y);
}

template <class Archive>
void describeFields(Archive& a, TableChoices& t) {
    a("columns", t.columns)("decimals", t.decimals)("down", t.down)("across", t.across);
}

template <class Archive>
void describeFields(Archive& a, CurveLook& look) {
    a("label", look.label)("rgb", look.rgb)("dash", look.dash)("hidden", look.hidden);
}

template <class Archive>
void describeFields(Archive& a, PanelWords& words) {
    a("title", words.title)("x", words.x)("y", words.y);
}

template <class Archive>
void describeFields(Archive& a, SavedFigure& figure) {
    a("charts", figure.charts)("options", figure.options)("runs", figure.choices);
    FigureStyle& s = figure.style;
    a("width", s.width)("height", s.height)("fontSize", s.fontSize)("font", s.font)("dpi", s.dpi)("dark", s.dark);
    a("rows", s.rows)("columns", s.columns)("shareX", s.shareX)("shareY", s.shareY)("letters", s.letters);
    a("notes", s.notes)("counts", s.counts)("legend", s.legend)("wholeLabels", s.wholeLabels);
    a("panels", s.panels)("curves", s.curves);
}

template <class Archive>
void describeFields(Archive& a, Workspace& w) {
    a("sources", w.sources)("patterns", w.patterns)("checkpoints", w.checkpoints)("runs", w.choices)("colors",
                                                                                                     w.colors);
    a("thresholds", w.thresholds)("stallSeconds", w.stallSeconds)("charts", w.chartOptions);
    a("dashboards", w.dashboards)("dashboard", w.dashboardName)("search", w.search);
    a("selectedNames", w.selectedNames)("tableMetrics", w.tableMetrics)("onlyDiffering", w.onlyDiffering)("view",
                                                                                                          w.view);
    a("zooms", w.zooms)("table", w.table)("figures", w.figures);
}

/// By the enumerator's value. These words are part of the file's format.
QStringList storedWords(Split /*type*/) { return {"none", "mode", "run"}; }
QStringList storedWords(SpreadKind /*type*/) { return {"std", "minmax", "sem", "ci95"}; }
QStringList storedWords(LegendPlace /*type*/) { return {"bottom", "top", "right", "inside", "none"}; }
QStringList storedWords(Kernel /*type*/) { return {"points", "distance", "centred"}; }
QStringList storedWords(Reading /*type*/) {
    return {"plain", "resumed", "attempts", "parallel", "wrapping", "unstepped"};
}
QStringList storedWords(Direction /*type*/) { return {"lower", "higher"}; }
QStringList storedWords(Mode /*type*/) { return {"train", "eval", "test", "predict", "global"}; }
QStringList storedWords(Statistic /*type*/) { return {"mean", "std", "min", "max", "l2", "rms", "zeros"}; }

// JSON holds only Unicode, and a path need not be that. Such text is stored in percent-encoding, after a mark.
constexpr std::string_view bytesMark = "bytes:";

QString storedText(const std::string& text) {
    if (validUtf8(text) == text && !text.starts_with(bytesMark)) return qt(text);
    return qt(bytesMark) + QString::fromLatin1(QByteArray::fromStdString(text).toPercentEncoding("/"));
}

QString storedText(const RunId& id) { return storedText(id.text()); }

std::string restoredText(const QString& text) {
    return text.startsWith(qt(bytesMark))
               ? QByteArray::fromPercentEncoding(text.toUtf8().mid(bytesMark.size())).toStdString()
               : text.toStdString();
}

template <class T>
concept Textual = std::is_same_v<T, std::string> || std::is_same_v<T, RunId>;
template <class T>
concept Optional = requires(T value) {
    value.has_value();
};
template <class T>
concept Mapping = requires {
    typename T::mapped_type;
};
template <class T>
concept Listing = requires(T value) {
    value.begin();
};

class JsonWriter {
public:
    template <class T>
    JsonWriter& operator()(const char* key, const T& value) {
        object_[key] = toJson(value);
        return *this;
    }

    template <class T>
    static QJsonValue toJson(T value) {
        if constexpr (Textual<T>) {
            return storedText(value);
        } else if constexpr (std::is_same_v<T, bool>) {
            return value;
        } else if constexpr (std::is_arithmetic_v<T>) {
            return static_cast<double>(value);
        } else if constexpr (std::is_enum_v<T>) {
            return storedWords(value)[static_cast<int>(value)];
        } else if constexpr (Optional<T>) {
            return value ? toJson(*value) : QJsonValue();
        } else if constexpr (Mapping<T>) {
            QJsonObject object;
            for (const auto& [key, item] : value) object[storedText(key)] = toJson(item);
            return object;
        } else if constexpr (Listing<T>) {
            QJsonArray array;
            for (const auto& item : value) array.append(toJson(item));
            return array;
        } else {
            JsonWriter writer;
            describeFields(writer, value);
            return writer.object_;
        }
    }

private:
    QJsonObject object_;
};

/// An absent key keeps its default. A value of the wrong kind is thrown as a `std::invalid_argument` with its place.
class JsonReader {
public:
    template <class T>
    JsonReader& operator()(const char* key, T& value) {
        if (object_.contains(key)) fromJson(object_.value(key), place_ + "/" + key, value);
        return *this;
    }

    template <class T>
    static void fromJson(const QJsonValue& json, const std::string& place, T& value) {
        const auto expect = [&](bool holds, std::string_view what) {
            if (!holds) throw std::invalid_argument(fmt::format("{}: expected {}", place, what));
        };
        if constexpr (Textual<T>) {
            expect(json.isString(), "text");
            value = T(restoredText(json.toString()));
        } else if constexpr (std::is_same_v<T, bool>) {
            expect(json.isBool(), "true or false");
            value = json.toBool();
        } else if constexpr (std::is_arithmetic_v<T>) {
            expect(json.isDouble() && (std::is_floating_point_v<T> || json.toInt(-1) >= 0), "a number");
            value = static_cast<T>(json.toDouble());
        } else if constexpr (std::is_enum_v<T>) {
            expect(storedWords(value).contains(json.toString()),
                   "one of " + storedWords(value).join(", ").toStdString());
            value = static_cast<T>(storedWords(value).indexOf(json.toString()));
        } else if constexpr (Optional<T>) {
            if (!json.isNull()) fromJson(json, place, value.emplace());
        } else if constexpr (Mapping<T>) {
            expect(json.isObject(), "an object");
            const QJsonObject object = json.toObject();
            for (auto item = object.begin(); item != object.end(); ++item)
                fromJson(item.value(), place + "/" + item.key().toStdString(),
                         value[typename T::key_type(restoredText(item.key()))]);
        } else if constexpr (Listing<T>) {
            expect(json.isArray(), "a list");
            for (const auto item : json.toArray()) {
                typename T::value_type element{};
                fromJson(item, fmt::format("{}/{}", place, value.size()), element);
                value.insert(value.end(), std::move(element));
            }
        } else {
            expect(json.isObject(), "an object");
            JsonReader reader;
            reader.object_ = json.toObject();
            reader.place_ = place;
            describeFields(reader, value);
        }
    }

private:
    QJsonObject object_;
    std::string place_;
};

/// Gives what an older file could not say the meaning that it had then.
void migrate(Workspace& workspace, const QJsonObject& json, int version) {
    if (version < 2) workspace.chartOptions.kernel = Kernel::Points;
    if (version < 4 && json["charts"]["minMaxBands"].toBool()) workspace.chartOptions.spread = SpreadKind::MinToMax;
    if (version >= 3 || !json.contains("pinned")) return;
    std::vector<ChartSpec> pinned;
    JsonReader::fromJson(json["pinned"], "/pinned", pinned);
    if (!pinned.empty()) workspace.editedDashboard() = Dashboard::withPinned(std::move(pinned));
}

void bringWithinLimits(SavedFigure& figure) {
    FigureStyle& style = figure.style;
    const auto limited = [](double value, double least, double most) {
        return value > 0 ? std::clamp(value, least, most) : 0;
    };
    style.width = limited(style.width, smallestFigure, largestFigure);
    style.height = limited(style.height, smallestFigure, largestFigure);
    style.fontSize = limited(style.fontSize, smallestFont, largestFont);
    style.dpi = std::clamp(style.dpi, 36, 1200);
    figure.options.smoothing = std::clamp(figure.options.smoothing, 0.0, 0.9999);
    std::erase_if(figure.charts, [](const ChartSpec& chart) { return chart.curves.empty(); });
}

}  // namespace

QJsonObject jsonOf(const Workspace& workspace) {
    QJsonObject json = JsonWriter::toJson(workspace).toObject();
    json["trialviewWorkspace"] = Workspace::version;
    return json;
}

Result<Workspace> workspaceOf(const QJsonObject& json) {
    const int version = json["trialviewWorkspace"].toInt();
    if (version < 1) return failure("not a trialview workspace");
    if (version > Workspace::version)
        return failure("a workspace of version {}, from a newer trialview than this", version);
    Workspace workspace;
    try {
        JsonReader::fromJson(json, "", workspace);
        migrate(workspace, json, version);
    } catch (const std::invalid_argument& fault) {
        return failure("{}", fault.what());
    }
    workspace.chartOptions.smoothing = std::clamp(workspace.chartOptions.smoothing, 0.0, 0.9999);
    for (auto& [name, dashboard] : workspace.dashboards) {
        for (auto& [id, section] : dashboard.sections)
            std::erase_if(section.charts, [](const ChartSpec& chart) { return chart.curves.empty(); });
    }
    if (std::optional<int>& decimals = workspace.table.decimals) decimals = std::min(*decimals, 9);
    for (auto& [name, figure] : workspace.figures) bringWithinLimits(figure);
    return workspace;
}

Result<Workspace> readWorkspaceFile(const fs::path& file) {
    constexpr std::uint64_t largest = 64 << 20;
    const auto input = InputFile::open(file);
    if (!input) return failure("{}: {}", file.string(), input.error());
    if ((*input)->size() > largest) return failure("{}: larger than the limit of {} MiB", file.string(), largest >> 20);
    QJsonParseError error;
    const QJsonObject json =
        QJsonDocument::fromJson(QByteArray::fromStdString((*input)->read(0, largest)), &error).object();
    if (error.error != QJsonParseError::NoError)
        return failure("{}: byte {}: {}", file.string(), error.offset, error.errorString().toStdString());
    return workspaceOf(json).map_error([&](const std::string& cause) { return file.string() + ": " + cause; });
}

Result<void> writeWorkspaceFile(const Workspace& workspace, const fs::path& file) {
    return writeAtomically(file, QJsonDocument(jsonOf(workspace)).toJson().toStdString());
}

}  // namespace trialview
