#include "app/figure/text_block.h"

#include <fmt/format.h>

#include <QFontInfo>
#include <QGuiApplication>
#include <QTextLayout>

#include "app/util/qt_text.h"

namespace trialview {
namespace {

TextBlock laidOut(const QString& text, const QFont& font, double width, QTextOption::WrapMode mode) {
    TextBlock block{.bold = font.bold()};
    if (text.isEmpty()) return block;
    // Names have no spaces, but may break after their underscores.
    const QChar mayBreak(0x200B);
    const QString breakable = QString(text).replace('_', QString('_') + mayBreak);
    QTextOption option;
    option.setWrapMode(mode);
    option.setUseDesignMetrics(true);
    QTextLayout layout(breakable, font);
    layout.setTextOption(option);
    layout.beginLayout();
    const QFontMetricsF metrics(font);
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(std::clamp(width, 1.0 * figureFontUnits, 1e5));
        block.lines.append(breakable.mid(line.textStart(), line.textLength()).remove(mayBreak).trimmed());
        block.size = {std::max(block.size.width(), metrics.horizontalAdvance(block.lines.back())),
                      block.size.height() + lineHeight};
    }
    layout.endLayout();
    return block;
}

}  // namespace

// By its true name, since a file must not say `Sans Serif`.
FigureFont::FigureFont(const QString& family)
    : plain_(QFontInfo(family.isEmpty() ? QGuiApplication::font() : QFont(family)).family()) {
    plain_.setPixelSize(figureFontUnits);
    plain_.setHintingPreference(QFont::PreferNoHinting);
    plain_.setStyleStrategy(QFont::NoSubpixelAntialias);
    bold_ = plain_;
    bold_.setBold(true);
}

TextBlock FigureFont::wrapped(const QString& text, double width, bool bold) const {
    return laidOut(text, get(bold), width, QTextOption::WrapAtWordBoundaryOrAnywhere);
}

TextBlock FigureFont::wrappedAtSpaces(const QString& text, double width) const {
    return laidOut(text, plain_, text.contains(' ') ? width : 1e5, QTextOption::WordWrap);
}

std::string remarkOnFont(const std::string& family) {
    const QString found = QFontInfo(QFont(qt(family))).family();
    const bool isFallback = found == QFontInfo(QFont("no such family")).family();
    if (family.empty() || !isFallback || found.contains(qt(family), Qt::CaseInsensitive) ||
        isOneOf(family, {"sans-serif", "sans serif"}))
        return {};
    return fmt::format("there is no font '{}'; {} stands in for it", family, found.toStdString());
}

}  // namespace trialview
