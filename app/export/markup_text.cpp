#include "app/export/markup_text.h"

#include <fmt/format.h>

#include <map>

#include "app/util/qt_text.h"

namespace trialview {
namespace {

/// Empty for what is no Greek letter with a name in LaTeX.
std::string greekCommand(char32_t letter) {
    static const std::vector<std::string_view> names = split(
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi  pi rho varsigma sigma tau upsilon "
        "phi chi psi omega",
        ' ');
    if (letter >= U'\u03b1' && letter <= U'\u03c9') return std::string(names[letter - U'\u03b1']);
    if (std::u32string_view(U"\u0393\u0394\u0398\u039b\u039e\u03a0\u03a3\u03a6\u03a8\u03a9").find(letter) ==
        std::u32string_view::npos)
        return {};
    std::string name(names[letter - U'\u0391']);
    name.front() = QChar(name.front()).toUpper().toLatin1();
    return name;
}

std::string latexCharacter(char32_t c) {
    static const std::map<char32_t, std::string_view> spelled{{'\\', "\\textbackslash{}"},
                                                              {'~', "\\textasciitilde{}"},
                                                              {'^', "\\textasciicircum{}"},
                                                              {'<', "\\textless{}"},
                                                              {'>', "\\textgreater{}"},
                                                              {'|', "\\textbar{}"},
                                                              {'[', "{[}"},
                                                              {'*', "{*}"},
                                                              {'`', "\\textasciigrave{}"},
                                                              {'"', "\\texttt{\"}"},
                                                              {U'\u00b1', "$\\pm$"},
                                                              {U'\u00d7', "$\\times$"},
                                                              {U'\u00b7', "$\\cdot$"},
                                                              {U'\u2191', "$\\uparrow$"},
                                                              {U'\u2193', "$\\downarrow$"},
                                                              {U'\u2212', "$-$"},
                                                              {U'\u2020', "\\dag{}"},
                                                              {U'\u00df', "\\ss{}"}};
    if (const auto found = spelled.find(c); found != spelled.end()) return std::string(found->second);
    const QString character = QString::fromUcs4(&c, 1);
    if (c < 0x80) return (contains("&%$#_{}", character.toStdString()) ? "\\" : "") + character.toStdString();
    if (const std::string name = greekCommand(c); !name.empty()) return "$\\" + name + "$";
    // The default font encoding has every accent but the ogonek.
    const QString parts = character.normalized(QString::NormalizationForm_D);
    const bool isAccented = c < 0x180 && parts.size() == 2 && parts.back() != QChar(0x328);
    return isAccented || character.toLower() == u"\u00f8" || character.toLower() == u"\u0142"
               ? character.toStdString()
               : fmt::format("\\texttt{{U+{:04X}}}", static_cast<std::uint32_t>(c));
}

}  // namespace

std::string markdownText(std::string_view text) {
    const std::string shown = printable(text);
    std::string escaped;
    for (std::size_t i = 0; i < shown.size(); ++i) {
        // An underscore inside a word is no emphasis, and names are full of them.
        const auto inWord = [&](std::size_t at) {
            return at < shown.size() && (isLetter(shown[at]) || isDigit(shown[at]));
        };
        const bool markup =
            shown[i] == '_' ? !(inWord(i - 1) && inWord(i + 1)) : contains("\\|*`<>[]&~$", {&shown[i], 1});
        escaped.append(markup ? 1 : 0, '\\') += shown[i];
    }
    return escaped;
}

std::string latexText(std::string_view text) {
    std::string escaped;
    for (const char32_t c : qt(printable(text)).toStdU32String()) {
        // Two of these would join into another sign.
        if ((c == '-' || c == '\'') && escaped.ends_with(static_cast<char>(c))) escaped += "{}";
        escaped += latexCharacter(c);
    }
    return escaped;
}

std::string latexNumber(std::string_view digits, bool isBold) {
    if (digits == "nan") return "NaN";
    const bool isNegative = digits.starts_with('-');
    const std::size_t e = digits.find('e');
    std::string math(digits.substr(0, e));
    if (digits.ends_with("inf")) {
        math = isNegative ? "-\\infty" : "\\infty";
    } else if (e != std::string_view::npos) {
        math += fmt::format("\\times10^{{{}}}", parseDouble(digits.substr(e + 1)).value_or(0));
    } else {
        math.erase(0, isNegative ? 1 : 0);
        return (isNegative ? "$-$" : "") + (isBold ? "\\textbf{" + math + "}" : math);
    }
    return isBold ? "$\\mathbf{" + math + "}$" : "$" + math + "$";
}

}  // namespace trialview
