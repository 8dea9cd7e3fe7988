#include <rapidcheck.h>

#include "readers/formats/tensorboard/tensorboard_format.h"
#include "readers/kit/events/event_reader.h"
#include "readers/storage/crc32c.h"
#include "tests/formats/event_values.h"
#include "tests/formats/reading.h"
#include "tests/support/test_suite.h"

using namespace trialview;
using namespace trialview::testing;

namespace {

int pickBelow(int end) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, end)); }

/// One of the ways to write a value. Few tags share them, so a tag changes its form and loses its metadata.
std::string arbitraryValue() {
    const std::string tag = tagField(
        std::array{"a", "loss", "lost", "a/much/longer/tag/than/those"}.at(static_cast<std::size_t>(pickBelow(4))));
    const auto number = std::bit_cast<float>(*rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>()));
    const std::string raw = contentField(rawBytes(number));
    switch (pickBelow(16)) {
        case 0: return floatField(2, number) + tag;
        case 1: return tag + tensorField(float32Code, {}, raw) + pluginField("scalars");
        case 2: return tag + tensorField(float32Code, {}, nestedField(5, rawBytes(number))) + pluginField("scalars");
        case 3:
        case 4: return tag + tensorField(float32Code, {}, raw);
        case 5: return tag + tensorField(int32Code, {}, raw) + pluginField("scalars");
        case 6: return tag + tensorField(float32Code, {}, raw) + pluginField("pr_curves");
        case 7: return tag + floatField(2, 1) + floatField(2, number);
        case 8: {  // Bytes that look like records, for a thread to begin in.
            const std::string decoy = repeated(scalarRecord("decoy", 1, 1, 1), 4);
            return tag + tensorField(float32Code, {static_cast<std::int64_t>(decoy.size() / 4)}, contentField(decoy));
        }
        default: return tag + floatField(2, number);
    }
}

std::string arbitraryEventFile() {
    std::string bytes;
    std::int64_t step = 0;
    for (int records = pickBelow(120); records > 0; --records) {
        step = pickBelow(10) == 0 ? *rc::gen::arbitrary<std::int32_t>() : step + 1;
        std::string record = summaryRecord(step, records, arbitraryValue());
        const auto place = static_cast<std::size_t>(pickBelow(static_cast<int>(record.size())));
        const int damage = pickBelow(30);
        if (damage == 0) record[place] ^= 0x10;
        if (damage == 1) record.resize(place);
        bytes += record;
    }
    return bytes;
}

std::vector<std::string> readingOf(const FileRef& file, const EventReaderOptions& options, std::size_t threads,
                                   std::uint64_t budget = 1 << 30) {
    const ReaderPtr reader = eventReader(tensorBoardFormat, file, options);
    ReadOutcome outcome{.moreToRead = true};
    while (outcome.moreToRead) outcome = reader->read({.file = *file.inMemory, .budget = budget, .threads = threads});
    std::vector<std::string> lines{std::to_string(outcome.cursor)};
    for (const QString& entry : entriesOf(*outcome.content)) lines.push_back(entry.toStdString());
    for (const Diagnostic& warning : outcome.content->diagnostics) lines.push_back(warning.text());
    return lines;
}

}  // namespace

class EventPathsTest : public QObject {
    Q_OBJECT

private slots:
    void theShortcutEqualsProtobuf() {
        QVERIFY(rc::check([] {
            const FileRef file = fileInMemory("events", arbitraryEventFile());
            RC_ASSERT(readingOf(file, {.useShortcut = true}, 1) == readingOf(file, {.useShortcut = false}, 1));
        }));
    }

    void recordsInTurnEqualProtobufWhateverByteIsDamaged() {
        QVERIFY(rc::check([] {
            const int tags = pickBelow(20) == 0 ? 1100 : 1 + pickBelow(4);
            const std::string stem(static_cast<std::size_t>(pickBelow(2) == 0 ? pickBelow(40) : 190 + pickBelow(30)),
                                   'x');
            // The steps pass a point where their field grows by a byte.
            const std::int64_t firstStep = (std::int64_t{1} << (7 * pickBelow(9))) - 3;
            std::string bytes;
            for (int row = 0; row < (tags > 100 ? 5 : 30); ++row) {
                for (int tag = 0; tag < tags; ++tag)
                    bytes += scalarRecord(stem + std::to_string(tag), firstStep + row, static_cast<float>(row * tag),
                                          100 + row);
            }
            bytes[static_cast<std::size_t>(pickBelow(static_cast<int>(bytes.size())))] ^= 1;
            const FileRef file = fileInMemory("events", bytes);
            RC_ASSERT(readingOf(file, {.useShortcut = true}, 1) == readingOf(file, {.useShortcut = false}, 1));
        }));
    }

    void theInlineChecksumEqualsTheLibrarysAtEveryLength() {
        for (std::string bytes; bytes.size() < 300; bytes += static_cast<char>(bytes.size() * 37 + 11))
            QCOMPARE(crc32c(bytes), libraryCrc32c(bytes));
    }

    void threadsEqualOneThread() {
        QVERIFY(rc::check([] {
            const FileRef file = fileInMemory("events", arbitraryEventFile());
            const EventReaderOptions options{.smallestPiece = 64 + static_cast<std::uint64_t>(pickBelow(400))};
            RC_ASSERT(readingOf(file, options, 2 + static_cast<std::size_t>(pickBelow(12))) == readingOf(file, {}, 1));
        }));
    }

    void readingInInstalmentsEqualsReadingAtOnce() {
        QVERIFY(rc::check([] {
            const FileRef file = fileInMemory("events", arbitraryEventFile());
            RC_ASSERT(readingOf(file, {.smallestPiece = 64}, 3, 1 + static_cast<std::uint64_t>(pickBelow(900))) ==
                      readingOf(file, {}, 1));
        }));
    }

    void aThreadKnowsMetadataThatAnotherRead() {
        std::string bytes = repeated(scalarRecord("early", 1, 1, 1), 20);
        for (int step = 0; step < 100; ++step) {
            const std::string value = tagField("late") + tensorField(float32Code, {}, contentField(rawBytes(0.5F)));
            bytes += summaryRecord(step, 1, step == 0 ? value + pluginField("scalars") : value);
        }
        const FileRef file = fileInMemory("events", bytes);
        const ContentPtr content = eventReader(tensorBoardFormat, file, {.smallestPiece = 256})
                                       ->read({.file = *file.inMemory, .threads = 4})
                                       .content;
        QCOMPARE(content->scalars.at(1).points.size(), 100U);
        QVERIFY(content->tensors.empty());
    }
};

TRIALVIEW_SUITE(EventPathsTest);
#include "event_paths_test.moc"
