#include <QCheckBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QScreen>
#include <random>

#include "app/figure/figure.h"
#include "app/util/qt_text.h"
#include "readers/loader/trial_loader.h"
#include "tests/app/made_sweep.h"
#include "tests/app/window_driver.h"
#include "tests/model/charted_runs.h"

namespace trialview::testing {
namespace {

std::vector<FigureChart> figureCharts(const std::vector<RunPtr>& runs, const std::vector<std::string>& metrics,
                                      const RunChoices& choices = {}) {
    std::vector<FigureChart> charts;
    charts.reserve(metrics.size());
    for (const std::string& metric : metrics)
        charts.push_back({std::make_shared<const LinePlot>(chartOfRuns(metric, runs, {}, choices))});
    return charts;
}

std::vector<PlacedText> allTextsOf(const FigureLayout& layout) {
    std::vector<PlacedText> texts = layout.texts;
    for (const PlacedPanel& panel : layout.panels) {
        for (const PlacedText& text : panel.frame.texts) texts.emplace_back(text).box.translate(panel.area.topLeft());
    }
    return texts;
}

QStringList wordsOfFigure(const FigureLayout& layout) {
    QStringList words;
    for (const PlacedText& text : allTextsOf(layout)) words.append(text.text.lines.join("").remove(' '));
    return words;
}

/// Names the text that leaves the figure or lies on another.
QString faultIn(const FigureLayout& layout) {
    const std::vector<PlacedText> texts = allTextsOf(layout);
    // A line is higher than its letters.
    const auto inkOf = [](const PlacedText& text) { return text.box.adjusted(0.1, 1.5, -0.1, -1.5); };
    for (auto text = texts.begin(); text != texts.end(); ++text) {
        const auto touches = [&](const PlacedText& other) { return inkOf(*text).intersects(inkOf(other)); };
        if (!QRectF({}, layout.size).contains(inkOf(*text)) || std::any_of(texts.begin(), text, touches))
            return text->text.lines.join(" ");
    }
    return {};
}

}  // namespace

class FigureTest : public QObject {
    Q_OBJECT

    FigureLayout layoutOf(const FigureStyle& style, const RunChoices& choices = {.overSeeds = true}) const {
        return layOutFigure({figureCharts(runs_, {"val/loss", "val/acc"}, choices), style}, style);
    }

    Finished exportSweep(std::vector<std::string> flags) const {
        flags.insert(flags.begin(), {"export", folder_.path("runs"), "--metric=val/loss"});
        return runProgram(flags);
    }

    ScratchFolder folder_;
    std::vector<RunPtr> runs_;

private slots:
    void initTestCase() {
        writeSweep(folder_);
        runs_ = loadTrial({{folder_.path("runs")}}).runs;
    }

    void sizesHaveUnits() {
        for (const char* size : {"3x2in", "7.62X5.08cm", "76,2mm \u00d7 50,8 mm", "216x144pt", "3inx144pt"}) {
            const auto [width, height] = parseFigureSize(size).value();
            QCOMPARE(QSizeF(width, height), QSizeF(216, 144));
        }
        for (const char* size : {"3x2", "3in", "x2in", "0x2in", "1e9x2in", "nanx2in"})
            QVERIFY2(!parseFigureSize(size), size);
    }

    void aColumnHoldsTwoGroupedMetrics() {
        const FigureLayout layout = layoutOf({234, 144, 7});
        QCOMPARE(layout.misfit, "");
        QCOMPARE(faultIn(layout), "");
        const QStringList words = wordsOfFigure(layout);
        for (const char* once : {"val/loss", "val/acc", "lr=0.001", "lr=0.1", "w=8", "w=16", "mean\u00b1std,n=2"})
            QVERIFY2(words.count(once) == 1, once);
        QVERIFY(!wordsOfFigure(layoutOf({.counts = false})).join(' ').contains("n="));
        QVERIFY(!wordsOfFigure(layoutOf({.notes = false})).join(' ').contains("std"));
        QVERIFY(wordsOfFigure(layoutOf({.wholeLabels = true})).contains("lr=0.1,w=8"));
    }

    void nothingIsCutOrOverprintedUnlessItSaysSo() {
        std::mt19937 random(16);
        const auto upTo = [&](unsigned most) { return random() % (most + 1); };
        std::size_t fitting = 0;
        for (int round = 0; round < 150; ++round) {
            const std::string title(upTo(70), 'm'), label = "entry_" + std::string(upTo(50), 'w');
            const auto points = [&](std::size_t least, std::size_t span) {
                return static_cast<double>(least + upTo(span));
            };
            FigureStyle style{points(100, 400), points(80, 250), points(5, 6)};
            style.columns = upTo(2);
            style.shareX = upTo(1) == 1;
            style.shareY = upTo(1) == 1;
            style.letters = upTo(1) == 1;
            style.legend = static_cast<LegendPlace>(upTo(3));
            style.panels = {{title + "!", {}, title + "?"}};
            style.curves["lr=0.1"].label = label;
            const FigureLayout layout = layoutOf(style);
            if (!layout.misfit.empty()) continue;
            ++fitting;
            QCOMPARE(faultIn(layout), "");
            for (const std::string& text : {title + "!", title + "?", label})
                QVERIFY(wordsOfFigure(layout).contains(qt(text)));
        }
        QVERIFY(fitting > 50 && fitting < 150);
    }

    void sharedAxesAreLabelledOnce() {
        const FigureLayout stacked = layoutOf({.rows = 2, .shareX = true, .letters = true});
        QCOMPARE(stacked.panels[0].area.left(), stacked.panels[1].area.left());
        for (const char* once : {"step", "1000", "(a)", "(b)"}) QCOMPARE(wordsOfFigure(stacked).count(once), 1);
        const FigureLayout beside = layoutOf({.shareY = true});
        QVERIFY(beside.panels[0].view.left.y == beside.panels[1].view.left.y &&
                beside.panels[1].view.left.y.range().high > 9);
    }

    void aHiddenEntryTakesItsCurvesAway() {
        const FigureLayout layout = layoutOf({.curves = {{"w=8", {.hidden = true}}}});
        QCOMPARE(static_cast<const LinePlot&>(*layout.panels[0].plot).data().curves.size(), 3U);
        QVERIFY(wordsOfFigure(layout).contains("w=16") && !wordsOfFigure(layout).contains("w=8"));
    }

    void aModeHasTheSameDashesInAllCharts() {
        const auto runOf = [](const char* name) {
            return runWith(name, {seriesOver("loss", Mode::Train, 0, 9, 1, healthyLoss),
                                  seriesOver("loss", Mode::Eval, 0, 9, 1, healthyLoss),
                                  seriesOver("acc", Mode::Eval, 0, 9, 1, healthyLoss)});
        };
        const auto lastPlotOf = [&](const std::vector<std::string>& metrics) {
            return static_cast<const LinePlot&>(
                       *FigureContent(figureCharts({runOf("a"), runOf("b")}, metrics), {}).panels.back().plot)
                .data();
        };
        QCOMPARE(lastPlotOf({"loss", "acc"}).curves[0].style, 1U);
        QCOMPARE(lastPlotOf({"acc"}).curves[0].style, 0U);
        QCOMPARE(lastPlotOf({"acc"}).yTitle, "acc (eval)");
    }

    void anInsideLegendAvoidsTheCurves() {
        const FigureLayout layout = layoutOf({.legend = LegendPlace::Inside});
        // The loss falls, which leaves the top right free.
        const QRectF area = layout.panels[0].area;
        QVERIFY(QRectF(area.center(), area.topRight()).contains(layout.swatches.front().line.p1()));
    }

    void whatDoesNotFitIsSaid() {
        const ScratchFolder out;
        const Finished refused = exportSweep({"--size=2x1.2in", "--font-size=7", "-o", out.path("a.pdf")});
        QCOMPARE(refused.status, 1);
        QVERIFY(contains(refused.err, "a legend of 12 labels does not fit in 2 \u00d7 1.2 in at 7 pt"));
        QVERIFY(std::filesystem::is_empty(out.path()));
        const Finished warned = exportSweep({"--width=200", "--height=150", "--font-size=9", "-o", out.path("a.svg")});
        QCOMPARE(warned.status, 0);
        QVERIFY(contains(warned.err, "does not fit") &&
                contains(readFile(out.path("a.svg")), "The legend does not fit"));
    }

    void flagsSetWordsColoursAndDashes() {
        const ScratchFolder out;
        QCOMPARE(exportSweep({"--group-by=lr", "--size=8x5cm", "--title=Mine", "--x-label=Updates",
                              "--label=lr=0.1=\u03b7 = 0.1", "--color=lr=0.1=#123456", "--dash=lr=0.1=dotted", "-o",
                              out.path("a.svg")})
                     .err,
                 "");
        const std::string svg = readFile(out.path("a.svg"));
        for (const char* part :
             {">Mine<", ">Updates<", ">\u03b7 = 0.1<", "#123456", "stroke-dasharray", "width=\"80.0", ">val/loss<"})
            QVERIFY2(contains(svg, part), part);
        const Finished refused = exportSweep({"--group-by=lr", "--label=lr=5=x", "-o", out.path("a.svg")});
        QCOMPARE(refused.status, 2);
        QVERIFY(contains(refused.err, "it has 'lr=0.001', 'lr=0.01', 'lr=0.1'"));
        QVERIFY(contains(exportSweep({"--font=Nowhere Grotesk", "-o", out.path("a.svg")}).err, "there is no font"));
    }

    void aPdfOfManyPointsIsSmallAndKeepsItsSpike() {
        std::vector<RunPtr> runs;
        std::mt19937 random(1);
        for (int run = 0; run < 60; ++run) {
            const auto noisy = [&](std::int64_t step) {
                return step == 7777 && run == 0 ? 9 : 1 + static_cast<double>(random() % 1000) / 1000;
            };
            runs.push_back(runWith(std::to_string(run), {seriesOver("loss", Mode::Global, 0, 15'000, 1, noisy)}));
        }
        const FigureStyle style{234, 144, 7};
        for (const std::ptrdiff_t count : {5, 60}) {
            const FigureLayout layout =
                layOutFigure({figureCharts({runs.begin(), runs.begin() + count}, {"loss"}), style}, style);
            const std::string pdf = figureBytes(layout, "a.pdf").value();
            QVERIFY(pdf.size() < 1'000'000 && contains(pdf, "/FontFile2") && contains(pdf, "/ToUnicode"));
            QVERIFY(contains(pdf, "/MediaBox [0 0 234") && !contains(pdf, "/Subtype /Image"));
            const QString svg = qt(figureSvg(layout, 950'000));
            const double spike = layout.panels[0].view.left.pixelY(9);
            const double across = layout.panels[0].view.left.pixelX(7777);
            bool isDrawn = false;
            for (const auto& vertex : QRegularExpression("([\\d.]+),([\\d.]+) ").globalMatch(svg))
                isDrawn =
                    isDrawn ||
                    QLineF({vertex.captured(1).toDouble(), vertex.captured(2).toDouble()}, {across, spike}).length() <
                        1;
            QVERIFY(isDrawn);
        }
    }

    void aSavedFigureFollowsNewerData() {
        const ScratchFolder project;
        writeSweep(project);
        const std::string workspace = project.path("paper.trialview");
        QCOMPARE(runProgram({"export", project.path("runs"), "--metric=val/loss", "--over-seeds", "--where=w==8",
                             "--title=Mine", "--preset=one-column", "--workspace", workspace, "--save-figure=loss",
                             "-o", project.path("a.svg")})
                     .err,
                 "");
        QVERIFY(!loadWorkspace(workspace)->choices.overSeeds);
        const std::vector<std::string> again{"export",        "--workspace", workspace,
                                             "--figure=loss", "-o",          project.path("b.svg")};
        QCOMPARE(runProgram(again).err, "");
        QVERIFY(readFile(project.path("a.svg")) == readFile(project.path("b.svg")));
        writeSweep(project, 8000);
        QCOMPARE(runProgram(again).err, "");
        QVERIFY(contains(readFile(project.path("b.svg")), ">8000<") &&
                contains(readFile(project.path("b.svg")), ">Mine<"));
        QVERIFY(
            contains(runProgram({"export", "--workspace", workspace, "--figure=acc", "-o", project.path("c.svg")}).err,
                     "there is no figure 'acc'; it has 'loss'"));
    }

    void theDialogKeepsAFigureThatTheCommandRebuilds() {
        const ScratchFolder out;
        WindowDriver app(folder_.path("runs"));
        app.find<QCheckBox>("overSeeds").click();
        app.settle();
        app.trigger("Export");
        app.pick("preset", "One column");
        QTest::keyClicks(&app.find<QLineEdit>("Title0"), "Mine");
        QTest::keyClicks(&app.find<QLineEdit>("label0"), "slow");
        app.settle();
        const double inches =
            app.find<QLabel>("preview").pixmap().width() / app.window().screen()->physicalDotsPerInch();
        QVERIFY(std::abs(inches - 3.25) < 0.02);
        app.find<QPushButton>("keep").click();
        auto* asking = app.find<QDialog>("export").findChild<QDialog*>();
        QTest::keyClicks(asking->findChild<QLineEdit*>(), "first");
        asking->accept();
        app.find<QDialog>("export").reject();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);

        // The figure has its own choice of runs.
        app.find<QCheckBox>("overSeeds").click();
        emit app.find<QMenu>("figures").aboutToShow();
        app.trigger("first");
        app.pick("format", "SVG drawing");
        app.find<QPushButton>("save").click();
        emit app.find<QFileDialog>().fileSelected(qt(out.path("window.svg").native()));
        app.settle();
        const std::string svg = readFile(out.path("window.svg"));
        for (const char* part : {">Mine<", ">slow<", "n=2"}) QVERIFY2(contains(svg, part), part);
        QVERIFY(saveWorkspace(app.session().workspace(), out.path("w.trialview")));
        QCOMPARE(
            runProgram({"export", "--workspace", out.path("w.trialview"), "--figure=first", "-o", out.path("b.svg")})
                .err,
            "");
        for (const char* part : {">Mine<", ">slow<", "n=2", "width=\"82.55mm\""})
            QVERIFY2(contains(readFile(out.path("b.svg")), part), part);
    }
};

TRIALVIEW_SUITE(FigureTest);

}  // namespace trialview::testing

#include "figure_test.moc"
