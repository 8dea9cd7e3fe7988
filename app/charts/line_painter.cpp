#include "app/charts/line_painter.h"

#include <numeric>

namespace trialview {
namespace {

constexpr float noTop = 1e9F;
constexpr float noBottom = -1e9F;

/// Lengths of ink and gap, in logical pixels.
std::span<const double> dashesOf(std::size_t style) {
    static const std::array<std::vector<double>, 5> patterns{{{}, {6, 3.5}, {1.5, 3}, {8, 3, 1.5, 3}, {12, 4}}};
    return patterns[style == 0 ? 0 : (style - 1) % (patterns.size() - 1) + 1];
}

/// Each channel times `share` / 256.
inline std::uint32_t dimmed(std::uint32_t pixel, std::uint32_t share) {
    return ((pixel & 0xFF00FFU) * share >> 8 & 0xFF00FFU) | ((pixel >> 8 & 0xFF00FFU) * share & 0xFF00FF00U);
}

/// One pixel column of an image.
struct PixelColumn {
    std::uint32_t* pixels;
    std::ptrdiff_t stride;
    float height;
    std::uint32_t color;

    void blend(int row, float opacity) const {
        const auto share = static_cast<std::uint32_t>(opacity * 256);
        std::uint32_t& pixel = pixels[row * stride];
        pixel = dimmed(color, share) + dimmed(pixel, 256 - share);
    }

    [[gnu::always_inline]] void fill(float top, float bottom, float opacity) const {
        top = std::max(top, 0.0F);
        bottom = std::min(bottom, height - 0.001F);
        if (!(top < bottom)) return;
        const int first = static_cast<int>(top);
        const int last = static_cast<int>(bottom);
        if (first == last) return blend(first, (bottom - top) * opacity);
        blend(first, (static_cast<float>(first + 1) - top) * opacity);
        blend(last, (bottom - static_cast<float>(last)) * opacity);
        const auto share = static_cast<std::uint32_t>(opacity * 256);
        const std::uint32_t ink = dimmed(color, share);
        std::uint32_t* const end = pixels + last * stride;
        if (share == 256) {
            for (std::uint32_t* pixel = pixels + (first + 1) * stride; pixel != end; pixel += stride) *pixel = ink;
        } else {
            for (std::uint32_t* pixel = pixels + (first + 1) * stride; pixel != end; pixel += stride)
                *pixel = ink + dimmed(*pixel, 256 - share);
        }
    }
};

QPolygonF polygonOf(std::span<const Vertex> vertices, double scale) {
    QPolygonF polygon;
    for (const Vertex& vertex : vertices) polygon.emplace_back(vertex.x / scale, vertex.y / scale);
    return polygon;
}

/// Of a dense stroke, the outermost vertex of each pixel column.
std::vector<Vertex> outlineOf(std::span<const Vertex> stroke, double outwards) {
    if (stroke.size() < 200) return {stroke.begin(), stroke.end()};
    std::vector<Vertex> outline;
    for (const Vertex& vertex : stroke) {
        if (outline.empty() || std::floor(outline.back().x) != std::floor(vertex.x)) {
            outline.push_back(vertex);
        } else if ((vertex.y - outline.back().y) * outwards > 0) {
            outline.back().y = vertex.y;
        }
    }
    return outline;
}

}  // namespace

QPen penOf(const Stroke& stroke) {
    QPen pen(stroke.color, stroke.width, Qt::SolidLine, Qt::FlatCap, Qt::RoundJoin);
    QList<qreal> dashes;
    for (const double length : dashesOf(stroke.style)) dashes.append(length / stroke.width);
    if (!dashes.empty()) pen.setDashPattern(dashes);
    return pen;
}

LinePainter::LinePainter(const Canvas& canvas, std::size_t lines)
    : canvas_(canvas),
      // A vector file has no pixels, but must look right when it is enlarged.
      scale_(canvas.pixels != nullptr ? canvas.pixels->devicePixelRatio() : canvas.fineness),
      mostForPen_(1500 / std::max<std::size_t>(lines, 8)),
      mostIfSmooth_(40'000 / std::max<std::size_t>(lines, 12)),
      // The gaps of many lines add up.
      gapOpacity_(lines > 40 ? 0.1F : 0.25F) {
    if (canvas.pixels == nullptr) return;
    tops_.assign(static_cast<std::size_t>(canvas.pixels->width()), noTop);
    bottoms_.assign(tops_.size(), noBottom);
}

const Polyline& LinePainter::draw(const Line& line, const Viewport& view, const Stroke& stroke) {
    line.decimate(scaled(view), line_);
    if (canvas_.pixels == nullptr || suitsThePen()) {
        strokeWithPen(scaled(view), stroke);
        return line_;
    }
    for (std::size_t s = 0; s < line_.ends.size(); ++s) {
        const std::span<const Vertex> vertices = line_.stroke(s);
        firstColumn_ = static_cast<int>(tops_.size());
        lastColumn_ = -1;
        if (vertices.size() == 1)
            addSegment({vertices[0].x - scale_, vertices[0].y}, {vertices[0].x + scale_, vertices[0].y});
        for (std::size_t i = 1; i < vertices.size(); ++i) addSegment(vertices[i - 1], vertices[i]);
        fillSpans(stroke);
    }
    return line_;
}

// The pen's time grows with the square of the times that a line crosses one row of pixels.
bool LinePainter::suitsThePen() const {
    const std::vector<Vertex>& vertices = line_.vertices;
    if (!canvas_.forPrint) return vertices.size() <= mostForPen_;
    if (vertices.size() > mostIfSmooth_) return false;
    std::size_t turns = 0;
    for (std::size_t i = 2; i < vertices.size(); ++i) {
        const double rise = vertices[i].y - vertices[i - 1].y;
        if (rise * (vertices[i - 1].y - vertices[i - 2].y) < 0 && std::abs(rise) > scale_) ++turns;
    }
    constexpr std::size_t mostTurns = 30;
    return turns <= mostTurns;
}

void LinePainter::strokeWithPen(const Viewport& view, const Stroke& stroke) {
    const Polyline visible = clipped(line_, view, 0.01);
    QPainter& painter = canvas_.painter;
    painter.setPen(penOf(stroke));
    painter.setBrush(Qt::NoBrush);
    for (std::size_t s = 0; s < visible.ends.size(); ++s) painter.drawPolyline(polygonOf(visible.stroke(s), scale_));

    // A point without neighbours has no line, and few points should not pass for a measured curve.
    const bool few = static_cast<double>(line_.vertices.size()) < view.width / scale_ / 30;
    painter.setPen(Qt::NoPen);
    painter.setBrush(stroke.color);
    for (std::size_t s = 0; s < line_.ends.size(); ++s) {
        const std::span<const Vertex> vertices = line_.stroke(s);
        const bool alone = vertices.front().x == vertices.back().x;
        for (const Vertex& vertex : few || alone ? vertices : std::span<const Vertex>()) {
            const bool inside =
                Range{-1, view.width + 1}.contains(vertex.x) && Range{-1, view.height + 1}.contains(vertex.y);
            const double radius = stroke.width + (alone ? 1.5 : 0.6);
            if (inside) painter.drawEllipse(QPointF(vertex.x, vertex.y) / scale_, radius, radius);
        }
    }
}

inline void LinePainter::addSegment(Vertex a, Vertex b) {
    const auto width = static_cast<double>(tops_.size());
    if (b.x < 0 || a.x > width) return;
    const int first = static_cast<int>(std::clamp(a.x, 0.0, width - 1));
    const int last = static_cast<int>(std::clamp(b.x, 0.0, width - 1));
    firstColumn_ = std::min(firstColumn_, first);
    lastColumn_ = std::max(lastColumn_, last);
    const double slope = b.x > a.x ? (b.y - a.y) / (b.x - a.x) : 0;
    auto from = static_cast<float>(a.x < 0 ? a.y - slope * a.x : a.y);
    for (int column = first; column <= last; ++column) {
        const auto to = static_cast<float>(column + 1 >= b.x ? b.y : a.y + slope * (column + 1 - a.x));
        const auto at = static_cast<std::size_t>(column);
        tops_[at] = std::min(tops_[at], std::min(from, to));
        bottoms_[at] = std::max(bottoms_[at], std::max(from, to));
        from = to;
    }
}

/// The dashes, as an opacity for each pixel column.
const std::vector<float>& LinePainter::inkOf(std::size_t style) {
    std::vector<float>& ink = inks_[style];
    if (!ink.empty()) return ink;
    ink.assign(tops_.size(), 1);
    const std::span<const double> dashes = dashesOf(style);
    const double period = std::accumulate(dashes.begin(), dashes.end(), 0.0);
    for (std::size_t column = 0; !dashes.empty() && column < ink.size(); ++column) {
        double place = std::fmod(static_cast<double>(column) / scale_, period);
        std::size_t part = 0;
        for (; part + 1 < dashes.size() && place >= dashes[part]; ++part) place -= dashes[part];
        // A gap is only fainter, or it could hide a spike.
        if (part % 2 == 1) ink[column] = gapOpacity_;
    }
    return ink;
}

void LinePainter::fillSpans(const Stroke& stroke) {
    QImage& image = *canvas_.pixels;
    const auto half = static_cast<float>(stroke.width * scale_ / 2);
    const int reach = static_cast<int>(std::max(half - 0.5F, 0.0F));
    const float fringe = std::max(half - 0.5F, 0.0F) - static_cast<float>(reach);
    const float* const ink = inkOf(stroke.style).data();
    const float solid = stroke.color.alphaF();

    // The painter is active on this image, so asking for writable bits must not make it detach.
    auto* const bits = reinterpret_cast<std::uint32_t*>(const_cast<uchar*>(image.constBits()));
    PixelColumn pixels{nullptr, image.bytesPerLine() / 4, static_cast<float>(image.height()), stroke.color.rgb()};
    const auto spanOver = [&](int from, int to) {
        std::pair span{noTop, noBottom};
        for (int at = std::max(from, firstColumn_); at <= std::min(to, lastColumn_); ++at) {
            span = {std::min(span.first, tops_[static_cast<std::size_t>(at)]),
                    std::max(span.second, bottoms_[static_cast<std::size_t>(at)])};
        }
        return span;
    };
    // Thousands of curves are all drawn so, and need none of the work on neighbours.
    const bool isHairline = half <= 0.5F;
    for (int column = firstColumn_; isHairline && column <= lastColumn_; ++column) {
        pixels.pixels = bits + column;
        const auto at = static_cast<std::size_t>(column);
        pixels.fill(tops_[at] - 0.5F, bottoms_[at] + 0.5F, solid * ink[at]);
    }
    for (int column = firstColumn_; !isHairline && column <= lastColumn_; ++column) {
        pixels.pixels = bits + column;
        const float opacity = solid * ink[column];
        const auto [top, bottom] = spanOver(column - reach, column + reach);
        // Widened sideways, a slope would grow thicker than a level line.
        const float widening = std::max(
            half - static_cast<float>(reach) * std::min(1.0F, (bottom - top) / static_cast<float>(2 * reach + 1)),
            0.5F);
        pixels.fill(top - widening, bottom + widening, opacity);
        if (fringe < 0.05F) continue;
        const auto [outerTop, outerBottom] = spanOver(column - reach - 1, column + reach + 1);
        pixels.fill(outerTop, top - widening, opacity * fringe);
        pixels.fill(bottom + widening, outerBottom, opacity * fringe);
    }
    if (lastColumn_ < firstColumn_) return;
    std::fill(tops_.begin() + firstColumn_, tops_.begin() + lastColumn_ + 1, noTop);
    std::fill(bottoms_.begin() + firstColumn_, bottoms_.begin() + lastColumn_ + 1, noBottom);
}

void LinePainter::fillBetween(const Line& low, const Line& high, const Viewport& view, const QColor& color) {
    Polyline upper;
    high.decimate(scaled(view), upper);
    low.decimate(scaled(view), line_);
    QPainter& painter = canvas_.painter;
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    for (std::size_t s = 0; s < upper.ends.size(); ++s) {
        std::vector<Vertex> polygon = outlineOf(upper.stroke(s), -1);
        const Range across{polygon.front().x - 1, polygon.back().x + 1};
        std::vector<Vertex> under;
        std::ranges::copy_if(line_.vertices, std::back_inserter(under),
                             [&](Vertex vertex) { return across.contains(vertex.x); });
        under = outlineOf(under, 1);
        polygon.insert(polygon.end(), under.rbegin(), under.rend());
        painter.setRenderHint(QPainter::Antialiasing, canvas_.forPrint || polygon.size() < 400);
        if (!under.empty()) painter.drawPolygon(polygonOf(clippedPolygon(std::move(polygon), scaled(view)), scale_));
    }
    painter.setRenderHint(QPainter::Antialiasing);
}

}  // namespace trialview
