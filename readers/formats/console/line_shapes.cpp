#include "readers/formats/console/line_shapes.h"

#include <cstring>
#include <utility>

#include "readers/formats/console/short_text.h"
#include "readers/storage/limits.h"

namespace trialview {
namespace {

constexpr bool isSpace(char c) { return c == ' ' || c == '\t'; }

/// Numbers are padded next to these marks, and the spaces there change nothing.
bool isPaddedAfter(char c) { return contains(":=[(/|,{]#", {&c, 1}); }
bool isPaddedBefore(char c) { return contains(",;|)]/(:", {&c, 1}); }

/// A shape's key up to its last number, if it has results and then words. Otherwise empty.
std::string_view headOf(std::string_view key, const ShapeMeaning& meaning) {
    const std::string_view head = key.substr(0, key.find_last_of("\r\n", key.size() - 2));
    return meaning.hasMeasure && contains(key.substr(head.size()), " ") ? head : "";
}

}  // namespace

LineShape::Gap LineShape::gapAt(std::string_view line, std::span<const LineNumber> numbers, std::size_t index) {
    const bool isLast = index == numbers.size();
    const std::size_t begin = index == 0 ? 0 : numbers[index - 1].end;
    const std::string_view whole = line.substr(begin, (isLast ? line.size() : numbers[index].begin) - begin);
    const std::size_t first = std::min(whole.find_first_not_of(" \t"), whole.size());
    const std::string_view text = whole.substr(first, whole.find_last_not_of(" \t") + 1 - first);
    const auto spacesIf = [](bool some) { return some ? Spaces::Some : Spaces::None; };

    Gap gap{std::string(text)};
    gap.isBeforeClock = !isLast && numbers[index].form == LineNumber::Form::Clock;
    if (index > 0 && (text.empty() ? !isLast : !isPaddedBefore(text.front()))) gap.before = spacesIf(first > 0);
    if (!isLast && !text.empty() && !isPaddedAfter(text.back())) gap.after = spacesIf(isSpace(whole.back()));
    return gap;
}

LineShape::LineShape(std::size_t id, std::string key, std::string_view line, std::span<const LineNumber> numbers,
                     ShapeMeaning meaning)
    : id_(id), key_(std::move(key)), meaning_(std::move(meaning)) {
    for (std::size_t i = 0; i <= numbers.size(); ++i) gaps_.push_back(gapAt(line, numbers, i));
}

bool LineShape::match(std::string_view line, std::vector<LineNumber>& numbers) const {
    const std::size_t had = numbers.size();
    std::size_t at = 0;
    const auto skip = [&](Spaces wanted) {
        const std::size_t from = at;
        while (at < line.size() && isSpace(line[at])) ++at;
        return wanted == Spaces::Any || (wanted == Spaces::Some) == (at > from);
    };
    for (const Gap& gap : gaps_) {
        if (!skip(gap.before) || line.size() - at < gap.text.size()) break;
        if (!gap.text.empty()) {
            if (!isSameShortText(line.substr(at, gap.text.size()), gap.text)) break;
            at += gap.text.size();
            if (!skip(gap.after)) break;
        }
        if (&gap == &gaps_.back()) {
            if (at == line.size()) return true;
            break;
        }
        LineNumber& number = numbers.emplace_back();
        if (!takeNumberAt(line, at, number) || (number.form == LineNumber::Form::Clock) != gap.isBeforeClock) break;
        at = number.end;
    }
    numbers.resize(had);
    return false;
}

void ShapeGuesser::note(const LineShape& shape) {
    if (following_.size() <= last_) following_.resize(last_ + 1);
    following_[last_] = &shape;
    last_ = shape.id();
}

std::string ShapeTable::keyOf(std::string_view line, std::span<const LineNumber> numbers) {
    std::string key;
    key.reserve(line.size());
    for (std::size_t i = 0; i <= numbers.size(); ++i) {
        const LineShape::Gap gap = LineShape::gapAt(line, numbers, i);
        key.append(gap.before == LineShape::Spaces::Some ? 1 : 0, ' ').append(gap.text);
        key.append(gap.after == LineShape::Spaces::Some ? 1 : 0, ' ').push_back(gap.isBeforeClock ? '\r' : '\n');
    }
    return key;
}

const LineShape* ShapeTable::find(std::string_view line, std::vector<LineNumber>& numbers,
                                  ShapeGuesser& guesser) const {
    const LineShape* shape = guesser.guess();
    if (shape == nullptr || !shape->match(line, numbers)) {
        const std::size_t had = numbers.size();
        findNumbers(line, numbers);
        const auto found = byKey_.find(keyOf(line, std::span(numbers).subspan(had)));
        if (found == byKey_.end()) return nullptr;
        shape = found->second;
    }
    guesser.note(*shape);
    return shape;
}

ShapeMeaning ShapeTable::meaningFor(const std::string& key, std::string_view line,
                                    std::span<const LineNumber> numbers) const {
    ShapeMeaning meaning = meaningOf(line, numbers, risingKeys_);
    if (!epochShapes_.contains(key)) return meaning;
    if (const auto heading = std::exchange(meaning.loneCount, std::nullopt)) {
        meaning.epoch = heading->number;
        meaning.opensEpoch = true;
    } else if (!meaning.counts.empty()) {
        meaning.epoch = std::exchange(meaning.counts, {}).front().number;
    }
    return meaning;
}

// A sample of generated text or a file's name after the results makes each line unlike the others.
const LineShape* ShapeTable::shapeBeforeFreeText(std::string_view key, const ShapeMeaning& meaning) const {
    const auto found = byHead_.find(headOf(key, meaning));
    return found != byHead_.end() && found->second->meaning() == meaning ? found->second : nullptr;
}

const LineShape* ShapeTable::add(std::string_view line, std::span<const LineNumber> numbers) {
    if (shapes_.size() >= limits::lineShapes) return addForNow(line, numbers);
    std::string key = keyOf(line, numbers);
    ShapeMeaning meaning = meaningFor(key, line, numbers);
    if (const LineShape* like = shapeBeforeFreeText(key, meaning); like != nullptr || !meaning.saysAnything()) {
        if (seenOnce_.size() >= limits::lineShapes) seenOnce_.clear();
        if (seenOnce_.insert(std::hash<std::string>{}(key)).second) return like;
    }
    const LineShape& shape = shapes_.emplace_back(shapes_.size(), std::move(key), line, numbers, std::move(meaning));
    byKey_.emplace(shape.key(), &shape);
    if (const std::string_view head = headOf(shape.key(), shape.meaning()); !head.empty()) byHead_[head] = &shape;
    return &shape;
}

const LineShape* ShapeTable::addForNow(std::string_view line, std::span<const LineNumber> numbers) {
    const std::string key = keyOf(line, numbers);
    ShapeMeaning meaning = meaningFor(key, line, numbers);
    if (const LineShape* like = shapeBeforeFreeText(key, meaning)) return like;
    return &forNow_.emplace(limits::lineShapes, "", line, numbers, std::move(meaning));
}

}  // namespace trialview
