#include "app/cli/figure_flags.h"

#include <fmt/ranges.h>

#include <filesystem>

#include "app/util/qt_text.h"

namespace trialview {
namespace {

/// A PNG's size is in its own pixels.
void takePixels(const Options& options, FigureStyle& style, std::size_t charts) {
    if (!options.width && !options.height) return;
    constexpr double usualDpi = 96;
    const bool png = equalsIgnoringCase(std::filesystem::path(options.output).extension().native(), ".png");
    const double usualWidth = withSize({}, charts).width * usualDpi / pointsPerInch;
    style.dpi = options.dpi.value_or(png && options.width && *options.width < 1.5 * usualWidth ? 96 : 192);
    const double scale = pointsPerInch / (png ? style.dpi : usualDpi);
    style.width = options.width.value_or(0) * scale;
    style.height = options.height.value_or(0) * scale;
}

Result<void> takeWords(const FigureFlags& flags, FigureStyle& style, std::size_t charts) {
    for (const auto& [flag, texts, word] : {std::tuple("--title", &flags.titles, &PanelWords::title),
                                            {"--x-label", &flags.xLabels, &PanelWords::x},
                                            {"--y-label", &flags.yLabels, &PanelWords::y}}) {
        if (texts->size() > charts)
            return failure("{} is given {} times, for {}", flag, texts->size(), counted(charts, "chart"));
        const std::size_t count = texts->size() == 1 && word != &PanelWords::title ? charts : texts->size();
        style.panels.resize(std::max(style.panels.size(), count));
        for (std::size_t i = 0; i < count; ++i) style.panels[i].*word = (*texts)[i % texts->size()];
    }
    return {};
}

/// Labels have `=` in them too, so the longest that fits is meant.
Result<std::pair<std::string, std::string>> entryAndValue(std::string_view flag, const std::string& text,
                                                          const std::vector<FigureEntry>& entries) {
    std::string key;
    std::vector<std::string> known;
    for (const FigureEntry& entry : entries) {
        if (text.starts_with(entry.key + "=") && entry.key.size() > key.size()) key = entry.key;
        constexpr std::size_t mostListed = 30;
        if (known.size() < mostListed) known.push_back("'" + printable(entry.key) + "'");
    }
    if (!key.empty()) return std::pair(key, text.substr(key.size() + 1));
    return failure("{}: '{}' does not begin with a label of the legend and '='; it has {}", flag, printable(text),
                   known.empty() ? "none" : joined(known, ", "));
}

Result<void> takeLooks(const FigureFlags& flags, FigureStyle& style, const std::vector<FigureChart>& charts) {
    if (flags.labels.empty() && flags.colors.empty() && flags.dashes.empty()) return {};
    const std::vector<FigureEntry> entries = FigureContent(charts, style).allEntries();
    for (const auto& [flag, texts] :
         {std::pair("--label", &flags.labels), {"--color", &flags.colors}, {"--dash", &flags.dashes}}) {
        for (const std::string& text : *texts) {
            const auto parts = entryAndValue(flag, text, entries);
            if (!parts) return tl::make_unexpected(parts.error());
            const auto& [key, value] = *parts;
            CurveLook& look = style.curves[key];
            if (texts == &flags.labels) {
                look.label = value;
            } else if (texts == &flags.colors) {
                const QColor color = QColor::fromString(qt(value));
                if (!color.isValid()) return failure("--color: '{}' is no colour", printable(value));
                if (std::ranges::find(entries, key, &FigureEntry::key)->isOfDashes)
                    return failure("--color: '{}' is shown by its dashes; add --whole-labels", printable(key));
                look.rgb = color.rgb() & RGB_MASK;
            } else {
                look.dash = std::ranges::find(dashWords, lowered(value)) - dashWords.begin();
                if (look.dash == dashWords.size())
                    return failure("--dash: '{}' is not one of {}", printable(value), fmt::join(dashWords, ", "));
            }
        }
    }
    return {};
}

}  // namespace

Result<FigureStyle> styleFromFlags(const Options& options, FigureStyle style, const std::vector<FigureChart>& charts) {
    const FigureFlags& flags = options.figure;
    if (flags.preset) std::ranges::find(figurePresets, *flags.preset, &FigurePreset::name)->applyTo(style);
    if (flags.size) {
        const auto size = parseFigureSize(*flags.size);
        if (!size) return failure("--size: {}", size.error());
        if (options.width || options.height) return failure("--size excludes --width and --height");
        std::tie(style.width, style.height) = *size;
        style.dpi = 300;
    }
    const auto take = [](auto& setting, const auto& flag) { setting = flag.value_or(setting); };
    take(style.dpi, options.dpi);
    takePixels(options, style, charts.size());
    take(style.fontSize, flags.fontSize);
    take(style.font, flags.font);
    if (flags.rows || flags.columns)
        std::tie(style.rows, style.columns) = std::pair(flags.rows.value_or(0), flags.columns.value_or(0));
    if (flags.rows && flags.columns && style.rows * style.columns < charts.size())
        return failure("--rows and --columns leave no room for {}", counted(charts.size(), "chart"));
    take(style.shareX, flags.shareX);
    take(style.shareY, flags.shareY);
    take(style.letters, flags.letters);
    take(style.notes, flags.notes);
    take(style.counts, flags.counts);
    take(style.wholeLabels, flags.wholeLabels);
    style.dark = style.dark || options.dark;
    if (flags.legend)
        style.legend = static_cast<LegendPlace>(std::ranges::find(legendWords, *flags.legend) - legendWords.begin());
    return takeWords(flags, style, charts.size()).and_then([&] { return takeLooks(flags, style, charts); }).map([&] {
        return style;
    });
}

}  // namespace trialview
