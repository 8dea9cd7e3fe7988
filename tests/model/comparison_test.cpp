#include "model/compare/name_params.h"
#include "model/compare/run_table.h"
#include "model/plot/chart_data.h"
#include "readers/loader/trial_loader.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/test_suite.h"

// The expected statistics are pandas' on the same files: interpolate("index", limit_area="inside"), mean() and std().
namespace trialview {
namespace {

std::shared_ptr<const Selection> sweepWith(const RunChoices& choices) {
    return std::make_shared<const Selection>(selectRuns(loadTrial({{testing::fixture("compare")}}).runs, choices, {}));
}

std::string shownLabels(const RunChoices& choices) {
    const auto selection = sweepWith(choices);
    std::vector<std::string> labels;
    for (const ChosenRun* run : selection->shown()) labels.push_back(run->label);
    for (const SelectionProblem& problem : selection->problems)
        labels = {fmt::format("{}: {}", problem.error.position, problem.error.message)};
    return joined(labels, " ");
}

std::string roundedAll(const std::vector<double>& values) {
    std::vector<std::string> texts;
    std::ranges::transform(values, std::back_inserter(texts), [](double value) { return roundedText(value, 12); });
    return joined(texts, " ");
}

std::string drawnValues(const Line& line, double Line::Hit::*part = &Line::Hit::y) {
    std::vector<double> values(line.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = line.at(i).*part;
    return roundedAll(values);
}

ChartData chartOf(const ChartSpec& spec, const RunChoices& choices, const ChartOptions& options = {}) {
    return chartDataOf(spec, {sweepWith(choices), std::make_shared<StatisticsCache>(), options});
}

}  // namespace

class ComparisonTest : public QObject {
    Q_OBJECT

private slots:
    void filters_data() {
        QTest::addColumn<QString>("filter");
        QTest::addColumn<QString>("shown");
        const auto row = [](const char* filter, const char* shown) { QTest::newRow(filter) << filter << shown; };
        row("lr < 5e-2", "lr=0.01_seed=1");
        row("lr == 0.1 and best(eval/loss) < 1.1", "lr=0.1_seed=2 lr=0.1_seed=3");
        row("seed == 3 or not lr > 0.05", "lr=0.1_seed=3 lr=0.01_seed=1");
        row("loss == 1.5", "lr=0.1_seed=1");
        row("at_best(eval/loss, train/loss) == 0.5 and best_step(val_loss) == 20", "lr=0.1_seed=1");
        row("last(eval/loss - train/loss) > 1", "lr=0.1_seed=1");
        row("name ~ 'seed=[23]$' and -2^2 + seed*2 == 0", "lr=0.1_seed=2");
        row("status == 'open' and count(`val_loss`) == 4", "lr=0.1_seed=1");
        row("lr < ", "5: expected a number, a name or '('");
        row("lr < 1 and best(eval/acc) > 0", "16: no run has a param or metric 'eval/acc'");
        row("system('ls')", "0: there is no function 'system'");
        row("0 < lr < 1", "7: join two comparisons with 'and'");
        row("(lr > 1", "7: expected ')'");
    }
    void filters() {
        QFETCH(const QString, filter);
        QFETCH(const QString, shown);
        const auto words = [](const QString& text) {
            return text.contains(": ") ? QStringList{text} : [&] {
                QStringList all = text.split(' ');
                all.sort();
                return all;
            }();
        };
        QCOMPARE(words(QString::fromStdString(shownLabels({.filter = filter.toStdString()}))), words(shown));
    }

    void deepExpressionsAreRefused() {
        QVERIFY(contains(parseExpression(std::string(100'000, '(')).error().message, "limit"));
    }

    void topRunsAreTheBestByDirection() {
        QCOMPARE(shownLabels({.sortBy = "eval/loss", .top = 2}), "lr=0.1_seed=3 lr=0.1_seed=2");
        QCOMPARE(shownLabels({.sortBy = "eval/loss", .top = 1, .directions = {{"loss", Direction::HigherIsBetter}}}),
                 "lr=0.1_seed=2");
    }

    void paramsComeFromNames() {
        const auto found = [](std::string_view name) {
            std::vector<std::string> pairs;
            for (const auto& [key, param] : paramsInName(name)) pairs.push_back(key + ":" + param.text);
            return joined(pairs, " ");
        };
        QCOMPARE(found("lr=0.01_seed=3"), "lr:0.01 seed:3");
        QCOMPARE(found("opt=adam/lr=1e-3_batch_size=32_2024-01-05"), "batch_size:32 lr:1e-3 opt:adam");
        QCOMPARE(found("act=leaky_relu,wd=-1"), "act:leaky_relu wd:-1");
        QCOMPARE(found("version_3"), "");
        QCOMPARE(shownLabels({.filter = "digit == 2", .folderPattern = "(?P<digit>\\d)$", .labelBy = "lr"}), "lr=0.1");
    }

    void groupsEqualPandas() {
        const ChartSpec training{{{"train/loss"}}};
        const Curve curve = chartOf(training, {.filter = "lr == 0.1", .groupBy = "lr"}).curves.at(0);
        QCOMPARE(drawnValues(curve.raw, &Line::Hit::x), "0 5 10 15 20 30 40");
        QCOMPARE(drawnValues(curve.raw), roundedAll({2.5, 2.0833333333333335, 1.4166666666666667, 1.1041666666666667,
                                                     0.7083333333333334, 0.375, 0.125}));
        std::vector<double> deviations, counts;
        for (const Spread& spread : curve.group->pieces.at(0)->spreads) {
            deviations.push_back(spread.std);
            counts.push_back(static_cast<double>(spread.count));
        }
        QCOMPARE(roundedAll(deviations),
                 roundedAll({0.7071067811865476, 0.5204164998665332, 0.5204164998665332, 0.3767321108338567,
                             0.19094065395649332, 0.1767766952966369, notANumber}));
        QCOMPARE(roundedAll(counts), "2 3 3 3 3 2 1");
        QCOMPARE(drawnValues(chartOf(training, {.filter = "lr == 0.1", .groupBy = "/lr=[0-9.]+/"},
                                     {.spread = SpreadKind::MinToMax})
                                 .curves.at(0)
                                 .bands.at(0)
                                 .low),
                 "2 1.5 1 0.75 0.5 0.25 0.125");

        const auto selection = sweepWith({.filter = "lr == 0.1", .groupBy = "lr"});
        const RunTable table = groupedTable(runTableOf(*selection, selection->order, {"eval/loss"}, true), *selection);
        QCOMPARE(table.headings.at(2).title, "best(eval/loss)");
        QCOMPARE(table.rows.at(0).cells[2].number.value(), 1.0416666666666667);
        QCOMPARE(table.rows.at(0).cells[2].spread.value().std, 0.19094065395649334);
    }

    void derivedMetricsEqualPandas() {
        const RunChoices choices{
            .filter = "lr == 0.01",
            .derived = {{"gap", "train/loss - eval/loss"}, {"ppl", "exp(loss)"}, {"loop", "loop + loop"}}};
        QCOMPARE(drawnValues(chartOf({{{"gap"}}}, choices).curves.at(0).raw), "-0.25 -0.375 -0.25 -0.375");
        const ChartData perplexity = chartOf({{{"ppl"}}}, choices);
        QCOMPARE(perplexity.curves.size(), 2U);
        QCOMPARE(drawnValues(perplexity.curves.at(0).raw),
                 roundedAll({12.182493960703473, 7.38905609893065, 5.754602676005731, 4.4816890703380645}));
        QVERIFY(chartOf({{{"loop"}}}, choices).curves.empty());
    }

    void circlesOfDerivedMetricsAreRefused() {
        QCOMPARE(shownLabels({.derived = {{"a", "1 + a"}}}), "4: 'a' names itself: a -> a");
        QCOMPARE(shownLabels({.derived = {{"a", "b"}, {"b", "loss - best(eval/a)"}}}),
                 "12: 'b' names itself: b -> a -> b");
        QCOMPARE(shownLabels({.derived = {{"a", "a"}, {"b", "a"}}}), "0: 'a' names itself: b -> a -> a");
        // The rest still holds, and a logged metric keeps its name.
        const auto selection = sweepWith({.filter = "loss == 1.5", .derived = {{"loss", "loss * 2"}, {"one", "1"}}});
        QCOMPARE(selection->problems.size(), 1U);
        QCOMPARE(joined(selection->derivedNames, " "), "one");
        QCOMPARE(selection->order.size(), 1U);
    }

    void derivedMetricsNameEachOtherSixDeep() {
        // Each names the one before it 100 times, so this ends only if each is computed once.
        RunChoices choices{.filter = "d6 == 1.5 * 100^5", .derived = {{"d1", "loss"}}};
        for (int i = 2; i <= 6; ++i)
            choices.derived[fmt::format("d{}", i)] = joined(std::vector(100, fmt::format("d{}", i - 1)), "+");
        QCOMPARE(shownLabels(choices), "lr=0.1_seed=1");
        choices.derived["d7"] = "d1 + d6";
        QCOMPARE(shownLabels(choices),
                 "5: derived metrics name each other past the limit of 6 deep: "
                 "d7 -> d6 -> d5 -> d4 -> d3 -> d2 -> d1");
    }

    void aRowKeepsOnlyItsOwnParams() {
        std::vector<RunPtr> runs(40);
        for (std::size_t i = 0; i < runs.size(); ++i) {
            const Params params{{"half", Param::ofBool(i < 20)}, {fmt::format("own{}", i), Param::ofNumber(1)}};
            runs[i] = std::make_shared<const Run>(Run{.name = std::to_string(i), .params = params});
        }
        const Selection selection = selectRuns(runs, {.groupBy = "half"}, {});
        const RunTable table = runTableOf(selection, selection.order, {}, true);
        QCOMPARE(table.headings.size(), 43U);
        QCOMPARE(table.rows.at(7).cells.filled().size(), 4U);
        QCOMPARE(table.rows.at(7).cells[10].text.value(), "1");
        const RunTable::Cells firstGroup = groupedTable(table, selection).rows.at(0).cells;
        QCOMPARE(firstGroup[RunTable::statusColumn].number.value(), 20.0);
        QCOMPARE(firstGroup[2].text.value(), "true");
        QCOMPARE(firstGroup[10].text.value(), "(2 values)");
        QVERIFY(!firstGroup[42].known());
    }

    void anIndexFindsWhatASearchDoes() {
        Run wide;
        for (int i = 0; i < 200; ++i) {
            const std::string metric = fmt::format("m{}", i);
            wide.scalars.push_back({{metric, metric, "", Mode::Train}});
            wide.scalars.push_back({{"val_" + metric, metric, "", Mode::Eval}});
        }
        const auto run = std::make_shared<const Run>(std::move(wide));
        SeriesFinder finder;
        for (int i = 0; i < 200; ++i) {
            for (const auto& [prefix, count] : {std::pair("", 2U), {"eval/", 1U}, {"val_", 1U}, {"test/", 0U}}) {
                const std::string name = fmt::format("{}m{}", prefix, i);
                QCOMPARE(finder.named(run, name).size(), count);
                QVERIFY(finder.named(run, name) == seriesNamed(*run, name));
            }
        }
    }

    void aMetricServesAsX() {
        const ChartData chart = chartOf({{{"train/loss"}}, "eval/loss"}, {.filter = "lr == 0.01"});
        QCOMPARE(drawnValues(chart.curves.at(0).raw, &Line::Hit::x), "2.75 2.375 2 1.875");
    }

    void differencesStayInsideTheBaseline() {
        const ChartData chart = chartOf({{{"train/loss"}}}, {.filter = "seed == 3", .baseline = "lr=0.1_seed=1"});
        QCOMPARE(drawnValues(chart.curves.at(0).raw), "0.75 0.25");
        QCOMPARE(chart.notes.at(0), "Not drawn: 1 outside the baseline");
    }

    void aResumedJobJoinsItsPredecessor() {
        const std::string folder = testing::fixture("compare/lr=0.1_seed=");
        const RunChoices choices{.notes = {{RunId(folder + "3"), {.predecessor = RunId(folder + "1")}}},
                                 .filter = "lr == 0.1 and seed != 2"};
        const ChartData latest = chartOf({{{"train/loss"}}}, choices);
        QCOMPARE(latest.curves.size(), 1U);
        QCOMPARE(drawnValues(latest.curves.at(0).raw), "2 2.25 1.25 0.125");
        QCOMPARE(latest.notes.at(0), "Not drawn: 3 superseded by a resume");
        QCOMPARE(drawnValues(chartOf({{{"train/loss"}}}, choices, {.showSuperseded = true}).curves.at(0).superseded),
                 "1 0.5 0.25");
    }

    void mixedValuesSortNumbersFirstAndBlanksLast() {
        std::vector<Value> values{{}, {notANumber}, {std::nullopt, "auto"}, {10.0}, {9.0}};
        std::ranges::sort(values, [](const Value& a, const Value& b) { return sortsBefore(a, b, true); });
        QCOMPARE(values[0].number.value(), 10.0);
        QCOMPARE(values[2].text.value(), "auto");
        QVERIFY(!values[4].known());
    }
};

TRIALVIEW_SUITE(ComparisonTest);

}  // namespace trialview

#include "comparison_test.moc"
