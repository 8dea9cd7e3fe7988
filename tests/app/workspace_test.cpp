#include <QDockWidget>
#include <QLineEdit>

#include "tests/app/window_driver.h"

namespace trialview::testing {

class WorkspaceTest : public QObject {
    Q_OBJECT

private slots:
    void everyVersionOpensWhole() {
        const std::string run = fixture("compare/lr=0.1_seed=");
        Workspace expected{
            .sources = {fixture("compare"), "/data/caf\xE9"},
            .patterns = {"cost (?P<loss>\\S+)"},
            .checkpoints = true,
            .choices = {{{RunId(run + "3"), {true, "third", "resumed", {"keep"}, RunId(run + "1")}}},
                        "lr > 0.05",
                        "eval/loss",
                        false,
                        2,
                        "lr",
                        "(?P<n>\\d)$",
                        "seed",
                        "lr",
                        run + "2",
                        {{"ppl", "exp(loss)"}},
                        {{"ppl", Direction::HigherIsBetter}}},
            .colors = {{RunId(run + "2"), 7}},
            .thresholds = {{"loss-spike", 5}, {"overfitting", std::nullopt}},
            .stallSeconds = 60,
            .chartOptions = {"time", 0.9, true, true, true, true, SpreadKind::MinToMax, Split::ByRun, Kernel::Points},
            .dashboards = {{"Main",
                            Dashboard::withPinned({{{{"loss"}, {"w", Statistic::L2, true}}, "epoch", Mode::Eval}})}},
            .zooms = {{"loss\n\n", {std::nullopt, Range{0.5, 2}}}},
            .search = "lo",
            .selectedNames = {{"scalars", "loss"}},
            .tableMetrics = {"ppl"},
            .onlyDiffering = false,
            .view = {{"page", "1"}},
        };
        QVERIFY(loadWorkspace(fixture("stored/version-1.trialview")) == expected);
        expected.chartOptions.xAxis = "active-time";
        expected.chartOptions.kernel = Kernel::Centred;
        expected.chartOptions.fullRange = expected.chartOptions.logCount = expected.chartOptions.workersApart = true;
        expected.choices.notes.begin()->second.readings = {{"", Reading::Attempts}, {"loss", Reading::Wrapping}};
        QVERIFY(loadWorkspace(fixture("stored/version-2.trialview")) == expected);
        expected.chartOptions.lastSteps = 250;
        expected.choices.notes.begin()->second.color = ownColorFlag | 0x102030;
        expected.dashboardName = "Layers";
        const ChartSpec own{
            .curves = {{"layers/*/norm"}}, .look = {"Norms", 0.5, false, true, 1, 2, 3, 4}, .size = {2, 1.5}};
        expected.dashboards["Layers"] = {
            false, {{"layers/", {{own}, "Blocks", true, true}}}, {"layers/", "key"}, {"lr"}, {"gpu*/util"}};
        QVERIFY(loadWorkspace(fixture("stored/version-3.trialview")) == expected);
        expected.chartOptions.spread = SpreadKind::Interval;
        expected.choices.overSeeds = true;
        expected.table = {{"lr", "ppl=Perplexity"}, 2, "lr", "seed"};
        expected.figures["loss"] = {
            {234,
             144,
             7,
             "serif",
             1,
             2,
             true,
             true,
             true,
             false,
             false,
             LegendPlace::Inside,
             true,
             {{"Loss", "", {}}},
             {{"lr=0.1", {"fast", 255, 2, true}}},
             300,
             true},
            {{{{"loss"}}}},
            {.logY = true},
            {.notes = {{expected.choices.notes.begin()->first, {.hidden = true}}}, .filter = "lr < 1"}};
        QVERIFY(loadWorkspace(fixture("stored/version-4.trialview")) == expected);
        const ScratchFolder folder;
        QVERIFY(saveWorkspace(expected, folder.path("again.trialview")));
        QVERIFY(loadWorkspace(folder.path("again.trialview")) == expected);
    }

    void aWorkspaceMovesWithItsFolder() {
        const ScratchFolder folder;
        folder.write("a/runs/log.csv", "");
        QVERIFY(saveWorkspace({.sources = {folder.path("a/runs")}}, folder.path("a/w.trialview")));
        std::filesystem::rename(folder.path("a"), folder.path("b"));
        QCOMPARE(loadWorkspace(folder.path("b/w.trialview"))->sources.at(0), folder.path("b/runs").string());
    }

    void faultsNameTheirPlace() {
        const ScratchFolder folder;
        const auto faultOf = [&](std::string_view text) {
            return loadWorkspace(folder.write("w", text)).map([](const Workspace&) { return 0; }).error();
        };
        QVERIFY(contains(faultOf("{\"a\": }"), "w: byte "));
        QVERIFY(contains(faultOf("{}"), "not a trialview workspace"));
        QVERIFY(contains(faultOf(R"({"trialviewWorkspace": 99})"), "newer trialview"));
        QVERIFY(
            contains(faultOf(R"({"trialviewWorkspace": 1, "runs": {"top": "x"}})"), "/runs/top: expected a number"));
    }

    void theLastSessionComesBack() {
        {
            WindowDriver app(fixture("compare"));
            app.type("runFilter", "seed == 1");
            app.chart(0).zoomTo({Range{5, 15}, Range{1, 2}});
            app.showPage("Compare");
            app.find<QDockWidget>("NamesDock").close();
            app.window().close();
        }
        WindowDriver app({}, WindowDriver::Memory::Kept);
        app.window().keeper().take(PlaceStore(configFolder()).openLast());
        app.settle();
        QCOMPARE(app.find<QLineEdit>("runFilter").text(), "seed == 1");
        QCOMPARE(app.find<DataTable>("runTable").model()->rowCount(), 2);
        QVERIFY(!app.find<QDockWidget>("NamesDock").isVisible() && app.find<QDockWidget>("RunsDock").isVisible());
        app.showPage("Charts");
        QVERIFY(app.chart(0).frame().zoomed() == (Zoom{Range{5, 15}, Range{1, 2}}));
    }

    void settingsOfVersionOneOpen() {
        const ScratchFolder home;
        home.write("trialview/settings.ini", readFile(fixture("stored/settings-version-1.ini")));
        const QByteArray usual = qgetenv("XDG_CONFIG_HOME");
        qputenv("XDG_CONFIG_HOME", home.path().c_str());
        WindowDriver app;
        qputenv("XDG_CONFIG_HOME", usual);
        QVERIFY(app.window().preferences().recent() == (std::vector<std::string>{"/data/caf\xE9", "s3://bucket/a,b"}));
        app.window().openSources({fixture("compare")});
        app.settle();
        QVERIFY(app.chart(0).frame().colors().dark);
        app.trigger("Dark Theme");
        QVERIFY(!app.chart(0).frame().colors().dark);
    }
};

TRIALVIEW_SUITE(WorkspaceTest);

}  // namespace trialview::testing

#include "workspace_test.moc"
