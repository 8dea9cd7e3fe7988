#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "tests/app/window_driver.h"
#include "tests/support/event_writer.h"

namespace trialview::testing {

class CommandLineTest : public QObject {
    Q_OBJECT

private slots:
    void headersAreAsReleased() {
        const std::map<std::string, std::string> headers{
            {"runs", "run,formats,status,scalars,tensors,histograms"},
            {"scalars", "run,mode,name,metric,worker,step,global_step,wall_time,value"},
            {"tensors", "run,mode,name,worker,step,global_step,dtype,shape,count,nan,inf,min,max,mean,std,l2"},
            {"histograms", "run,mode,name,step,count,min,max"},
            {"collections", "run,collection,name"},
            {"params", "run,key,value"},
            {"epochs", "run,epoch,mode,metric,value"},
            {"summary",
             "run,mode,name,metric,worker,points,first_step,last_step,last,min,max,min_step,max_step,reading,"
             "superseded"},
            {"check", "run,rule,mode,name,step,detail,severity"},
            {"explain", "run,incident,step,rank,mode,name,onset,detail"},
        };
        for (const auto& [command, header] : headers) {
            const Finished done = runProgram({command, demo(), "--format", "csv"});
            QCOMPARE(done.status, command == "check" ? 3 : 0);
            QCOMPARE(done.out.substr(0, done.out.find('\n')), header);
            QCOMPARE(done.err, "");
        }
    }

    void valuesPrintExactlyInEachFormat() {
        const ScratchFolder folder;
        folder.write(eventFileName, scalarRecord("a,\"b\"\x1b", -1, 0.1F, 12.5) + scalarRecord("val_x", 2, NAN, 13));
        QCOMPARE(runProgram({"scalars", folder.path(), "--format=csv", "--mode", "eval"}).out,
                 "run,mode,name,metric,worker,step,global_step,wall_time,value\n.,eval,val_x,x,,2,2,13,nan\n");
        QVERIFY(runProgram({"scalars", folder.path(), "--format=csv", "--name", "^a"})
                    .out.ends_with("\"a,\"\"b\"\"\x1b\",,-1,-1,12.5,0.1\n"));
        const QJsonArray rows =
            QJsonDocument::fromJson(runProgram({"summary", folder.path(), "--format=json"}).out.c_str()).array();
        QCOMPARE(rows[0]["last"].toDouble(), 0.1);
        QCOMPARE(rows[1]["last"].toString(), "nan");
        QVERIFY(rows[1]["min"].isNull());
        QCOMPARE(runProgram({"collections", folder.path()}).out,
                 "run  collection  name\n.    scalars     a,\"b\"\\x1b\n.    scalars     val_x\n");
    }

    void manyNamesKeepTheirOrderThroughAllThreads() {
        constexpr int names = 40'000;
        const ScratchFolder folder;
        std::string records;
        std::string summary =
            "run,mode,name,metric,worker,points,first_step,last_step,last,min,max,min_step,max_step,reading,"
            "superseded\n";
        for (int step = 0; step < 4; ++step) {
            // The last thousand names begin in the second half of the file.
            for (int name = 0; name < (step < 3 ? names - 1000 : names); ++name)
                records += scalarRecord(fmt::format("n{}", name), step, static_cast<float>(name + step), step);
        }
        for (int name = 0; name < names; ++name) {
            const int first = name < names - 1000 ? 0 : 3;
            summary += fmt::format(".,global,n{0},n{0},,{1},{2},3,{3},{4},{3},{2},3,plain,0\n", name, 4 - first, first,
                                   name + 3, name + first);
        }
        folder.write(eventFileName, records);
        QVERIFY(runProgram({"summary", folder.path(), "--format=csv"}).out == summary);
        const std::string json = runProgram({"scalars", folder.path(), "--format=json", "--name=0$"}).out;
        const QJsonArray rows = QJsonDocument::fromJson(json.c_str()).array();
        QCOMPARE(rows.size(), 3900 * 4 + 100);
        QCOMPARE(rows.last()["value"].toInt(), 39'993);
    }

    void aFolderNamedLikeACommandOpens() {
        const ScratchFolder folder;
        folder.write("runs/log.csv", "step,loss\n0,0.5\n");
        const QString before = QDir::currentPath();
        QDir::setCurrent(QString::fromStdString(folder.path()));
        const Finished alone = runProgram({"runs"}), listing = runProgram({"runs", "runs"});
        QDir::setCurrent(before);
        QVERIFY2(contains(alone.err, "no display"), alone.err.c_str());
        QVERIFY(listing.status == 0 && contains(listing.out, "open"));
    }

    void exitStatusesTellTheCause() {
        const ScratchFolder folder;
        const auto expect = [](const std::vector<std::string>& arguments, int status, std::string_view message) {
            const Finished done = runProgram(arguments);
            QCOMPARE(done.status, status);
            QVERIFY2(contains(done.err, message), done.err.c_str());
        };
        expect({"runs", folder.path("missing")}, 1, "missing: No such file");
        expect({"runs", folder.path()}, 1, "looked for MLflow stores, W&B run folders");
        expect({"runs"}, 2, "PATH");
        expect({"summry", demo()}, 1, "no such command");
        expect({"scalars", demo(), "--name", "("}, 2, "--name");
        expect({"scalars", demo(), "--mode", "both"}, 2, "--mode");
        expect({"compare", demo(), "--where", "lr <"}, 2, "  lr <\n      ^");
        expect({"compare", demo(), "--derive", "a=b", "--derive", "b=Loss + a"}, 2,
               "--derive: 'a' names itself: a -> b -> a");
        expect({"check", demo(), "--threshold", "luck=1"}, 2, "no rule 'luck'");
        expect({"check", demo("sweep/relu-baseline")}, 0, "");
        expect({"check", demo("sweep/wide-noisy-labels"), "--threshold", "overfitting=off"}, 0, "");
        expect({demo()}, 1, "no display");
        const std::string record = scalarRecord("loss", 1, 1, 1);
        folder.write(eventFileName, record + record.substr(0, 20));
        expect({"scalars", folder.path()}, 0, fmt::format("{}: byte {}: ", eventFileName, record.size()));
    }

    void valueWritesOneTensor() {
        const ScratchFolder folder;
        std::vector<std::string> arguments{"value", demo("smdebug-digits"), "--name", "Net_fc3.bias", "--step", "0",
                                           "-o",    folder.path("b.npy")};
        const Finished ambiguous = runProgram(arguments);
        QCOMPARE(ambiguous.status, 2);
        QVERIFY(contains(ambiguous.err, "--mode eval"));
        arguments.emplace_back("--mode=train");
        QCOMPARE(runProgram(arguments).status, 0);
        const std::string npy = readFile(folder.path("b.npy"));
        QVERIFY(contains(npy, "{'descr': '<f4', 'fortran_order': False, 'shape': (10,), }"));
        QCOMPARE(npy.size(), 128U + 40);
        QVERIFY(contains(readFile(demo("smdebug-digits/events/000000000000/000000000000_worker_0.tfevents")),
                         npy.substr(128)));
    }

    void compareSortsAndGroups() {
        QCOMPARE(
            runProgram({"compare", fixture("compare"), "--where", "lr > 0.05", "--sort", "eval/loss", "--top", "2",
                        "--format", "csv"})
                .out,
            "run,status,best(eval/loss),best_step(eval/loss),last(eval/loss),best(train/loss),best_step(train/loss),"
            "last(train/loss),\"at_best(eval/loss, train/loss)\",seed\n"
            "lr=0.1_seed=3,open,0.875,40,0.875,0.125,40,0.125,0.125,3\n"
            "lr=0.1_seed=2,open,1,20,1,0.75,20,0.75,0.75,2\n");
        QVERIFY(contains(runProgram({"compare", fixture("compare"), "--group-by", "lr", "--metric", "eval/loss"}).out,
                         "1.0417 \u00b1 0.19"));
    }

    void theSortedMetricShowsOnce() {
        const ScratchFolder folder;
        folder.write("log.csv", "step,val_loss\n0,2\n1,1\n");
        QCOMPARE(runProgram({"compare", folder.path(), "--sort=loss", "--format=csv"}).out,
                 "run,status,best(loss),best_step(loss),last(loss)\n.,open,1,1,1\n");
    }

    void aPatternReadsALogOfOnesOwn() {
        const ScratchFolder folder;
        folder.write("job.log", "batch #7 cost 0.5\n");
        QVERIFY(
            runProgram({"scalars", "--pattern", R"(#(?P<step>\d+) cost (?P<loss>\S+))", folder.path(), "--format=csv"})
                .out.ends_with("loss,loss,,7,7,,0.5\n"));
    }
};

TRIALVIEW_SUITE(CommandLineTest);

}  // namespace trialview::testing

#include "command_line_test.moc"
