#include "model/runs/timelines.h"
#include "readers/formats/console/log_patterns.h"
#include "readers/storage/limits.h"
#include "tests/formats/reading.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

namespace {

QStringList scalarsOfLog(const std::string& text) { return Loaded("train.log", text).scalars(); }

std::string drawnBar(int count, int total) {
    return fmt::format("\r 50%|██   | {}/{} [00:01<00:03,  9.5it/s]", count, total);
}
std::string erasedBar() { return "\r" + std::string(50, ' ') + "\r"; }

}  // namespace

class ConsoleTest : public QObject {
    Q_OBJECT

private slots:
    void prefixesAddNothing_data() {
        QTest::addColumn<QString>("prefix");
        for (const char* prefix :
             {"03/01/2024 12:00:00 - INFO - __main__ - ", "[2024-03-01 12:00:00,123][train][INFO] - ",
              "2024-03-01 12:00:00.123 | INFO     | __main__:train:42 - ",
              "[2024-03-01 12:00:00,123] [INFO] [logging.py:96:log_dist] [Rank 0] ", "INFO:root:",
              "[INFO|trainer.py:1234] 2024-03-01 12:00:00,123 >> ", "[03/01 12:00:00 d2.utils.events]:  eta: 1:00:00  ",
              "I0610 12:40:23.553335 1397 file.py:256] ", "2024-03-01T12:00:00.123Z ", "(train pid=1234, ip=10.0.0.1) ",
              "\x1b[1;32m12:00:00 INFO\x1b[0m ", "device=cuda:0 host=node:80 on cuda:1 ",
              "Epoch 2:  40%|####  | 8/20 [00:00<00:00, 701.53it/s, loss=0.373]"}) {
            QTest::newRow(prefix) << prefix;
        }
    }

    void prefixesAddNothing() {
        QFETCH(QString, prefix);
        COMPARE_LINES(scalarsOfLog(prefix.toStdString() + "step=3 loss=0.5\n"), "global loss 3:0.5");
    }

    void ranksAreWorkers() {
        for (const char* prefix : {"[rank1]: ", "[default1]:", "[7,1]<stdout>:", "[1]<stderr>:",
                                   "Mon Mar  4 12:00:00 2024[1]<stdout>:", "[1,mpirank:1,algo-1]<stdout>:", " 1 :: ",
                                   "Rank =  1 :: ", "1 | 2021-03-01 12:00:00,123 - INFO - a.b - "}) {
            COMPARE_LINES(scalarsOfLog(fmt::format("{}step=3 loss=0.5\n", prefix)), "global loss@1 3:0.5");
        }
    }

    void onlyNumbersAreFields() {
        COMPARE_LINES(
            scalarsOfLog("Step [1,000/8000] eta=0:00:01 mem=422M hit=3/10 on=cpu a=-inf; b: 1e-3|rate=122.0K tks/s\n"),
            "global a 1000:-inf", "global b 1000:0.001", "global mem 1000:422", "global rate 1000:122000");
    }

    void anEpochLineTakesTheLatestStep() {
        COMPARE_LINES(scalarsOfLog("epoch=0 val_loss=9\nepoch=1 step=40 loss=2\nepoch=1 val_loss=3\n"),
                      "eval val_loss 0:9 40:3", "train loss 40:2");
    }

    void aKeyHasAllItsWords() {
        COMPARE_LINES(scalarsOfLog("Epoch 1/10, Train Loss: 0.5, Val Loss: 0.6\n"), "eval Val Loss 1:0.6",
                      "train Train Loss 1:0.5");
    }

    void noBreakSpacesAreSpaces() {
        COMPARE_LINES(scalarsOfLog("step\u00A03\u00A0loss:\u00A00.5 µ\n"), "global loss 3:0.5");
    }

    void tracebacksAreSkipped() {
        COMPARE_LINES(scalarsOfLog("Traceback (most recent call last):  \n    save(step=4, keep=3)\nOSError: step=4 "
                                   "free=0\nstep=5 loss=1\n"),
                      "global loss 5:1");
    }

    void keras2FramesGiveOnePointAnEpoch() {
        COMPARE_LINES(
            scalarsOfLog("Train on 600 samples\nEpoch 1/4\n\n128/600 [=>......] - ETA: 1:20 - loss: 2.3\b\b\b\r"
                         "600/600 [========] - 5s 83us/step - loss: 0.26 - val_loss: 0.5\n\nEpoch 00001: val_loss "
                         "improved from inf to 0.5\n"
                         "Epoch 2/4\n600/600 [========] - ETA: 0s - loss: 0.1Epoch 2: saving model\n600/600 [========] "
                         "- 4s 8ms/step - loss: 0.09\n"
                         "Epoch 3/4\n - 5s - loss: 0.08\nEpoch 4/4\n600/600 - 4s - loss: 0.07 - 4s/epoch - 8ms/step\n"
                         "313/313 [========] - 1s 2ms/step - loss: 7\n"),
            "eval val_loss 1:0.5", "train loss 1:0.26 2:0.09 3:0.08 4:0.07");
    }

    void huggingFaceAloneHasTheStepsOfItsState() {
        const Loaded loaded("train.log", fixtureBytes("hf-trainer/input/all-sources/train.log"));
        QVERIFY(loaded.scalars()
                    .filter("train loss ")
                    .join("")
                    .startsWith("train loss 5:0.6837 10:0.608 15:0.4222 20:0.2597 25:"));
        QVERIFY(loaded.scalars().filter(" eval_loss ").join("").startsWith("eval eval_loss 10:0.5039 20:"));
    }

    void huggingFaceIsNotMisledByAnEarlierBar() {
        COMPARE_LINES(scalarsOfLog(drawnBar(300, 300) + "\n" + drawnBar(9, 30) + erasedBar() +
                                   "{'loss': 0.7, 'epoch': 0.67}\n" + drawnBar(10, 30) + drawnBar(20, 30) + "\n" +
                                   drawnBar(4, 4) + "\n{'loss': 0.5, 'epoch': 1.33}\n"),
                      "global loss 10:0.7 20:0.5");
    }

    void huggingFaceWithoutBarsCountsEpochs() {
        COMPARE_LINES(scalarsOfLog("{'loss': 0.7, 'epoch': 0.5}\n{'eval_loss': 0.6, 'epoch': 1.0}\n"),
                      "eval eval_loss 1:0.6", "train loss 0:0.7");
    }

    void dictsWithoutBarsLieAtTheirEpochs() {
        const Loaded loaded("train.log", "{'loss': 0.7, 'epoch': 0.5}\n{'loss': 0.6, 'epoch': 1.25}\n");
        const Points& points = currentPoints(named(loaded.run().scalars, "loss"));
        QCOMPARE(points.front().place, 0.5);
        QCOMPARE(points.back().place, 1.25);
    }

    void aLongDictIsScannedOnce() {
        // Looking ahead to the end from each of these keys would take longer than the test is given.
        COMPARE_LINES(scalarsOfLog("{'epoch': 1, " + repeated("'a':x", 800'000) + "'loss': 2}\n"), "global loss 1:2");
    }

    void anotherTableIsNotFuseMedMls() {
        COMPARE_LINES(
            scalarsOfLog(
                "Stats for epoch: 5 (Best epoch is 4 for source a)\n|   | Best Epoch (4) | Current Epoch (5) |\n"
                "| a| 1.0000 | 2.0000 |\n| b | 1.0 | N/A |\n| GPU | 0 | 71 | 250 |\n| epoch 6 | c: 3 |\n"),
            "global a 5:2", "global c 6:3");
    }

    void rowsFollowTheHeaderThatFitsThem() {
        COMPARE_LINES(scalarsOfLog("Step  MLM Loss  Rate\n10 3.5 1e-3\nEpoch finished without any faults at all\n20 "
                                   "2.5 2e-3\n30 1.5\n40 1.5x 2\n"),
                      "global MLM Loss 10:3.5 20:2.5", "global Rate 10:0.001 20:0.002");
    }

    void aPatternReadsALogOfOnesOwn() {
        const Loaded loaded(
            Files{{"train.log",
                   "iter 10: loss 3.1, time 10ms\nstep=11 lr=0.5\n<2> valid top1 is 0.75 at 20\nscore 7\nscore 8\n"}},
            {R"(iter (?P<step>\d+): loss (?P<loss>[^,]+))",
             R"(<(?P<worker>\d)> (?P<mode>\w+) (?P<name>\w+) is (?P<value>\S+) at (?P<step>\d+))",
             R"(score (?P<score>\d+))"});
        COMPARE_LINES(loaded.scalars(), "eval top1@2 20:0.75", "global loss 10:3.1", "global lr 11:0.5",
                      "global score 0:7 1:8");
    }

    void aUselessPatternIsRefused() {
        QVERIFY(LogPatterns::compile({"(?P<loss>"}).error().starts_with("the pattern '(?P<loss>' is not valid: "));
        QCOMPARE(LogPatterns::compile({"(?P<step>.)"}).error(),
                 "the pattern '(?P<step>.)' has no group for a value, such as (?P<loss>\\S+)");
    }

    void aTextFileThatBeginsBarrenIsLeftUnlessNamedAsALog() {
        const std::string text = repeated("Call me Ishmael.\n", limits::barrenTextBytes / 8) + "step=1 loss=2\n";
        COMPARE_LINES(Loaded("book.txt", text).runNames());
        COMPARE_LINES(Loaded("log.txt", text).scalars(), "global loss 1:2");
    }
};

TRIALVIEW_SUITE(ConsoleTest);
#include "console_test.moc"
