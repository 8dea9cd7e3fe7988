#pragma once

#include <span>

#include "model/naming/counters.h"
#include "readers/formats/records/cells.h"
#include "readers/kit/json_fields.h"

// A record is a row of a table or a JSON object: numbers and texts under keys.
namespace trialview {

using Fields = std::span<const JsonField>;

/// The number of a field, which JSON may have in a string, wrapped or with a unit. Not for a table's cells.
inline std::optional<double> wrappedNumberOf(const JsonField& field) {
    return field.isNumber ? field.number : parseDouble(bareNumber(field.text));
}

/// A word that counts only where its numbers rise, such as `Epochs`, `episode` or pandas' empty header.
struct LooseCounter {
    Counter kind = Counter::None;
    std::size_t order = 0;  ///< Of several, the lowest counts.
};
LooseCounter looseCounterNamed(std::string_view name);

/// A measure that is followed over training, unlike a score for each class or a point of a ROC curve.
bool namesCurve(std::string_view name);
/// The keys of a long-form record: `{"key": "loss", "value": 0.5}`.
bool isNameHeading(std::string_view key);
bool isValueHeading(std::string_view key);

/// What gives a file's records their steps.
struct RecordPlan {
    enum class Axis : std::uint8_t { Counters, LooseCounter, RowNumber };

    Axis axis = Axis::Counters;
    std::string key;  ///< The loose counter; for row numbers, a key that every record has.
    /// For a file of bare numbers, which its own name stands in for.
    std::vector<std::string> headings;
    char separator = ',';
};

/// Tells training's records from a data set's, by the first of them.
class RecordSample {
public:
    static constexpr std::size_t enough = 200;

    void add(Fields fields);

    /// Records with a number under a sure counter.
    std::size_t counted() const { return counted_; }
    /// Whether a key, or a name in a long-form record, is that of a loss or score.
    bool hasMeasure() const { return hasMeasure_; }
    bool hasText() const;
    /// For records with no sure counter. Nothing unless they look like a history of training, for which less
    /// is asked of those under a key such as `train`.
    std::optional<RecordPlan> loosePlan(bool isUnderMode = false) const;

private:
    struct Key {
        std::string name;
        bool isCounter = false;
        std::size_t numbers = 0, texts = 0, rises = 0, falls = 0;
        bool whole = true;
        double last = notANumber;
    };

    bool isMostlyMeasures(bool strictly) const;

    std::vector<Key> keys_;
    TextMap<std::size_t> positions_;
    std::size_t records_ = 0, counted_ = 0;
    bool hasMeasure_ = false;
};

}  // namespace trialview
