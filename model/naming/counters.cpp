#include "model/naming/counters.h"

#include "model/naming/mode.h"
#include "model/naming/name_rules.h"

namespace trialview {
namespace {

Counter counterSpelled(std::string_view word) {
    static constexpr NameRule<Counter> table[]{
        {Counter::Epoch, Where::Whole, "epoch epoch_# epoch# epoch_no epoch_no. epoch_number"},
        {Counter::Iteration, Where::Whole, "iter iteration numiters"},  // The last is from Caffe's parse_log.
        {Counter::Step, Where::Whole, "step _step"},
        {Counter::JobStep, Where::Whole, "global_step globalstep global_steps current_steps current_step"},
        {Counter::JobStep, Where::Whole, "num_updates training_iteration"},
        {Counter::Timesteps, Where::Whole, "total_timesteps"},
    };
    std::string spelling(word);
    std::ranges::replace(spelling, ' ', '_');
    return guessFrom(spelling, table, Counter::None);
}

}  // namespace

Counter counterNamed(std::string_view name) {
    if (const Counter plain = counterSpelled(name); plain != Counter::None) return plain;
    const std::size_t slash = name.rfind('/');
    if (slash != std::string_view::npos) {
        const Counter grouped = counterSpelled(name.substr(slash + 1));
        // Before a plain word, the slash mostly means "per": `ms/step`, `loss/epoch`.
        const std::string_view group = name.substr(0, slash);
        const bool isGroup = grouped >= Counter::JobStep || modeOfWord(group) || isOneOf(group, {"trainer", "misc"});
        return isGroup ? grouped : Counter::None;
    }
    const MarkedName marked = splitModeMarker(name);
    return name.ends_with(marked.metric) ? counterSpelled(marked.metric) : Counter::None;
}

}  // namespace trialview
