#include <QSet>
#include <set>

#include "tests/formats/reading.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

namespace {

/// How far damage can reach. `Framed` records lack a true checksum, or depend on metadata in earlier ones.
enum class Framing : std::uint8_t { Checksummed, Framed, Lines, Document };

struct Sample {
    const char* path;
    std::size_t bytes;
    Framing framing;
};

constexpr std::array damageSamples{
    Sample{"tb-tf2-summaries/input/metadata-once/events.out.tfevents.1798176224.node-1", 2838, Framing::Framed},
    Sample{"tb-keras/input/logs/fit/narrow/validation/events.out.tfevents.1798176320.node-1.20868.1.v2", 2618,
           Framing::Checksummed},
    Sample{"tb-add-scalars/input/exp_val/loss_val/events.out.tfevents.1798176061.node-1.14240.19", 1346,
           Framing::Checksummed},
    Sample{"smdebug-dtypes/input/events/000000000000/000000000000_worker_0.tfevents", 1200, Framing::Framed},
    Sample{"smdebug-reductions/input/index/000000000/000000000002_worker_0.json", 257, Framing::Document},
    Sample{"allennlp/input/json-only/metrics_epoch_1.json", 392, Framing::Document},
    Sample{"hf-trainer/input/state-only/checkpoint-30/trainer_state.json", 2441, Framing::Document},
    Sample{"sagemaker-metrics-new/input/global/17534.json", 674, Framing::Lines},
    Sample{"json-lines/metrics.jsonl", 900, Framing::Lines},
    Sample{"csv-as-saved/input/comma/history.csv", 690, Framing::Lines},
    Sample{"csv-as-saved/input/utf16/history.csv", 1318, Framing::Lines},
    Sample{"log-nvidia-bert/input/fields/slurm-4211.out", 1271, Framing::Lines},
    Sample{"log-keras/input/verbose2/train.log", 2921, Framing::Lines},
};

QSet<QString> entrySet(const SourceContent& content) {
    const QStringList entries = entriesOf(content);
    return {entries.begin(), entries.end()};
}

/// The offset at which each record begins, and the end of the last whole one.
std::set<std::size_t> recordStarts(std::string_view bytes) {
    std::set<std::size_t> starts;
    std::uint64_t length = 0;
    for (std::size_t at = 0; at <= bytes.size(); at += length + 16) {
        starts.insert(at);
        if (bytes.copy(reinterpret_cast<char*>(&length), sizeof length, at) < sizeof length) break;
    }
    return starts;
}

std::size_t startOfRecordAt(const std::set<std::size_t>& starts, std::size_t offset) {
    return *std::prev(starts.upper_bound(offset));
}

/// Of the line that holds `offset`.
std::size_t startOfLineAt(std::string_view bytes, std::size_t offset) {
    const std::size_t feed = offset == 0 ? std::string_view::npos : bytes.rfind('\n', offset - 1);
    const bool wide = feed != std::string_view::npos && bytes.starts_with("\xFF\xFE");
    return std::min(feed + (wide ? 2 : 1), offset);
}

void addDamageSamples() {
    QTest::addColumn<std::size_t>("index");
    for (std::size_t i = 0; i < damageSamples.size(); ++i) QTest::newRow(damageSamples.at(i).path) << i;
}

}  // namespace

class DamageTest : public QObject {
    Q_OBJECT

private slots:
    void everyTruncationKeepsWhatCameBefore_data() { addDamageSamples(); }
    void everyTruncationKeepsWhatCameBefore() {
        QFETCH(std::size_t, index);
        const Sample& sample = damageSamples.at(index);
        const std::string bytes = fixtureBytes(sample.path).substr(0, sample.bytes);
        const QSet<QString> all = entrySet(*contentOf(sample.path, bytes));
        QVERIFY(!all.empty());
        std::map<std::size_t, QSet<QString>> entriesBefore;
        for (std::size_t size = 1; size < trimmed(bytes).size(); ++size) {
            const ContentPtr cut = contentOf(sample.path, bytes.substr(0, size));
            const std::string where = fmt::format("cut at {}", size);
            if (sample.framing == Framing::Document) {
                // An index is parsed only once it mentions a shape.
                if (contains(sample.path, "/index/") && !contains(bytes.substr(0, size), "\"shape\"")) continue;
                QVERIFY2(cut->diagnostics.size() == 1 && cut->diagnostics[0].place.starts_with("line "), where.c_str());
                QVERIFY2(cut->diagnostics[0].mayStillArrive, where.c_str());
                continue;
            }
            const bool lines = sample.framing == Framing::Lines;
            const std::size_t whole = lines ? startOfLineAt(bytes, size) : startOfRecordAt(recordStarts(bytes), size);
            const QSet<QString> kept = entrySet(*cut);
            if (!entriesBefore.contains(whole))
                entriesBefore[whole] = entrySet(*contentOf(sample.path, bytes.substr(0, whole)));
            QVERIFY2(kept.contains(entriesBefore[whole]), where.c_str());
            // A last line that ends inside a number cannot be told from one that only lacks its newline.
            QVERIFY2((kept - all).size() <= (lines ? 1 : 0) && cut->diagnostics.size() <= 1, where.c_str());
            if (lines || whole == size) continue;
            QCOMPARE(cut->diagnostics.at(0).place, fmt::format("byte {}", whole));
            QVERIFY2(cut->diagnostics[0].mayStillArrive, where.c_str());
        }
    }

    void aFlippedByteCostsOnlyItsPart_data() { addDamageSamples(); }
    void aFlippedByteCostsOnlyItsPart() {
        QFETCH(std::size_t, index);
        const Sample& sample = damageSamples.at(index);
        const std::string bytes = fixtureBytes(sample.path).substr(0, sample.bytes);
        const QSet<QString> all = entrySet(*contentOf(sample.path, bytes));
        // A table's first line says what the rest means.
        const std::size_t first = contains(sample.path, ".csv") ? bytes.find('\n') + 2 : 0;
        for (std::size_t at = first; at < bytes.size(); ++at) {
            std::string flipped = bytes;
            flipped[at] = static_cast<char>(flipped[at] ^ (1 << at % 8));
            const ContentPtr content = contentOf(sample.path, flipped);
            const std::string where = fmt::format("flipped at {}", at);
            const QSet<QString> kept = entrySet(*content);
            for (const Diagnostic& warning : content->diagnostics) QVERIFY2(!warning.place.empty(), where.c_str());
            if (sample.framing == Framing::Checksummed) {
                QVERIFY2(all.contains(kept) && (all - kept).size() <= 1 && content->diagnostics.size() == 1,
                         where.c_str());
                QCOMPARE(content->diagnostics[0].place,
                         fmt::format("byte {}", startOfRecordAt(recordStarts(bytes), at)));
            } else if (sample.framing != Framing::Document) {
                constexpr int mostInTwoLines = 12;
                QVERIFY2((all - kept).size() <= mostInTwoLines, where.c_str());
            }
        }
    }

    void damagedYamlGivesSettingsOrALine() {
        const std::string bytes = fixtureBytes("lightning-csv/input/lightning_logs/version_0/hparams.yaml");
        for (std::size_t at = bytes.find('\n') + 1; at < bytes.size(); ++at) {
            std::string flipped = bytes;
            flipped[at] = static_cast<char>(flipped[at] ^ (1 << at % 8));
            for (const std::string& text : {bytes.substr(0, at), flipped}) {
                const ContentPtr content = contentOf("hparams.yaml", text);
                QVERIFY(content->params.contains("activation") ||
                        content->diagnostics.at(0).place.starts_with("line "));
            }
        }
    }
};

TRIALVIEW_SUITE(DamageTest);
#include "damage_test.moc"
