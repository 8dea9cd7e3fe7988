#pragma once

#include <set>

#include "readers/formats/records/epoch_counts.h"
#include "readers/formats/records/record_plan.h"
#include "readers/kit/content_builder.h"

namespace trialview {

/// Turns a file's records into points: finds each one's step, mode and series.
class RecordPoints {
public:
    enum class Source : std::uint8_t { Table, Json };

    /// What later records showed about earlier ones.
    struct Lessons {
        std::set<std::string, std::less<>> labels;  ///< Keys whose text tells rows of one step apart.
        std::set<std::string, std::less<>> noLabels, noCounters;
        std::set<std::string, std::less<>> batchCounters;  ///< Keys whose number rises over the rows of one epoch.
        bool evaluationCountStands = false;
    };
    struct Setup {
        Source source = Source::Json;
        RecordPlan plan;
        std::string prefix;  ///< Of every name.
        Lessons lessons;
    };

    explicit RecordPoints(Setup setup) : setup_(std::move(setup)) {}

    /// False if the record has no step or epoch. A table's fields must have their numbers read.
    bool add(Fields fields, ContentBuilder& builder);
    /// For a table, whose keys change only with its header: the next records have those of `fields`.
    void useKeys(Fields fields);
    void finish(ContentBuilder& builder) const;

    /// Whether a lesson was learned. The records must then be read again with `setup`, and no more are taken.
    bool mustRestart() const { return mustRestart_; }
    const Setup& setup() const { return setup_; }
    bool hasBegun() const { return records_ > 0; }

    /// What a key counts under the plan.
    Counter counterOf(std::string_view key) const;

private:
    static constexpr std::size_t none = ~std::size_t{0};

    struct Track {
        ContentBuilder::TrackId id = 0;
        std::optional<std::int64_t> lastStep;
        std::int64_t highestStep = std::numeric_limits<std::int64_t>::min();
        std::uint64_t lastBits = 0;
        std::size_t pointsBehind = 0;
        bool hasOwnSteps = false, sharesSteps = false, hasRisen = false, differsAtOneStep = false;
    };
    struct Key {
        std::string name;
        Counter counter = Counter::None;
        bool isPlainCounter = false;  ///< No series, even where another counter gives the step.
        bool isTime = false, isMode = false, isName = false, isValue = false, isLabel = false, mayBeLabel = false;
        bool isIgnored = false, mayCountBatches = false;
        bool isOnlyValue = false;  ///< None of the above.
        bool hasCounted = false, hasMoved = false;
        std::size_t lostTo = none;
        double lastCount = notANumber;
        std::string text;
        std::size_t textChanges = 0, changedAt = none;
        std::size_t track = none, variant = none;
    };
    /// What a record says besides its values. Positions are among its fields.
    struct Head {
        std::size_t stepAt = none, epochAt = none, nameAt = none, valueAt = none;
        std::int64_t step = 0;
        double epoch = notANumber, time = notANumber;
        Mode mode = Mode::Global;
        bool hasOwnStep = false;
    };

    std::size_t keyNamed(std::string_view name);
    Key& keyAt(std::size_t position) { return keys_[slots_[position]]; }
    std::optional<double> numberIn(const JsonField& field) const;
    Head readHead(Fields fields);
    void noteCounter(Fields fields, std::size_t position, double count, Head& head);
    void noteText(Key& key, std::string_view text, Head& head);
    bool place(Fields fields, Head& head);
    std::int64_t evaluationStep(Head& head, std::int64_t count, bool mayRestart);
    std::size_t variantOf(Mode mode);
    std::size_t trackOf(std::string_view name, Mode mode, ContentBuilder& builder);
    void addPoint(Track& track, double value, const Head& head, ContentBuilder& builder);
    void noteSharedStep(Track& track, std::int64_t step);
    void learn(std::set<std::string, std::less<>>& lesson, const std::string& key);

    Setup setup_;
    bool mustRestart_ = false;
    std::size_t records_ = 0;

    std::vector<Key> keys_;
    TextMap<std::size_t> keyPositions_;
    std::vector<std::size_t> slots_;  ///< The keys of the record before, which the next one mostly repeats.
    std::vector<Track> tracks_;
    /// A sample of the steps that a track came back to.
    std::vector<std::pair<ContentBuilder::TrackId, std::int64_t>> revisits_;
    std::unordered_map<ContentBuilder::TrackId, std::size_t> trackPositions_;
    std::string label_;
    TextMap<std::size_t> labels_;
    bool sharesStepsUnlabelled_ = false;

    EpochCounts counts_;
    std::optional<std::int64_t> latestStep_, trainingStep_;
    double trainingEpoch_ = notANumber;
    struct Evaluation {
        std::int64_t count, trainingStep;
    };
    std::array<std::optional<Evaluation>, allModes.size()> evaluations_;
};

}  // namespace trialview
