#pragma once

#include "readers/kit/content_builder.h"

namespace trialview {

/// The batches that AllenNLP prints, kept as text.
class LoggedInputs {
public:
    static bool mayOpen(std::string_view message);
    bool take(std::string_view line, std::string_view message, ContentBuilder& builder);
    void flush(ContentBuilder& builder);
    bool isOpen() const { return !name_.empty(); }

private:
    std::int64_t batch_ = -1;
    std::string name_, text_;
};

}  // namespace trialview
