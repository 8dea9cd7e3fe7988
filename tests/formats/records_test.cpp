#include <random>

#include "readers/formats/formats.h"
#include "tests/formats/reading.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

namespace {

QStringList readOnThreads(const std::string& name, std::string_view bytes, std::size_t threads) {
    const FileRef file = fileInMemory(name, bytes);
    const ReaderPtr reader = builtInFormats().open({file, *file.inMemory, name}).reader;
    const ContentPtr content = reader->read({.file = *file.inMemory, .threads = threads}).content;
    QStringList lines = entriesOf(*content);
    for (const Diagnostic& fault : content->diagnostics) lines << toQt(fault.text());
    return lines;
}

}  // namespace

/// What rows of tables and JSON records have in common.
class RecordsTest : public QObject {
    Q_OBJECT

private slots:
    void filesGiveTheirSeries_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("series");
        const auto row = [](const char* title, const char* name, const char* text, const char* series) {
            QTest::newRow(title) << name << text << series;
        };
        row("the whole job's counter", "m.csv", "iter,step,global_step,loss\n1,1,10,0.5\n2,2,20,0.4\n",
            "global iter 10:1 20:2; global loss 10:0.5 20:0.4");
        row("batches within epochs", "m.csv", "epoch,batch,loss\n1,0,0.5\n1,50,0.4\n2,0,0.3\n",
            "global loss 0:0.5 50:0.4 100:0.3");
        row("a count of batches that is no step", "m.csv", "epoch,batches,loss\n1,50,0.5\n2,60,0.4\n",
            "global batches 1:50 2:60; global loss 1:0.5 2:0.4");
        row("the counter's word in its cells", "m.csv", "Epoch,loss\nEpoch 1,0.5\nepoch 2/9,0.4\n",
            "global loss 1:0.5 2:0.4");
        row("a counter in Spanish", "m.csv", "época;pérdida\n1;0,5\n2;0,4\n", "global pérdida 1:0.5 2:0.4");
        row("bare numbers named by their file", "val_loss.txt", "0.5\n0.4\n0.3\n", "eval val_loss 0:0.5 1:0.4 2:0.3");
        row("bare steps and numbers", "loss.txt", "10 0.5\n20 0.4\n30 0.3\n", "global loss 10:0.5 20:0.4 30:0.3");
        row("a monitor of episodes", "monitor.csv", "#{\"t_start\": 1.5}\nr,l,t\n2.5,3,0.5\n3.5,4,1.5\n",
            "global l 0:3 1:4; global r 0:2.5 1:3.5; global t 0:0.5 1:1.5");
        row("an epoch's results with its number for a step", "m.jsonl",
            "{\"loss\": 2.5, \"epoch\": 1, \"step\": 30}\n{\"acc\": 0.25, \"step\": 1}\n{\"loss\": 1.5, \"epoch\": 2, "
            "\"step\": 60}\n{\"acc\": 0.5, \"step\": 2}\n",
            "eval acc 30:0.25 60:0.5; global loss 30:2.5 60:1.5");
        row("one column in a log", "train.log", "Cost value\t\n 5.0e-01\t\n 4.0e-01\t\n 3.0e-01\t\n",
            "global Cost value 0:0.5 1:0.4 2:0.3");
        row("no counter, under settings", "log.txt",
            "a:1\nb:2\nc:3\nd:4\nepochs:5\nLog:\nlr\tloss\n0.1\t0.5\n0.1\t0.4\n0.1\t0.3\n",
            "global loss 0:0.5 1:0.4 2:0.3; global lr 0:0.1 1:0.1 2:0.1");
        row("other data with a monitor's letters", "m.csv", "r,l,t\n2.5,3,1.5\n3.5,4,0.5\n", "");
        row("one column", "m.csv", "loss\n0.5\n0.4\n0.3\n", "global loss 0:0.5 1:0.4 2:0.3");
        row("bare numbers of no curve", "loss_weights.txt", "0.5\n0.4\n0.3\n", "");
        row("bare pairs that do not count", "loss.txt", "0.1 0.5\n0.2 0.4\n0.3 0.3\n", "");
        row("a header in a comment", "lcurve.out", "# step  rmse_val\n 100  0.5\n 200  0.4\n",
            "eval rmse_val 100:0.5 200:0.4");
        row("scores of classes beside one loss", "m.json", R"({"loss": 0.5, "acc": [0.9, 0.8, 0.7]})", "");
        row("a counter that some rows lack", "m.csv", "step,global_step,loss\n1,50,0.5\n2,,0.4\n",
            "global global_step 1:50; global loss 1:0.5 2:0.4");
        row("a total that stands still", "m.csv", "step,total_timesteps,loss\n1,900,0.5\n2,900,0.4\n",
            "global loss 1:0.5 2:0.4; global total_timesteps 1:900 2:900");
        row("a count within the epoch", "a.log.json",
            R"({"env_info": "x", "seed": 3}
{"mode": "train", "epoch": 1, "iter": 50, "loss": 0.9}
{"mode": "train", "epoch": 1, "iter": 100, "loss": 0.8}
{"mode": "val", "epoch": 1, "iter": 625, "mAP": 0.25}
{"mode": "train", "epoch": 2, "iter": 50, "loss": 0.7}
{"mode": "train", "epoch": 2, "iter": 100, "loss": 0.6}
{"mode": "val", "epoch": 2, "iter": 625, "mAP": 0.5}
)",
            "eval mAP 100:0.25 200:0.5; train loss 50:0.9 100:0.8 150:0.7 200:0.6");
        row("a count from 0", "m.csv", "epoch,iter,loss\n0,0,4\n0,10,3\n1,0,2\n1,10,1\n",
            "global loss 0:4 10:3 20:2 30:1");
        row("a count that runs on", "m.csv", "epoch,iter,loss\n0,10,3\n1,20,2\n", "global loss 10:3 20:2");
        row("wrapped and with units", "m.csv",
            "epoch,a,b,c,d,e\n1/9,tensor(0.5, device='cuda:0'),np.float64(2),[3.5],81.5%,26 ms\n",
            "global a 1:0.5; global b 1:2; global c 1:3.5; global d 1:81.5; global e 1:26");
        row("several numbers in brackets", "m.csv", "step,a,b,c\n1,\"tensor([1, 2])\",\"[1, 2]\",3\n", "global c 1:3");
        row("wrapped in JSON", "m.jsonl", "{\"step\":0,\"loss\":\"tensor(0.5)\"}\n{\"step\":1,\"loss\":[0.4]}\n",
            "global loss 0:0.5 1:0.4");
        row("thousands in steps", "m.csv", "step;loss\n500;0,5\n1.000;0,4\n1.500;0,3\n",
            "global loss 500:0.5 1000:0.4 1500:0.3");
        row("long form", "m.csv", "key,value,step\nloss,0.5,0\nval_loss,0.7,0\nloss,0.4,1\n",
            "eval val_loss 0:0.7; train loss 0:0.5 1:0.4");
        row("two data sets", "m.csv", "step,split,loss\n1,train,1\n1,val_a,2\n1,val_b,3\n2,val_a,4\n",
            "eval loss@val_a 1:2 2:4; eval loss@val_b 1:3; train loss 1:1");
        row("one model after another", "m.csv", "model,epoch,loss\na,0,4\na,1,3\nb,0,2\nb,1,1\n",
            "global loss@a 0:4 1:3; global loss@b 0:2 1:1");
        row("a remark is no label", "m.csv", "step,saved,loss\n1,a.pt,4\n2,b.pt,3\n2,c.pt,2\n",
            "global loss 1:4 2:3 2:2");
        row("equal rows in one epoch", "m.csv", "epoch,lr\n0,0.1\n0,0.1\n1,0.1\n", "global lr 0:0.1 0:0.1 1:0.1");
        row("pandas' index", "m.CSV", ",loss,val_loss\n0,0.5,0.7\n1,0.4,0.6\n",
            "eval val_loss 0:0.7 1:0.6; train loss 0:0.5 1:0.4");
        row("no counter", "m.csv", "loss,lr\n0.5,1\n0.4,1\n", "global loss 0:0.5 1:0.4; global lr 0:1 1:1");
        row("columns named by their mode", "m.csv", "Iterations,Train\n400.0,0.5\n800.0,0.4\n",
            "global Train 400:0.5 800:0.4");
        row("records without a counter under their mode", "h.json",
            R"({"train": [{"loss": 2.5, "spread": 1}, {"loss": 1.5, "spread": 2}], "val": [{"loss": 3.5}, {"loss": 2.5}]})",
            "eval val/loss 0:3.5 1:2.5; train train/loss 0:2.5 1:1.5; train train/spread 0:1 1:2");
        row("episodes", "m.csv", "Episode,steps,reward\n1,30,2\n2,35,4\n",
            "global reward 1:2 2:4; global steps 1:30 2:35");
        row("TensorBoard's download", "run-validation-tag-epoch_loss.csv", "Wall time,Step,Value\n1.7e9,3,0.5\n",
            "eval epoch_loss 3:0.5");
        row("W&B's download", "w.csv",
            "\"Step\",\"a - loss\",\"a - loss__MIN\",\"a - loss__MAX\"\n\"1\",\"2\",\"2\",\"2\"\n",
            "global a - loss 1:2");

        row("lists", "h.JSON", R"({"loss": [2, null, 1], "val_loss": [3, 2, 2], "layers": [64, 32]})",
            "eval val_loss 0:3 1:2 2:2; train loss 0:2 2:1");
        row("nested lists with epochs", "h.json",
            R"({"history": {"epochs": [5, 10], "train": {"loss": [2, 1]}, "val": {"loss": [3, 2]}}})",
            "eval val/loss 5:3 10:2; train train/loss 5:2 10:1");
        row("steps for each mode", "h.json",
            R"({"steps": [1, 2], "val_steps": [2, 4], "train_loss": [2, 1], "val_loss": [3, 2]})",
            "eval val_loss 2:3 4:2; train train_loss 1:2 2:1");
        row("named by the file", "losses.json", R"({"cnn": [0.9, 0.8, 0.7]})", "global cnn 0:0.9 1:0.8 2:0.7");
        row("objects appended with no line end", "h.json",
            "{\"epoch\": 1, \"loss\": 2.5}{\"epoch\": 2, \"loss\": 1.5, \"a\": \"\\\"}\"}", "global loss 1:2.5 2:1.5");
        row("indented objects, appended", "h.json",
            "{\n \"epoch\": 1,\n \"loss\": 2.5\n}\n{\n \"epoch\": 2,\n \"loss\": 1.5\n}\n", "global loss 1:2.5 2:1.5");
        row("a numbered epoch's heading", "h.csv", "Epoch #,loss\n1,2.5\n2,1.5\n", "global loss 1:2.5 2:1.5");
        row("fields saved as a table", "h.csv", "epoch: 1, loss: 2.5\nepoch: 2, loss: 1.5\n",
            "global loss 1:2.5 2:1.5");
        row("names in every row", "h.csv", "step,20,loss,2.5\nstep,40,loss,1.5\n", "global loss 20:2.5 40:1.5");
        row("columns between spaces", "h.csv", "epoch loss\n1 2.5\n2 1.5\n", "global loss 1:2.5 2:1.5");
        row("Python's text", "h.txt", "{'loss': [0.5, nan]}", "global loss 0:0.5 1:nan");
        row("wrapped numbers in Python's text", "h.txt",
            "{'loss': [np.float64(0.5), tensor(nan, device='cuda:0')], 'lr(0)': None, 'amp': True}",
            "global loss 0:0.5 1:nan");
        row("wrapped numbers in a list", "h.txt", "loss: [tensor(0.5, grad_fn=<Add>), tensor(0.25, grad_fn=<Add>)]\n",
            "global loss 0:0.5 1:0.25");
        row("a list on each line", "h.txt", "History:\r\nloss: [0.5, nan]\r\n\r\nVal loss = [0.75, 0.25]\r\n",
            "eval Val loss 0:0.75 1:0.25; train loss 0:0.5 1:nan");
        row("a list of nothing but NaN", "h.txt", "acc: [0.5, 0.25]\nloss: [nan, nan]\n",
            "global acc 0:0.5 1:0.25; global loss 0:nan 1:nan");
        row("a log that begins with a list", "h.txt", "loss: [0.5, 0.25]\nstep 1 loss: 2.5\nstep 2 loss: 1.5",
            "global loss 1:2.5 2:1.5");
        row("pairs", "h.json", R"({"loss": [[10, 0.5], [20, 0.4]]})", "global loss 10:0.5 20:0.4");
        row("orient columns", "h.json", R"({"loss": {"1": 0.5, "2": 0.4}})", "global loss 1:0.5 2:0.4");
        row("orient index", "h.json", R"({"1": {"loss": 0.5}, "2": {"loss": 0.4}})", "global loss 1:0.5 2:0.4");
        row("orient split", "h.json", R"({"columns": ["loss"], "index": [1, 2], "data": [[0.5], [0.4]]})",
            "global loss 1:0.5 2:0.4");
        row("records under a key", "h.json",
            R"({"lr": 1, "history": [{"epoch": 1, "loss": 0.5}, {"epoch": 2, "loss": 0.4}]})",
            "global loss 1:0.5 2:0.4");
        row("Sacred", "metrics.json",
            R"({"training.loss": {"steps": [0, 20], "timestamps": ["a", "b"], "values": [2, 1]}})",
            "train training.loss 0:2 20:1");

        row("a data set with an index", "d.csv", ",age,cost\n0,31,2.5\n1,45,3.5\n", "");
        row("a series' episodes", "d.csv", "episode,title,score\n1,Pilot,8.5\n2,Cat,8.6\n", "");
        row("a sweep's results", "d.csv", "batch_size,depth,loss\n8,2,0.5\n16,2,0.4\n", "");
        row("a recipe", "d.json", R"([{"step": 1, "minutes": 5}, {"step": 2, "minutes": 9}])", "");
        row("scores of classes", "d.json", R"({"precision": [0.5, 0.6], "per_class_accuracy": [0.5, 0.6]})", "");
        row("last values", "metrics.json", "{\n\"train\": {\n\"loss\": 0.5\n},\n\"step\": 19\n}", "");
    }

    void filesGiveTheirSeries() {
        QFETCH(QString, name);
        QFETCH(QString, text);
        QFETCH(QString, series);
        const Loaded loaded(name.toStdString(), text.toStdString());
        QCOMPARE(loaded.scalars().join("; "), series);
        COMPARE_LINES(loaded.warnings());
    }

    void manyEpisodesNeedNoKnownName() {
        const auto seriesOf = [](int episodes) {
            std::string table = "episode,drift\n";
            for (int i = 0; i < episodes; ++i) table += fmt::format("{},{}.5\n", i, i % 7);
            return Loaded("m.csv", table).scalars();
        };
        QVERIFY(seriesOf(24).isEmpty());
        QVERIFY(seriesOf(60).join("; ").endsWith("58:2.5 59:3.5"));
    }

    void aCutHistoryKeepsWhatItHas() {
        const Loaded loaded("h.json", R"({"loss": [3, 2, 1.2)");
        COMPARE_LINES(loaded.scalars(), "global loss 0:3 1:2");
        COMPARE_LINES(loaded.warnings(), "line 1: the JSON is cut short");
        const Loaded appended("h.json",
                              "{\"step\": 1,\n\"loss\": 3}\n{\"step\": 2,\n\"loss\": 2}\n{\"step\": 3,\n\"loss\": 1.");
        COMPARE_LINES(appended.scalars(), "global loss 1:3 2:2");
        COMPARE_LINES(appended.warnings(), "line 6: the JSON is cut short");
    }

    void faultsInAHistoryAreNamed() {
        const Loaded loaded("h.json", R"({"loss": [3, "oops", 1, "n/a"]})");
        COMPARE_LINES(loaded.scalars(), "global loss 0:3 2:1");
        COMPARE_LINES(loaded.warnings(), "loss[1]: it is not a number");
        COMPARE_LINES(Loaded("h.json", R"({"loss": [3, oops]})").warnings(),
                      "line 1: not valid JSON: 'oops' is not a value");
    }

    void aRecordMayBeLongerThanTheSniffedHead() {
        std::string line = "{";
        for (int i = 0; i < 3000; ++i) line += fmt::format("\"gradients/layer_{}/norm\": 0.123456, ", i);
        const Loaded loaded("m.jsonl", line + "\"step\": 1}\n" + line + "\"step\": 2}\n");
        QCOMPARE(loaded.run().scalars.size(), 3000U);
        QCOMPARE(loaded.run().scalars.back().points.size(), 2U);
    }

    void writersFoldersArePartsOfTheRun() {
        const Loaded loaded(Files{{"a/vis_data/scalars.json", "{\"step\": 1, \"loss\": 2}\n"},
                                  {"a/.hydra/config.yaml", "lr: 0.5\n"},
                                  {"a/.hydra/hydra.yaml", "job: x\n"},
                                  {"b/plots/metrics/eval/acc.tsv", "step\tacc\n0\t1\n"}});
        COMPARE_LINES(loaded.runNames(), "a", "b");
        COMPARE_LINES(loaded.params(), "lr=0.5");
        COMPARE_LINES(loaded.scalars(), "eval acc 0:1", "global loss 1:2");
    }

    void catBoostsFilesGiveEachValueOnce() {
        Files files{{"learn_error.tsv", "iter\tRMSE\n0\t0.5\n"},
                    {"test_error.tsv", "iter\tRMSE\n0\t0.75\n"},
                    {"time_left.tsv", "iter\tPassed\n0\t3\n"}};
        COMPARE_LINES(Loaded(files).scalars(), "test RMSE 0:0.75", "train RMSE 0:0.5");
        files.emplace_back("catboost_training.json", R"({"meta": {"learn_sets": ["learn"], "test_sets": ["test"],
            "learn_metrics": [{"name": "RMSE"}], "test_metrics": [{"name": "RMSE"}]},
            "iterations": [{"learn": [0.5], "test": [0.75], "iteration": 0}, {"learn": [0.25], "iteration": 1}]})");
        COMPARE_LINES(Loaded(files).scalars(), "test RMSE 0:0.75", "train RMSE 0:0.5 1:0.25");
    }

    void aNotebooksTrainingsStayApart() {
        const Loaded loaded("fit.ipynb", R"({"cells": [
            {"source": ["step=9 loss=9"], "outputs": [
                {"output_type": "stream", "name": "stdout", "text": ["step=1 loss=0.9\n", "step=2 loss=0."]},
                {"output_type": "stream", "name": "stderr", "text": "A warning\n"},
                {"output_type": "stream", "name": "stdout", "text": "8\n"}]},
            {"outputs": [{"output_type": "stream", "name": "stdout", "text": "step=3 loss=0.7\nstep=4 loss=0.6\n"}]},
            {"outputs": [{"output_type": "display_data", "data": {"text/html": [
                "<table><thead><tr><th>Step</th><th>loss</th></tr></thead>",
                "<tr><td>1</td><td>No log</td></tr><tr><td>2</td><td><b>0.25</b></td></tr></table>"]}}]}]})");
        COMPARE_LINES(loaded.scalars(), "global loss@cell 1 1:0.9 2:0.8 3:0.7 4:0.6", "global loss@cell 3 2:0.25");
        COMPARE_LINES(loaded.warnings());
    }

    void piecesGiveWhatOnePassDoes() {
        std::mt19937 random(1);
        std::string table = "epoch,iter,note,loss\n";
        std::string lines;
        std::string metrics;
        const std::string padding(60, 'x');
        for (int i = 0; i < 20'000; ++i) {
            const auto value = random() % 1000;
            const bool odd = i > 100 && random() % 400 == 0;
            if (i == 15'000) table += "loss,note,iter,epoch\n";
            const std::string note = odd ? "\"a\n1,2,3,4\nb\"" : padding;
            table += i < 15'000 ? fmt::format("{},{},{},0.{}\n", i / 900, i % 900, note, value)
                                : fmt::format("0.{},{},{},{}{}\n", value, note, i % 900, i / 900, odd ? ",7" : "");
            lines += fmt::format("{{\"step\": {}, \"note\": \"{}\", \"loss\": {}{}\n", i, padding, value,
                                 odd ? R"(, "val": {"loss": 1}})" : "}");
            metrics += fmt::format("{{\"MetricName\": \"{}\", \"Value\": {}{}\n", padding, value, odd ? "" : "}");
        }
        for (const auto& [name, bytes] : Files{{"m.csv", table}, {"m.jsonl", lines}, {"7.json", metrics}}) {
            const QStringList whole = readOnThreads(name, bytes, 1);
            QVERIFY(whole.size() > 19'000);
            QCOMPARE(readOnThreads(name, bytes, 3), whole);
        }
    }
};

TRIALVIEW_SUITE(RecordsTest);
#include "records_test.moc"
