#include "readers/formats/notebook/notebook_format.h"

#include "model/naming/roles.h"
#include "readers/formats/console/console_format.h"
#include "readers/formats/notebook/cell_outputs.h"
#include "readers/formats/records/sibling_files.h"
#include "readers/formats/table/csv_format.h"
#include "readers/kit/json_document.h"
#include "readers/storage/linux_calls.h"

namespace trialview {
namespace {

/// What `format` makes of a text, as if it were a file of this name. Null if it does not take it.
ContentPtr readAsFile(const Format& format, const std::string& name, std::string_view text,
                      const std::shared_ptr<const LogPatterns>& patterns) {
    if (std::ranges::none_of(text, isDigit)) return nullptr;
    Descriptor memory = memoryFile();
    if (!memory.valid() || !memory.writeAll(text))
        throw std::system_error(errno, std::generic_category(), "cannot hold a cell's output in memory");
    const InputFilePtr file = InputFile::adopt(std::move(memory)).value();
    const PointWatch unwatched({});  // These lines are not the notebook's.
    const ReaderPtr reader = format.open({{name, file}, *file, name, false, patterns});
    return reader ? reader->read({.file = *file}).content : nullptr;
}

/// Outputs whose steps go on from each other. A notebook often has several, for several models.
struct Training {
    std::string label;
    std::vector<ContentPtr> outputs;
    TextMap<std::int64_t> lastSteps;

    bool hasAnyOf(const SourceContent& output) const {
        return std::ranges::any_of(output.scalars,
                                   [&](const ScalarTrack& t) { return lastSteps.contains(t.key.name); });
    }
    /// A later cell may print the result once more, or another score of the final model.
    bool isSummedUpIn(const SourceContent& output) const {
        return std::ranges::all_of(output.scalars, [&](const ScalarTrack& track) {
            const auto last = lastSteps.find(track.key.name);
            return track.points.size() == 1 && last != lastSteps.end() && last->second > 1 &&
                   track.points.front().step == last->second;
        });
    }
    /// Keras's `evaluate` draws the bar of one epoch that has no validation.
    bool isEvaluatedIn(const SourceContent& output) const {
        return std::ranges::all_of(output.scalars, [&](const ScalarTrack& track) {
            const auto last = lastSteps.find(track.key.name);
            return track.points.size() == 1 && track.points.front().step == 1 && last != lastSteps.end() &&
                   last->second > 1 && lastSteps.contains("val_" + track.key.name);
        });
    }
    bool goesOnIn(const SourceContent& output) const {
        return std::ranges::all_of(output.scalars, [&](const ScalarTrack& track) {
            const auto last = lastSteps.find(track.key.name);
            return last == lastSteps.end() || track.points.front().step > last->second;
        });
    }
};

class NotebookReading {
public:
    NotebookReading(ContentBuilder& builder, std::shared_ptr<const LogPatterns> patterns)
        : builder_(builder), patterns_(std::move(patterns)) {}

    void read(const JsonValue& notebook) {
        for (const JsonValue& cell : notebook["cells"].children) {
            ++cell_;
            begunInCell_ = 0;
            if (const ContentPtr log = readAsFile(consoleFormat, "output.log", streamsOf(cell), patterns_)) add(log);
            for (const ShownTable& shown : tablesOf(cell)) {
                const ContentPtr table = readAsFile(csvFormat, "output.csv", shown.csv, nullptr);
                if (table && (!shown.isDataFrame || isNewHistory(*table))) add(table);
            }
        }
        for (const Training& training : trainings_) {
            for (const ContentPtr& output : training.outputs)
                keep(*output, trainings_.size() > 1 ? training.label : "");
        }
    }

private:
    /// Most data frames show a data set, or once more what was printed.
    bool isNewHistory(const SourceContent& table) const {
        return std::ranges::any_of(table.scalars, [](const ScalarTrack& t) { return namesLoss(t.key.name); }) &&
               std::ranges::none_of(trainings_, [&](const Training& training) { return training.hasAnyOf(table); });
    }

    void add(const ContentPtr& output) {
        for (UnreadLines lines : output->unreadLines) {
            lines.exampleLine = 0;
            builder_.facts().unreadLines.push_back(std::move(lines));
        }
        if (output->scalars.empty()) return;
        if (!trainings_.empty() &&
            (trainings_.back().isSummedUpIn(*output) || trainings_.back().isEvaluatedIn(*output)))
            return;
        for (const Diagnostic& fault : output->diagnostics)
            builder_.warn(fmt::format("cell {}, output {}", cell_, fault.place), fault.cause);
        if (trainings_.empty() || !trainings_.back().goesOnIn(*output)) {
            const std::string again = ++begunInCell_ > 1 ? fmt::format(" ({})", begunInCell_) : "";
            trainings_.push_back({fmt::format("cell {}{}", cell_, again)});
        }
        trainings_.back().outputs.push_back(output);
        for (const ScalarTrack& track : output->scalars)
            trainings_.back().lastSteps[track.key.name] = track.points.back().step;
    }

    void keep(const SourceContent& output, const std::string& label) {
        for (ScalarTrack track : output.scalars) {
            if (!label.empty()) track.key.worker = track.key.worker.empty() ? label : label + ", " + track.key.worker;
            ScalarTrack& kept = builder_.track(builder_.scalarTrack(track.key.name, track.key.worker, track.key.mode));
            kept.points.append(std::move(track.points));
            track.points = std::move(kept.points);
            track.repeatsAreReal = track.repeatsAreReal || kept.repeatsAreReal;
            track.measuresAgain = track.measuresAgain || kept.measuresAgain;
            kept = std::move(track);
        }
    }

    ContentBuilder& builder_;
    std::shared_ptr<const LogPatterns> patterns_;
    std::vector<Training> trainings_;
    std::size_t cell_ = 0, begunInCell_ = 0;
};

ReaderPtr openNotebook(const Probe& probe) {
    if (probe.extension() != ".ipynb") return nullptr;
    return jsonDocumentReader(
        notebookFormat, [patterns = probe.patterns](const JsonValue& notebook, ContentBuilder& builder) {
            NotebookReading(builder, patterns).read(notebook);
            std::ranges::stable_sort(builder.facts().unreadLines, std::greater(), &UnreadLines::count);
        });
}

void placeNotebooks(const FolderView& folder, std::vector<Placement>& parts) {
    placeSiblingFiles(notebookFormat, folder, parts);
}

}  // namespace

const Format notebookFormat{
    .id = "notebook",
    .description = "notebooks",
    .files = {{"*.ipynb", Weight::MaybeData, true}},
    .refusal = {"no output with a counter and values"},
    .open = openNotebook,
    .place = placeNotebooks,
    .faults = Format::Faults::IfInARun,
};

}  // namespace trialview
