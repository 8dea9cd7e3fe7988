#include "app/figure/curve_looks.h"

#include "app/charts/line_plot.h"
#include "app/util/qt_text.h"
#include "model/naming/name_settings.h"

namespace trialview {
namespace {

using Ranks = std::map<std::string, std::size_t, NaturalOrder>;

/// `lr=0.1` and `width=64`, where the label has just these two.
std::vector<std::string> halvesOf(const std::string& label) {
    std::vector<std::string> halves;
    for (const auto& [key, value] : settingsInName(label)) halves.push_back(fmt::format("{}={}", key, value));
    const bool isAll = halves.size() == 2 && label.size() <= halves[0].size() + halves[1].size() + 2;
    return isAll ? halves : std::vector<std::string>();
}

/// Fifteen groups by five rates and three widths need five colours and three dashes.
class TwoParams {
public:
    explicit TwoParams(const std::vector<std::vector<Curve>>& all) {
        std::set<std::string_view> labels;
        for (const std::vector<Curve>& curves : all) {
            for (const Curve& curve : curves) {
                const std::vector<std::string> halves = halvesOf(curve.legendLabel);
                if (halves.empty() || !curve.styleLabel.empty()) return;
                labels.insert(curve.legendLabel);
                values_[0][halves[0]];
                values_[1][halves[1]];
            }
        }
        colored_ = values_[1].size() > values_[0].size() ? 1 : 0;
        for (Ranks& ranks : values_) {
            std::size_t next = 0;
            for (auto& [value, rank] : ranks) rank = next++;
        }
        holds_ =
            labels.size() > values_[0].size() + values_[1].size() && values_[1 - colored_].size() <= dashWords.size();
    }

    void restyle(Curve& curve) const {
        if (!holds_) return;
        const std::vector<std::string> halves = halvesOf(curve.legendLabel);
        const Ranks& colors = values_[colored_];
        curve.legendLabel = halves[colored_];
        curve.color = colors.at(curve.legendLabel);
        curve.shade.reset();
        if (parseDouble(curve.legendLabel.substr(curve.legendLabel.find('=') + 1)) || colors.size() > paletteSize)
            curve.shade = static_cast<double>(curve.color) / static_cast<double>(colors.size() - 1);
        curve.styleLabel = halves[1 - colored_];
        curve.style = values_[1 - colored_].at(curve.styleLabel);
    }

private:
    std::array<Ranks, 2> values_;
    std::size_t colored_ = 0;
    bool holds_ = false;
};

bool hasSeveralDashes(const std::vector<Curve>& curves) {
    return std::ranges::adjacent_find(curves, std::not_equal_to(), &Curve::styleLabel) != curves.end();
}

/// Dashes that tell nothing apart in any chart only make a curve harder to follow. The title then names the mode.
void dropDashes(ChartData& data, std::vector<Curve>& curves) {
    if (curves.empty()) return;
    const std::string label = curves.front().styleLabel;
    if (!label.empty() && !contains(data.title, label) && splitModeMarker(data.yTitle).mode == Mode::Global) {
        if (data.title == data.yTitle) data.title += " (" + label + ")";
        data.yTitle += " (" + label + ")";
    }
    for (Curve& curve : curves) {
        curve.styleLabel.clear();
        curve.style = 0;
    }
}

void dropHiddenCurves(std::vector<Curve>& curves, const FigureStyle& style) {
    const auto isHidden = [&](const std::string& key) {
        return style.curves.contains(key) && style.curves.at(key).hidden;
    };
    std::erase_if(curves,
                  [&](const Curve& curve) { return isHidden(curve.legendLabel) || isHidden(curve.styleLabel); });
}

std::vector<FigureEntry> applyLooks(std::vector<Curve>& curves, const FigureStyle& style) {
    const Theme& theme = Theme::of(style.dark);
    std::vector<FigureEntry> entries;
    std::set<std::string> listed;
    const auto lookOf = [&](const std::string& key) {
        const auto found = style.curves.find(key);
        return found != style.curves.end() ? found->second : CurveLook{};
    };
    bool isOrdered = true;
    for (Curve& curve : curves) {
        const CurveLook ofColor = lookOf(curve.legendLabel), ofDash = lookOf(curve.styleLabel);
        isOrdered = isOrdered && curve.shade;
        if (ofColor.rgb) {
            curve.color = ownColorFlag | *ofColor.rgb;
            curve.shade.reset();
        }
        if (!curve.legendLabel.empty() && listed.insert(curve.legendLabel).second) {
            entries.push_back({curve.legendLabel,
                               {oneLine(ofColor.label.value_or(curve.legendLabel)),
                                theme.colorOf(curve.color, curve.shade), ofColor.dash.value_or(0)}});
        }
        curve.style = ofDash.dash.value_or(curve.style);
        if (!curve.styleLabel.empty() && listed.insert(curve.styleLabel).second)
            entries.push_back(
                {curve.styleLabel, {oneLine(ofDash.label.value_or(curve.styleLabel)), theme.text, curve.style}, true});
        curve.style = ofColor.dash.value_or(curve.style);
    }
    std::ranges::stable_sort(entries, [&](const FigureEntry& a, const FigureEntry& b) {
        if (a.isOfDashes != b.isOfDashes) return b.isOfDashes;
        return a.isOfDashes ? a.shown.style < b.shown.style : isOrdered && naturalLess(a.key, b.key);
    });
    return entries;
}

}  // namespace

std::vector<RestyledPlot> restyledPlots(const std::vector<FigureChart>& charts, const FigureStyle& style) {
    std::vector<ChartData> data(charts.size());
    std::vector<std::vector<Curve>> curves(charts.size());
    const auto linesAt = [&](std::size_t i) { return dynamic_cast<const LinePlot*>(charts[i].plot.get()); };
    for (std::size_t i = 0; i < charts.size(); ++i) {
        if (linesAt(i) == nullptr) continue;
        data[i] = linesAt(i)->data();
        for (const Curve& curve : std::exchange(data[i].curves, {})) curves[i].push_back(curve);
        dropHiddenCurves(curves[i], style);
    }
    if (std::ranges::none_of(curves, hasSeveralDashes)) {
        for (std::size_t i = 0; i < charts.size(); ++i) dropDashes(data[i], curves[i]);
    }
    const TwoParams twoParams(style.wholeLabels ? std::vector<std::vector<Curve>>() : curves);
    std::vector<RestyledPlot> restyled(charts.size());
    for (std::size_t i = 0; i < charts.size(); ++i) {
        if (linesAt(i) == nullptr) {
            restyled[i].plot = charts[i].plot;
            for (const LegendEntry& entry : charts[i].plot->legend(Theme::of(style.dark)))
                restyled[i].legend.push_back({entry.label.toStdString(), entry});
            continue;
        }
        for (Curve& curve : curves[i]) twoParams.restyle(curve);
        dropHiddenCurves(curves[i], style);
        // They are known by their positions.
        if (curves[i].size() < linesAt(i)->data().curves.size()) data[i].standouts.clear();
        restyled[i].legend = applyLooks(curves[i], style);
        for (Curve& curve : curves[i]) data[i].curves.add(std::move(curve));
        LinePlot::Card card = linesAt(i)->card();
        card.showsLatest = false;
        restyled[i].plot = std::make_shared<const LinePlot>(std::move(data[i]), nullptr, std::move(card));
    }
    return restyled;
}

}  // namespace trialview
