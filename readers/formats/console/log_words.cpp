#include "readers/formats/console/log_words.h"

#include "model/naming/foreign_words.h"
#include "model/naming/roles.h"
#include "model/util/text.h"

namespace trialview {
namespace {

using Rank = ShapeMeaning::Rank;

std::string_view lastWordOf(std::string_view words) { return words.substr(words.rfind(' ') + 1); }

std::optional<Rank> rankOf(Counter counter) {
    switch (counter) {
        case Counter::Iteration: return Rank::Iteration;
        case Counter::Step: return Rank::Step;
        case Counter::JobStep: return Rank::Job;
        case Counter::Timesteps: return Rank::Timesteps;
        default: return std::nullopt;
    }
}

/// `batch_index` and `cur_epoch` are the names of variables that count.
std::string_view withoutIndexWords(std::string_view word) {
    const std::size_t joint = word.find('_');
    if (joint == std::string_view::npos) return word;
    const std::string_view first = word.substr(0, joint), second = word.substr(joint + 1);
    if (isOneOf(second, {"", "id", "idx", "index", "i", "no", "num", "number"})) return first;
    return isOneOf(first, {"cur", "curr", "current", "now", "i"}) ? second : word;
}

std::optional<CounterKey> counterWordOf(std::string_view word, bool opensLine) {
    word = afterChinese(word);
    if (word.ends_with('.') || word.ends_with('-')) word.remove_suffix(1);
    const Counter counter = counterNamed(word);
    if (const auto rank = rankOf(counter)) return CounterKey{false, *rank};
    if (counter == Counter::Epoch) return CounterKey{true, Rank::Step};
    if (isForeignEpoch(word)) return CounterKey{true, Rank::Step};
    word = withoutIndexWords(word);
    if (isOneOf(word, {"epoch", "epoc", "epcoh"}) || (opensLine && isOneOf(word, {"ep", "epo", "epochs", "pass"})))
        return CounterKey{true, Rank::Loose};
    if (isOneOf(word, {"episode", "episodes", "round", "generation"})) return CounterKey{false, Rank::Episode};
    if (isOneOf(word, {"steps",    "iters",     "iterations",    "it",        "itr",       "iter",       "iteration",
                       "step",     "update",    "updates",       "batch",     "batches",   "minibatch",  "mini-batch",
                       "timestep", "timesteps", "num_timesteps", "num_steps", "total_it",  "total_step", "total_iter",
                       "g_step",   "global_t",  "idx",           "iterate",   "itteration"}) ||
        isForeignStep(word))
        return CounterKey{false, Rank::Loose};
    if (opensLine && isOneOf(word, {"sample", "image", "example", "tick", "gen", "cycle"}))
        return CounterKey{false, Rank::Loose};
    if (opensLine && isOneOf(word, {"s", "t", "i", "n"})) return CounterKey{false, Rank::Bare};
    return std::nullopt;
}

}  // namespace

std::optional<Mode> modeAnnouncedBy(std::string_view word) {
    if (isOneOf(word, {"evaluation", "evaluating", "evaluate", "validating", "validate", "evaluated", "vali", "evl"}))
        return Mode::Eval;
    if (isOneOf(word, {"held-out", "heldout", "holdout", "validación", "validacion", "validação", "validierung"}))
        return Mode::Eval;
    if (isOneOf(word, {"entrenamiento", "treino", "treinamento"})) return Mode::Train;
    // Common slips.
    if (isOneOf(word, {"vaild", "vaildation", "valdation", "validaton"})) return Mode::Eval;
    if (isOneOf(word, {"trained", "trainning", "traning"})) return Mode::Train;
    if (isOneOf(word, {"test-set", "testset"})) return Mode::Test;
    const auto mode = modeOfWord(word);
    return mode == Mode::Global || mode == Mode::Predict ? std::nullopt : mode;
}

std::optional<Mode> modeShortenedTo(std::string_view word) {
    if (isOneOf(word, {"tr", "trn"})) return Mode::Train;
    if (isOneOf(word, {"va", "vl", "vld", "cv"})) return Mode::Eval;
    return isOneOf(word, {"te", "tst"}) ? std::optional(Mode::Test) : std::nullopt;
}

Remark remarkIn(std::string_view word) {
    if (isOneOf(word, {"best",      "better",   "improved",      "improve",   "improving", "improvement", "decreased",
                       "increased", "early",    "earlystopping", "loaded",    "loading",   "load",        "resume",
                       "resumed",   "resuming", "restored",      "restoring", "previous",  "lowest",      "highest",
                       "skipping",  "reducing", "adjusting",     "next"}))
        return Remark::Quotes;
    if (isOneOf(word, {"save", "saved", "saving", "checkpoint", "checkpoints", "snapshot", "snapshotting"}))
        return Remark::Saves;
    if (isOneOf(word, {"end", "ended", "ends", "done", "finish", "finished", "complete", "completed", "took"}))
        return Remark::Ends;
    return Remark::None;
}

bool namesExtreme(std::string_view key) {
    return isOneOf(key.substr(0, key.find_first_of(" _.")), {"min", "max", "minimum", "maximum", "peak"}) &&
           namesMeasure(key);
}

bool namesMeanScore(std::string_view key) {
    return mentionsAny(key, {"score"}) && mentionsAny(key, {"avg", "mean", "average"});
}

bool isOrdinalEnding(std::string_view unit) { return isOneOf(unit, {"st", "nd", "rd", "th"}); }

bool isLogLevel(std::string_view word) {
    return word == "INFO" || word == "DEBUG" || word == "WARNING" || word == "WARN" || word == "CRITICAL";
}

bool isUnit(std::string_view word) {
    const std::size_t slash = word.find('/');
    if (slash != std::string_view::npos)
        return isUnit(word.substr(0, slash)) || isOneOf(word.substr(slash + 1), {"s", "sec", "second"});
    return isOneOf(word, {"s", "ms", "us", "sec", "secs", "seconds", "min", "mins", "minutes", "hour", "hours", "day",
                          "days", "kb", "mb", "gb", "mib", "gib", "db"});
}

bool isLargeTimeUnit(std::string_view word) {
    return isOneOf(word, {"d", "day", "days", "h", "hr", "hrs", "hour", "hours", "m", "min", "mins", "minutes"});
}

bool isCostInTime(std::string_view key, std::string_view unit) {
    const bool isTime = isOneOf(unit, {"s", "ms", "sec", "secs", "seconds"}) || isLargeTimeUnit(unit);
    return mentionsAny(key, {"cost"}) && (isTime || mentionsAny(key, {"time"}));
}

bool isCountedThing(std::string_view word) { return isOneOf(word, {"batches", "steps", "iters", "iterations"}); }

bool isCountedNoun(std::string_view word) {
    return isCountedThing(word) ||
           isOneOf(word, {"epochs", "episodes", "rounds", "updates", "samples", "images", "examples", "games", "runs"});
}

bool isOfAnyMode(std::string_view key) { return mentionsAny(key, {"lr", "rate", "time", "elapsed"}); }

bool namesPartOfJob(std::string_view word) {
    return isOneOf(word, {"fold", "run", "trial", "seed", "stage", "task", "client", "rank", "class", "layer", "worker",
                          "agent", "node", "user", "model", "subject"});
}

bool namesPartOfResult(std::string_view word) {
    return isOneOf(word, {"class", "label", "category", "client", "user", "agent", "task", "layer", "horizon",
                          "dataset", "domain"});
}

bool isFunctionWord(std::string_view word) {
    return isOneOf(word,
                   {"a",  "the",  "at",    "to",   "for",  "in", "of",  "from", "with", "by",    "on",      "and",
                    "or", "than", "after", "over", "into", "as", "has", "have", "be",   "about", "version", "reached"});
}

bool isNumberWrapper(std::string_view word) {
    word.remove_prefix(word.rfind('.') + 1);
    return isOneOf(word, {"tensor", "array", "devicearray", "variable", "metatensor", "float", "float16", "float32",
                          "float64", "int32", "int64"});
}

bool isFixedSettingName(std::string_view key) {
    return key.starts_with("--") || key.ends_with("_every") || key.ends_with("_interval") ||
           key.ends_with("_token_id") || key.ends_with("_seed") ||
           isOneOf(key, {"seed", "batch_size", "batchsize", "batch size", "epochs", "num_epochs", "n_epochs",
                         "max_epochs", "num_workers", "hidden_size", "max_steps", "max_length", "warmup_steps",
                         "gradient_accumulation_steps"});
}

bool isSettingName(std::string_view key) {
    return isFixedSettingName(key) || isOneOf(key, {"v_num", "weight_decay", "momentum", "dropout", "gamma"});
}

bool isOptimised(std::string_view key) {
    return mentionsAny(key, {"loss", "reward", "cost", "ppl", "perplex", "elbo", "损失"});
}

bool announcesSettings(std::string_view words) {
    const std::size_t dashes = words.find(" --");
    const bool hasFlag = dashes != std::string_view::npos && dashes + 3 < words.size() && isLetter(words[dashes + 3]);
    return hasFlag || mentionsAny(words, {"args", "argument", "config", "setting", "param", "option", "python "});
}

bool isDockerInstruction(std::string_view word) {
    constexpr std::array<std::string_view, 12> instructions{
        "FROM", "RUN", "ENV", "ARG", "COPY", "ADD", "CMD", "WORKDIR", "LABEL", "EXPOSE", "USER", "HEALTHCHECK"};
    return std::ranges::find(instructions, word) != instructions.end();
}

double scaleOfSuffix(std::string_view suffix, std::string_view key, bool isRate) {
    if (suffix == "K" || suffix == "k") return 1e3;
    const bool countsThings = isRate || mentionsAny(key, {"step", "iter", "tok", "sampl", "smpl", "param", "frame"});
    if (!countsThings) return 1;
    if (suffix == "M") return 1e6;
    return suffix == "G" || suffix == "B" ? 1e9 : 1;
}

std::optional<CounterKey> counterKeyOf(std::string_view key, bool opensLine) {
    // `Epoch number 3`
    if (isOneOf(lastWordOf(key), {"is", "no.", "num", "number", "nr", "i", "id", "idx", "index"}) && contains(key, " "))
        key = key.substr(0, key.rfind(' '));
    std::string_view word = lastWordOf(key);
    std::string_view before = trimmed(key.substr(0, key.size() - word.size()));
    if (const std::string_view both = key.substr(before.size() - lastWordOf(before).size());
        !before.empty() && counterNamed(both) >= Counter::JobStep && !modeAnnouncedBy(lastWordOf(before))) {
        word = both;
        before = trimmed(key.substr(0, key.size() - both.size()));
    }
    // Totals, settings and durations.
    const bool isNoCounter =
        isOneOf(lastWordOf(before), {"per", "/", "max", "maximum", "warmup", "every", "num", "each", "one", "last",
                                     "final", "start", "skipped", "time", "fps"}) ||
        mentionsAny(before, {"number of", "total"});
    auto counter = isNoCounter ? std::nullopt : counterWordOf(word, opensLine && before.empty());
    if (!counter) return std::nullopt;
    // `accumulation steps` counts nothing, and `train batch` does.
    const bool isQualified = !before.empty() && !modeAnnouncedBy(lastWordOf(before)) && word.ends_with('s');
    if (isQualified && counter->rank < Rank::Iteration) return std::nullopt;
    counter->word = word;
    counter->before = before;
    return counter;
}

}  // namespace trialview
