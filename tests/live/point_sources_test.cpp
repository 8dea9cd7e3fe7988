#include "readers/loader/point_sources.h"
#include "readers/loader/trial_loader.h"
#include "tests/support/event_writer.h"
#include "tests/support/programs.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

namespace {

/// Where each file has one point of the folder's only run. `meanwhile` is called after the loading.
std::string placesOfPoint(
    const ScratchFolder& folder, std::string_view name, std::size_t index,
    const std::function<void()>& meanwhile = [] {}) {
    TrialLoader loader(std::vector{folder.path()}, {});
    loader.advance({}, {});
    const FileSurvey survey = loader.files();
    const Run& run = *survey.runs.at(0).run;
    meanwhile();
    std::vector<std::string> places;
    for (const ScalarSeries& series : run.scalars) {
        if (series.id.name != name) continue;
        for (const PointSource& source :
             sourcesOfPoint(survey, run.id, series.id, series.points.toVector().at(index))) {
            const Result<PointPlace> place = placeOfPoint(survey, source, {});
            places.push_back(source.file.shownPath + ":" +
                             (place ? std::to_string(place->offset.value_or(place->line)) : place.error()));
        }
    }
    return joined(places, " ");
}

std::string logEndedBy(std::string_view ending) {
    return fmt::format("hello{0}step 1 loss=0.5{0}\x1b[31mstep 2 loss=0.5\x1b[0m{0}Warning{0}step 3 loss=nan", ending);
}

}  // namespace

class PointSourcesTest : public QObject {
    Q_OBJECT

private slots:
    void aLineIsFoundHoweverTheFileIsWritten() {
        std::string utf16 = "\xFF\xFE";
        for (const char c : logEndedBy("\r\n")) utf16 += {c, '\0'};
        for (const std::string& text : {logEndedBy("\n"), logEndedBy("\r"), logEndedBy("\r\n"), utf16}) {
            const ScratchFolder folder;
            const fs::path file = folder.write("a.log", text);
            QCOMPARE(placesOfPoint(folder, "loss", 1), "a.log:3");
            QCOMPARE(runToEnd({"gzip", file}).status, 0);
            QCOMPARE(placesOfPoint(folder, "loss", 2), "a.log.gz:5");
        }
    }

    void aFileMayHaveChanged() {
        const ScratchFolder folder;
        folder.write("a.log", logEndedBy("\n"));
        QCOMPARE(placesOfPoint(folder, "loss", 1, [&] { folder.write("a.log", "new\n" + logEndedBy("\n")); }),
                 "a.log:4");
        QCOMPARE(placesOfPoint(folder, "loss", 1, [&] { folder.write("a.log", "step 1 loss=0.5\nstep 3 loss=0.5\n"); }),
                 "a.log:the file has changed, and no longer has this point");
    }

    void copiesFollowTheFileThatWon() {
        const ScratchFolder folder;
        const std::string first = scalarRecord("loss", 1, 0.51234F, 10);
        folder.write("x.tfevents",
                     first + scalarRecord("loss", 2, 0.41234F, 11) + scalarRecord("loss", 3, 0.31234F, 12));
        folder.write("a.log", "hello\nstep 1 loss=0.512\nstep 2 loss=0.412\nstep 3 loss=0.312\n");
        QCOMPARE(placesOfPoint(folder, "loss", 1), fmt::format("x.tfevents:{} a.log:3", first.size()));
    }

    void aShiftedStepLeadsToItsOwnLine() {
        const ScratchFolder folder;
        folder.write("history.csv", "epoch,loss\n0,0.51234\n1,0.41234\n2,0.31234\n");
        folder.write("a.log", "epoch 1 loss=0.512\nepoch 2 loss=0.412\nepoch 3 loss=0.312\nepoch 4 loss=0.212\n");
        QCOMPARE(placesOfPoint(folder, "loss", 1), "history.csv:3 a.log:2");
        QCOMPARE(placesOfPoint(folder, "loss", 3), "a.log:4");
    }

    void equalNumbersInADocumentAreToldApart() {
        const ScratchFolder lists;
        lists.write("history.json", "{\n\"val_acc\": [\n0.5,\n0.5\n],\n\"acc\": [\n0.5,\n0.5\n]\n}\n");
        QCOMPARE(placesOfPoint(lists, "acc", 0), "history.json:7");
        QCOMPARE(placesOfPoint(lists, "acc", 1), "history.json:8");
        const ScratchFolder notebook;
        notebook.write("a.ipynb", R"({"cells": [{"source": ["dropout = 0.5"],
            "outputs": [{"output_type": "stream", "name": "stdout", "text": [
            "epoch 1 acc: 0.5\n",
            "epoch 2 acc: 0.5\n"]}]}]})");
        QCOMPARE(placesOfPoint(notebook, "acc", 1), "a.ipynb:4");
    }

    void aRecordOfSeveralLinesLeadsToItsNumber() {
        const ScratchFolder folder;
        folder.write("a.log",
                     "Epoch 1/2\n5/5 [======] - 1s 2ms/step - loss: 0.75\n\nEpoch 2/2\n5/5 [======] - 1s 2ms/step - "
                     "loss: 0.25\ndone\n");
        QCOMPARE(placesOfPoint(folder, "loss", 0), "a.log:2");
        QCOMPARE(placesOfPoint(folder, "loss", 1), "a.log:5");
    }
};

TRIALVIEW_SUITE(PointSourcesTest);
#include "point_sources_test.moc"
