#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QXmlStreamReader>

#include "app/util/qt_text.h"
#include "tests/app/window_driver.h"
#include "tests/support/event_writer.h"

namespace trialview::testing {
namespace {

std::string scalarEvents(std::string_view tag, int steps, int stride, const std::function<float(int)>& valueAt) {
    std::string bytes;
    for (int step = stride; step <= steps; step += stride)
        bytes += scalarRecord(tag, step, valueAt(step), 1000.0 + step);
    return bytes;
}

/// 1,000 values within `width` of zero, and one beside them.
std::string histogramEvent(int step, double width) {
    const std::string histogram = doubleField(1, -width) + doubleField(2, 2 * width) + doubleField(3, 1001) +
                                  nestedField(6, rawBytes(width) + rawBytes(2 * width)) +
                                  nestedField(7, rawBytes(1000.0) + rawBytes(1.0));
    return summaryRecord(step, step, nestedField(1, "h") + nestedField(5, histogram));
}

void clickLastLink(WindowDriver& app, ChartView& view) {
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                      view.frame().captions().linkAreas().back().center().toPoint());
    app.settle();
}

std::string exportedSvg(std::vector<std::string> arguments) {
    const ScratchFolder out;
    arguments.insert(arguments.begin(), {"export", "-o", out.path("a.svg")});
    const Finished finished = runProgram(arguments);
    return finished.status == 0 ? readFile(out.path("a.svg")) : finished.err;
}

QStringList textsOfSvg(const std::string& bytes) {
    QXmlStreamReader svg(QByteArray::fromStdString(bytes));
    QStringList texts;
    while (!svg.atEnd()) {
        if (svg.readNext() == QXmlStreamReader::Characters && !svg.isWhitespace()) texts.append(svg.text().toString());
    }
    return texts;
}

}  // namespace

class HonestChartsTest : public QObject {
    Q_OBJECT

private slots:
    void smoothingGoesByXInTheWindowAndByPointInOldScripts() {
        const ScratchFolder folder;
        const auto loss = [](int step) { return step < 900 ? 2.0F : 7.0F; };
        folder.write(eventFileName,
                     scalarEvents("train/loss", 1000, 1, loss) + scalarEvents("val/loss", 1000, 200, loss));
        WindowDriver app(folder.path());
        app.find<QDoubleSpinBox>("smoothing").setValue(0.9);
        app.settle();
        QVERIFY(app.curves(0).curves[1].smoothed.at(4).y > 6.99);
        app.trigger("By Point");
        QVERIFY(app.curves(0).curves[1].smoothed.at(4).y < 3.5);
        app.trigger("Centred");
        QVERIFY(app.curves(0).curves[0].smoothed.at(897).y > 3.5);

        const auto svgWith = [&](std::vector<std::string> flags) {
            flags.insert(flags.end(), {folder.path(), "--metric", "loss", "--smoothing", "0.9"});
            return exportedSvg(flags);
        };
        QVERIFY(svgWith({}) == svgWith({"--kernel", "points"}));
        QVERIFY(svgWith({}) != svgWith({"--kernel", "distance"}));
        QVERIFY(svgWith({"--kernel", "distance"}) != svgWith({"--kernel", "centred"}));
        QVERIFY(contains(svgWith({"--kernel", "box"}), "--kernel"));
    }

    void aBlowUpIsLeftOutUntilAClick() {
        const ScratchFolder folder;
        folder.write(fmt::format("good/{}", eventFileName), scalarEvents("loss", 100, 1, [](int) { return 1.0F; }));
        folder.write(fmt::format("bad/{}", eventFileName),
                     scalarEvents("loss", 100, 1, [](int step) { return step < 60 ? 2.0F : 1e30F; }));
        WindowDriver app(folder.path());
        ChartView& view = app.chart(0);
        QVERIFY(view.frame().view().left.y.range().high < 2.1);
        QCOMPARE(view.frame().plot()->notes.at(0), "Off the scale: bad blows up from 60");
        clickLastLink(app, view);
        QVERIFY(view.frame().view().left.y.range().high > 1e30);
        QVERIFY(view.frame().plot()->notes.empty());
        clickLastLink(app, view);
        QVERIFY(view.frame().view().left.y.range().high < 2.1);

        const QStringList fitted = textsOfSvg(exportedSvg({folder.path(), "--metric", "loss"}));
        QVERIFY(fitted.contains("2.0") && !fitted.contains("Show all"));
        QVERIFY(textsOfSvg(exportedSvg({folder.path(), "--metric", "loss", "--full-range"})).contains("1e30"));
    }

    void aBlowUpFlattensNeitherLayersNorTheScatter() {
        const ScratchFolder folder;
        folder.write("a/log.csv", "step,loss,grad_norm/1,grad_norm/2\n0,2,1,2\n1,1,3,2\n2,1e200,1e200,5\n");
        folder.write("b/log.csv", "step,loss\n0,2\n1,0.5\n");
        folder.write("c/log.csv", "step,loss\n0,2\n1,0.25\n");
        WindowDriver app(folder.path());
        app.showPage("Layers");
        auto& layers = app.find<ChartView>("layers");
        QCOMPARE(layers.frame().plot()->colorBar.value().scale.range().high, 3.0);
        clickLastLink(app, layers);
        QCOMPARE(layers.frame().plot()->colorBar.value().scale.range().high, 1e200);
        app.showPage("Compare");
        app.pick("scatterY", "last(loss)");
        QVERIFY(app.find<ChartView>("scatter").frame().plot()->y.range == (Range{0.25, 0.5}));
    }

    void aLesserSpikeIsShownWithAdvice() {
        const ScratchFolder folder;
        folder.write(eventFileName, scalarEvents("loss", 100, 1, [](int step) {
                         return static_cast<float>(step == 60 ? 500 : step % 2);
                     }));
        WindowDriver app(folder.path());
        QVERIFY(app.chart(0).frame().view().left.y.range().high > 500);
        QVERIFY(app.chart(0).frame().plot()->advice.contains("Ignore outliers"));
    }

    void nanIsShadedAndInfinityStandsAtTheTop() {
        const ScratchFolder folder;
        folder.write(eventFileName, scalarEvents("loss", 9000, 1, [](int step) {
                         if (step < 3000) return static_cast<float>(step);
                         return step < 6000 ? INFINITY : NAN;
                     }));
        WindowDriver app(folder.path());
        ChartView& view = app.chart(0);
        const QImage image = view.grab().toImage();
        const QRect area = view.frame().plotArea().toRect();
        const auto inkAt = [&](double x, int y) {
            return image.pixelColor(WindowDriver::pixelOf(view, x, 0).x(), y).hsvSaturation();
        };
        QVERIFY(inkAt(4321, area.top() + 1) > 150);
        QVERIFY(inkAt(1234, area.top() + 1) < 10);
        for (const auto& [x, y] :
             {std::pair{4321, area.bottom() - 2}, {7321, area.bottom() - 2}, {7321, area.top() + 1}})
            QVERIFY(inkAt(x, y) > 15 && inkAt(x, y) < 50);
        const QStringList texts = textsOfSvg(exportedSvg({folder.path(), "--metric", "loss"}));
        QVERIFY(texts.contains("\u2191 +inf") && texts.contains("NaN"));
    }

    void axesThatStartWithTheRun() {
        WindowDriver app(fixture("compare"));
        app.pick("xAxis", "Percent of run");
        QCOMPARE(app.chart(0).frame().plot()->x.range.high, 100.0);
        for (const auto& [choice, flag, title] :
             {std::tuple{"Steps since start", "steps-since-start", "steps since the run began"},
              {"Active time", "active-time", "active time, without pauses"}}) {
            app.pick("xAxis", choice);
            QCOMPARE(app.curves(0).xTitle, title);
            QVERIFY(textsOfSvg(exportedSvg({demo("sweep"), "--metric", "Loss", "--x", flag})).contains(title));
        }
    }

    void histogramsIgnoreAWildStepAndCountOnALogScale() {
        const ScratchFolder folder;
        for (int step = 0; step < 20; ++step) folder.append(eventFileName, histogramEvent(step, step == 7 ? 300 : 1));
        WindowDriver app(folder.path());
        const auto plot = [&] { return app.chart(0, "histograms").frame().plot(); };
        QCOMPARE(plot()->x.range.high, 600.0);
        QVERIFY(plot()->advice.contains("Ignore outliers"));
        app.find<QCheckBox>("histogramOutliers").click();
        app.settle();
        QCOMPARE(plot()->x.range.high, 2.0);
        for (const char* view : {"Heat map", "Percentile bands"}) {
            app.pick("histogramView", view);
            QCOMPARE(plot()->y.range.high, 2.0);
            QCOMPARE(plot()->notes, QStringList{"Off the scale: values of 1 step"});
        }
        app.pick("histogramView", "One step");
        app.find<QCheckBox>("histogramLogCount").click();
        app.settle();
        QVERIFY(plot()->y.log && plot()->y.range.high > 20 && plot()->y.range.low < 0.1);
        const QStringList texts =
            textsOfSvg(exportedSvg({folder.path(), "--histogram", "h", "--log-count", "--ignore-outliers"}));
        QVERIFY(texts.contains("value (heights are log counts)") && texts.contains("1.5"));
    }

    void manyRunsKeepTheirDashesAndDistinctLabels() {
        const ScratchFolder folder;
        for (int run = 0; run < 60; ++run) {
            folder.write(fmt::format("a_long_name_that_all_the_runs_share_{}_and_an_ending_that_they_all_share_too/{}",
                                     run, eventFileName),
                         scalarEvents("train/loss", 200, 1, [](int) { return 1.0F; }) +
                             scalarEvents("val/loss", 200, 2, [run](int) { return run == 0 ? 3.0F : 2.0F; }));
        }
        WindowDriver app(folder.path());
        ChartView& view = app.chart(0);
        QTRY_VERIFY(!view.grab().isNull() && view.frame().hasPicture());
        QCOMPARE(view.frame().plot()->legend(Theme::of(false)).at(1).label, "eval");
        const QImage image = view.grab().toImage();
        const QPoint start = WindowDriver::pixelOf(view, 60, 3);
        Range ink;
        for (int dx = 0; dx < 20; ++dx) {
            int sum = 0;
            for (int dy = -2; dy <= 2; ++dy) sum += image.pixelColor(start + QPoint(dx, dy)).hsvSaturation();
            ink.add(sum);
        }
        QVERIFY(ink.high > 2 * ink.low);

        for (const char* split : {"none", "run"}) {
            const QStringList texts = textsOfSvg(
                exportedSvg({folder.path(), "--metric", "loss", "--top", "9", "--split", split, "--width", "900"}));
            const std::string unwrapped = texts.join("").remove(QRegularExpression("\\s")).toStdString();
            const auto isWhole = [&](const ChosenRun& run) { return contains(unwrapped, run.label); };
            QCOMPARE(std::ranges::count_if(app.session().selection()->runs, isWhole), 9);
        }
    }
};

TRIALVIEW_SUITE(HonestChartsTest);

}  // namespace trialview::testing

#include "honest_charts_test.moc"
