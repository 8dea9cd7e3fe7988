#pragma once

#include <QFontMetricsF>
#include <QStringList>

namespace trialview {

/// A figure is laid out in units of which its font has this many, and scaled as a whole.
inline constexpr int figureFontUnits = 12;
inline constexpr double lineHeight = 1.2 * figureFontUnits;

/// Plain text in lines, with nothing left out.
struct TextBlock {
    QStringList lines;
    QSizeF size{0, 0};
    bool bold = false;
};

struct PlacedText {
    TextBlock text;
    QRectF box;
    Qt::AlignmentFlag align = Qt::AlignHCenter;
    bool turned = false, muted = false;
};

/// Measures alike for every device, on any thread.
class FigureFont {
public:
    explicit FigureFont(const QString& family);

    const QFont& get(bool bold = false) const { return bold ? bold_ : plain_; }
    /// It breaks at spaces and after marks, and within a word only if that is wider than `width` by itself.
    TextBlock wrapped(const QString& text, double width, bool bold = false) const;
    /// A number or word stays whole, and may be too wide.
    TextBlock wrappedAtSpaces(const QString& text, double width) const;

private:
    QFont plain_, bold_;
};

/// Says so if there is no font of that family, nor one that stands for it. Else empty.
std::string remarkOnFont(const std::string& family);

}  // namespace trialview
