#include <random>

#include "readers/formats/console/line_numbers.h"
#include "readers/formats/formats.h"
#include "tests/formats/reading.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

/// What holds for a log of any layout: how its files are found and read, and what is said of its unread lines.
class LogReadingTest : public QObject {
    Q_OBJECT

    static std::shared_ptr<SourceContent> readLog(const std::string& text, std::size_t threads) {
        const FileRef file = fileInMemory("train.log", text);
        const ReaderPtr reader = builtInFormats().open({file, *file.inMemory, "train.log"}).reader;
        return reader->read({.file = *file.inMemory, .threads = threads}).content;
    }

private slots:
    void aHeadingWithANumberThatGaveNothingIsCounted() {
        const auto content = readLog("step 1 ~ 0.5\nstep 2 ~ 0.25\nstep 3 ~ 0.125\n", 1);
        QCOMPARE(content->unreadLines.size(), 1U);
        QCOMPARE(content->unreadLines.front().count, 3U);
    }

    void whatWasAssumedIsSaid() {
        const auto assumedOf = [](const std::string& text) {
            return toQt(joined(readLog(text, 1)->assumptions, "; "));
        };
        QCOMPARE(assumedOf("step 1 loss 2.5\nstep 2 loss 1.5\n"), "");
        QCOMPARE(assumedOf("loss: 5.5\nloss: 4.5\nloss: 3.5\nloss: 2.5\nloss: 1.5\n"),
                 "no counter, so lines are numbered from 0");
        QCOMPARE(assumedOf("val loss: 3.5\nstep 1 lr: 0.5\nval loss: 2.5\nstep 2 lr: 0.5\nval loss: 1.5\n"),
                 "left out 1 value printed before the first counter");
        QCOMPARE(assumedOf("loss: 2.5\nEpoch 1 done\nloss: 1.5\nEpoch 2 done\n"),
                 "results belong to the epoch that ends below them");
        QCOMPARE(assumedOf("loss: 2.5\nEpoch 1 acc: 0.25\nloss: 1.5\nEpoch 2 acc: 0.5\n"),
                 "losses belong to the counter that is printed below them");
        QCOMPARE(assumedOf("Iter 0 loss 9.5\nEpoch 1 acc: 0.1\nEpoch 2 acc: 0.2\nEpoch 3 acc: 0.3\nEpoch 4 acc: 0.4\n"),
                 "steps stand still, so an epoch's results are at its number");
        QCOMPARE(assumedOf("Epoch 1 loss 2.5\nEpoch 1 loss 3.5\nEpoch 2 loss 1.5\nEpoch 2 loss 3.25\n"),
                 "'loss' has several values at one step");
        QCOMPARE(assumedOf("Epoch 1 [4/4] loss: 2.5\nEpoch 1 [1/2] loss: 3.5\n"),
                 "a shorter loop at the end of an epoch is taken for evaluation");
    }

    void unfinishedBarsAreNamedAsTheCause() {
        const std::string begun = "Epoch 1:  50%|#  | 1/2 [00:04<00:04, 7.2it/s, loss=2.5]\n";
        QCOMPARE(readLog(begun, 1)->whyPassedOver, "its losses are only in progress bars that never finished");
        QVERIFY(readLog(begun + "Epoch 1: 100%|## | 2/2 [00:08<00:00, 7.2it/s, loss=1.5]\n", 1)->whyPassedOver.empty());
    }

    void rotatedLogsJoinFromTheOldest() {
        COMPARE_LINES(Loaded(Files{{"a.log", "step=3 x=1\n"}, {"a.log.1", "step=2 x=1\n"}, {"a.log.2", "step=1 x=1\n"}})
                          .scalars(),
                      "global x 1:1 2:1 3:1");
    }

    void aHistoryMayBeNamedLikeALog() {
        COMPARE_LINES(
            Loaded("log", "[\n{\n\"loss\": 0.5,\n\"iteration\": 8\n},\n{\n\"loss\": 0.25,\n\"iteration\": 16\n}\n]")
                .scalars(),
            "global loss 8:0.5 16:0.25");
    }

    void logsWithoutAnEndingAreFound() {
        COMPARE_LINES(
            Loaded(Files{{"workerlog.1", "step=1 x=1\n"}, {"job.o4711", "step=1 y=1\n"}, {"data.0", "step=1 z=1\n"}})
                .scalars(),
            "global x@1 1:1", "global y 1:1");
    }

    void linesThatGaveNothingAreCounted() {
        const auto content = readLog(
            "queue holds 5 of 9\nstep 1 loss 2.5\nqueue holds 6 of 9\nqueue holds 2 of 9\n"
            "port 80\nport 80\nport 80\nEpoch 1\nEpoch 2\nEpoch 3\n",
            1);
        QCOMPARE(content->unreadLines.size(), 1U);
        QCOMPARE(content->unreadLines.front().count, 3U);
        QCOMPARE(content->unreadLines.front().example, "queue holds 6 of 9");
        QCOMPARE(content->unreadLines.front().exampleLine, 3U);
    }

    void printedNumbersAreReadExactly() {
        std::mt19937_64 random(1);
        for (int i = 0; i < 20'000; ++i) {
            const double value =
                std::ldexp(static_cast<double>(random() >> 11), static_cast<int>(random() % 160) - 140);
            const auto digits = random() % 17;
            const std::string text =
                i % 2 == 0 ? fmt::format("{:.{}e}", value, digits) : fmt::format("{:.{}f}", value, digits);
            LineNumber number;
            QVERIFY(takeNumberAt(text, 0, number));
            QVERIFY2(number.value == parseDouble(text) && number.end == text.size(), text.c_str());
        }
    }

    // A colour code sends a line the long way, past every layout.
    void linesOfKnownShapesReadAsNewOnesDo() {
        const std::array<const char*, 12> kinds{"Epoch {0}/99",
                                                "-----",
                                                "train Loss: {1}",
                                                "val Loss: {1}",
                                                "  val Loss: {1}",
                                                "| step | {0} |",
                                                "4/4 - 1s - loss: {1}",
                                                "Validation",
                                                "Traceback (most recent call last):",
                                                "AP  AP50",
                                                "{1}  {1}",
                                                "  step: {0}"};
        for (unsigned seed = 0; seed < 50; ++seed) {
            std::mt19937 random(seed);
            std::string plain, coloured;
            for (std::size_t i = 0; i < 400; ++i) {
                const char* kind = kinds[random() % 5 == 0 ? random() % kinds.size() : i % 4];
                const std::string line =
                    fmt::format(fmt::runtime(kind), i / 4, 0.5 + static_cast<double>(random() % 99));
                plain += line + "\n";
                coloured += "\x1b[0m" + line + "\n";
            }
            const QStringList entries = entriesOf(*readLog(plain, 1));
            QVERIFY(entries.size() > 20);
            QCOMPARE(entries, entriesOf(*readLog(coloured, 1)));
        }
    }

    void severalCoresReadWhatOneDoes() {
        std::mt19937 random(1);
        std::string log;
        for (int step = 0; step < 60'000; ++step) {
            log += fmt::format("[rank{}]: Epoch [{}][{:3}/500] loss: {:.3f} lr {}\n", step % 2, step / 500, step % 500,
                               static_cast<double>(random() % 999) / 100, random() % 50 == 0 ? "nan" : "0.1");
            if (random() % 900 == 0) log += "[rank0]: Test set: accuracy: 0.5\n";
            if (random() % 900 == 0)
                log += "Traceback (most recent call last):\n  step 5 loss=1\nError: step 5 loss=1\n";
        }
        const QStringList alone = entriesOf(*readLog(log, 1));
        QVERIFY(alone.size() > 120'000);
        QVERIFY(entriesOf(*readLog(log, 3)) == alone);
    }
};

TRIALVIEW_SUITE(LogReadingTest);
#include "log_reading_test.moc"
