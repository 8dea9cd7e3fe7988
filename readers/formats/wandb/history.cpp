#include "readers/formats/wandb/history.h"

#include <fmt/ranges.h>

#include "readers/formats/wandb/limits.h"
#include "readers/formats/wandb/row_store.h"
#include "readers/kit/scanner.h"
#include "readers/storage/crc32c.h"

namespace trialview::wandb {

void History::define(const message::Metric& metric) {
    ++definitions_;
    const auto update = [&](std::string& axis) {
        if (!metric.step_metric().empty() || metric.control().overwrite()) axis = metric.step_metric();
    };
    if (!metric.name().empty()) return update(axisOfName_[metric.name()]);
    const std::string prefix = metric.glob().substr(0, metric.glob().find('*'));
    const auto known = std::ranges::find(axisOfPrefix_, prefix, &std::pair<std::string, std::string>::first);
    if (known != axisOfPrefix_.end()) return update(known->second);
    if (axisOfPrefix_.size() < limits::wandbGlobs) return update(axisOfPrefix_.emplace_back(prefix, "").second);
    builder_.warn({}, fmt::format("{} is past the limit of {}; its series stay on _step", metric.glob(),
                                  counted(limits::wandbGlobs, "metric pattern")));
}

History::Series& History::named(std::string_view name) {
    const auto found = byName_.find(name);
    return found != byName_.end() ? found->second : byName_.emplace(name, Series{std::string(name)}).first->second;
}

inline History::Series& History::seriesOf(const Item& item) {
    auto& recent = recentKeys_[crc32c(item.key) % recentKeys_.size()];
    if (recent.second == nullptr || recent.first != item.key) [[unlikely]] {
        auto found = byKey_.find(item.key);
        if (found == byKey_.end()) found = byKey_.emplace(item.key, &seriesOfNewKey(item)).first;
        recent = {found->first, found->second};
    }
    return *recent.second;
}

History::Series& History::seriesOfNewKey(const Item& item) {
    const std::vector<std::string_view> path = pathOf(item);
    Series* series = &hidden_;
    if (!path.front().starts_with('_')) {
        series = path.back() == "_type" ? &type_ : &named(fmt::format("{}", fmt::join(path, ".")));
    } else if (path.size() == 1 && (path.front() == "_step" || path.front() == "_timestamp")) {
        series = &named(path.front());
        series->use = path.front() == "_step" ? Series::Use::Step : Series::Use::Time;
    }

    return *series;
}

bool History::takeNumbers(const Row& row) {
    bool areAll = true;
    for (const Item& item : row.items) {
        Series& series = seriesOf(item);
        if (series.use == Series::Use::Hidden) continue;
        Scanner scanner{item.json};
        double value = 0;
        if (series.use == Series::Use::Type || !scanner.takeDouble(value) || !scanner.rest.empty()) {
            areAll = areAll && item.json == "null";
        } else if (series.use == Series::Use::Value) {
            numbers_.emplace_back(&series, value);
        } else if (series.use == Series::Use::Time) {
            time_ = value;
        } else {
            step_ = (std::abs(value) < 0x1p53 ? wholeNumber(value) : parseInteger(item.json)).value_or(step_);
        }
    }
    return areAll;
}

void History::add(const Row& row, const Position& position) {
    ++row_;
    numbers_.clear();
    time_ = notANumber;
    step_ = row.step.value_or(step_ < std::numeric_limits<std::int64_t>::max() ? step_ + 1 : step_);
    JsonValue tree;
    std::vector<std::pair<Series*, const JsonValue*>> records;
    if (!takeNumbers(row)) {
        numbers_.clear();
        std::vector<std::string> faults;
        tree = treeOf(row.items, &faults);
        for (std::string& fault : faults) builder_.warn(fmt::format("byte {}", position.offset), std::move(fault));
        forEachValue(tree, [&](const std::string& name, const JsonValue& value) {
            if (const auto number = scalarOf(value)) {
                numbers_.emplace_back(&named(name), *number);
            } else {
                records.emplace_back(&named(name), &value);
            }
        });
    }
    // An axis may stand anywhere in the row.
    for (const auto& [series, value] : numbers_) {
        series->latest = value;
        series->latestRow = row_;
    }
    const Series& counter = epoch_.latestRow == row_ ? epoch_ : trainEpoch_;
    const double epoch = counter.latestRow == row_ ? counter.latest : notANumber;
    for (const auto& [series, value] : numbers_) {
        const std::int64_t step = stepOf(*series);
        PointsWriter& writer = builder_.writer(trackOf(*series));
        step == step_ ? writer.add(step, time_, epoch, value) : writer.add({step, step_, time_, epoch, Number(value)});
    }
    for (const auto& [series, value] : records) addRecord(*series, *value, position);
}

void History::addRecord(Series& series, const JsonValue& value, const Position& position) {
    const auto recordOf = [&] {
        if (!series.store) series.store = rowStore(file_, series.name);
        return Record{stepOf(series), step_, time_, series.store, position.offset, position.firstBlock};
    };
    if (const auto buckets = bucketsOf(value)) {
        HistogramRecord record{recordOf(), 0, buckets->front().left, buckets->back().right};
        for (const Bucket& bucket : *buckets) record.count += bucket.count;
        builder_.add({series.name}, std::move(record));
    } else if (value.kind == JsonValue::Kind::Text || !imagePathsOf(value).empty()) {
        builder_.add({series.name}, MediaRecord{recordOf()});
    } else if (value["_type"].text == "histogram") {
        builder_.warn(fmt::format("byte {}", position.offset),
                      fmt::format("the bins of the histogram {} do not fit its counts", series.name));
    }
}

std::int64_t History::stepOf(Series& series) {
    if (std::exchange(series.definitionsSeen, definitions_) != definitions_) {
        const auto exact = axisOfName_.find(series.name);
        const auto glob = std::ranges::find_if(axisOfPrefix_,
                                               [&](const auto& entry) { return series.name.starts_with(entry.first); });
        std::string_view axis;
        if (glob != axisOfPrefix_.end()) axis = glob->second;
        if (exact != axisOfName_.end()) axis = exact->second;
        series.axis = axis.empty() || axis.starts_with('_') || axis == series.name ? nullptr : &named(axis);
    }
    if (series.axis == nullptr || series.keepsRowStep) return step_;
    if (const auto step = wholeNumber(series.axis->latest)) return *step;

    series.keepsRowStep = true;
    const ContentBuilder::TrackId track = trackOf(series);
    Points earlier = std::exchange(builder_.track(track).points, {});
    earlier.append(builder_.writer(track).take());
    earlier.forEach([&](Point point) {
        point.step = point.globalStep;
        builder_.writer(track).add(point);
    });
    return step_;
}

ContentBuilder::TrackId History::trackOf(Series& series) {
    if (!series.track) series.track = builder_.scalarTrack(series.name);
    return *series.track;
}

void History::settleAxes(SourceContent& content) const {
    const auto settle = [this]<class R>(std::vector<RecordTrack<R>>& tracks) {
        for (RecordTrack<R>& track : tracks) {
            if (!byName_.at(track.key.name).keepsRowStep) continue;
            std::vector<R> records = *track.records;
            for (R& record : records) record.step = record.globalStep;
            track.records = std::make_shared<const std::vector<R>>(std::move(records));
        }
    };
    settle(content.histograms);
    settle(content.media);
}

}  // namespace trialview::wandb
