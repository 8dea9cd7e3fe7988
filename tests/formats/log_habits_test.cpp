#include <fmt/format.h>

#include <random>

#include "tests/formats/reading.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

namespace {

/// Two jobs of three epochs in one log, with the points that it must give.
struct ComposedLog {
    // A script's habits are independent of each other, and most faults lie where two meet. In each text, {0} is the
    // epoch, {1} the batch and {2} and {3} are losses.
    static inline const QStringList prefixes{"", "2024-03-05 10:00:07,123 - INFO - ", "[10:00:07.123456] ", "12.5s 45 ",
                                             "[INFO] "};
    static inline const QStringList openings{"", "Epochs: 4\nBatch size: 64", "Step 1: Load\nStep 2: Fit",
                                             "Training from epoch 0"};
    static inline const QStringList headings{"", "Epoch {0}/4\n------",
                                             "===== Epoch {0} =====", "Epoch: [{0} | 4] LR: 0.1"};
    static inline const QStringList batches{"Epoch [{0}/4], Step [{1}/40], cost: {2}", "  batch {1} cost: {2}",
                                            "[{0}, {1}] cost: {2}", "cost: {2}  [{1}/40]", "E{0} B{1} cost {2}"};
    static inline const QStringList summaries{
        "Epoch {0}: loss={2} val loss={3}", "[train] epoch={0} loss={2}\n[val] epoch={0} loss={3}",
        "Epoch {0} | loss: {2} (train), {3} (val)", "Epoch {0} loss {2}\nValidating...\nloss {3}",
        "Epoch {0} Summary:\n  Train loss: {2}\n  Val loss: {3}"};
    static inline const QStringList remarks{"", "Val loss decreased (9.5 --> {3}). Saving model ...",
                                            "Min val loss: {3} (epoch 1)", "Saved checkpoint to epoch_{0}.pth",
                                            "[[45 5]\n [ {0} 46]]"};

    explicit ComposedLog(std::mt19937& random) {
        const auto any = [&](const QStringList& habits) {
            return habits[static_cast<qsizetype>(random()) % habits.size()];
        };
        const QString prefix = any(prefixes), opening = any(openings), heading = any(headings), batch = any(batches),
                      summary = any(summaries), remark = any(remarks);
        double loss = 100.5;
        const auto print = [&](const QString& habit, int epoch, int count) {
            for (const QString& line : habit.split('\n', Qt::SkipEmptyParts))
                text +=
                    fmt::format(fmt::runtime((prefix + line).toStdString()), epoch, count, loss, loss + 0.25) + '\n';
        };
        for (int done = 0; done < 6; ++done) {
            const int epoch = done % 3 + 1;
            if (epoch == 1) print(opening, 0, 0);
            print(heading, epoch, 0);
            for (const int count : {20, 40}) {
                print(batch, epoch, count);
                costs += QString(" %1:%2").arg((epoch - 1) * 40 + count).arg(loss--);
            }
            print(summary, epoch, 0);
            print(remark, epoch, 0);
            trained += QString(" %1:%2").arg(epoch * 40).arg(loss);
            evaluated += QString(" %1:%2").arg(epoch * 40).arg(loss-- + 0.25);
        }
    }

    std::string text;
    QString costs, trained, evaluated;
};

}  // namespace

class LogHabitsTest : public QObject {
    Q_OBJECT

private slots:
    void anyMixOfHabitsGivesTheSameCurves() {
        std::mt19937 random(11);
        for (int i = 0; i < 300; ++i) {
            const ComposedLog log(random);
            const QStringList series = Loaded("train.log", log.text).scalars();
            const auto has = [&](const QString& mode, const QString& nameAndPoints) {
                return std::ranges::any_of(
                    series, [&](const QString& line) { return line.startsWith(mode) && line.endsWith(nameAndPoints); });
            };
            QVERIFY2(has("global", "cost" + log.costs) && has("train", "loss" + log.trained) &&
                         has("eval", "loss" + log.evaluated),
                     qPrintable(series.join('\n') + '\n' + toQt(log.text)));
        }
    }
};

TRIALVIEW_SUITE(LogHabitsTest);
#include "log_habits_test.moc"
