#include "readers/formats/console/keras_progress.h"

namespace trialview {
namespace {

constexpr std::size_t usualFrameBytes = 128;

bool hasValues(std::string_view frame) {
    const std::size_t colon = frame.rfind(": ");
    return colon != std::string_view::npos && !frame.substr(0, colon).ends_with("ETA");
}

}  // namespace

bool KerasProgress::take(std::string_view message, const LogSink& sink) {
    if (Scanner heading{message}; heading.take("Epoch ")) {
        const auto epoch = parseInteger(heading.takeDigits());
        if (!epoch || !heading.take("/") || !allDigits(heading.rest)) return false;
        closeBar(sink);
        unheaded_.clear();  // Those were of `evaluate`.
        sawHeading_ = true;
        epoch_ = epoch;
        return true;
    }
    const auto frame = frameIn(message, epoch_.has_value());
    // A frame without values is of `predict`, which a callback may call in the middle of an epoch.
    if (frame && hasValues(frame->values)) takeFrame(*frame, sink);
    return frame.has_value();
}

std::optional<KerasProgress::Frame> KerasProgress::frameIn(std::string_view message, bool mayLackCount) {
    Scanner scanner{message};
    if (mayLackCount && scanner.sees("- ") && isDigit(scanner.peek(2))) {  // Keras 2's verbose=2.
        return contains(message, "s - ") ? std::optional(Frame{0, 0, message, true}) : std::nullopt;
    }
    const auto count = parseInteger(scanner.takeDigits());
    const auto total = count && scanner.take("/") ? parseInteger(scanner.takeDigits()) : std::nullopt;
    if (!count || !total) return std::nullopt;
    const bool isOnlyOne = scanner.sees(" - ") && (contains(message, "s - ") || message.ends_with("s/step"));
    const bool drawsBar = scanner.sees(" [=") || scanner.sees(" [.") || scanner.sees(" [>") || scanner.sees(" ━") ||
                          (scanner.sees(" =====") && contains(message, "s/step"));
    // A notebook drops the carriage return between two frames where a warning came between them.
    const std::size_t last = drawsBar && scanner.rest.size() > usualFrameBytes
                                 ? scanner.rest.rfind(fmt::format("{0}/{0} ", *total))
                                 : std::string_view::npos;
    if (last != std::string_view::npos) return Frame{*total, *total, scanner.rest.substr(last), false};
    return isOnlyOne || drawsBar ? std::optional(Frame{*count, *total, scanner.rest, isOnlyOne}) : std::nullopt;
}

void KerasProgress::takeFrame(const Frame& frame, const LogSink& sink) {
    const bool isAnotherBar = total_ != 0 && (frame.total != total_ || frame.count < count_);
    if (isAnotherBar && epoch_ && frame.total != total_) {
        // It is of `evaluate`, in a callback or after the fit. Under `verbose=2` the epoch's own line comes last.
        if (!frame.isOnlyOne || !contains(frame.values, " val_")) return;
    } else if (isAnotherBar || (frame.isOnlyOne && !full_.values.empty())) {
        closeBar(sink);
    }
    count_ = frame.count;
    total_ = frame.total;
    if (frame.count == frame.total) full_ = {std::string(frame.values), sink.builder.line()};
    if (frame.isOnlyOne) closeBar(sink);
}

void KerasProgress::closeBar(const LogSink& sink) {
    const FullFrame frame = std::exchange(full_, {});
    const std::int64_t total = std::exchange(total_, 0);
    count_ = 0;
    if (const auto epoch = std::exchange(epoch_, std::nullopt)) return addValues(frame, *epoch, sink);
    if (sawHeading_ || !contains(frame.values, "loss")) return;

    // Only `fit` validates. Without that, it is the first bar and those that are as long.
    const bool validates = contains(frame.values, " - val_");
    if (validates && !std::exchange(sawValidation_, true)) unheaded_.clear();
    if (!unheadedTotal_) unheadedTotal_ = total;
    if (sawValidation_ ? validates : total == unheadedTotal_) unheaded_.push_back(frame);
    constexpr std::size_t mostHeld = 10;
    if (sawValidation_ || unheaded_.size() > mostHeld) addUnheaded(sink);
}

void KerasProgress::addUnheaded(const LogSink& sink) {
    for (const FullFrame& frame : std::exchange(unheaded_, {})) addValues(frame, ++unheadedEpochs_, sink);
}

void KerasProgress::finish(const LogSink& sink) {
    closeBar(sink);
    addUnheaded(sink);
}

void KerasProgress::addValues(const FullFrame& frame, std::int64_t epoch, const LogSink& sink) {
    std::vector<LogField> values;
    for (std::string_view rest = frame.values; contains(rest, " - ");) {
        rest.remove_prefix(rest.find(" - ") + 3);
        const std::string_view field = rest.substr(0, rest.find(" - "));
        // What a notebook left of a longer frame that was drawn before.
        if (field.starts_with("ETA") && !values.empty()) break;
        const std::size_t colon = field.find(": ");
        if (colon == std::string_view::npos) continue;
        Scanner number{field.substr(colon + 2)};
        // "Epoch 1: saving" or a warning can follow without a space.
        const auto value = parseDouble(number.takeWhile([](char c) { return c != ' ' && c == lowered(c); }));
        if (value && std::ranges::find(values, field.substr(0, colon), &LogField::key) == values.end())
            values.push_back({field.substr(0, colon), *value});
    }
    sink.addFromLine(frame.line, values, LogMoment::atEpoch(epoch));
}

}  // namespace trialview
