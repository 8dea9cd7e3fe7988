#pragma once

#include "app/charts/chart_frame.h"

namespace trialview {

/// The zoom of every chart of a grid, built or not. Charts share their x range if their x counts the same thing.
class LinkedZoom {
public:
    /// Each of `saved` takes effect when its chart is first asked for.
    explicit LinkedZoom(std::map<std::string, Zoom> saved = {}) : waiting_(std::move(saved)) {}
    std::map<std::string, Zoom> saved() const;

    Zoom of(const std::string& key, const Plot& plot);
    void set(const std::string& key, const Plot& plot, const Zoom& zoom);

    /// Most files do not say whether a step is an epoch or a batch. Axes of very different length are taken to differ.
    static bool countAlike(const Plot& a, const Plot& b);

private:
    struct Link {
        std::string unit;
        double length = 0;
        Range range;
        std::set<std::string> keys;
    };

    std::vector<Link>::iterator linkOf(const std::string& key, const Plot& plot);

    std::map<std::string, Zoom> waiting_;
    std::vector<Link> links_;
    std::map<std::pair<std::string, QString>, Range> yRanges_;
};

}  // namespace trialview
