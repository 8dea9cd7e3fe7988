#include "model/series/timeline.h"

#include <rapidcheck.h>

#include "model/runs/rereading.h"
#include "model/series/block_memo.h"
#include "model/series/stretches.h"
#include "tests/support/test_suite.h"

using namespace trialview;

class TimelineTest : public QObject {
    Q_OBJECT

    struct Written {
        Points points;
        StepEvidence evidence;
    };

    /// `3` is a step, and `3@1` one in epoch 1. `|` is a start, and `|2` one that purges from step 2. With a leading
    /// `!`, all starts are known, and with `e`, steps are epochs. A block ends after `blockSize` points.
    static Written parsed(std::string_view text, std::size_t blockSize = 100) {
        Written written;
        std::vector<Point> block;
        std::size_t count = 0;
        for (const std::string_view word : split(text, ' ')) {
            if (word == "!") written.evidence.startsAreKnown = true;
            if (word.starts_with('|')) written.evidence.starts.push_back({count, parseInteger(word.substr(1))});
            if (word == "e") written.evidence.stepsAreEpochs = true;
            if (word == "!" || word == "e" || word.starts_with('|')) continue;
            const std::vector<std::string_view> parts = split(word, '@');
            const std::int64_t step = parseInteger(parts[0]).value_or(0);
            const double epoch = parseDouble(parts.size() > 1 ? parts[1] : "").value_or(notANumber);
            const auto time = static_cast<double>(++count);
            block.push_back({step, step, time, epoch, Number(time)});
            if (block.size() == blockSize)
                written.points.append(Points::from(std::exchange(block, {})).blocks().front());
        }
        if (!block.empty()) written.points.append(Points::from(block).blocks().front());
        return written;
    }

    static QString placesOf(const Points& points) {
        QStringList places;
        points.forEach([&](const Point& point) {
            places << QString::number(std::isnan(point.place) ? static_cast<double>(point.step) : point.place);
        });
        return places.join(' ');
    }

    /// `READING: ATTEMPT / ATTEMPT (SUPERSEDED)`.
    static QString described(const Points& points, const TimelinePtr& timeline) {
        const ScalarSeries series{.points = points, .timeline = timeline};
        QStringList attempts;
        for (const ScalarSeries& attempt : attemptsOf(series)) attempts << placesOf(attempt.points);
        return QString::fromUtf8(readingName(readingOf(series))) + ": " + attempts.join(" / ") +
               (supersededCount(series) > 0 ? " (" + placesOf(timeline->superseded) + ")" : "");
    }

    static ScalarSeries seriesOf(std::string_view text, std::string worker = "") {
        Written written = parsed(text);
        written.evidence.hasOtherWorkers = !worker.empty();
        return {.id = {"loss", "loss", std::move(worker)},
                .points = written.points,
                .timeline = timelineOf(written.points, written.evidence)};
    }

private slots:
    void readings_data() {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<QString>("read");
        const auto row = [](const char* name, const char* steps, const char* read) {
            QTest::newRow(name) << steps << read;
        };
        row("rising", "0 1 2", "plain: 0 1 2");
        row("a start that goes on from the end", "! 0 1 | 2 3", "plain: 0 1 2 3");
        row("one step twice", "0 1 2 3 3", "plain: 0 1 2 3 3");
        row("a stray point", "0 1 2 3 0 4 5", "plain: 0 1 2 3 0 4 5");
        row("a stray last point", "! 0 1 2 3 0", "plain: 0 1 2 3 0");
        row("a stray point, then the last step again", "0 1 2 3 0 3 4", "plain: 0 1 2 3 0 3 4");

        row("a resume in one text file", "0 1 2 3 4 2 3 4 5", "resumed: 0 1 2 3 4 5 (2 3 4)");
        row("a resume one step back", "0 1 2 3 2 3 4", "resumed: 0 1 2 3 4 (2 3)");
        row("a resume that has not caught up", "! 0 1 2 3 4 5 | 2 3", "resumed: 0 1 2 3 (2 3 4 5)");
        row("an evaluation of the best checkpoint", "! 0 1 2 3 | 2", "plain: 0 1 2 3 2");
        row("a resume at the last step", "! 0 1 2 | 2 3", "resumed: 0 1 2 3 (2)");
        row("a second resume goes further back", "! 0 1 2 3 4 | 3 4 5 | 1 2", "resumed: 0 1 2 (1 2 3 4 3 4 5)");
        row("resumes at a time limit", "0 1 2 3 4 3 4 5 6 7 6 7 8 9 10", "resumed: 0 1 2 3 4 5 6 7 8 9 10 (3 4 6 7)");
        row("a purge before the next point", "! 0 10 20 30 |15 40", "resumed: 0 10 40 (20 30)");
        row("a purge with no point after it", "! 0 10 20 30 |15", "resumed: 0 10 (20 30)");
        row("a purge takes no whole line", "! 20 30 |15", "plain: 20 30");
        row("a purge from the first step", "! 0 1 2 |0 0 1", "resumed: 0 1 (0 1 2)");
        row("a rollback in one event file", "! 0 1 2 3 4 3 4 5 6 7 8 9 10", "resumed: 0 1 2 3 4 5 6 7 8 9 10 (3 4)");

        row("a relaunch in one text file", "0 1 2 0 1", "attempts: 0 1 2 / 0 1");
        row("a relaunch with one point", "! 0 1 2 | 0", "attempts: 0 1 2 / 0");
        row("a relaunch that logs less often", "! 4 9 14 19 | 9 19", "attempts: 4 9 14 19 / 9 19");
        row("a relaunch, resumed", "! 0 1 2 | 0 1 2 3 | 2 3 4", "attempts: 0 1 2 / 0 1 2 3 4 (2 3)");
        row("a resume after an aborted relaunch", "! 0 1 2 3 4 5 6 | 0 1 | 5 6 7",
            "attempts: 0 1 / 0 1 2 3 4 5 6 7 (5 6)");
        row("relaunches whose epochs begin again", "0@0 1@1 2@2 0@0 1@1 2@2 0@0 1@1", "attempts: 0 1 2 / 0 1 2 / 0 1");

        row("a batch index", "! 0 10 20 0 10 20 0 10", "wrapping: 0 10 20 30 40 50 60 70");
        row("a batch index in its second epoch", "! 1 2 3 1 2", "wrapping: 1 2 3 4 5");
        row("a batch index in a text file", "0 1 2 0 1 2 0 1", "wrapping: 0 1 2 3 4 5 6 7");
        row("a multiplier that is too small", "! 0 1 2 3 2 3 4 5 4 5 6 7", "wrapping: 0 1 2 3 4 5 6 7 8 9 10 11");
        row("episodes of any length", "! 0 1 2 3 4 0 1 0 1 2", "wrapping: 0 1 2 3 4 5 6 7 8 9");
        row("steps that only fall", "5 4 3 2 1", "wrapping: 5 6 7 8 9");
        row("steps counted anew in each epoch", "0@0 1@0 2@0 0@1 1@1", "wrapping: 0 1 2 3 4");
        row("a resume in a later epoch", "0@0 1@0 2@0 0@1 1@1 2@1 0@1 1@1", "wrapping: 0 1 2 3 4 (3 4 5)");
        row("a wrapping job, relaunched", "! 0 1 2 0 1 2 | 0 1 2 0 1", "wrapping: 0 1 2 3 4 5 / 0 1 2 3 4");
        row("a wrapping job, resumed within a lap", "! 0 1 2 3 0 1 2 | 2 3", "wrapping: 0 1 2 3 4 5 6 7 8");

        row("only one epoch", "e 1 1 1 1", "unstepped: 1 1.25 1.5 1.75");
        row("parts of one epoch", "e 0@0.1 0@0.2 0@0.9", "unstepped: 0.1 0.2 0.9");
        row("parts of several epochs", "e 0@0.5 1@1 2@2.25", "plain: 0.5 1 2.25");
        row("only one step", "4 4 4", "unstepped: 4 5 6");
        row("the epoch as the step", "0 0 0 0 2 2 2 2 4 4", "unstepped: 0 0.5 1 1.5 2 2.5 3 3.5 4 4.5");
        row("the epoch as the step, resumed", "! 0 0 1 1 2 | 2 2 3 3", "resumed: 0 0.5 1 1.5 2 2.5 3 3.5 (2)");
        row("no step, relaunched", "! 0 0 0 | 0 0", "attempts: 0 1 2 / 0 1");
    }

    void readings() {
        QFETCH(const QString, steps);
        for (const std::size_t blockSize : {1U, 3U, 100U}) {
            const Written written = parsed(steps.toStdString(), blockSize);
            QTEST(described(written.points, timelineOf(written.points, written.evidence)), "read");
        }
    }

    void valuesTellLapsFromRelaunches() {
        const auto verdict = [](std::initializer_list<double> values) {
            std::vector<Point> points;
            for (const double value : values) {
                const auto step = static_cast<std::int64_t>(points.size() % 3);
                points.push_back({step, step, notANumber, notANumber, Number(value)});
            }
            const Points all = Points::from(points);
            return timelineOf(all, {.values = valuesAtFalls(all)})->reading;
        };
        QCOMPARE(verdict({9, 8, 7, 6, 5, 4, 3, 2, 1}), Reading::Wrapping);
        QCOMPARE(verdict({9, 5, 3, 9, 6, 4, 8, 5, 2}), Reading::Attempts);
    }

    void theUserDecidesWhatAFallMeans() {
        const auto run = std::make_shared<const Run>(Run{.scalars = {seriesOf("! 0 1 2 3 | 2 3 4")}});
        const auto readAs = [&](const Readings& readings) {
            QStringList all;
            const RunPtr read = withReadings(run, readings);
            for (const ScalarSeries& series : read->scalars) all << described(series.points, series.timeline);
            return all.join("; ");
        };
        QCOMPARE(readAs({{"other", Reading::Plain}}), "resumed: 0 1 2 3 4 (2 3)");
        QCOMPARE(readAs({{"", Reading::Plain}}), "plain: 0 1 2 3 2 3 4");
        QCOMPARE(readAs({{"", Reading::Plain}, {"loss", Reading::Attempts}}), "attempts: 0 1 2 3 / 2 3 4");
        QCOMPARE(readAs({{"", Reading::Wrapping}}), "wrapping: 0 1 2 3 4 5 6");
        QCOMPARE(readAs({{"", Reading::Parallel}}), "parallel: 0 1 2 3; parallel: 2 3 4");

        const Run ranks =
            *withReadings(std::make_shared<const Run>(Run{.scalars = {seriesOf("0 1 2", "0"), seriesOf("0 1", "1")}}),
                          {{"", Reading::Attempts}});
        QCOMPARE(ranks.scalars.size(), 1U);
        QCOMPARE(described(ranks.scalars[0].points, ranks.scalars[0].timeline), "attempts: 0 1 2 / 0 1");
    }

    void everyPointIsShownOrSupersededWhateverTheBlocks() {
        QVERIFY(rc::check([] {
            const auto words =
                *rc::gen::nonEmpty(rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
                    "0", "1", "2", "3", "4", "5", "9", "0@0", "2@1", "1@2", "| 0", "| 3", "|2 4", "0 1 2 3", "4 4 4")));
            const std::string text = (*rc::gen::arbitrary<bool>() ? "! 0 " : "0 ") + joined(words, " ");
            const auto chosen = *rc::gen::element<std::optional<Reading>>(std::nullopt, std::nullopt, Reading::Resumed,
                                                                          Reading::Attempts, Reading::Unstepped);
            const Written whole = parsed(text, 10000);
            const ScalarSeries series{.points = whole.points,
                                      .timeline = timelineOf(whole.points, whole.evidence, chosen)};
            std::set<double> values;
            const auto note = [&](const Point& point) { RC_ASSERT(values.insert(point.value.toDouble()).second); };
            countedPoints(series).forEach(note);
            if (series.timeline) series.timeline->superseded.forEach(note);
            RC_ASSERT(values.size() == whole.points.size());
            for (const ScalarSeries& attempt : attemptsOf(series)) RC_ASSERT(!attempt.points.empty());

            // As if it had grown block by block.
            const Written cut = parsed(text, *rc::gen::inRange<std::size_t>(1, 6));
            BlockMemo memo;
            Points grown;
            TimelinePtr live;
            for (const BlockPtr& block : cut.points.blocks()) {
                grown.append(block);
                live = timelineOf(grown, cut.evidence, chosen, &memo);
                memo.forgetUnused();
            }
            RC_ASSERT(described(grown, live).toStdString() == described(whole.points, series.timeline).toStdString());
        }));
    }

    void aGrowingSeriesKeepsItsPlacedBlocks() {
        const Written all = parsed("! 0 1 2 0 1 2 0 1 2", 3);
        Points before;
        for (std::size_t i = 0; i < 2; ++i) before.append(all.points.blocks()[i]);
        BlockMemo memo;
        const TimelinePtr earlier = timelineOf(before, all.evidence, std::nullopt, &memo);
        const TimelinePtr later = timelineOf(all.points, all.evidence, std::nullopt, &memo);
        QVERIFY(earlier->attempts[0].points.blocks()[1] == later->attempts[0].points.blocks()[1]);
    }
};

TRIALVIEW_SUITE(TimelineTest);
#include "timeline_test.moc"
