#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPushButton>
#include <QScreen>
#include <QTabWidget>
#include <random>

#include "app/views/charts/run_strip.h"
#include "app/views/common/chart_dialogs.h"
#include "app/views/common/run_actions.h"
#include "app/window/names_model.h"
#include "readers/storage/input_file.h"
#include "tests/app/window_driver.h"

namespace trialview::testing {
namespace {

/// A step takes two seconds, and step 400 is now. With `troubled`, layer 5 grows from step 200 and the loss from 300.
std::string pretrainingRows(int from, int to, bool troubled) {
    std::mt19937 random(static_cast<unsigned>(from) + (troubled ? 1 : 0));
    const auto noise = [&] { return std::uniform_real_distribution(0.98, 1.02)(random); };
    std::string rows;
    for (int step = from; step <= to; ++step) {
        const double loss = (2 + 50.0 / (step + 10)) * (troubled && step > 300 ? 4 : 1);
        rows +=
            fmt::format(R"({{"step": {}, "timestamp": {:.1f}, "train/loss": {}, "train/lr": 0.1, "train/tokens": {})",
                        step, currentTime() + 2 * (step - 400), loss * noise(), step * 1000);
        for (int layer = 0; layer < 8; ++layer) {
            const double growth = troubled && layer == 5 ? std::exp(std::clamp(step - 200, 0, 100) / 30.0) : 1;
            rows += fmt::format(R"(, "layers/{0}/logit": {1}, "layers/{0}/norm": {2})", layer,
                                (10 + layer) * growth * noise(), layer + 1);
        }
        for (const char* task : {"arc", "boolq", "piqa", "sciq", "swag"})
            rows += fmt::format(R"(, "eval/{}/acc": {})", task, 0.3 + step / 1000.0);
        rows += "}\n";
    }
    return rows;
}

class Pretraining : public ScratchFolder {
public:
    Pretraining() {
        for (const std::string run : {"bad", "good"}) {
            write(run + "/metrics.jsonl", pretrainingRows(1, 400, run == "bad"));
            write(run + "/config.json", R"({"trainer": {"max_steps": 1000}, "warmup": {"max_steps": 10}})");
        }
    }
};

QStringList headingsOf(WindowDriver& app) {
    QStringList headings;
    for (const GridSection& section : app.find<ChartGrid>("charts").plan().sections)
        headings.append(QString("%1 %2%3").arg(section.title).arg(section.size).arg(section.folded ? " folded" : ""));
    return headings;
}

QPoint headingPoint(WindowDriver& app, std::size_t section) {
    const auto& grid = app.find<ChartGrid>("charts");
    return grid.geometryOfCharts().headings().at(section).rect.center() - grid.sight().topLeft();
}

void enterName(WindowDriver& app, const QString& name) {
    app.find<QLineEdit>("name").setText(name);
    app.accept();
}

}  // namespace

class DashboardTest : public QObject {
    Q_OBJECT

private slots:
    void aTrainersClosingMeanIsNoKeyChart() {
        const ScratchFolder folder;
        folder.write("train.log",
                     "{'loss': 2.5, 'a': 1, 'b': 1, 'c': 1, 'd': 1, 'e': 1, 'epoch': 0.5}\n"
                     "{'train_runtime': 9.5, 'train_loss': 2.5, 'epoch': 1.0}\n");
        WindowDriver app(folder.path());
        QCOMPARE(headingsOf(app), (QStringList{"Key charts 1", "Other metrics 7"}));
    }

    void theFirstScreenIsMadeFromWhatWasLogged() {
        const Pretraining folder;
        WindowDriver app(folder.path());
        QCOMPARE(headingsOf(app), (QStringList{"Key charts 3", "eval 5", "layers 1", "Counters 1 folded"}));
        QCOMPARE(app.titles().mid(0, 4), (QStringList{"loss", "lr", "layers/*/logit", "arc/acc"}));
        QVERIFY(app.find<QComboBox>("xAxis").findText("tokens") >= 0);

        const std::vector<RunStrip::Row> rows = app.find<RunStrip>().rows();
        QCOMPARE(rows.at(0).cells[RunStrip::Name] + " " + rows[0].cells[RunStrip::Status], "bad running");
        QCOMPARE(rows[0].cells[RunStrip::Position], "step 400");
        QCOMPARE(rows[0].cells[RunStrip::Progress], "40%, 20 min left");
        QVERIFY2(rows[0].incident.startsWith("Loss diverged at step 30") && rows[0].incident.contains("layers/5/logit"),
                 qPrintable(rows[0].incident));
        QCOMPARE(rows.at(1).incident, "");

        auto& names = app.find<NamesModel>();
        const QModelIndex evaluation = names.indexOf({"eval/", ""});
        QCOMPARE(evaluation.data().toString() + " " + names.index(0, 0, evaluation).data().toString(),
                 "eval  (5) arc/acc");
        app.clickName("layers/", "");
        QCOMPARE(app.titles(), (QStringList{"layers/*/logit", "layers/*/norm"}));
        app.clickName("layers/3/", "");
        QCOMPARE(app.titles(), (QStringList{"layers/3/logit", "layers/3/norm"}));
    }

    void aFamilyIsOneChartWithItsStandout() {
        const Pretraining folder;
        WindowDriver app(folder.path());
        app.type("nameSearch", "layers");
        const ChartData& logits = app.curves(0);
        QCOMPARE(logits.curves.size(), 16U);
        QCOMPARE(logits.curves[0].shade.value(), 0.0);
        QCOMPARE(logits.curves[7].shade.value(), 1.0);
        QCOMPARE(logits.standouts.size(), 1U);
        QCOMPARE(logits.curves[logits.standouts[0].curve].label, "5 \u00b7 bad");
        QVERIFY(app.curves(1).standouts.empty());
        app.chooseInChart(1, "A Chart for Each");
        QCOMPARE(app.find<ChartGrid>("charts").count(), 9U);
    }

    void aPatternWorksWhereAMetricDoes() {
        const Pretraining folder;
        const auto lastOf = [good = folder.path("good")](const std::string& metric) {
            const std::string out =
                runProgram({"compare", good, "--metric", "x", "--derive", "x=" + metric, "--format=json"}).out;
            const std::size_t at = out.find("\"last(x)\":");
            return at == std::string::npos ? notANumber : std::stod(out.substr(at + 10));
        };
        QCOMPARE(lastOf("max(layers/*/norm)"), 8.0);
        QCOMPARE(lastOf("sum(layers/*/norm * 2) + median(layers/*/norm)"), 76.5);
        QCOMPARE(lastOf("min(layers/*/norm - mean(layers/*/norm))"), -3.5);
        QCOMPARE(lastOf("std(layers/*/norm / layers/*/norm)"), 0.0);
        QCOMPARE(lastOf("layers/*/norm"), 4.5);
        QCOMPARE(lastOf("lr*2"), 0.2);
        const std::string table = runProgram({"compare", folder.path(), "--metric", "eval/*/acc", "--where",
                                              "max(layers/*/logit) > 100", "--format=csv"})
                                      .out;
        QVERIFY(contains(table, "best(eval/arc/acc)") && contains(table, "best(eval/swag/acc)") &&
                contains(table, "\nbad,") && !contains(table, "\ngood,"));
        QCOMPARE(runProgram({"export", folder.path("good"), "--metric", "layers/*/norm", "-o", folder.path("out.csv")})
                     .status,
                 0);
        QCOMPARE(std::ranges::count(readFile(folder.path("out.csv")), '\n'), 8 * 400 + 1);
        QVERIFY(contains(runProgram({"compare", folder.path("good"), "--metric", "blocks/*/norm"}).err, "no run has"));
        QVERIFY(contains(runProgram({"compare", folder.path("good"), "--metric", "sum(loss)"}).err, "needs a pattern"));
    }

    void chartsAndSectionsAreArrangedByDragging() {
        const Pretraining folder;
        WindowDriver app(folder.path());
        auto& grid = app.find<ChartGrid>("charts");
        app.drag(*app.chart(1).viewport(), {60, 12}, app.chart(0).pos() - app.chart(1).pos() + QPoint(20, 100));
        QCOMPARE(app.titles().mid(0, 3), (QStringList{"lr", "loss", "layers/*/logit"}));
        const QSize usual = app.chart(0).size();
        const QPoint corner(usual.width() - 5, usual.height() - 5);
        app.drag(*app.chart(0).viewport(), corner, corner + QPoint(usual.width(), 0));
        QCOMPARE(app.chart(0).width(), 2 * usual.width() + GridGeometry::gap);
        app.chooseInChart(1, "eval");
        app.chooseInChart(1, "Remove");
        QCOMPARE(headingsOf(app).mid(0, 2), (QStringList{"Key charts 1", "eval 6"}));
        app.drag(*grid.viewport(), headingPoint(app, 1), headingPoint(app, 0) - QPoint(0, 10));
        QTest::mouseClick(grid.viewport(), Qt::LeftButton, {}, headingPoint(app, 0));
        app.settle();
        QCOMPARE(headingsOf(app), (QStringList{"eval 6 folded", "Key charts 1", "layers 1", "Counters 1 folded"}));
        app.trigger("Restore Removed");
        QCOMPARE(headingsOf(app).at(1), "Key charts 2");
    }

    void aChartsOwnSettingsStandOverTheOptions() {
        const Pretraining folder;
        WindowDriver app(folder.path());
        app.chooseInChart(0, "Edit");
        app.find<QLineEdit>("ownTitle").setText("My loss");
        app.find<QLineEdit>("ownSmoothing").setText("0.9");
        app.find<QLineEdit>("xFrom").setText("100");
        app.find<QLineEdit>("yTo").setText("3");
        app.find<QComboBox>("yScale").setCurrentText("Linear");
        app.accept();
        app.trigger("Log y");
        const Viewport& own = app.chart(0).frame().view().left;
        QCOMPARE(app.curves(0).title, "My loss");
        QVERIFY(!own.y.isLog() && own.y.range().high == 3 && own.x.range().low > 90 &&
                !app.curves(0).curves[0].smoothed.empty());
        QVERIFY(app.chart(1).frame().view().left.y.isLog() && app.curves(1).curves[0].smoothed.empty());
    }

    void aDashboardIsAppliedToAnotherFolder() {
        const Pretraining folder;
        WindowDriver app(folder.path("bad"));
        app.session().change([](Workspace& workspace) {
            workspace.choices.derived = {{"twice", "2 * layers/*/norm"}};
        });
        app.trigger("New Empty Dashboard");
        enterName(app, "Norms");
        QCOMPARE(app.titles(), QStringList());
        app.trigger("New Chart");
        app.find<QLineEdit>("firstMetric").setText("twice");
        app.accept();
        app.trigger("Main");
        QCOMPARE(app.titles().at(0), "loss");
        app.window().openSources({folder.path("good")});
        app.settle();
        app.trigger("Apply a Dashboard");
        QTRY_VERIFY(app.window().findChild<QListWidget*>("storedDashboards") != nullptr);
        app.accept();
        QCOMPARE(app.find<QPushButton>("dashboard").text(), "Norms");
        QCOMPARE(app.titles(), QStringList{"twice"});
        QCOMPARE(app.curves(0).curves[7].raw.at(0).y, 16.0);
    }

    void liveChartsFollowAndTroubleIsABanner() {
        const ScratchFolder folder;
        folder.write("metrics.csv", "step,loss\n0,9\n500,3\n950,2\n1000,1.5\n");
        WindowDriver app(folder.path());
        app.pick("following", "Last 100");
        folder.append("metrics.csv", "1200,1.25\n");
        QTRY_VERIFY(std::abs(app.chart(0).frame().view().left.x.range().low - 1100) < 2);
        QVERIFY(app.chart(0).frame().view().left.y.range().high < 2);
        QCOMPARE(app.chart(0).frame().plot()->screenLegend(Theme::current()).at(0).label, "1.25");
        auto& banner = app.find<QWidget>("banner");
        QVERIFY(!banner.isVisible());
        folder.append("metrics.csv", "1300,nan\n");
        QTRY_VERIFY(banner.isVisible());
        QVERIFY(banner.findChild<QLabel*>()->text().contains("loss at step 1300"));
        app.find<QPushButton>("dismiss").click();
        QVERIFY(!banner.isVisible());
    }

    void runsStandSideBySideOnSharedAxes() {
        const Pretraining folder;
        WindowDriver app(folder.path());
        app.pick("split", "A chart per run");
        QCOMPARE(app.titles().mid(0, 3), (QStringList{"loss \u00b7 bad", "loss \u00b7 good", "lr \u00b7 bad"}));
        QVERIFY(app.chart(0).y() == app.chart(1).y() && app.chart(0).x() == app.chart(2).x());
        QVERIFY(app.chart(0).frame().view().left.y == app.chart(1).frame().view().left.y);
    }

    void histogramsEpochsAndTheTableShowSeveralRuns() {
        WindowDriver app(demo("sweep"));
        app.showPage("Histograms");
        QCOMPARE(app.find<ChartGrid>("histograms").geometryOfCharts().columns(), 5);
        app.showPage("Epochs");
        app.find<QCheckBox>("epochsOfAll").click();
        app.settle();
        const DataTable& epochs = app.find<DataTable>("epochs");
        const QString together = WindowDriver::cell(epochs, 3, "tanh-low-lr\neval/Loss");
        app.find<QCheckBox>("epochsOfAll").click();
        app.pick("epochRun", "tanh-low-lr");
        QVERIFY(!together.isEmpty());
        QCOMPARE(WindowDriver::cell(epochs, 3, "eval/Loss"), together);
        app.window().resize(2400, 800);
        app.showPage("Compare");
        const DataTable& runs = app.find<DataTable>("runTable");
        QVERIFY(std::abs(runs.horizontalHeader()->length() - runs.viewport()->width()) < runs.model()->columnCount());
    }

    void thePaletteFindsActionsRunsAndNames() {
        const Pretraining folder;
        WindowDriver app(folder.path());
        const auto command = [&](const QString& words) {
            app.trigger("Find Anything");
            app.type("command", words);
            QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        };
        command("log y");
        QVERIFY(app.session().workspace().chartOptions.logY);
        command("only good");
        QCOMPARE(app.session().selection()->shown().size(), 1U);
        command("piqa");
        QCOMPARE(app.titles(), QStringList{"piqa/acc"});
    }

    void shortcutsWorkWhileAFieldHasFocus() {
        WindowDriver app(fixture("compare"));
        app.window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&app.window()));
        app.find<QLineEdit>("nameSearch").setFocus();
        app.trigger("Log y");
        QTest::keyClick(app.window().windowHandle(), Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(!app.session().workspace().chartOptions.logY);
    }

    void aRunGetsTheChosenColour() {
        WindowDriver app(fixture("compare"));
        const RunId first = app.session().selection()->runs[0].id();
        QMenu menu;
        addRunActions(menu, &app.window(), app.session(), {first});
        menu.findChild<QMenu*>()->actions().at(1)->trigger();
        app.settle();
        QCOMPARE(app.curves(0).curves[0].color, 1U);
        QVERIFY(app.session().selection()->runs[1].color != 1U);
        QCOMPARE(Theme::current().colorOf(ownColorFlag | 0x102030), QColor(0x10, 0x20, 0x30));
    }

    void aSmallWindowAndALongFormStayUsable() {
        const ScratchFolder folder;
        for (const char* run : {"resnet50-cosine-schedule-seed1", "resnet50-cosine-schedule-seed2"})
            folder.write(fmt::format("{}/metrics.csv", run), "step,loss\n1,2\n2,1\n");
        WindowDriver app(folder.path());
        QVERIFY(app.find<DataTable>("runs").columnWidth(1) < 40);
        const auto& pages = app.find<QTabWidget>("pages");
        QVERIFY(pages.tabToolTip(0).isEmpty() && pages.tabToolTip(3).contains("add_histogram"));
        openChartDialog(&app.window(), app.session(), {std::vector<CurveSpec>(32, {"loss"})},
                        [](const ChartSpec& /*chart*/) {});
        app.settle();
        const auto& dialog = app.find<QDialog>();
        QVERIFY(dialog.height() < dialog.screen()->availableSize().height());
        QVERIFY(dialog.rect().contains(dialog.findChild<QDialogButtonBox*>()->geometry()));
    }
};

TRIALVIEW_SUITE(DashboardTest);

}  // namespace trialview::testing

#include "dashboard_test.moc"
