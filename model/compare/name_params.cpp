#include "model/compare/name_params.h"

#include "model/naming/name_settings.h"
#include "model/naming/name_words.h"

namespace trialview {
namespace {

/// The folders under one parent.
struct SiblingFolders {
    std::unordered_map<std::string_view, std::vector<NameWord>> words;  ///< By folder.
    std::unordered_map<std::string_view, std::size_t> withKey;
};

struct FoundWord {
    NameWord word;
    const SiblingFolders* siblings = nullptr;

    /// Among names that a tracker made up, two may share a word by chance.
    bool isUsual() const { return !word.key.empty() && siblings->withKey.at(word.key) * 2 >= siblings->words.size(); }
};

std::vector<FoundWord> findWords(std::string_view label,
                                 std::unordered_map<std::string_view, SiblingFolders>& parents) {
    std::vector<FoundWord> found;
    for (const std::string_view folder : split(label, '/')) {
        if (contains(folder, "=")) continue;
        SiblingFolders& siblings = parents[{label.data(), folder.data()}];
        const auto [entry, isNew] = siblings.words.try_emplace(folder);
        if (isNew) entry->second = wordsInFolderName(folder);
        for (const NameWord& word : entry->second) {
            siblings.withKey[word.key] += isNew ? 1 : 0;
            found.push_back({word, &siblings});
        }
    }
    return found;
}

/// By run.
using KeyValues = std::map<std::size_t, Param>;

bool saysSomething(std::string_view key, const KeyValues& values, const std::vector<RunPtr>& runs) {
    std::set<std::string> distinct;
    for (const auto& [run, value] : values) distinct.insert(valueTextOf(value));
    if (distinct.size() < 2 || (numbersRuns(key) && distinct.size() == values.size())) return false;
    // `w256` beside a recorded `width` of 256.
    return std::ranges::none_of(runs[values.begin()->first]->params, [&](const auto& recorded) {
        return std::ranges::all_of(values, [&](const auto& entry) {
            const auto own = runs[entry.first]->params.find(recorded.first);
            return own != runs[entry.first]->params.end() && valueTextOf(own->second) == valueTextOf(entry.second);
        });
    });
}

std::vector<std::string> joinedWithoutCommon(const std::vector<std::vector<std::string_view>>& words) {
    std::unordered_map<std::string_view, std::size_t> runsWith;
    for (const auto& own : words) {
        for (const std::string_view word : std::set(own.begin(), own.end())) ++runsWith[word];
    }
    std::vector<std::string> rests(words.size());
    for (std::size_t i = 0; i < words.size(); ++i) {
        for (const std::string_view word : words[i]) {
            if (runsWith[word] < words.size()) rests[i].append(rests[i].empty() ? "" : " ").append(word);
        }
    }
    return rests;
}

}  // namespace

Param paramOfText(std::string_view text) {
    const auto number = parseDouble(text);
    return {std::string(text), number && std::isfinite(*number) ? number : std::nullopt};
}

std::string valueTextOf(const Param& param) {
    return param.number && std::abs(*param.number) < 0x1p53 ? exactText(*param.number) : param.text;
}

Params paramsInName(std::string_view name) {
    Params params;
    for (const auto& [key, text] : settingsInName(name)) params[std::string(key)] = paramOfText(text);
    return params;
}

std::string plainLabelOf(const Run& run) {
    return run.name == "." ? run.folder.substr(run.folder.rfind('/') + 1) : run.name;
}

NameParams::NameParams(const std::vector<RunPtr>& runs) : params(runs.size()) {
    std::vector<std::string> labels(runs.size());
    std::unordered_map<std::string_view, SiblingFolders> parents;
    std::vector<std::vector<FoundWord>> found(runs.size());
    for (std::size_t i = 0; i < runs.size(); ++i) {
        labels[i] = plainLabelOf(*runs[i]);
        params[i] = paramsInName(labels[i]);
        found[i] = findWords(labels[i], parents);
    }
    std::map<std::string_view, KeyValues> byKey;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        for (const FoundWord& one : found[i]) {
            if (one.isUsual()) byKey[one.word.key].emplace(i, paramOfText(one.word.value));
        }
    }
    for (const auto& [key, values] : byKey) {
        if (!saysSomething(key, values, runs)) continue;
        bool isKnown = false;
        for (std::size_t i = 0; i < runs.size() && !isKnown; ++i)
            isKnown = params[i].contains(key) || runs[i]->params.contains(key);
        if (!isKnown) guessed.emplace(key);
        for (const auto& [run, value] : values) params[run].emplace(key, value);
    }

    std::vector<std::vector<std::string_view>> left(runs.size());
    for (std::size_t i = 0; i < runs.size(); ++i) {
        for (const FoundWord& one : found[i]) {
            const auto taken = params[i].find(one.word.key);
            const bool isParam = taken != params[i].end() && taken->second.text == one.word.value;
            const bool isSeed = isOneOf(one.word.key, {"s", "seed"}) || numbersRuns(one.word.key);
            if (!isParam && !isSeed) left[i].push_back(one.word.text);
        }
        // `vit_lr=0.1` has the key `vit_lr`, but `vit,lr=0.1` has a word of its own.
        for (const std::string_view folder : split(labels[i], '/')) {
            for (const std::string_view piece : contains(folder, "=") ? split(folder, ',') : split("", ',')) {
                if (!piece.empty() && !contains(piece, "=")) left[i].push_back(piece);
            }
        }
    }
    rests = joinedWithoutCommon(left);
}

}  // namespace trialview
