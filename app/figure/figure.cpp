#include "app/figure/figure.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include "app/charts/line_plot.h"
#include "app/util/qt_text.h"

namespace trialview {
namespace {

/// Qt takes a page's size in whole dots.
constexpr int dotsPerPoint = 10;

std::size_t verticesAt(const FigureLayout& layout, double fineness) {
    std::size_t count = 0;
    for (const PlacedPanel& panel : layout.panels) {
        const auto* lines = dynamic_cast<const LinePlot*>(panel.plot.get());
        if (lines == nullptr) continue;
        const auto most = static_cast<std::size_t>(2 * panel.area.width() * fineness);
        for (const Curve& curve : lines->data().curves)
            count += std::min(curve.raw.size(), most) * (1 + curve.bands.size());
    }
    return count;
}

/// Tries ever coarser lines, then pictures of the plots.
template <class Write>
std::string withinBytes(const FigureLayout& layout, std::size_t mostBytes, std::initializer_list<double> finenesses,
                        Write write) {
    constexpr std::size_t leastBytesOfVertex = 5;
    for (const double fineness : finenesses) {
        if (verticesAt(layout, fineness) * leastBytesOfVertex > mostBytes) continue;
        if (std::string bytes = write({fineness}); bytes.size() <= mostBytes) return bytes;
    }
    const double pixels = layout.size.width() * layout.size.height();
    double fineness = std::clamp(std::sqrt(3 * static_cast<double>(mostBytes) / pixels), 1.0, 3.0);
    for (;; fineness /= 1.3) {
        std::string bytes = write({fineness, true});
        if (bytes.size() <= mostBytes || fineness < 1) return bytes;
    }
}

std::string svgAt(const FigureLayout& layout, FigureDetail detail, const FigureProgress& progress) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(static_cast<int>(pointsPerInch) * dotsPerPoint);
    svg.setSize((QSizeF(layout.style.width, layout.style.height) * dotsPerPoint).toSize());
    svg.setViewBox(QRectF({}, layout.size));
    // The generator does not escape these.
    svg.setTitle(layout.panels.size() == 1 ? layout.panels.front().plot->title.toHtmlEscaped() : QObject::tr("Charts"));
    svg.setDescription(QObject::tr("Made with trialview"));
    QPainter painter(&svg);
    paintFigure(painter, layout, detail, progress);
    painter.end();
    // It opens a group at each change of pen, and writes digits that no eye can see.
    static const QRegularExpression idle(R"(<g [^>]*>\s*</g>\s*)");
    static const QRegularExpression digits(
        R"((?:\G(?!^)|<polyline [^>]*?points="|<path [^>]*? d=")[^".]*\.\d\d?\K\d*)");
    // For a reader who lacks the font.
    const QString family = FigureFont(qt(layout.style.font)).get().family();
    const bool hasSerifs = !family.contains("Sans") && (family.contains("Serif") || family.contains("Roman"));
    const QString attribute = "font-family=\"" + family;
    return QString::fromUtf8(buffer.data())
        .remove(idle)
        .remove(digits)
        .replace(attribute + '"', attribute + (hasSerifs ? ", serif\"" : ", sans-serif\""))
        .toStdString();
}

std::string pdfAt(const FigureLayout& layout, FigureDetail detail, const FigureProgress& progress) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setCreator("trialview");
    pdf.setResolution(static_cast<int>(pointsPerInch) * dotsPerPoint);
    const QSize page = QSizeF(layout.style.width, layout.style.height).toSize();
    pdf.setPageSize(QPageSize(page, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    QPainter painter(&pdf);
    const double scale = dotsPerPoint * layout.style.fontSize / figureFontUnits;
    painter.scale(scale, scale);
    paintFigure(painter, layout, detail, progress);
    painter.end();
    return buffer.data().toStdString();
}

}  // namespace

QImage figureImage(const FigureLayout& layout, double dpi, const FigureProgress& progress) {
    constexpr double mostPixels = 300e6;
    const QSizeF wanted = QSizeF(layout.style.width, layout.style.height) * dpi / pointsPerInch;
    // Qt has no pixel ratio below one.
    const double ratio = std::max(wanted.width() / layout.size.width(), 1.0);
    const QSizeF pixels = ratio > 1 ? wanted : layout.size;
    QImage image(pixels.width() * pixels.height() <= mostPixels ? pixels.toSize() : QSize(), QImage::Format_RGB32);
    if (image.isNull()) return image;
    image.setDevicePixelRatio(ratio);
    {
        QPainter painter(&image);
        paintFigure(painter, layout, {ratio, true}, progress);
    }
    image.setDevicePixelRatio(1);
    if (image.size() != wanted.toSize())
        image = image.scaled(wanted.toSize(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    const auto perMeter = static_cast<int>(std::lround(dpi / 0.0254));
    image.setDotsPerMeterX(perMeter);
    image.setDotsPerMeterY(perMeter);
    return image;
}

std::string figureSvg(const FigureLayout& layout, std::size_t mostBytes, const FigureProgress& progress) {
    return withinBytes(layout, mostBytes, {3, 1.5, 0.75, 0.35},
                       [&](FigureDetail detail) { return svgAt(layout, detail, progress); });
}

Result<std::string> figureBytes(const FigureLayout& layout, const std::filesystem::path& file,
                                const FigureProgress& progress) {
    // For a page of a paper. A poster of many charts may have more.
    constexpr std::size_t mostPdfBytes = 950'000, mostForPanel = 60'000;
    const std::size_t mostBytes = std::max(mostPdfBytes, mostForPanel * layout.panels.size());
    if (equalsIgnoringCase(file.extension().native(), ".svg")) return figureSvg(layout, 8 * mostBytes, progress);
    if (!equalsIgnoringCase(file.extension().native(), ".png"))
        return withinBytes(layout, mostBytes, {3, 1.5, 0.75},
                           [&](FigureDetail detail) { return pdfAt(layout, detail, progress); });
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (!figureImage(layout, layout.style.dpi, progress).save(&buffer, "PNG"))
        return failure("{}: the image would be past the limit of 300 megapixels", file.string());
    return buffer.data().toStdString();
}

}  // namespace trialview
