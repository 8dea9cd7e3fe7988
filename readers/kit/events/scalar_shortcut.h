#pragma once

#include "readers/kit/content_builder.h"

namespace trialview {

/// Reads scalar records without protobuf. Once protobuf has decoded a record as one float32 scalar, a record that
/// differs from it only in time, step and those four bytes must mean the same, so comparing bytes is enough.
/// From then on it also takes new tags in the plainest form by itself, since a file may have 50,000.
class ScalarShortcut {
public:
    /// Remembers the record that protobuf decoded as `value`, for `track`.
    void learn(std::string_view payload, float value, ContentBuilder::TrackId track);

    /// Reads whole records of known forms from the start of `bytes`, while they begin before `limit`. Returns the bytes
    /// used. `FileWindow::padding` readable bytes must follow.
    std::size_t consume(std::string_view bytes, std::size_t limit, ContentBuilder& builder);

private:
    /// A record's summary field, kept in `bodies_`.
    struct Form {
        std::uint32_t start = 0;
        std::uint16_t size = 0, valueAt = 0;
        std::uint32_t track = 0;
        std::uint32_t next = 0;  ///< The form that followed last time: writers log their tags in a cycle.
    };

    static bool fits(const Form& form, const char* bodies, std::string_view body);
    /// Of one record of any known form, or else 0.
    std::size_t consumeOne(std::string_view bytes, ContentBuilder& builder);
    /// Of the records that come in turn and give usual points, as nearly all do.
    template <bool hasManyForms>
    std::size_t consumeInTurn(std::string_view bytes, std::size_t limit, ContentBuilder& builder);
    /// The position of the form with this tag. With `make`, a new tag gets an empty one.
    std::optional<std::uint32_t> formFor(std::string_view tag, bool make);
    void keep(std::uint32_t position, std::string_view body, const char* value, ContentBuilder::TrackId track);
    /// A form that fits a body which came out of turn, if one is known or the body is plain.
    std::optional<std::uint32_t> unexpectedForm(std::string_view body, ContentBuilder& builder);

    std::vector<Form> forms_;
    std::string bodies_;
    NameIndex index_;
    std::uint32_t last_ = 0;
};

}  // namespace trialview
