#include "app/cli/commands.h"
#include "app/export/point_tables.h"
#include "model/compare/name_params.h"
#include "model/runs/collections.h"
#include "model/runs/epochs.h"
#include "model/runs/timelines.h"
#include "model/tensors/tensor_access.h"
#include "model/util/parallel.h"

namespace trialview {
namespace {

template <class Series>
std::vector<std::pair<const Run*, const Series*>> wantedSeries(const Invocation& invocation,
                                                               std::vector<Series> Run::*list) {
    std::vector<std::pair<const Run*, const Series*>> wanted;
    for (const RunPtr& run : invocation.runs()) {
        for (const Series& series : (*run).*list) {
            if (invocation.wants(series.id)) wanted.emplace_back(run.get(), &series);
        }
    }
    return wanted;
}

TableWriter& beginRow(TableWriter& out, const Run& run, const SeriesId& id) {
    return out.text(run.name).text(modeName(id.mode)).text(id.name);
}

/// An extreme is one of the tensor's own values, and prints in its type.
Number extremeOf(double value, DType dtype) {
    if (std::isnan(value)) return {};
    const bool narrow = fitsFloat32(dtype);
    return narrow ? Number(static_cast<float>(value)) : Number(value);
}

void writeSummary(TableWriter& out, const Run& run, const ScalarSeries& series) {
    const Point last = series.points.back();
    beginRow(out, run, series.id).text(series.id.metric).text(series.id.worker).count(series.points.size());
    out.integer(series.points.front().step).integer(last.step).number(last.value);
    const auto [lowest, highest] = extremesOf(series.points);
    if (std::isnan(lowest.value.toDouble())) {
        out.unknown().unknown().unknown().unknown();
    } else {
        out.number(lowest.value).number(highest.value).integer(lowest.step).integer(highest.step);
    }
    out.text(readingName(readingOf(series))).count(supersededCount(series));
}

void writeTensor(TableWriter& out, const TensorRecord& record, const Result<Statistics>& known) {
    out.integer(record.step).integer(record.globalStep);
    out.text(dtypeName(record.dtype)).text(shapeText(record.shape)).count(elementCount(record.shape).value_or(0));
    const Statistics statistics = known.value_or(Statistics{});
    (known ? out.count(statistics.nans).count(statistics.infinities) : out.unknown().unknown())
        .number(extremeOf(statistics.min, record.dtype))
        .number(extremeOf(statistics.max, record.dtype));
    out.numberIfKnown(statistics.mean).numberIfKnown(statistics.std).numberIfKnown(statistics.l2);
}

void printEpochsAsTable(Invocation& invocation, const std::vector<EpochTable>& tables) {
    std::vector<std::string> columns{"run", "epoch"};
    TextMap<std::size_t> positions;
    std::vector<std::vector<std::size_t>> places;  // By table, then by its column.
    for (const EpochTable& table : tables) {
        std::vector<std::size_t>& own = places.emplace_back();
        for (const EpochTable::Heading& heading : table.headings) {
            const auto [position, isNew] = positions.emplace(heading.title(), positions.size());
            if (isNew) columns.push_back(position->first);
            own.push_back(position->second);
        }
    }
    invocation.print(columns, [&](TableWriter& out) {
        for (std::size_t i = 0; i < tables.size(); ++i) {
            for (std::size_t row = 0; row < tables[i].epochs.size(); ++row) {
                std::vector<Number> values(positions.size());
                for (std::size_t column = 0; column < tables[i].headings.size(); ++column) {
                    values[places[i][column]] = tables[i].cells[column][row].value;
                }
                out.text(invocation.runs()[i]->name).number(tables[i].epochs[row]);
                for (const Number value : values) out.number(value);
            }
        }
    });
}

}  // namespace

void printRuns(Invocation& invocation) {
    if (!invocation.load()) return;
    invocation.print({"run", "formats", "status", "scalars", "tensors", "histograms"}, [&](TableWriter& out) {
        for (const RunPtr& run : invocation.runs()) {
            out.text(run->name).text(joined(run->formats, "+")).text(run->finished ? "finished" : "open");
            out.count(run->scalars.size()).count(run->tensors.size()).count(run->histograms.size());
        }
    });
}

void printSummary(Invocation& invocation) {
    if (!invocation.load()) return;
    const auto all = wantedSeries(invocation, &Run::scalars);
    const auto row = [&](TableWriter& out, std::size_t i) { writeSummary(out, *all[i].first, *all[i].second); };
    invocation.print({"run", "mode", "name", "metric", "worker", "points", "first_step", "last_step", "last", "min",
                      "max", "min_step", "max_step", "reading", "superseded"},
                     [&](TableWriter& out) { out.inParallel(all.size(), row); });
}

void printScalars(Invocation& invocation) {
    if (!invocation.load()) return;
    const auto all = wantedSeries(invocation, &Run::scalars);
    invocation.print(pointColumns(), [&](TableWriter& out) { writePoints(out, all); });
}

void printTensors(Invocation& invocation) {
    if (!invocation.load()) return;
    const auto wanted = wantedSeries(invocation, &Run::tensors);
    std::vector<const TensorRecord*> records;
    for (const auto& [run, series] : wanted) {
        for (const TensorRecord& record : *series->records) records.push_back(&record);
    }
    const std::vector<Result<Statistics>> all = statisticsOfAll(records);
    for (std::size_t i = 0; i < records.size(); ++i) {
        if (!all[i] && hasNumbers(*records[i])) Invocation::warn(all[i].error());
    }

    invocation.print({"run", "mode", "name", "worker", "step", "global_step", "dtype", "shape", "count", "nan", "inf",
                      "min", "max", "mean", "std", "l2"},
                     [&](TableWriter& out) {
                         auto next = all.begin();
                         for (const auto& [run, series] : wanted) {
                             for (const TensorRecord& record : *series->records)
                                 writeTensor(beginRow(out, *run, series->id).text(series->id.worker), record, *next++);
                         }
                     });
}

void printHistograms(Invocation& invocation) {
    if (!invocation.load()) return;
    invocation.print({"run", "mode", "name", "step", "count", "min", "max"}, [&](TableWriter& out) {
        for (const auto& [run, series] : wantedSeries(invocation, &Run::histograms)) {
            for (const HistogramRecord& record : *series->records) {
                beginRow(out, *run, series->id).integer(record.step);
                out.number(record.count).number(record.min).number(record.max);
            }
        }
    });
}

void printCollections(Invocation& invocation) {
    if (!invocation.load()) return;
    invocation.print({"run", "collection", "name"}, [&](TableWriter& out) {
        for (const RunPtr& run : invocation.runs()) {
            for (const auto& [collection, names] : collectionsOf(*run)) {
                for (const std::string& name : names) out.text(run->name).text(collection).text(name);
            }
        }
    });
}

void printParams(Invocation& invocation) {
    if (!invocation.load()) return;
    const std::vector<RunPtr> all = invocation.allRuns();
    const NameParams found(all);
    std::unordered_map<const Run*, const Params*> inNames;
    for (std::size_t i = 0; i < all.size(); ++i) inNames[all[i].get()] = &found.params[i];
    invocation.print({"run", "key", "value"}, [&](TableWriter& out) {
        for (const RunPtr& run : invocation.runs()) {
            for (const auto& [key, param] : run->params) out.text(run->name).text(key).text(param.text);
            for (const auto& [key, param] : *inNames.at(run.get())) {
                if (!run->params.contains(key)) out.text(run->name).text(key).text(param.text);
            }
        }
    });
}

void printEpochs(Invocation& invocation) {
    if (!invocation.load()) return;
    std::vector<EpochTable> tables(invocation.runs().size());
    parallelFor(tables.size(), [&](std::size_t i) { tables[i] = epochTableOf(*invocation.runs()[i]); });
    if (invocation.options().format == TableStyle::Aligned) return printEpochsAsTable(invocation, tables);
    invocation.print({"run", "epoch", "mode", "metric", "value"}, [&](TableWriter& out) {
        for (std::size_t i = 0; i < tables.size(); ++i) {
            const EpochTable& table = tables[i];
            for (std::size_t row = 0; row < table.epochs.size(); ++row) {
                for (std::size_t column = 0; column < table.headings.size(); ++column) {
                    const Number value = table.cells[column][row].value;
                    if (!value.known()) continue;
                    out.text(invocation.runs()[i]->name).number(table.epochs[row]);
                    out.text(modeName(table.headings[column].mode)).text(table.headings[column].metric).number(value);
                }
            }
        }
    });
}

}  // namespace trialview
