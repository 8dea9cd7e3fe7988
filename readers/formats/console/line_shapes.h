#pragma once

#include <deque>
#include <unordered_set>

#include "model/util/text.h"
#include "readers/formats/console/log_lessons.h"
#include "readers/formats/console/shape_meaning.h"

namespace trialview {

/// Lines with the same words between their numbers have one shape, and are interpreted once.
class LineShape {
public:
    LineShape(std::size_t id, std::string key, std::string_view line, std::span<const LineNumber> numbers,
              ShapeMeaning meaning);

    std::size_t id() const { return id_; }
    /// The same in every reading of a file.
    const std::string& key() const { return key_; }
    const ShapeMeaning& meaning() const { return meaning_; }

    /// Appends the numbers if the line has this shape. It is several times faster than finding them anew.
    bool match(std::string_view line, std::vector<LineNumber>& numbers) const;

private:
    enum class Spaces : std::uint8_t { Any, None, Some };
    /// The text before a number, or after the last.
    struct Gap {
        std::string text;
        Spaces before = Spaces::Any, after = Spaces::Any;
        bool isBeforeClock = false;
    };
    friend class ShapeTable;

    static Gap gapAt(std::string_view line, std::span<const LineNumber> numbers, std::size_t index);

    std::size_t id_;
    std::string key_;
    std::vector<Gap> gaps_;
    ShapeMeaning meaning_;
};

/// What followed what, so that the next line's shape is mostly the first that is tried. It changes no result.
class ShapeGuesser {
public:
    const LineShape* guess() const { return last_ < following_.size() ? following_[last_] : nullptr; }
    void note(const LineShape& shape);

private:
    std::vector<const LineShape*> following_;
    std::size_t last_ = 0;
};

/// The shapes of one log. They never change or go, so threads may look them up while none is added.
class ShapeTable {
public:
    explicit ShapeTable(const LogLessons& lessons)
        : risingKeys_(lessons.risingKeys), epochShapes_(lessons.epochShapes) {}

    /// Appends the line's numbers. Null if its shape is not known yet.
    const LineShape* find(std::string_view line, std::vector<LineNumber>& numbers, ShapeGuesser& guesser) const;

    /// For a line that `find` did not know. A shape that says nothing is kept only when it comes again, and so
    /// is one that differs from a known one only in the text after its last number: until then, it is that one.
    const LineShape* add(std::string_view line, std::span<const LineNumber> numbers);
    /// The same for a line that may be cut short, from which nothing is to be learned. It lasts until the next call.
    const LineShape* addForNow(std::string_view line, std::span<const LineNumber> numbers);

    const LineShape& operator[](std::size_t id) const { return shapes_[id]; }
    std::size_t size() const { return shapes_.size(); }

private:
    static std::string keyOf(std::string_view line, std::span<const LineNumber> numbers);

    ShapeMeaning meaningFor(const std::string& key, std::string_view line, std::span<const LineNumber> numbers) const;
    const LineShape* shapeBeforeFreeText(std::string_view key, const ShapeMeaning& meaning) const;

    std::set<std::string> risingKeys_, epochShapes_;
    std::deque<LineShape> shapes_;
    std::unordered_map<std::string_view, const LineShape*> byKey_, byHead_;
    std::unordered_set<std::size_t> seenOnce_;
    std::optional<LineShape> forNow_;
};

}  // namespace trialview
