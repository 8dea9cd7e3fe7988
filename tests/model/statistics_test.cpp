#include "model/tensors/statistics.h"

#include "tests/support/test_suite.h"

using namespace trialview;

/// The expected means, deviations and norms are NumPy's, in float64.
class StatisticsTest : public QObject {
    Q_OBJECT

    template <class T>
    static Statistics over(DType dtype, const std::vector<T>& values, std::size_t piece = 1 << 20) {
        StatisticsAccumulator accumulator;
        for (std::size_t at = 0; at < values.size(); at += piece) {
            const std::size_t bytes = std::min(piece, values.size() - at) * sizeof(T);
            accumulator.add(dtype, {reinterpret_cast<const char*>(&values[at]), bytes});
        }
        return accumulator.result();
    }

private slots:
    void onlyFiniteValuesCount() {
        const Statistics found = over<double>(DType::Float64, {1.5, notANumber, -2, 0, infinity, 4, -infinity, 0.25});
        QVERIFY(found.count == 8 && found.nans == 1 && found.infinities == 2 && found.zeros == 1);
        QCOMPARE(valueOf(found, Statistic::Min), -2.0);
        QCOMPARE(valueOf(found, Statistic::Max), 4.0);
        QCOMPARE(valueOf(found, Statistic::Mean), 0.75);
        QCOMPARE(valueOf(found, Statistic::Std), 1.9748417658131499);
        QCOMPARE(valueOf(found, Statistic::L2), 4.723610906922796);
        QCOMPARE(valueOf(found, Statistic::Rms), 4.723610906922796 / std::sqrt(5.0));
        QCOMPARE(valueOf(found, Statistic::ZeroShare), 0.125);
    }

    void thePiecesDoNotMatter() {
        std::vector<float> values(10'001);
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = (static_cast<float>(i * 37 % 101) - 50) / 8;
        for (const std::size_t piece : {1U, 7U, 2049U, 20'000U}) {
            const Statistics found = over(DType::Float32, values, piece);
            QVERIFY(found.min == -6.25 && found.max == 6.25 && found.zeros == 99);
            QCOMPARE(found.mean, -0.0007874212578742126);
            QCOMPARE(found.std, 3.644552550187286);
            QCOMPARE(found.l2, 364.473485832646);
        }
    }

    void aLargeMeanDoesNotDrownTheSpread() {
        std::vector<double> values(5000);
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = 1e9 + static_cast<double>(i % 7);
        const Statistics found = over(DType::Float64, values);
        QCOMPARE(found.mean, 1000000002.999);
        QVERIFY(std::abs(found.std - 2.000249734408182) < 1e-9);
    }

    void squaresNeitherOverflowNorVanish() {
        QCOMPARE(over<double>(DType::Float64, {3e200, -4e200}).l2, 5e200);
        QCOMPARE(over<double>(DType::Float64, {3e-200, -4e-200}).l2 * 1e200, 5.0);
    }

    void narrowTypesAreWidened() {
        const Statistics bytes = over<std::int8_t>(DType::Int8, {-128, 127, 0, 5});
        QCOMPARE(bytes.mean, 1.0);
        QCOMPARE(bytes.std, 90.18591907831288);
        const Statistics halves = over<std::uint16_t>(DType::Float16, {0x3C00, 0xC000, 0x3555});
        QCOMPARE(halves.mean, -0.22224934895833334);
        QCOMPARE(halves.l2, 2.2607646636175174);
    }

    void constantAndEmptyTensors() {
        const Statistics constant = over(DType::Float64, std::vector<double>(3000, 0.1));
        QVERIFY(constant.mean == 0.1 && constant.std == 0);
        for (const Statistic statistic : allStatistics)
            QVERIFY(std::isnan(valueOf(over<double>(DType::Float64, {}), statistic)));
        QVERIFY(std::isnan(over<double>(DType::Float64, {notANumber, infinity}).max));
    }
};

TRIALVIEW_SUITE(StatisticsTest);
#include "statistics_test.moc"
