#include "app/charts/linked_zoom.h"

namespace trialview {
namespace {

double lengthOf(const Plot& plot) { return std::max(std::abs(plot.x.range.low), std::abs(plot.x.range.high)) + 1; }
std::string unitOf(const Plot& plot) {
    return plot.xUnit + (plot.xUnit.starts_with("step") || plot.xUnit == "epochs" ? "" : plot.x.title.toStdString());
}

bool lengthsAgree(const std::string& unit, double a, double b) {
    constexpr double widestRatio = 5;
    return (unit != "steps" && unit != "index") || std::max(a, b) <= widestRatio * std::min(a, b);
}

}  // namespace

bool LinkedZoom::countAlike(const Plot& a, const Plot& b) {
    return !a.xUnit.empty() && unitOf(a) == unitOf(b) && lengthsAgree(a.xUnit, lengthOf(a), lengthOf(b));
}

std::vector<LinkedZoom::Link>::iterator LinkedZoom::linkOf(const std::string& key, const Plot& plot) {
    const auto own = std::ranges::find_if(
        links_, [&](const Link& link) { return link.unit == unitOf(plot) && link.keys.contains(key); });
    if (own != links_.end() || plot.xUnit.empty()) return own;
    return std::ranges::find_if(links_, [&](const Link& link) {
        return link.unit == unitOf(plot) && lengthsAgree(plot.xUnit, link.length, lengthOf(plot));
    });
}

std::map<std::string, Zoom> LinkedZoom::saved() const {
    std::map<std::string, Zoom> all = waiting_;
    for (const Link& link : links_) {
        for (const std::string& key : link.keys) all[key].x = link.range;
    }
    for (const auto& [chart, range] : yRanges_) all[chart.first].y = range;
    return all;
}

Zoom LinkedZoom::of(const std::string& key, const Plot& plot) {
    if (const auto saved = waiting_.extract(key)) {
        const auto link = linkOf(key, plot);
        set(key, plot, {link != links_.end() ? link->range : saved.mapped().x, saved.mapped().y});
    }
    Zoom zoom;
    if (const auto link = linkOf(key, plot); link != links_.end()) {
        link->keys.insert(key);
        zoom.x = link->range;
    }
    if (const auto y = yRanges_.find({key, plot.y.title}); y != yRanges_.end()) zoom.y = y->second;
    return zoom;
}

void LinkedZoom::set(const std::string& key, const Plot& plot, const Zoom& zoom) {
    yRanges_.erase({key, plot.y.title});
    if (zoom.y) yRanges_[{key, plot.y.title}] = *zoom.y;
    const auto link = linkOf(key, plot);
    if (link == links_.end()) {
        if (zoom.x) links_.push_back({unitOf(plot), lengthOf(plot), *zoom.x, {key}});
    } else if (zoom.x) {
        link->range = *zoom.x;
    } else {
        // Charts that have not been built yet must not bring the range back.
        for (auto& [other, saved] : waiting_) saved.x.reset();
        links_.erase(link);
    }
}

}  // namespace trialview
