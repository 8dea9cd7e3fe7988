#include "model/util/short_labels.h"

#include <rapidcheck.h>

#include "tests/model/charted_runs.h"
#include "tests/support/test_suite.h"

namespace trialview::testing {

class ShortLabelsTest : public QObject {
    Q_OBJECT

private slots:
    void whatAllShareGoesFirst() {
        const auto shortened = [](const std::vector<std::string>& labels, std::size_t room) {
            return joined(shortenedLabels(labels, room), " | ");
        };
        QCOMPARE(shortened({"short", "labels"}, 10), "short | labels");
        QCOMPARE(shortened({"resnet50_imagenet_lr0.1_cosine_final", "resnet50_imagenet_lr0.3_cosine_final"}, 20),
                 "\u2026lr0.1\u2026 | \u2026lr0.3\u2026");
        QCOMPARE(shortened({"lr=0.001,width=128,seed=0", "lr=0.003,width=256,seed=1"}, 20),
                 "lr=0.001,w=128,s=0 | lr=0.003,w=256,s=1");
        QCOMPARE(shortened({"eval", "lr=0.1,seed=1", "lr=0.0001,seed=1", "lr=0.0001,seed=2"}, 13),
                 "eval | lr=0.1,seed=1 | lr=0.0001,s=1 | lr=0.0001,s=2");
        QCOMPARE(shortened({"averyverylongname1withoutanybreak", "averyverylongname2withoutanybreak"}, 12).find('#'),
                 std::string::npos);
    }

    void differentLabelsStayDifferent() {
        QVERIFY(rc::check([] {
            const auto piece =
                rc::gen::element<std::string>("lr", "width", "=", "_", ",", "/", "1", "2", "\u00e9", "\u2026", "#1");
            std::vector<std::string> labels;
            for (const auto& pieces : *rc::gen::container<std::vector<std::vector<std::string>>>(
                     rc::gen::container<std::vector<std::string>>(piece)))
                labels.push_back("experiment_" + joined(pieces, "") + "_final");
            const auto room = *rc::gen::inRange<std::size_t>(5, 30);
            const std::vector<std::string> shortened = shortenedLabels(labels, room);
            RC_ASSERT(std::set(shortened.begin(), shortened.end()).size() ==
                      std::set(labels.begin(), labels.end()).size());
            for (const std::string& label : shortened)
                RC_ASSERT(charactersIn(label) <= room && validUtf8(label) == label);
        }));
    }

    void twoNamesOfOneMetricAreToldApart() {
        ScalarSeries ofEpochs = seriesOver("Loss", Mode::Train, 0, 30, 10, healthyLoss);
        ofEpochs.id.name = "Train Loss";
        const ChartData chart =
            chartOfRuns("Loss", {runWith("a", {seriesOver("Loss", Mode::Train, 0, 30, 1, healthyLoss), ofEpochs})});
        QCOMPARE(chart.curves[0].legendLabel, "train");
        QCOMPARE(chart.curves[1].legendLabel, "Train Loss");
        QVERIFY(chart.curves[0].color != chart.curves[1].color);
    }

    void aSeriesWithoutAModeIsToldFromTrainings() {
        const ChartData chart =
            chartOfRuns("Loss", {runWith("a", {seriesOver("Loss", Mode::Global, 0, 30, 1, healthyLoss),
                                               seriesOver("Loss", Mode::Train, 0, 30, 10, healthyLoss)})});
        QCOMPARE((std::set{chart.curves[0].legendLabel, chart.curves[1].legendLabel}),
                 (std::set<std::string>{"Loss", "train"}));
        QVERIFY(chart.curves[0].color != chart.curves[1].color);
    }

    void runsWithOneLabelAreToldApartOnCharts() {
        std::vector<RunPtr> runs;
        for (const char* name : {"lr=0.1_seed=1", "lr=0.1_seed=2", "lr=0.3_seed=1"})
            runs.push_back(runWith(name, {seriesOver("loss", Mode::Global, 0, 3, 1, healthyLoss)}));
        std::vector<std::string> labels;
        for (const Curve& curve : chartOfRuns("loss", runs, {}, {.labelBy = "lr"}).curves)
            labels.push_back(curve.legendLabel);
        QCOMPARE(joined(labels, " | "), "lr=0.1 (seed=1) | lr=0.1 (seed=2) | lr=0.3");
    }
};

TRIALVIEW_SUITE(ShortLabelsTest);

}  // namespace trialview::testing

#include "short_labels_test.moc"
