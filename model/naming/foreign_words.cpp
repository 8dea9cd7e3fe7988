#include "model/naming/foreign_words.h"

#include "model/util/text.h"

namespace trialview {

// Letter case is ignored only in ASCII, so other capitals are spelled out.
bool isForeignEpoch(std::string_view word) {
    return isOneOf(word, {"época",  "Época",    "ÉPOCA",  "epoca",  "époque", "Époque", "Ép",    "epoque",
                          "epoche", "epoka",    "epocha", "epok",   "эпоха",  "Эпоха",  "ЭПОХА", "епоха",
                          "Епоха",  "エポック", "에폭",   "에포크", "轮次",   "轮数"});
}

bool isForeignStep(std::string_view word) {
    return isOneOf(word, {"paso",     "passo",   "schritt",   "étape",     "Étape",    "krok",      "adım",
                          "шаг",      "Шаг",     "iteración", "iteracion", "iteração", "itération", "iterazione",
                          "iteracja", "iterasi", "итерация",  "Итерация",  "episodio", "episódio",  "épisode",
                          "Épisode",  "эпизод",  "Эпизод",    "ステップ",  "스텝",     "训练次数",  "迭代次数"});
}

std::string_view afterChinese(std::string_view word) {
    const auto first = static_cast<std::size_t>(std::ranges::find_if(word, isLetter) - word.begin());
    const bool isChinese = !word.empty() && static_cast<unsigned char>(word.front()) >= 0xE4;
    const bool isTotal = contains(word, "总") || contains(word, "每") || speaksOfBestInChinese(word);
    return isChinese && !isTotal && first < word.size() ? word.substr(first) : word;
}

std::string_view withoutChineseVerb(std::string_view key) {
    for (const std::string_view verb : {"为", "是"}) {
        if (key.size() > verb.size() && key.ends_with(verb)) return key.substr(0, key.size() - verb.size());
    }
    return key;
}

MarkedName splitChineseMode(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, Mode>, 6> markers{{{"训练集", Mode::Train},
                                                                        {"训练", Mode::Train},
                                                                        {"验证集", Mode::Eval},
                                                                        {"验证", Mode::Eval},
                                                                        {"测试集", Mode::Test},
                                                                        {"测试", Mode::Test}}};
    for (const auto& [marker, mode] : markers) {
        if (const std::size_t at = name.find(marker); at != std::string_view::npos)
            return {mode, std::string(trimmed(std::string(name).erase(at, marker.size())))};
    }
    return {};
}

bool speaksOfBestInChinese(std::string_view text) {
    return contains(text, "最佳") || contains(text, "最好") || contains(text, "最优");
}

}  // namespace trialview
