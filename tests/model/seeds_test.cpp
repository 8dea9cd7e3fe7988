#include "model/compare/name_params.h"
#include "model/compare/pivot.h"
#include "tests/model/made_runs.h"
#include "tests/support/test_suite.h"

namespace trialview::testing {
namespace {

/// Each is `NAME`, or `NAME|KEY=VALUE|...` with the params that it has recorded.
std::vector<RunPtr> runsSpelled(const QString& text) {
    std::vector<RunPtr> runs;
    for (const QString& word : text.split(' ')) {
        const QStringList parts = word.split('|');
        Run run = *madeRun(parts.front().toStdString(), {{"loss", {1}}});
        for (const QString& param : parts.mid(1))
            run.params[param.section('=', 0, 0).toStdString()] = paramOfText(param.section('=', 1).toStdString());
        runs.push_back(std::make_shared<const Run>(std::move(run)));
    }
    return runs;
}

Spread spreadOfNumbers(const std::vector<double>& numbers) {
    SpreadAccumulator accumulator;
    for (const double number : numbers) accumulator.add(number);
    return accumulator.result();
}

}  // namespace

class SeedsTest : public QObject {
    Q_OBJECT

    static void row(const char* runs, const char* expected) { QTest::newRow(runs) << runs << expected; }
    static void addColumns() {
        QTest::addColumn<QString>("runs");
        QTest::addColumn<QString>("expected");
    }

private slots:
    void paramsAreWhatVariesAmongSiblings_data() {
        addColumns();
        row("lr0.001_w256_s1 lr0.01_w128_s2", "lr=0.001 s=1 w=256");
        row("lr_0.001/width_256/seed_3 lr_0.01/width_128/seed_4", "lr=0.001 seed=3 width=256");
        row("lr=1e-3,seed=2 lr=1e-4,seed=2", "lr=1e-3 seed=2");
        row("LR-1e-3-BS-32 LR-5e-4-BS-64", "BS=32 LR=1e-3");
        row("lr0.1bs32 lr0.2bs64", "bs=32 lr=0.1");
        row("cifar10_batch_size_32_opt_adam cifar10_batch_size_64_opt_sgd", "batch_size=32 opt=adam");
        row("4layers_steps10k 8layers_steps20k", "layers=4 steps=10k");
        row("model_resnet18_s1 model_vit_s2", "model=resnet18 s=1");
        row("lr0.1_run1 lr0.1_run2 lr0.2_run1", "lr=0.1 run=1");
        row("version_0 version_1", "");
        row("net_2024-01-05_12-30-00 net_2025-02-06_13-31-01", "");
        row("Jan05_12-30-00_box Jan06_13-30-00_box", "");
        row("a22e96e7 a31e05e2", "");
        row("calm-sea-1 wild-sea-2 red-fox-3 old-oak-4 dry-elm-5", "");
        row("w256_d1|width=256 w128_d2|width=128", "d=1");
    }
    void paramsAreWhatVariesAmongSiblings() {
        QFETCH(const QString, runs);
        const NameParams found(runsSpelled(runs));
        std::vector<std::string> pairs;
        for (const auto& [key, param] : found.params.front()) pairs.push_back(key + "=" + param.text);
        QTEST(QString::fromStdString(joined(pairs, " ")), "expected");
    }

    void onlySeedsAreAveraged_data() {
        addColumns();
        row("lr0.1_s1 lr0.1_s2 lr0.2_s1", "lr=0.1; lr=0.1; lr=0.2");
        row("seed_1 seed_2", "all seeds; all seeds");
        row("resnet/seed_1 resnet/seed_2 vit/seed_1 vit/seed_2", "resnet; resnet; vit; vit");
        row("resnet/0 resnet/1 vit/0 vit/1", "resnet; resnet; vit; vit");
        row("adam_s1 sgd_s1 adam_s2", "adam; sgd; adam");
        row("exp1_s1 exp1_s2 exp2_s1 exp2_s2", "exp=1; exp=1; exp=2; exp=2");
        row("s1_seed1 s1_seed2 s2_seed1", "s=1; s=1; s=2");
        row("a|lr=1|seed=1|out_dir=o/a|tag=x b|lr=1|seed=2|out_dir=o/b|tag=y c|lr=2|seed=1|out_dir=o/c|tag=z",
            "lr=1; lr=1; lr=2");
        row("a|seed=1|host=n1|start_time=1700000001 b|seed=2|host=n1|start_time=1700000001 "
            "c|seed=3|host=n2|start_time=1700000009",
            "all seeds; all seeds; all seeds");
        row("0|seed=1|optimizer=adam 1|seed=1|optimizer=sgd", "optimizer=adam; optimizer=sgd");
        row("0|seed=1|lr=0.13 1|seed=2|lr=0.27", "lr=0.13; lr=0.27");
        row("0|seed=1|data=d/a 1|seed=2|data=d/a 2|seed=1|data=d/b", "data=d/a; data=d/a; data=d/b");
        row("baseline improved", "refused");
    }
    void onlySeedsAreAveraged() {
        QFETCH(const QString, runs);
        const Selection selection = selectRuns(runsSpelled(runs), {.overSeeds = true}, {});
        std::vector<std::string> groups;
        for (const ChosenRun& run : selection.runs) groups.push_back(run.group);
        QTEST(QString::fromStdString(selection.problems.empty() ? joined(groups, "; ") : "refused"), "expected");
    }

    void orderedParamsGetAnOrderedPalette() {
        const Selection selection =
            selectRuns(runsSpelled("lr1e-2_s1 lr1e-4_s1 lr0.001_s1 lr0.001_s2"), {.overSeeds = true}, {});
        std::vector<double> shades;
        for (const ChosenRun& run : selection.runs) shades.push_back(run.shade.value_or(-1));
        QCOMPARE(shades, (std::vector<double>{1, 0, 0.5, 0.5}));
    }

    void intervalsFollowStudentsT() {
        for (const auto& [count, critical] :
             {std::pair(2, 12.7062), {4, 3.1824}, {10, 2.2622}, {11, 2.2281}, {30, 2.0452}, {121, 1.9799}}) {
            const Spread spread{static_cast<std::size_t>(count), 5, 2};
            QCOMPARE(spread.reach(SpreadKind::StandardError), 2 / std::sqrt(count));
            QVERIFY(std::abs(spread.reach(SpreadKind::Interval) / spread.reach(SpreadKind::StandardError) - critical) <
                    1e-4);
        }
        QVERIFY(std::isnan(spreadOfNumbers({1}).reach(SpreadKind::Interval)));
    }

    void noiseIsJudgedByWelchsTest() {
        // With four degrees of freedom, t is 2.45 and 3.67 against 2.78.
        QVERIFY(isWithinNoise(spreadOfNumbers({1, 2, 3}), spreadOfNumbers({3, 4, 5})));
        QVERIFY(!isWithinNoise(spreadOfNumbers({1, 2, 3}), spreadOfNumbers({4, 5, 6})));
        // The second has no variance, which leaves two degrees: 3.46 against 4.30.
        QVERIFY(isWithinNoise(spreadOfNumbers({1, 2, 3}), spreadOfNumbers({4, 4, 4})));
        QVERIFY(!isWithinNoise(spreadOfNumbers({1}), spreadOfNumbers({1, 2})));
    }

    void aPivotSaysWhatElseItAverages() {
        const Selection selection = selectRuns(runsSpelled("a1_b1_c1_s1 a1_b1_c2_s2 a2_b2_c1_s1"), {}, {});
        const Pivot pivot =
            pivotOf(runTableOf(selection, selection.order, {"loss"}, true), selection, "a", "b", 2).value();
        QCOMPARE(joined(pivot.mixed, " "), "c");
        QCOMPARE(pivot.at(0).spread.value().count, 2U);
        QVERIFY(!pivot.at(1).known());
    }
};

TRIALVIEW_SUITE(SeedsTest);

}  // namespace trialview::testing

#include "seeds_test.moc"
