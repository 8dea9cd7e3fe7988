#include "readers/kit/format_list.h"

namespace trialview {
namespace {

template <class Pattern>
std::vector<Pattern> patternsOf(const std::vector<const Format*>& formats, std::vector<Pattern> Format::*kind) {
    std::vector<Pattern> patterns;
    for (const Format* format : formats) std::ranges::copy(format->*kind, std::back_inserter(patterns));
    return patterns;
}

}  // namespace

FormatList::FormatList(std::vector<const Format*> formats)
    : formats_(std::move(formats)),
      filter_(patternsOf(formats_, &Format::files), patternsOf(formats_, &Format::folders)) {
    for (const Format* format : formats_) {
        const auto& [reason, glob] = format->refusal;
        if (reason.empty()) continue;
        // A file that is opened by name may be packed, whatever the walk would take.
        if (!glob.empty()) {
            refusals_.emplace_back(Glob(std::string(glob) + "{,.gz}"), reason);
            continue;
        }
        for (const FilePattern& pattern : format->files) refusals_.emplace_back(Glob(pattern.glob + "{,.gz}"), reason);
    }
}

std::size_t FormatList::positionOf(const Format* format) const {
    return static_cast<std::size_t>(std::ranges::find(formats_, format) - formats_.begin());
}

OpenedReader FormatList::open(const Probe& probe) const {
    for (const Format* format : formats_) {
        if (ReaderPtr reader = format->open != nullptr ? format->open(probe) : nullptr)
            return {std::move(reader), format};
    }
    return {};
}

std::string FormatList::description() const {
    std::vector<std::string> kinds;
    for (const Format* format : formats_) {
        if (!format->description.empty()) kinds.emplace_back(format->description);
    }
    if (kinds.size() > 1) kinds.back().insert(0, "and ");
    return joined(kinds, ", ");
}

std::string_view FormatList::whatWasLacking(std::string_view name) const {
    const auto found = std::ranges::find_if(refusals_, [&](const auto& entry) { return entry.first.matches(name); });
    return found != refusals_.end() ? found->second : "no values";
}

}  // namespace trialview
