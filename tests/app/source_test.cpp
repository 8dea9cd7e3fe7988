#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QScrollBar>
#include <QToolButton>

#include "app/views/source/text_view.h"
#include "model/compare/series_finder.h"
#include "tests/app/window_driver.h"
#include "tests/support/event_writer.h"

namespace trialview::testing {
namespace {

void controlClickPoint(WindowDriver& app, double x, double y) {
    ChartView& view = app.chart(0);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, Qt::ControlModifier, WindowDriver::pixelOf(view, x, y));
    app.settle();
}

std::string linesThatNoReaderKnows() {
    std::string log;
    for (int i = 1; i <= 30; ++i) log += fmt::format("<b> ~ {:.3f} ~ {} ~ {:.2f}\n", 1.0 / i, i * 10, i * 0.37);
    return log;
}

}  // namespace

class SourceTest : public QObject {
    Q_OBJECT

private slots:
    void aSpikeLeadsToItsLineAndScrollingToMore() {
        const ScratchFolder folder;
        std::string log;
        for (int step = 1; step <= 3000; ++step)
            log += fmt::format("\x1b[32mstep {} loss={}\x1b[0m\n{}", step, step == 1500 ? 9.5 : 0.5,
                               step == 1500 ? "<b>overflow</b>\n" : "");
        folder.write("train.log", log);
        WindowDriver app(folder.path());
        controlClickPoint(app, 1500, 9.5);
        auto& text = app.find<TextView>();
        QCOMPARE(text.currentLine(), 1500U);
        QVERIFY(text.toPlainText().contains("\nstep 1500 loss=9.5\n<b>overflow</b>\n"));
        QVERIFY(!text.toPlainText().contains("step 900 "));
        text.verticalScrollBar()->setValue(0);
        app.settle();
        QVERIFY(text.toPlainText().contains("step 1100 loss=0.5\nstep 1101 "));
        text.verticalScrollBar()->setValue(text.verticalScrollBar()->maximum());
        app.settle();
        QVERIFY(text.toPlainText().contains("step 1899 loss=0.5\nstep 1900 "));
        QCOMPARE(text.currentLine(), 1500U);
    }

    void aRowStandsUnderItsHeader() {
        const ScratchFolder folder;
        folder.write("log.csv", "step,loss\n1,3\n2,1\n3,2\n");
        WindowDriver app(folder.path());
        controlClickPoint(app, 2, 1);
        QCOMPARE(app.find<TextView>().currentLine(), 3U);
        QCOMPARE(app.find<QPlainTextEdit>("sourceHeader").toPlainText().trimmed(), "step,loss");
    }

    void anEventShowsItsOffsetAndFieldsAlsoAgainstABaseline() {
        const ScratchFolder folder;
        const std::string start = scalarRecord("loss", 1, 3, 10) + scalarRecord("loss", 2, 4, 11);
        folder.write("a/x.tfevents", start + scalarRecord("loss", 3, 8.5, 12) + scalarRecord("loss", 4, 2, 13));
        folder.write("b/x.tfevents", scalarRecord("loss", 2, 1, 10) + scalarRecord("loss", 4, 1, 11));
        WindowDriver app(folder.path());
        app.session().change([](Workspace& workspace) { workspace.choices.baseline = "b"; });
        app.settle();
        controlClickPoint(app, 3, 7.5);
        QVERIFY(app.find<QLabel>("sourcePlace").text().startsWith(QString("The record at byte %1 ").arg(start.size())));
        QCOMPARE(app.find<QPlainTextEdit>("sourceRecord").toPlainText().simplified(),
                 "step 3 wall_time 12 tag loss simple_value 8.5");
    }

    void clickedNumbersBecomeCharts() {
        const ScratchFolder folder;
        folder.write("train.log", linesThatNoReaderKnows());
        WindowDriver app(folder.path());
        QVERIFY(app.find<QLabel>("welcomeText").text().contains("train.log: no line with a counter"));
        app.find<QToolButton>("FilesButton").click();
        app.settle();
        auto& files = app.find<DataTable>("files");
        QTRY_COMPARE(files.table().rowCount(), 1);
        QCOMPARE(WindowDriver::cell(files, 0, "State"), "passed-over");
        app.clickCell(files, 0);
        app.find<QAbstractButton>("filesOpen").click();
        app.settle();
        app.find<QAbstractButton>("sourcePattern").click();
        app.settle();
        auto& line = app.find<QLabel>("patternLine");
        QVERIFY(line.text().contains("&lt;b&gt;"));
        for (const char* number : {"1", "0"}) emit line.linkActivated(number);
        app.find<QComboBox>("patternName0").setEditText("lm loss/avg");
        app.settle();
        QCOMPARE(WindowDriver::cell(app.find<DataTable>("patternPreview"), 1, "lm loss/avg"), "0.5");
        const std::string pattern = app.find<QLineEdit>("patternText").text().toStdString();
        app.find<QDialog>("patternMaker").accept();
        app.settle();
        QVERIFY(app.session().workspace().patterns == std::vector{pattern});
        QCOMPARE(app.curves(0).title, "lm loss/avg");
        QCOMPARE(app.curves(0).curves[0].raw.xRange().high, 300.0);
        QTRY_COMPARE(WindowDriver::cell(files, 0, "Points"), "30");
        QVERIFY(runProgram({"files", folder.path(), "--format=csv", "--pattern", pattern})
                    .out.ends_with("\n.,train.log,console,read,1,30,0,\n"));
    }

    void filesAreListedWhereNothingIsReadable() {
        const ScratchFolder folder;
        folder.write("x/empty.log", "");
        const Finished done = runProgram({"files", folder.path(), "--format=csv"});
        QCOMPARE(done.status, 1);
        QCOMPARE(done.out,
                 "run,path,format,state,series,points,unread_lines,detail\n,x/empty.log,,passed-over,0,0,0,empty\n");
        QVERIFY(done.err.ends_with("\n  x/empty.log: empty\n"));
    }

    void aKeyThatEndsInItsModeIsFoundByThatWord() {
        const ScratchFolder folder;
        folder.write("train.log", "Epoch 1 | Loss - Train: 2.5, Val: 3.5\n");
        const Trial trial = folder.load();
        QCOMPARE(seriesNamed(*trial.runs[0], "Val").at(0)->id.name, "Loss Val");
        QCOMPARE(seriesNamed(*trial.runs[0], "Loss").size(), 2U);
    }

    void aMetricIsFoundByItsLastWord() {
        const ScratchFolder folder;
        folder.write("a/x.tfevents", scalarRecord("lm loss", 1, 3, 10) + scalarRecord("val_Average loss", 1, 4, 10));
        folder.write("b/x.tfevents", scalarRecord("loss", 1, 5, 10) + scalarRecord("aux loss", 1, 6, 10));
        const Trial trial = folder.load();
        QCOMPARE(seriesNamed(*trial.runs[0], "eval/loss").at(0)->id.metric, "Average loss");
        QCOMPARE(seriesNamed(*trial.runs[1], "loss").size(), 1U);
        QVERIFY(seriesNamed(*trial.runs[0], "oss").empty());
        QCOMPARE(runProgram({"export", folder.path("a"), "--metric", "loss", "-o", folder.path("out.svg")}).status, 0);
        WindowDriver app(folder.path("a"));
        app.session().change(
            [](Workspace& workspace) { workspace.editedDashboard() = Dashboard::withPinned({ChartSpec{{{"loss"}}}}); });
        app.settle();
        QCOMPARE(app.curves(0).curves.size(), 2U);
        QCOMPARE(app.curves(0).curves[0].label, "lm loss");
    }
};

TRIALVIEW_SUITE(SourceTest);

}  // namespace trialview::testing

#include "source_test.moc"
