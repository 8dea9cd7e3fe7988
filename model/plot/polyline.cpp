#include "model/plot/polyline.h"

#include <array>

namespace trialview {
namespace {

/// One edge of the plot.
struct Border {
    double Vertex::*axis;
    double limit;
    double side;

    bool keeps(Vertex vertex) const { return (vertex.*axis - limit) * side >= 0; }
    Vertex crossing(Vertex a, Vertex b) const {
        if (!keeps(a)) std::swap(a, b);  // From the near end, for precision.
        const double share = (limit - a.*axis) / (b.*axis - a.*axis);
        Vertex result{a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
        result.*axis = limit;
        return result;
    }
};

std::array<Border, 4> bordersOf(const Viewport& view, double margin) {
    return {{{&Vertex::x, -margin, 1},
             {&Vertex::x, view.width + margin, -1},
             {&Vertex::y, -margin, 1},
             {&Vertex::y, view.height + margin, -1}}};
}

}  // namespace

Polyline clipped(const Polyline& line, const Viewport& view, double margin) {
    Polyline result = line;
    for (const Border& border : bordersOf(view, margin)) {
        Polyline kept{.gaps = line.gaps};
        for (std::size_t s = 0; s < result.ends.size(); ++s) {
            const std::span<const Vertex> stroke = result.stroke(s);
            for (std::size_t i = 0; i < stroke.size(); ++i) {
                if (i > 0 && border.keeps(stroke[i - 1]) != border.keeps(stroke[i]))
                    kept.vertices.push_back(border.crossing(stroke[i - 1], stroke[i]));
                border.keeps(stroke[i]) ? kept.vertices.push_back(stroke[i]) : kept.endStroke();
            }
            kept.endStroke();
        }
        result = std::move(kept);
    }
    return result;
}

std::vector<Vertex> clippedPolygon(std::vector<Vertex> polygon, const Viewport& view) {
    for (const Border& border : bordersOf(view, 0)) {
        std::vector<Vertex> kept;
        for (std::size_t i = 0; i < polygon.size(); ++i) {
            const Vertex previous = polygon[i == 0 ? polygon.size() - 1 : i - 1];
            if (border.keeps(previous) != border.keeps(polygon[i]))
                kept.push_back(border.crossing(previous, polygon[i]));
            if (border.keeps(polygon[i])) kept.push_back(polygon[i]);
        }
        polygon = std::move(kept);
    }
    return polygon;
}

}  // namespace trialview
