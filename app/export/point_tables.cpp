#include "app/export/point_tables.h"

namespace trialview {

std::vector<std::string> pointColumns() {
    return {"run", "mode", "name", "metric", "worker", "step", "global_step", "wall_time", "value"};
}

void writePoints(TableWriter& out, const std::vector<std::pair<const Run*, const ScalarSeries*>>& all) {
    std::vector<std::tuple<const Run*, const SeriesId*, const Block*>> blocks;
    for (const auto& [run, series] : all) {
        for (const BlockPtr& block : series->points.blocks()) blocks.emplace_back(run, &series->id, block.get());
    }
    const auto rowsOf = [&](TableWriter& part, std::size_t index) {
        const auto [run, id, block] = blocks[index];
        for (std::size_t i = 0; i < block->size; ++i) {
            const Point point = block->at(i);
            part.text(run->name).text(modeName(id->mode)).text(id->name).text(id->metric).text(id->worker);
            part.integer(point.step).integer(point.globalStep).numberIfKnown(point.time).number(point.value);
        }
    };
    out.inParallel(blocks.size(), rowsOf,
                   [&](std::size_t index) { return std::get<const Block*>(blocks[index])->size; });
}

void writeLongCsv(const std::vector<Run>& runs, const ByteSink& sink) {
    std::vector<std::pair<const Run*, const ScalarSeries*>> all;
    for (const Run& run : runs) {
        for (const ScalarSeries& series : run.scalars) all.emplace_back(&run, &series);
    }
    const auto rows = [&](TableWriter& out) { writePoints(out, all); };
    TableWriter::write(TableStyle::SpreadsheetCsv, pointColumns(), rows, sink);
}

void writeWideCsv(const std::vector<Run>& runs, const ByteSink& sink) {
    using Entry = std::pair<std::int64_t, Number>;
    std::vector<std::string> columns{"step"};
    std::vector<std::vector<Entry>> remaining;  // Each with its lowest step last.
    for (const Run& run : runs) {
        for (const ScalarSeries& series : run.scalars) {
            const SeriesId& id = series.id;
            const bool needsMode = id.mode != Mode::Global && id.name == id.metric;
            columns.push_back(fmt::format("{}{}{}{}", runs.size() > 1 ? run.name + ": " : "",
                                          needsMode ? fmt::format("{}/", modeName(id.mode)) : "", id.name,
                                          id.worker.empty() ? "" : " (" + id.worker + ")"));
            std::vector<Entry>& entries = remaining.emplace_back();
            series.points.forEach([&](const Point& point) { entries.emplace_back(point.step, point.value); });
            std::ranges::stable_sort(entries, {}, &Entry::first);
            std::ranges::reverse(entries);
        }
    }
    const auto rows = [&](TableWriter& out) {
        while (true) {
            std::optional<std::int64_t> step;
            for (const std::vector<Entry>& entries : remaining) {
                if (!entries.empty() && (!step || entries.back().first < *step)) step = entries.back().first;
            }
            if (!step) return;
            out.integer(*step);
            for (std::vector<Entry>& entries : remaining) {
                const bool present = !entries.empty() && entries.back().first == *step;
                out.number(present ? entries.back().second : Number());
                if (present) entries.pop_back();
            }
        }
    };
    TableWriter::write(TableStyle::SpreadsheetCsv, columns, rows, sink);
}

Result<void> writeBucketCsv(const std::vector<Run>& runs, const ByteSink& sink) {
    Result<void> result;
    const auto rows = [&](TableWriter& out) {
        for (const Run& run : runs) {
            for (const HistogramSeries& series : run.histograms) {
                for (const HistogramRecord& record : *series.records) {
                    const auto buckets = record.store->readBuckets(record);
                    if (!buckets) result = tl::make_unexpected(buckets.error());
                    for (const Bucket& bucket : buckets.value_or(std::vector<Bucket>())) {
                        out.text(run.name).text(modeName(series.id.mode)).text(series.id.name).text(series.id.worker);
                        out.integer(record.step).number(bucket.left).number(bucket.right).number(bucket.count);
                    }
                }
            }
        }
    };
    TableWriter::write(TableStyle::SpreadsheetCsv, {"run", "mode", "name", "worker", "step", "left", "right", "count"},
                       rows, sink);
    return result;
}

}  // namespace trialview
