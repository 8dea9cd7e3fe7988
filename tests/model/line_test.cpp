#include <rapidcheck.h>

#include <random>

#include "model/plot/line.h"
#include "model/series/points_writer.h"
#include "tests/support/test_suite.h"

namespace trialview {
namespace {

Line lineThrough(const std::vector<double>& values, LineOptions options = {}) {
    Samples samples;
    for (const double value : values) samples.add(static_cast<double>(samples.x.size()), value);
    return {traceOf(std::move(samples)), options};
}

std::string labelsOf(Range range, bool log, TickKind kind = TickKind::Real) {
    std::string text;
    for (const Tick& tick : ticksOf(Scale(range, log), 5, kind)) text += (text.empty() ? "" : "|") + tick.label;
    return text;
}

}  // namespace

class LineTest : public QObject {
    Q_OBJECT

private slots:
    void oneStepSpikeIsDrawnAtEveryZoom() {
        constexpr std::int64_t spikeAt = 125'003;
        PointsWriter writer;
        for (std::int64_t step = 0; step < 200'000; ++step)
            writer.add(step, 0, step == spikeAt ? 9.0F : 0.5F + static_cast<float>(step % 7) / 100);
        const Line line(traceOf(writer.take(), PointAxis::Step), {});
        for (int span = 1'000'000; span > 1; span = span * 2 / 3) {
            const Viewport view{Scale({spikeAt - span * 0.37, spikeAt + span * 0.63}, false), Scale({0, 10}, false),
                                800, 100};
            Polyline drawn;
            line.decimate(view, drawn);
            const Vertex top = std::ranges::min(drawn.vertices, {}, &Vertex::y);
            QCOMPARE(top.y, 10.0);
            QVERIFY(std::abs(top.x - 0.37 * 800) <= 1);
            QVERIFY(drawn.vertices.size() < 4 * 800 + 100);
            QCOMPARE(line.nearest(view, top).value().index, std::size_t{spikeAt});
        }
    }

    void rangesEqualAPlainSearch() {
        QVERIFY(rc::check([] {
            std::vector<double> values(*rc::gen::inRange<std::size_t>(1, 40'000));
            std::mt19937 random(*rc::gen::arbitrary<unsigned>());
            for (double& value : values) value = random() % 50 == 0 ? notANumber : static_cast<double>(random());
            const std::size_t from = *rc::gen::inRange<std::size_t>(0, values.size());
            const std::size_t to = *rc::gen::inRange(from, values.size());
            Range expected;
            for (std::size_t i = from; i <= to; ++i) expected.add(values[i]);
            RC_ASSERT(lineThrough(values).yRange({static_cast<double>(from), static_cast<double>(to)}) == expected);
        }));
    }

    void smoothingEqualsPandas() {
        // Series.ewm(alpha=0.4).mean()
        const Line line = lineThrough({2, 1, notANumber, 0.5, 0.25}, {.smoothing = {0.6}});
        QCOMPARE(line.at(0).y, 2.0);
        QCOMPARE(line.at(1).y, 1.375);
        QVERIFY(std::isnan(line.at(2).y));
        QCOMPARE(line.at(3).y, 0.9285714285714285);
        QCOMPARE(line.at(4).y, 0.6167279411764705);
    }

    void aGrowingLineEqualsAFreshOne() {
        Points points;
        Line grown;
        for (std::int64_t step = 0; step < 300; ++step) {
            points.append(
                Points::from({{step, step, notANumber, notANumber, Number(static_cast<double>(step * step % 17))}}));
            grown = Line(traceOf(points, PointAxis::Step), {.smoothing = {0.9}}, &grown);
        }
        const Line fresh(traceOf(points, PointAxis::Step), {.smoothing = {0.9}});
        for (std::size_t i = 0; i < points.size(); ++i) QCOMPARE(grown.at(i).y, fresh.at(i).y);
    }

    void whatCannotBeDrawnIsCountedAndBreaksTheLine() {
        const Line line = lineThrough({1, 2, notANumber, 3, infinity, 0, -1, 4}, {.logX = true, .logY = true});
        QCOMPARE(line.undrawn().nans, 1U);
        QCOMPARE(line.undrawn().infinities, 1U);
        QCOMPARE(line.undrawn().nonPositive, 3U);
        Polyline drawn;
        line.decimate({Scale({1, 10}, true), Scale({1, 10}, true), 100, 100}, drawn);
        QCOMPARE(drawn.ends, (std::vector<std::size_t>{1, 2, 3}));
        QCOMPARE(drawn.gaps.size(), 3U);
    }

    void gapsSpanTheirPointsAndKeepTheirKind() {
        for (const std::size_t repeats : {1U, 10'000U}) {
            std::vector<double> values;
            for (const double value : {1.0, infinity, infinity, notANumber, notANumber, 1.0, -infinity, 1.0})
                values.insert(values.end(), repeats, value);
            Polyline drawn;
            lineThrough(values).decimate({Scale({0, static_cast<double>(values.size())}, false), {}, 80, 100}, drawn);
            QCOMPARE(drawn.gaps.size(), 3U);
            const auto isAbout = [](const Gap& gap, GapKind kind, double from, double to) {
                return gap.kind == kind && std::abs(gap.from - from) <= 1 && gap.to >= to - 1 && gap.to <= to + 10;
            };
            QVERIFY(isAbout(drawn.gaps[0], GapKind::PlusInfinity, 10, 30));
            QVERIFY(isAbout(drawn.gaps[1], GapKind::NotANumber, 30, 40));
            QVERIFY(isAbout(drawn.gaps[2], GapKind::MinusInfinity, 60, 60));
        }
    }

    void ticksAreRoundAndDistinct() {
        QCOMPARE(labelsOf({0, 1}, false), "0|0.2|0.4|0.6|0.8|1.0");
        QCOMPARE(labelsOf({0, 1e6}, false), "0|0.2M|0.4M|0.6M|0.8M|1M");
        QCOMPARE(labelsOf({0, 2}, false, TickKind::Whole), "0|1|2");
        QCOMPARE(labelsOf({6.5, 7.5}, false, TickKind::Epochs), "7");
        QCOMPARE(labelsOf({0.1, 1.1}, false, TickKind::Epochs), "0.2|0.4|0.6|0.8|1.0");
        QCOMPARE(labelsOf({1e-5, 0.2}, true), "1e-5|1e-4|0.001|0.01|0.1");
        QCOMPARE(labelsOf({2.1, 2.55}, true), "2.1|2.2|2.3|2.4|2.5");
        QCOMPARE(labelsOf({2.3, 11}, true), "3|4|5|6|8|10");
        QCOMPARE(labelsOf({1e-4, 4.4e-4}, true), "1e-4|1.5e-4|2e-4|3e-4|4e-4");
        QCOMPARE(labelsOf({0, 4.5e-15}, false), "0|1e-15|2e-15|3e-15|4e-15");
        QCOMPARE(labelsOf({0, 7200}, false, TickKind::Duration), "0s|30m|1h|1h 30m|2h");
    }

    void anyRangeGivesAnAxis() {
        const std::vector<double> ends{-infinity, -1.7e308,  -1,   -1e-320, 0,        1e-320,    1e-300,
                                       1,         1 + 1e-15, 1e18, 1.7e308, infinity, notANumber};
        for (const double low : ends) {
            for (const double high : ends) {
                for (const bool log : {false, true}) {
                    const Scale scale = Scale({low, high}, log).padded(0.05);
                    QVERIFY2(scale.range().low < scale.range().high, fmt::format("{} {} {}", low, high, log).c_str());
                    for (const Tick& tick : ticksOf(scale, 5)) QVERIFY(std::isfinite(scale.toUnit(tick.value)));
                }
            }
        }
    }

    void clippingCutsAtTheEdges() {
        const Polyline line{{{-10, 5}, {10, 5}, {20, -5}, {30, 5}}, {4}};
        const Polyline kept = clipped(line, {{}, {}, 100, 100}, 0);
        QCOMPARE(kept.ends, (std::vector<std::size_t>{3, 5}));
        QCOMPARE(kept.vertices[0].x, 0.0);
        QCOMPARE(kept.vertices[2].x, 15.0);
        QCOMPARE(kept.vertices[3].x, 25.0);
    }
};

TRIALVIEW_SUITE(LineTest);

}  // namespace trialview

#include "line_test.moc"
