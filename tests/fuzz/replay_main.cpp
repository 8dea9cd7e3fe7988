#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <span>
#include <vector>

#include "fuzz_target.h"

// Stands in for libFuzzer. Without arguments it lists the targets; with TARGET FILE... it feeds one those files.
int main(int argc, char** argv) {
    const auto& targets = trialview::fuzz::targets();
    if (argc == 1) {
        for (const auto& [name, target] : targets) fmt::print("{}\n", name);
        return 0;
    }
    for (const char* file : std::span(argv + 2, argv + argc)) {
        fmt::print(stderr, "{}\n", file);
        // With no room to spare, so that the sanitizer sees a read past the end.
        std::vector<char> bytes(std::filesystem::file_size(file));
        std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes));
        targets.at(argv[1])({bytes.data(), bytes.size()});
    }
    return 0;
}
