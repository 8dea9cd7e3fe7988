#include "readers/loader/file_reports.h"
#include "readers/loader/trial_loader.h"
#include "tests/live/trial_text.h"
#include "tests/support/event_writer.h"
#include "tests/support/programs.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

namespace {

FileSurvey surveyOfFolder(const fs::path& path) {
    TrialLoader loader(std::vector{path}, {});
    loader.advance({}, {});
    return loader.files();
}

std::string reportLinesOf(const fs::path& path) {
    std::string lines;
    for (const FileReport& report : fileReportsOf(surveyOfFolder(path))) {
        lines += fmt::format("{}|{}|{}|{}|{}|{}|{}\n", report.run, report.file.shownPath, report.format,
                             stateName(report.state), report.series, report.points, report.detail());
    }
    return lines;
}

}  // namespace

class FileReportsTest : public QObject {
    Q_OBJECT

private slots:
    void eachFileSaysWhatBecameOfIt() {
        const ScratchFolder folder;
        folder.write("a/metrics.csv", "step,loss\n1,0.51234\n2,0.41234\n3,0.31234\n");
        folder.write("a/train.log", "step 1 loss=0.512\nstep 2 loss=0.412\nstep 3 loss=0.312\n");
        folder.write("a/hparams.yaml", "lr: 0.1\nseed: 3\n");
        folder.write("a/people.csv", "name,town\nAda,London\n");
        folder.write("b/core.log", std::string(100, '\0') + "\x01\x02\x03\xff");
        folder.write("b/empty.log", "");
        folder.write("b/hparams.yaml", "lr: 0.1\n");
        folder.write("b/pip.log", "Collecting numpy\n");
        QCOMPARE(reportLinesOf(folder.path()),
                 "a|a/hparams.yaml|settings|read|0|0|2 settings\n"
                 "a|a/metrics.csv|csv|read|1|3|\n"
                 "a|a/people.csv||passed-over|0|0|no step or epoch column with numbers beside it\n"
                 "a|a/train.log|console|copy|1|3|other files of the run have its points\n"
                 "|b/core.log||passed-over|0|0|binary\n"
                 "|b/empty.log||passed-over|0|0|empty\n"
                 "|b/hparams.yaml|settings|passed-over|0|0|settings outside a run\n"
                 "|b/pip.log|console|passed-over|0|0|no line with a counter and values\n");

        folder.append("a/train.log", "step 4 loss=0.212\n");
        QVERIFY(contains(reportLinesOf(folder.path()), "a|a/train.log|console|read|1|4|\n"));
        QCOMPARE(reportLinesOf(folder.path("a/train.log")), ".|train.log|console|read|1|4|\n");
    }

    void ofTwoEqualFilesOneIsTheCopy() {
        const ScratchFolder folder;
        for (const char* name : {"1.tfevents", "2.tfevents"}) folder.write(name, scalarRecords("loss", 0, 50));
        folder.write("3.tfevents", scalarRecords("loss", 50, 60));
        folder.write("4.tfevents", scalarRecords("loss", 60, 70) + "cut");
        const std::vector<FileReport> reports = fileReportsOf(surveyOfFolder(folder.path()));
        std::vector<FileState> states(reports.size());
        std::ranges::transform(reports, states.begin(), &FileReport::state);
        QVERIFY(states == std::vector({FileState::Read, FileState::Copy, FileState::Read, FileState::Damaged}));
    }

    void nothingReadableSaysWhy() {
        const ScratchFolder folder;
        for (const char* name : {"a.csv", "b.csv"}) folder.write(name, "name,town\nAda,London\n");
        for (const char* name : {"a.png", "x/b.PNG", "train.py", "out.log"}) folder.write(name, "");
        const std::string cause = folder.load().failures.at(0).cause;
        QVERIFY(cause.starts_with("holds nothing readable"));
        QCOMPARE(cause.substr(cause.find('\n')),
                 "\n  out.log: empty\n  a.csv and 1 more file: no step or epoch column with numbers beside it"
                 "\n  3 files not opened because of their names: 2 .png, 1 .py");
    }

    void theFormatThatExpectsANameSaysWhatWasLacking() {
        const auto lacking = [](std::string_view name) { return std::string(builtInFormats().whatWasLacking(name)); };
        QCOMPARE(lacking("a.tfevents.csv"), "no record with values");
        QCOMPARE(lacking("train.log.TSV.gz"), "no step or epoch column with numbers beside it");
        QCOMPARE(lacking("config.json"), "no records with a step or epoch, and no known settings");
        QCOMPARE(lacking("any.yml"), "not a known file of settings");
        QCOMPARE(lacking("model.h5"), "no HDF5 data set of numbers");
        QCOMPARE(lacking("a.ipynb"), "no output with a counter and values");
        QCOMPARE(lacking("README"), "no line with a counter and values");
    }

    void aDanglingLinkIsNamed() {
        const ScratchFolder folder;
        fs::create_symlink("gone", folder.path("train.log"));
        fs::create_symlink("gone", folder.path("model.onnx"));
        QCOMPARE(warningsOf(folder.load()), "train.log: it is a link to gone, which is not there");
        QVERIFY(reportLinesOf(folder.path()).starts_with("|train.log||damaged|0|0|it is a link"));
    }

    void aGzippedLogThatIsCutAnywhereWarns() {
        const ScratchFolder folder;
        const fs::path plain = folder.write("plain", "Starting the job now\nstep 1 loss=0.5\nstep 2 loss=0.4\n");
        const std::string packed = runToEnd({"gzip", "-nc", plain}).output;
        for (std::size_t size = 1; size < packed.size(); ++size) {
            const fs::path file = folder.write("train.log.gz", packed.substr(0, size));
            QVERIFY2(contains(warningsOf(folder.load()), "cut short"), std::to_string(size).c_str());
            // The window waits for the rest only while the file is fresh.
            fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::seconds(10));
            TrialLoader loader(std::vector{folder.path()}, {.waitForTails = true});
            loader.advance({}, {});
            QVERIFY(!loader.trial().diagnostics.back().mayStillArrive);
        }
    }

    void anEventFileMayEndInEightDigits() {
        const ScratchFolder folder;
        folder.write(std::string(eventFileName) + ".20240131", scalarRecords("loss", 0, 3));
        QCOMPARE(outlineOf(folder.load()), ".[loss:3]");
    }
};

TRIALVIEW_SUITE(FileReportsTest);
#include "file_reports_test.moc"
