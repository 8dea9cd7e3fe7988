#include "readers/kit/events/event_store.h"

#include <mutex>

#include "model/util/text.h"

namespace trialview {
namespace {

std::vector<Bucket> bucketsOfHistogram(const wire::Histogram& histogram) {
    // The outermost limits reach to the largest double: the recorded extremes say where the values really end.
    const bool bounded = histogram.min() <= histogram.max();
    const auto clamped = [&](double edge) {
        return bounded ? std::clamp(edge, histogram.min(), histogram.max()) : edge;
    };
    std::vector<Bucket> buckets;
    double left = histogram.min();
    for (int i = 0; i < std::min(histogram.right_edges_size(), histogram.counts_size()); ++i) {
        const double right = clamped(histogram.right_edges(i));
        buckets.push_back({left, right, histogram.counts(i)});
        left = right;
    }
    return buckets;
}

Media mediaOf(const wire::Value& value, bool images) {
    Media media;
    if (value.has_image()) media.images.push_back(value.image().encoded());
    const wire::Tensor& tensor = value.tensor();
    const auto& dimensions = tensor.shape().dimensions();
    const std::int64_t perRow = dimensions.size() == 2 ? std::max<std::int64_t>(dimensions[1].size(), 1) : 1;
    constexpr int widthAndHeight = 2;
    for (int i = 0; i < tensor.strings_size(); ++i) {
        if (!images) {
            media.text += (i == 0 ? "" : i % perRow == 0 ? "\n" : "\t") + tensor.strings(i);
        } else if (i >= widthAndHeight) {
            media.images.push_back(tensor.strings(i));
        }
    }
    return media;
}

class EventStore : public RecordStore {
public:
    EventStore(FileRef file, Dialect dialect) : file_(std::move(file)), dialect_(dialect) {}

    std::shared_ptr<const void> keepOpen() const override { return open().value_or(nullptr); }

    Result<void> readTensor(const TensorRecord& record, std::uint64_t start, std::span<char> out) const override {
        if (record.detail == 0) {
            return withValue<void>(record, [&](FileWindow&, const wire::Value& value, ByteSpan) -> Result<void> {
                expandList(value.tensor(), record.dtype, start, out);
                return {};
            });
        }
        return withFile<void>(record, [&](const InputFile& file) -> Result<void> {
            // A tensor's start comes in one read with its record's header.
            std::array<char, 4096> head;  // NOLINT(*-member-init): `readAt` fills it.
            const std::uint64_t skipped = record.detail + start - record.offset;
            const bool isWhole =
                skipped >= recordHeaderBytes && skipped <= head.size()
                    ? file.readAt(record.offset, {head.data(), skipped}, out) == skipped + out.size()
                    : file.readAt(record.offset, {head.data(), recordHeaderBytes}) == recordHeaderBytes &&
                          file.readAt(record.detail + start, out) == out.size();
            if (!isWhole || !lengthHolds(head.data())) return changed();
            return {};
        });
    }

    Result<std::vector<std::string>> readStrings(const TensorRecord& record) const override {
        return withValue<std::vector<std::string>>(record, [](FileWindow&, const wire::Value& value, ByteSpan) {
            return std::vector<std::string>(value.tensor().strings().begin(), value.tensor().strings().end());
        });
    }

    Result<std::vector<Bucket>> readBuckets(const HistogramRecord& record) const override {
        return withValue<std::vector<Bucket>>(
            record, [](FileWindow& window, const wire::Value& value, ByteSpan content) {
                return value.has_histogram() ? bucketsOfHistogram(value.histogram())
                                             : bucketsOfTensor(window, value.tensor(), content);
            });
    }

    Result<Media> readMedia(const MediaRecord& record) const override {
        return withValue<Media>(record, [&](FileWindow&, const wire::Value& value, ByteSpan) {
            return mediaOf(value, record.detail != 0);
        });
    }

private:
    Result<InputFilePtr> open() const {
        const std::scoped_lock lock(mutex_);
        if (InputFilePtr file = opened_.lock()) return file;
        Result<InputFilePtr> file = file_.open();
        opened_ = file.value_or(nullptr);
        return file;
    }

    static tl::unexpected<std::string> changed() { return failure("the file has changed since it was read"); }

    template <class T, class Use>
    Result<T> withFile(const Record& record, Use use) const {
        Result<T> result = changed();
        try {
            result = open().and_then([&](const InputFilePtr& file) -> Result<T> { return use(*file); });
        } catch (const std::system_error& error) {
            result = failure("{}", error.what());
        }
        if (!result) return failure("{}: byte {}: {}", file_.path.string(), record.offset, result.error());
        return result;
    }

    template <class T, class Use>
    Result<T> withValue(const Record& record, Use use) const {
        return withFile<T>(record, [&](const InputFile& file) -> Result<T> {
            constexpr std::size_t readAhead = 16 << 10;
            FileWindow window(file, readAhead);
            const FramedRecord framed = recordAt(window, record.offset, dialect_);
            EventMessage message;
            const auto index = static_cast<int>(record.index);
            if (framed.state != RecordState::Whole || !message.parse(window, framed) ||
                index >= message.event().summary().values_size()) {
                return changed();
            }
            return use(window, message.event().summary().values(index), message.contentOf(index));
        });
    }

    FileRef file_;
    Dialect dialect_;
    mutable std::mutex mutex_;
    mutable std::weak_ptr<const InputFile> opened_;
};

}  // namespace

std::shared_ptr<const RecordStore> eventStore(FileRef file, Dialect dialect) {
    return std::make_shared<EventStore>(std::move(file), dialect);
}

Result<std::vector<Bucket>> bucketsOfTensor(FileWindow& window, const wire::Tensor& tensor, ByteSpan content) {
    return layoutOf(tensor, content, Dialect::TensorBoard)
        .and_then([&](const TensorLayout& layout) -> Result<std::vector<Bucket>> {
            const auto listed =
                static_cast<std::uint64_t>(tensor.doubles_size()) + static_cast<std::uint64_t>(tensor.floats_size());
            constexpr std::uint64_t mostImplied = 3 << 12;
            const bool mostlyImplied = content.length == 0 && layout.count > listed + mostImplied;
            if (!isReal(layout.dtype) || layout.count % 3 != 0 || mostlyImplied) {
                return failure("a histogram needs rows of three numbers, but its shape is {}", shapeText(layout.shape));
            }
            std::vector<double> numbers(layout.count);
            decodeElements(layout.dtype, tensorBytes(window, tensor, content, layout).data(), numbers);
            std::vector<Bucket> buckets;
            for (std::size_t i = 0; i < numbers.size(); i += 3)
                buckets.push_back({numbers[i], numbers[i + 1], numbers[i + 2]});
            return buckets;
        });
}

}  // namespace trialview
