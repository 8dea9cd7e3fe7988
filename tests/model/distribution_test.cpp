#include "model/tensors/distribution.h"

#include <cstring>

#include "tests/support/test_suite.h"

using namespace trialview;

class DistributionTest : public QObject {
    Q_OBJECT

    struct Memory : RecordStore {
        std::vector<double> values;
        std::vector<Bucket> buckets;

        Result<void> readTensor(const TensorRecord& /*record*/, std::uint64_t start,
                                std::span<char> out) const override {
            std::memcpy(out.data(), reinterpret_cast<const char*>(values.data()) + start, out.size());
            return {};
        }
        Result<std::vector<Bucket>> readBuckets(const HistogramRecord& /*record*/) const override { return buckets; }
    };

    static TensorRecord tensor(std::int64_t step, const std::vector<double>& values) {
        const auto store = std::make_shared<Memory>();
        store->values = values;
        return {{.step = step, .store = store}, DType::Float64, {std::ssize(values)}};
    }

    static HistogramRecord histogram(const std::vector<Bucket>& buckets) {
        const auto store = std::make_shared<Memory>();
        store->buckets = buckets;
        return {{.store = store}};
    }

    const Distribution uneven_{.buckets = {{0, 2, 2}, {2, 4, 6}}};

private slots:
    void quantilesTakeABucketAsEven() {
        QCOMPARE(uneven_.quantile(0), 0.0);
        QCOMPARE(uneven_.quantile(0.125), 1.0);
        QCOMPARE(uneven_.quantile(0.625), 3.0);
        QCOMPARE(uneven_.quantile(1), 4.0);
        QVERIFY(std::isnan(Distribution{}.quantile(0.5)));
    }

    void resamplingSharesOutEachBucket() {
        QCOMPARE(uneven_.resampled({0, 4}, 4), (std::vector{0.125, 0.125, 0.375, 0.375}));
        QCOMPARE(uneven_.resampled({1, 3}, 2), (std::vector{0.125, 0.375}));
        QCOMPARE((Distribution{.buckets = {{4, 4, 9}}}.resampled({0, 4}, 2)), (std::vector{0.0, 1.0}));
    }

    void statisticsAreEstimatedFromBuckets() {
        const Statistics estimate = uneven_.estimate();
        QCOMPARE(estimate.count, 8U);
        QCOMPARE(estimate.mean, 2.5);
        QCOMPARE(estimate.std, std::sqrt(13.0 / 12));
    }

    void aLoggedHistogramIsCleaned() {
        const Distribution found =
            distributionOf(histogram({{1, 2, 3}, {0, 1, 0}, {-1, 0, 4}, {2, infinity, 5}, {3, 4, notANumber}})).value();
        QCOMPARE(found.buckets.size(), 2U);
        QVERIFY(found.range() == (Range{-1, 2}) && found.buckets[0].count == 4);
        QCOMPARE(found.undrawable, 5.0);
    }

    void aTensorIsBinnedOverItsFiniteRange() {
        StatisticsCache cache;
        const Distribution found = distributionOf(tensor(0, {0, 0.5, 64, 128, notANumber}), cache).value();
        QCOMPARE(found.buckets.size(), 3U);
        QVERIFY(found.buckets[0].count == 2 && found.buckets[1].left == 64 && found.buckets[2].right == 128);
        QCOMPARE(found.undrawable, 1.0);
        QCOMPARE(distributionOf(tensor(0, {7, 7}), cache)->quantile(0.5), 7.0);
        QCOMPARE(distributionOf(tensor(0, {-1.7e308, 1.7e308}), cache)->buckets.size(), 2U);
    }

    void aRunsHistogramsComeBeforeItsTensors() {
        const TensorRecord onlyShape{{.step = 2}, DType::Unknown, {3}};
        Run run;
        run.tensors.push_back(
            {{"train/w", "w"},
             std::make_shared<std::vector<TensorRecord>>(std::vector{tensor(5, {1, 2}), onlyShape, tensor(1, {3})})});
        StatisticsCache cache;
        const DistributionSeries found = distributionsOf(run, "w", cache).at(0);
        QVERIFY(found.steps.size() == 2 && found.steps[0].step == 1);
        QCOMPARE(joined(found.problems, ";"), "step 2: only its shape was saved");
        run.histograms.push_back(
            {{"w", "w"}, std::make_shared<std::vector<HistogramRecord>>(1, histogram({{0, 1, 9}}))});
        QCOMPARE(distributionsOf(run, "w", cache).at(0).steps.at(0).total(), 9.0);
        QVERIFY(distributionsOf(run, "other", cache).empty());
    }
};

TRIALVIEW_SUITE(DistributionTest);
#include "distribution_test.moc"
