#include <QFileDialog>
#include <QLabel>
#include <QRegularExpression>

#include "app/report/report_charts.h"
#include "app/util/qt_text.h"
#include "readers/loader/trial_loader.h"
#include "tests/app/made_sweep.h"
#include "tests/app/window_driver.h"
#include "tests/support/event_writer.h"

namespace trialview::testing {

class ReportTest : public QObject {
    Q_OBJECT

private slots:
    void itHasChartsResultsParamsAndIncidents() {
        const ScratchFolder out;
        QCOMPARE(runProgram({"report", demo("sweep"), "-o", out.path("r.html")}).err, "");
        const QString html = qt(readFile(out.path("r.html")));
        for (const char* part : {"<title>sweep</title>", "<figcaption>Loss</figcaption><svg", "class=\"sortable\"",
                                 "Params that differ", "<td>label_noise</td>", "class=\"incident\"><h3>high-lr</h3>"})
            QVERIFY2(html.contains(part), part);
        QVERIFY(!html.contains(QRegularExpression("https?:|src=|href=\"[^#]|url\\(|@import")));
        QCOMPARE(runProgram({"report", demo("sweep"), "-o", out.path("r.txt")}).status, 2);
        QCOMPARE(runProgram({"report", demo("sweep"), out.path("missing"), "-o", out.path("m.html")}).status, 1);
        QVERIFY(!std::filesystem::exists(out.path("m.html")));
    }

    void namesStayText() {
        const ScratchFolder folder;
        const std::string name = "</script><img onerror=\"x\"><!--";
        for (const char* run : {"<u>one", "two"}) {
            folder.write(fmt::format("{}/{}", run, eventFileName),
                         scalarRecord(name, 1, 1, 1) + scalarRecord(name, 2, 3, 2));
            folder.write(fmt::format("{}/config.json", run), fmt::format("{{\"<u>key\": \"<u>{}\"}}", run));
        }
        const ScratchFolder out;
        QCOMPARE(runProgram({"report", folder.path(), "--title=<u>", "-o", out.path("r.html")}).status, 0);
        const QString html = qt(readFile(out.path("r.html")));
        QVERIFY(html.contains("&lt;u&gt;one") && html.contains("&lt;u&gt;key") && html.contains("\\u003cu>one"));
        for (const char* markup : {"<u>", "<img", "<!--"}) QVERIFY2(!html.contains(markup), markup);
        QCOMPARE(html.count("</script>"), html.count("<script"));
    }

    void chartsPastTheLimitAreNamed() {
        const ReportInputs inputs{
            {},
            std::make_shared<const Selection>(selectRuns(loadTrial({{demo("sweep")}}).runs, {}, {})),
            std::make_shared<StatisticsCache>()};
        const std::string html = chartsOfReport(inputs, 150'000, {});
        QVERIFY(html.size() < 151'000 && contains(html, "<figure>") &&
                contains(html, "Left out, to keep this file small"));
    }

    void theWindowSharesItsNotesAndGroups() {
        const ScratchFolder folder;
        writeSweep(folder);
        WindowDriver app(folder.path("runs"));
        app.session().changeNote(app.session().selection()->runs[0].id(),
                                 [](RunNote& note) { note.note = "a < b\nagain"; });
        app.type("runFilter", "w == 8");
        app.session().change([](Workspace& workspace) { workspace.choices.overSeeds = true; });
        app.settle();
        app.trigger("Share Report");
        emit app.find<QFileDialog>().fileSelected(qt(folder.path("r.html").native()));
        app.settle();
        QVERIFY(app.find<QLabel>("reportMessage").text().startsWith("Saved"));
        const std::string html = readFile(folder.path("r.html"));
        for (const char* part :
             {"<p>a &lt; b</p><p>again</p>", "6 runs of 12 \u00b7 where w == 8 \u00b7 averaged over seeds",
              "1.160 \u00b1 0.071", "\"x\":[0,3000],\"y\":[9,1.16]"})
            QVERIFY2(contains(html, part), part);
    }
};

TRIALVIEW_SUITE(ReportTest);

}  // namespace trialview::testing

#include "report_test.moc"
