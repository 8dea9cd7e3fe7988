#include "app/figure/figure_painter.h"

#include "app/charts/line_painter.h"
#include "app/util/qt_text.h"

namespace trialview {
namespace {

void paintTexts(QPainter& painter, const std::vector<PlacedText>& texts, const FigureFont& font, const Theme& theme) {
    for (const PlacedText& placed : texts) {
        const QFontMetricsF metrics(font.get(placed.text.bold));
        const QTransform before = painter.transform();
        QRectF box = placed.box;
        if (placed.turned) {
            painter.translate(box.bottomLeft());
            painter.rotate(-90);
            box = {{}, box.size().transposed()};
        }
        if (painter.font() != font.get(placed.text.bold)) painter.setFont(font.get(placed.text.bold));
        painter.setPen(placed.muted ? theme.muted : theme.text);
        double baseline = box.top() + (lineHeight + metrics.capHeight()) / 2;
        for (const QString& line : placed.text.lines) {
            const double spare = placed.align == Qt::AlignLeft ? 0 : box.width() - metrics.horizontalAdvance(line);
            painter.drawText(QPointF(box.left() + (placed.align == Qt::AlignRight ? spare : spare / 2), baseline),
                             line);
            baseline += lineHeight;
        }
        if (placed.turned) painter.setTransform(before);
    }
}

void paintSwatches(QPainter& painter, const std::vector<PlacedSwatch>& swatches, const Theme& theme) {
    for (const auto& [line, entry] : swatches) {
        painter.setPen(penOf({entry.color, entry.color == theme.text || entry.style > 0 ? 1.4 : 2.4, entry.style}));
        painter.drawLine(line);
    }
}

void paintLines(QPainter& painter, const std::vector<QLineF>& lines, const QColor& color) {
    painter.setPen(QPen(color, 0.9, Qt::SolidLine, Qt::SquareCap));
    painter.drawLines(lines.data(), static_cast<int>(lines.size()));
}

void paintPlot(QPainter& painter, const PlacedPanel& panel, FigureDetail detail, const Theme& theme) {
    if (!detail.isRaster) return panel.plot->paint({painter, nullptr, true, detail.fineness}, panel.view, theme);
    const double ratio = std::max(detail.fineness, 1.0);
    QImage image((panel.area.size() * ratio).toSize(), QImage::Format_ARGB32_Premultiplied);
    if (image.isNull()) throw std::bad_alloc();
    image.setDevicePixelRatio(ratio);
    image.fill(Qt::transparent);
    QPainter onImage(&image);
    onImage.setRenderHint(QPainter::Antialiasing);
    onImage.setFont(painter.font());
    panel.plot->paint({onImage, &image, true}, panel.view, theme);
    onImage.end();
    if (detail.fineness < 1)
        image = image.scaled(image.size() * detail.fineness, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    image.setDevicePixelRatio(1);
    painter.drawImage(QRectF({}, QSizeF(image.size()) / detail.fineness), image);
}

void paintPanel(QPainter& painter, const PlacedPanel& panel, FigureDetail detail, const FigureFont& font,
                const Theme& theme) {
    const QRectF area({}, panel.area.size());
    const PanelFrame& frame = panel.frame;
    painter.save();
    painter.translate(panel.area.topLeft());
    painter.setFont(font.get());
    paintLines(painter, frame.grid, theme.grid);
    paintPlot(painter, panel, detail, theme);
    painter.setFont(font.get());
    panel.plot->annotate({painter, nullptr, true}, panel.view, theme, {});
    if (const std::optional<ColorBar>& bar = panel.plot->colorBar) {
        QLinearGradient gradient(frame.colorBar.bottomLeft(), frame.colorBar.topLeft());
        for (int i = 0; i <= 12; ++i)
            gradient.setColorAt(i / 12.0, bar->diverging ? theme.diverging(i / 12.0) : Theme::sequential(i / 12.0));
        painter.fillRect(frame.colorBar, gradient);
    }
    std::vector<QLineF> lines = frame.ticks;
    if (!panel.plot->x.hidden) lines.emplace_back(area.bottomLeft(), area.bottomRight());
    if (!panel.plot->y.hidden) lines.emplace_back(area.topLeft(), area.bottomLeft());
    if (panel.plot->right) lines.emplace_back(area.topRight(), area.bottomRight());
    paintLines(painter, lines, theme.text);
    paintSwatches(painter, frame.swatches, theme);
    paintTexts(painter, frame.texts, font, theme);
    painter.restore();
}

}  // namespace

void paintFigure(QPainter& painter, const FigureLayout& layout, FigureDetail detail, const FigureProgress& progress) {
    const Theme& theme = Theme::of(layout.style.dark);
    const FigureFont font(qt(layout.style.font));
    painter.fillRect(QRectF({}, layout.size).adjusted(0, 0, 1, 1), theme.surface);
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t i = 0; i < layout.panels.size(); ++i) {
        if (progress && !progress(static_cast<double>(i) / static_cast<double>(layout.panels.size()))) return;
        paintPanel(painter, layout.panels[i], detail, font, theme);
    }
    paintSwatches(painter, layout.swatches, theme);
    paintTexts(painter, layout.texts, font, theme);
}

}  // namespace trialview
