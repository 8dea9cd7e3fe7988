#include "model/compare/series_finder.h"
#include "model/runs/epochs.h"
#include "tests/formats/reading.h"
#include "tests/support/event_writer.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

class SourcesTest : public QObject {
    Q_OBJECT

private slots:
    void theMostExactSourceWins() {
        const Loaded loaded(Files{{"events.out.tfevents.1.a", scalarRecord("loss", 10, 0.123456F, 1)},
                                  {"metrics.csv", "step,loss\n10,0.123456\n20,0.234567\n"},
                                  {"train.log", "step=10 loss=0.123\nstep=20 loss=0.235\nstep=30 loss=0.346\n"}});
        COMPARE_LINES(loaded.runNames(), ".");
        COMPARE_LINES(loaded.scalars(), "global loss 10:0.123456 20:0.234567 30:0.346");
    }

    void epochsFromZeroAndFromOneAreOneCurve() {
        const Loaded loaded(Files{{"history.csv", "epoch,loss,val_loss\n0,0.91234,0.81234\n1,0.51234,0.61234\n"},
                                  {"train.log",
                                   "Epoch 1/2\n9/9 - 1s - loss: 0.9123 - val_loss: 0.8123\nEpoch 2/2\n9/9 - 1s - loss: "
                                   "0.5123 - val_loss: 0.6123\n"}});
        COMPARE_LINES(loaded.scalars(), "eval val_loss 0:0.81234 1:0.61234", "train loss 0:0.91234 1:0.51234");
        QCOMPARE(epochTableOf(loaded.run()).epochs, (std::vector<double>{0, 1}));
    }

    void twoTablesThatCountEpochsDifferentlyAreOneCurve() {
        const Loaded loaded(Files{{"log.jsonl", "{\"epoch\": 1, \"loss\": 0.9}\n{\"epoch\": 2, \"loss\": 0.5}\n"},
                                  {"history.csv", "epoch,loss\n0,0.9\n1,0.5\n2,0.4\n"}});
        COMPARE_LINES(loaded.scalars(), "global loss 1:0.9 2:0.5 3:0.4");
    }

    void otherValuesAtTheSameStepAreKeptWithOneWarning() {
        const Loaded loaded(Files{{"metrics.csv", "step,loss,acc\n1,0.5,0.25\n2,0.4,0.25\n"},
                                  {"train.log", "step=1 loss=0.9 acc=0.75\nstep=2 loss=0.8 acc=0.25\n"}});
        COMPARE_LINES(loaded.scalars(), "global acc 1:0.25 1:0.75 2:0.25", "global loss 1:0.5 1:0.9 2:0.4 2:0.8");
        COMPARE_LINES(
            loaded.warnings(),
            "step 1: 'loss' has another value in metrics.csv; wherever the two files disagree, both are kept");
        QVERIFY(loaded.trial().diagnostics.at(0).file.ends_with("train.log"));
    }

    void equalRowsOfAnEpochStayButACopyOfTheirFileAddsNothing() {
        const std::string table = "epoch,lr\n0,0.1\n0,0.1\n";
        COMPARE_LINES(Loaded(Files{{"a.csv", table}, {"b.csv", table + "0,0.1\n"}, {"c.csv", table}}).scalars(),
                      "global lr 0:0.1 0:0.1 0:0.1");
    }

    void equalValuesOfJobsInOneTableAllStay() {
        const std::string sweep = "epoch,loss,acc\n0,0.9,0.5\n1,0.8,0.75\n0,0.7,0.5\n1,0.6,0.75\n";
        COMPARE_LINES(Loaded(Files{{"a.csv", sweep}, {"b.csv", sweep}}).scalars(),
                      "global acc 0:0.5 1:0.75 0:0.5 1:0.75", "global loss 0:0.9 1:0.8 0:0.7 1:0.6");
        COMPARE_LINES(Loaded("m.csv", "step,acc\n1,0.5\n1,0.25\n1,0.5\n").scalars(), "global acc 1:0.5 1:0.25 1:0.5");
        const std::string records = R"({"step": 1, "acc": 0.5}
{"step": 2, "acc": 0.75}
{"step": 1, "acc": 0.5}
{"step": 2, "acc": 1}
{"step": 1, "acc": 0.5}
)";
        COMPARE_LINES(Loaded("m.jsonl", records).scalars(), "global acc 1:0.5 2:0.75 1:0.5 2:1 1:0.5");
    }

    void rowsThatAreAllWrittenAgainAreCopies() {
        const std::string rows = "0,0.9,0.5\n1,0.8,0.75\n";
        COMPARE_LINES(Loaded("m.csv", "epoch,loss,acc\n" + rows + rows).scalars(), "global acc 0:0.5 1:0.75",
                      "global loss 0:0.9 1:0.8");
    }

    void valuesOfDifferentEpochsAreNoCopies() {
        COMPARE_LINES(Loaded("m.csv", "epoch,step,lr\n0,1,0.1\n1,1,0.1\n1,1,0.1\n").scalars(), "global lr 1:0.1 1:0.1");
    }

    void aTableThatIsOffByOneMovesWithAllItsColumns() {
        const Loaded loaded(Files{{"log.jsonl", "{\"epoch\": 1, \"loss\": 0.9}\n{\"epoch\": 2, \"loss\": 0.5}\n"},
                                  {"history.csv", "epoch,loss,lr\n0,0.9,0.1\n1,0.5,0.1\n"}});
        COMPARE_LINES(loaded.scalars(), "global loss 1:0.9 2:0.5", "global lr 1:0.1 2:0.1");
        QCOMPARE(epochTableOf(loaded.run()).epochs, (std::vector<double>{1, 2}));
    }

    void aValueIsOnePointWhereOnlyOneFileKnowsItsMode() {
        const Loaded loaded(
            Files{{"a.csv", "step,loss\n1,0.9\n"}, {"b.csv", "step,loss,val_loss\n1,0.9,\n2,0.5,0.7\n"}});
        COMPARE_LINES(loaded.scalars(), "eval val_loss 2:0.7", "train loss 1:0.9 2:0.5");
    }

    void kerasEventsAndTableAreOneSeries() {
        const Loaded loaded(Files{{"train/events.out.tfevents.1.a.v2", scalarRecord("epoch_loss", 0, 0.75F, 1)},
                                  {"validation/events.out.tfevents.1.a.v2", scalarRecord("epoch_loss", 0, 0.5F, 1)},
                                  {"history.csv", "epoch,loss,val_loss\n0,0.75,0.5\n1,0.25,0.375\n"}});
        COMPARE_LINES(loaded.scalars(), "eval epoch_loss 0:0.5 1:0.375", "train epoch_loss 0:0.75 1:0.25");
        for (const char* both : {"loss", "epoch_loss"}) QCOMPARE(seriesNamed(loaded.run(), both).size(), 2U);
        for (const char* one : {"val_loss", "eval/epoch_loss"}) QCOMPARE(seriesNamed(loaded.run(), one).size(), 1U);
    }

    void anEpochPrefixJoinsInAnyFormat() {
        const Loaded loaded(
            Files{{"a.jsonl", "{\"epoch\": 1, \"epoch_loss\": 0.75}\n{\"epoch\": 2, \"epoch_loss\": 0.5}\n"},
                  {"b.csv", "epoch,loss\n1,0.75\n2,0.5\n"}});
        QCOMPARE(loaded.run().scalars.size(), 1U);
        QCOMPARE(loaded.run().scalars.front().id.name, "epoch_loss");
        QCOMPARE(loaded.run().scalars.front().id.metric, "loss");
    }

    void whatIsNoTrainingOutputIsPassedOverInSilence() {
        const Loaded loaded(Files{
            {"job/metrics.csv", "step,loss\n1,2\n"},
            {"job/settings.log",
             "Namespace(epoch=10, lr=0.1, seed=3)\nargs: epoch=3 batch_size=8 lr=0.1\nEpoch: 100\nlr: 0.1\nBatch size "
             "= 8\n"
             "{'epoch': 10, 'lr': 0.1, 'batch_size': 32}\nResuming from epoch 3, step 500\npython train.py --epoch=3 "
             "--lr=0.1\n"},
            {"job/options.json", R"({"epoch": 10, "lr": 0.1})"},
            {"job/checkpoints/shard-00001.onnx", "PK\x03\x04"},
            {"data/train/iris.csv", "length,width,kind\n5.1,3.5,setosa\n4.9,\"3\n"},
            {"data/recipes.csv", "step,instruction\n1,Boil the water\nlast,Serve, hot\n"},
            {"data/recipes.jsonl",
             "{\"step\": 1, \"text\": \"Boil\"}\n{\"step\": 2, \"text\": \"Stir\"}\n{\"text\": \"Serve\"}\n"},
            {"data/dev.jsonl", "{\"text\": \"step=1 loss=2\", \"label\": 1}\n{\"text\": \"b\", \"label\": 0}\n"},
            {"data/examples.h5", fixtureBytes("hdf5-odd/examples.h5")},
            {"data/vocab.txt", "step 1 loss=2\n"},
            {"src/train.py", "print('step=1 loss=2')\n"},
            {"src/README.txt", "It prints step=1 loss=2\n"},
            {"src/config.yaml", "a: {{ template }\n"},
            {"src/a.out", repeated("\x7F"
                                   "ELF\x01\x02\x03 step=1 loss=2\n",
                                   9)},
            {"src/node_modules/x/metrics.csv", "step,loss\n1,2\n"},
            {"src/.git/x.log", "step=1 loss=2\n"}});
        COMPARE_LINES(loaded.runNames(), "job");
        COMPARE_LINES(loaded.scalars(), "global loss 1:2");
        COMPARE_LINES(loaded.warnings());
    }

    void anEmptyFolderSaysWhatWasLookedFor() {
        const Loaded loaded("notes.md", "step=1 loss=2\n");
        QVERIFY(contains(loaded.trial().failures.at(0).cause, "looked for MLflow stores, W&B run folders"));
    }
};

TRIALVIEW_SUITE(SourcesTest);
#include "sources_test.moc"
