#include <sys/resource.h>

#include <QClipboard>
#include <QFileDialog>
#include <QLabel>
#include <QProcess>
#include <QPushButton>
#include <QXmlStreamReader>
#include <csignal>

#include "app/util/atomic_file.h"
#include "app/util/qt_text.h"
#include "tests/app/window_driver.h"
#include "tests/support/event_writer.h"

namespace trialview::testing {
namespace {

int pixelsOfColor(const QImage& image, const QColor& color) {
    int count = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) count += image.pixel(x, y) == color.rgb() ? 1 : 0;
    }
    return count;
}

}  // namespace

class ExportTest : public QObject {
    Q_OBJECT

private slots:
    void pngHasTheAskedSizeAndTheCurves() {
        const ScratchFolder out;
        QCOMPARE(runProgram({"export", demo("sweep"), "--metric", "Accuracy", "--width", "1500", "--height", "900",
                             "--dpi", "300", "-o", out.path("a.png")})
                     .status,
                 0);
        const QImage image(qt(out.path("a.png").native()));
        QCOMPARE(image.size(), QSize(1500, 900));
        QCOMPARE(image.dotsPerMeterX(), 11811);
        for (std::size_t run = 0; run < 5; ++run) QVERIFY(pixelsOfColor(image, Theme::of(false).series[run]) > 1000);
    }

    void vectorFilesKeepMarkupAsText() {
        const ScratchFolder folder;
        const std::string name = "<img src=x>&<b>";
        for (const char* run : {"<i>one", "two"})
            folder.write(fmt::format("{}/{}", run, eventFileName),
                         scalarRecord(name, 1, 1, 1) + scalarRecord(name, 2, 3, 2));
        const ScratchFolder out;
        QCOMPARE(runProgram({"export", folder.path(), "--metric", name, "-o", out.path("a.svg")}).status, 0);
        QXmlStreamReader svg(QByteArray::fromStdString(readFile(out.path("a.svg"))));
        QStringList texts, elements;
        while (!svg.atEnd()) {
            if (svg.readNext() == QXmlStreamReader::StartElement) elements.append(svg.name().toString());
            if (svg.isCharacters()) texts.append(svg.text().toString());
        }
        QVERIFY(!svg.hasError());
        QVERIFY(elements.contains("polyline") && !elements.contains("image") && !elements.contains("img"));
        for (const char* text : {name.c_str(), "<i>one", "two", "step", "2.0"}) QVERIFY2(texts.contains(text), text);

        QCOMPARE(runProgram({"export", demo(), "--histogram", "weights/fc1.weight", "--view", "bands", "-o",
                             out.path("h.pdf")})
                     .status,
                 0);
        const std::string pdf = readFile(out.path("h.pdf"));
        QVERIFY(pdf.starts_with("%PDF") && !contains(pdf, "/Subtype /Image"));
    }

    void csvKeepsEveryPointAndNoFormula() {
        const ScratchFolder folder;
        folder.write(eventFileName,
                     scalarRecord("=x", 1, -1, 1) + scalarRecord("=x", 1, 2, 2) + scalarRecord("val_=x", 3, 4, 3));
        const ScratchFolder out;
        QCOMPARE(runProgram({"export", folder.path(), "--metric", "=x", "-o", out.path("long.csv")}).status, 0);
        QVERIFY(contains(readFile(out.path("long.csv")), "\n.,train,'=x,'=x,,1,1,1,-1\n"));
        QCOMPARE(runProgram({"export", folder.path(), "--metric", "=x", "--layout", "wide", "-o", out.path("wide.csv")})
                     .status,
                 0);
        QCOMPARE(readFile(out.path("wide.csv")), "step,train/=x,val_=x\n1,-1,\n1,2,\n3,,4\n");
    }

    void hdf5OpensAgainWithTheSameValues() {
        const ScratchFolder out;
        for (const auto& [command, flag, name] : {std::tuple{"scalars", "--metric", "Loss"},
                                                  {"scalars", "--metric", "CrossEntropyLoss_output_0"},
                                                  {"histograms", "--histogram", "weights/fc1.weight"}}) {
            QCOMPARE(runProgram({"export", demo(), flag, name, "-o", out.path("data.h5")}).status, 0);
            const std::string original =
                runProgram({command, demo(), "--name", fmt::format("^{}", name), "--format=csv"}).out;
            QVERIFY(original.size() > 1000);
            QVERIFY(runProgram({command, out.path("data.h5"), "--format=csv"}).out == original);
        }
    }

    void aFailedExportLeavesTheOldFile() {
        const ScratchFolder out;
        out.write("a.csv", "old");
        QCOMPARE(runProgram({"export", demo(), "--metric", "nothing", "-o", out.path("a.csv")}).status, 1);
        QCOMPARE(runProgram({"export", demo(), "--metric", "Loss", "-o", out.path("a.txt")}).status, 2);
        std::filesystem::create_symlink("/dev/full", out.path("full.png"));
        QVERIFY(contains(runProgram({"export", demo(), "--metric", "Loss", "-o", out.path("full.png")}).err,
                         "No space left"));

        // A limit on file size fails a write halfway, as a full disk does.
        rlimit usual{};
        getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit small{1000, usual.rlim_max};
        std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &small);
        const Result<void> written = writeAtomically(out.path("a.csv"), std::string(5000, 'x'));
        setrlimit(RLIMIT_FSIZE, &usual);
        QVERIFY(!written && contains(written.error(), "a.csv: cannot write it"));
        QCOMPARE(readFile(out.path("a.csv")), "old");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(out.path()), {}), 2);
    }

    void anInputIsNeverReplaced() {
        const ScratchFolder folder;
        const std::string table = "step,loss,acc\n1,2,0.5\n2,1,0.75\n";
        folder.write("r/metrics.csv", table);
        std::filesystem::create_symlink("r/metrics.csv", folder.path("link.csv"));
        for (const char* name : {"r/metrics.csv", "r/../r/metrics.csv", "link.csv"}) {
            const Finished refused =
                runProgram({"export", folder.path("r"), "--metric", "loss", "-o", folder.path(name)});
            QCOMPARE(refused.status, 1);
            QVERIFY(contains(refused.err, "it was read as training output"));
        }
        QVERIFY(
            contains(runProgram({"value", folder.path("r"), "--name=w", "--step=1", "-o", folder.path("link.csv")}).err,
                     "it was read as training output"));

        WindowDriver app(folder.path("r"));
        app.trigger("Export");
        app.pick("format", "CSV, a row for each point");
        app.find<QPushButton>("save").click();
        emit app.find<QFileDialog>().fileSelected(qt(folder.path("r/metrics.csv").native()));
        QTRY_VERIFY(app.find<QLabel>("exportMessage").text().contains("it was read as training output"));
        QCOMPARE(readFile(folder.path("r/metrics.csv")), table);
    }

    void aReadOnlyFileIsNeverReplaced() {
        const ScratchFolder out;
        out.write("a.csv", "old");
        std::filesystem::permissions(out.path("a.csv"), std::filesystem::perms::owner_read);
        const Finished refused = runProgram({"export", demo(), "--metric", "Loss", "-o", out.path("a.csv")});
        QCOMPARE(refused.status, 1);
        QVERIFY(contains(refused.err, "a.csv: cannot write it: it is read-only"));
        QCOMPARE(readFile(out.path("a.csv")), "old");
    }

    void anExportInTheRunsFolderChangesNothing() {
        const ScratchFolder folder;
        folder.write("metrics.csv", "step,loss\n1,2\n2,1\n");
        const std::string before = runProgram({"scalars", folder.path()}).out;
        for (int round = 0; round < 2; ++round)
            QCOMPARE(runProgram({"export", folder.path(), "--metric", "loss", "-o", folder.path("out.csv")}).status, 0);
        QCOMPARE(runProgram({"scalars", folder.path()}).out, before);
        QVERIFY(contains(runProgram({"files", folder.path()}).out, "written by trialview"));
        QVERIFY(contains(runProgram({"summary", folder.path("out.csv")}).out, "loss"));
    }

    void anExportThatWillBeReadBackSaysSo() {
        const ScratchFolder folder;
        folder.write("r/metrics.csv", "step,loss\n1,2\n2,1\n");
        const auto warningFor = [&](const char* file) {
            return runProgram({"export", folder.path("r"), "--metric=loss", "--layout=wide", "-o", folder.path(file)})
                .err;
        };
        QCOMPARE(warningFor("r2.csv"), "");
        QVERIFY(contains(warningFor("r/wide.csv"), "will be read there as a log"));
    }

    void aSignalLeavesNoPartialFile() {
        const ScratchFolder folder;
        std::string table = "step,loss\n";
        for (int step = 0; step < 300'000; ++step) table += fmt::format("{},0.5\n", step);
        folder.write("metrics.csv", table);
        const ScratchFolder out;
        QProcess program;
        program.start(TRIALVIEW_PROGRAM,
                      {"export", folder.path().c_str(), "--metric=loss", "-o", out.path("a.csv").c_str()});
        const QDeadlineTimer deadline(60'000);
        while (std::filesystem::is_empty(out.path())) QVERIFY(!deadline.hasExpired());
        program.terminate();
        program.waitForFinished(60'000);
        // If the program was quicker than the signal, its file is whole.
        for (const auto& entry : std::filesystem::directory_iterator(out.path())) {
            QCOMPARE(entry.path().filename().string(), "a.csv");
            QVERIFY(contains(readFile(entry.path()), ",299999,"));
        }
    }

    void noNameMakesTheSvgMalformed() {
        const ScratchFolder folder;
        const std::string name = "a\ufffe\x01z";
        for (const std::string& run : {name, name + "2"})
            folder.write(fmt::format("{}/{}", run, eventFileName),
                         scalarRecord(name, 1, 1, 1) + scalarRecord(name, 2, 3, 2));
        const ScratchFolder out;
        for (const std::string& flag :
             {std::string("--split=none"), std::string("--split=run"), "--x=" + name, "--baseline=" + name}) {
            QCOMPARE(runProgram({"export", folder.path(), "--metric", name, flag, "-o", out.path("a.svg")}).err, "");
            const std::string bytes = readFile(out.path("a.svg"));
            QXmlStreamReader svg(QByteArray::fromStdString(bytes));
            while (!svg.atEnd()) svg.readNext();
            QVERIFY2(!svg.hasError() && contains(bytes, "a\\ufffe\\x01z"), flag.c_str());
        }
    }

    void theWindowExportsItsGrid() {
        WindowDriver app(demo("sweep"));
        app.clickName("scalars", "");
        app.trigger("Export");
        const ScratchFolder out;
        app.pick("format", "PNG image");
        app.find<QPushButton>("save").click();
        emit app.find<QFileDialog>().fileSelected(qt(out.path("grid").native()));
        QTRY_COMPARE(QImage(qt(out.path("grid.png").native())).size(), QSize(1920, 1320));

        QTest::keyClick(&app.chart(0), Qt::Key_C, Qt::ControlModifier);
        QTRY_COMPARE(QApplication::clipboard()->image().size(), QSize(1280, 800));
    }

    void aWorkspaceRebuildsItsFigure() {
        const ScratchFolder out;
        const Workspace workspace{.sources = {fixture("compare")},
                                  .choices = {.filter = "lr == 0.1", .groupBy = "lr"},
                                  .dashboards = {{"Main", Dashboard::withPinned({{{{"train/loss"}}}})}},
                                  .zooms = {{"train/loss\n\n", {Range{700, 900}, std::nullopt}}}};
        QVERIFY(saveWorkspace(workspace, out.path("paper.trialview")));
        QCOMPARE(runProgram({"export", "--workspace", out.path("paper.trialview"), "--layout", "wide", "-o",
                             out.path("a.csv")})
                     .status,
                 0);
        QVERIFY(contains(readFile(out.path("a.csv")), "\n0,2.5,0.7071067811865476,2,3,2\n"));
        QCOMPARE(runProgram({"export", "--workspace", out.path("paper.trialview"), "-o", out.path("a.svg")}).err, "");
        QVERIFY(contains(readFile(out.path("a.svg")), ">800<"));
    }
};

TRIALVIEW_SUITE(ExportTest);

}  // namespace trialview::testing

#include "export_test.moc"
