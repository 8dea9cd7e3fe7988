#include "readers/formats/console/logged_inputs.h"

#include "readers/storage/limits.h"

namespace trialview {
namespace {

constexpr std::string_view batchTitle = "Batch inputs", inputPrefix = "batch_input/";

class TextStore : public RecordStore {
public:
    explicit TextStore(std::string text) : text_(std::move(text)) {}
    Result<Media> readMedia(const MediaRecord& /*record*/) const override { return Media{text_}; }

private:
    std::string text_;
};

}  // namespace

bool LoggedInputs::mayOpen(std::string_view message) {
    return message == batchTitle || message.starts_with(inputPrefix);
}

bool LoggedInputs::take(std::string_view line, std::string_view message, ContentBuilder& builder) {
    const bool logged = line.size() != message.size();
    if (!name_.empty() && !logged) {
        if (text_.size() < limits::lineBytes) text_.append("\n").append(line);
        return true;
    }
    flush(builder);
    message = trimmed(message);
    if (logged && message == batchTitle) ++batch_;
    if (batch_ < 0 || !message.starts_with(inputPrefix)) return false;
    const std::size_t end = std::min(message.find(' '), message.size());
    name_ = message.substr(0, end);
    text_ = trimmed(message.substr(end));
    return true;
}

void LoggedInputs::flush(ContentBuilder& builder) {
    if (name_.empty()) return;
    builder.add({std::exchange(name_, {})},
                MediaRecord{{batch_, batch_, notANumber, std::make_shared<TextStore>(std::exchange(text_, {}))}});
}

}  // namespace trialview
