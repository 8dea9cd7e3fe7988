#include "fuzz_target.h"
#include "model/compare/name_params.h"
#include "model/compare/selection.h"

namespace trialview::fuzz {
namespace {

RunPtr smallRun() {
    const auto at = [](std::int64_t step, double value) {
        return Point{step, step, notANumber, notANumber, Number(value)};
    };
    return std::make_shared<const Run>(Run{
        .name = "lr=0.1",
        .scalars = {{{"loss", "loss", "", Mode::Train}, Points::from({at(0, 2), at(5, notANumber), at(9, 1)})},
                    {{"val_loss", "loss", "", Mode::Eval}, Points::from({at(1, 3), at(2, -infinity)}), 0}},
    });
}

const bool addedExpression = addTarget("expression", [](std::string_view bytes) {
    const std::string text(bytes);
    const Selection selection =
        selectRuns({smallRun()}, {.filter = text, .sortBy = text, .derived = {{"d", text}}}, {});
    selection.evaluator.series(selection.runs.front(), "d");
    for (const SelectionProblem& problem : selection.problems) problem.error.pointingInto(text);
    paramsInName(text);
});

}  // namespace
}  // namespace trialview::fuzz
