#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace trialview {

/// How likely a file is to give a chart, and so how soon it is read and whether it is fetched unasked.
enum class Weight : std::uint8_t {
    Records,     ///< Surely training output.
    Log,         ///< Probably training output.
    MaybeData,   ///< As often a part of a data set, of which there can be very many.
    Checkpoint,  ///< Large: fetched from a remote only on request.
};

/// SageMaker's `model.tar.gz` and the like, which a remote gives with its checkpoints.
inline constexpr std::string_view modelArchiveGlob = "*.{tar.gz,tgz}";

/// For a file's name, in any letter case: `*` is any text, `{a,b}` one of several, and `[a-f]` one character.
class Glob {
public:
    explicit Glob(std::string_view glob);

    bool matches(std::string_view name) const;

private:
    std::shared_ptr<const re2::RE2> expression_;
};

struct FilePattern {
    std::string glob;  ///< As for Glob.
    Weight weight = Weight::Log;
    bool mayBeGzipped = false;
    /// Names that the glob should not have matched.
    bool (*unless)(std::string_view name) = nullptr;
    /// A hidden folder that holds such files. All others are passed over.
    std::string hiddenFolder{};
    /// An archive under an ending of its writer's. Like any other, it is fetched by its weight and opened when named.
    bool isArchive = false;
};

/// A writer's own folder, in which the names of files do not tell what they are.
struct FolderPattern {
    std::string name;  ///< A Glob of what it is usually called. A remote is asked by this.
    /// A Glob of a file in it, of the weight `Records`. If there is one, the walk goes by this and not by the name.
    std::string marker{};
    std::vector<std::string> whole{};    ///< Paths in it below which every file matters.
    std::vector<std::string> skipped{};  ///< Globs of paths in it that the walk leaves out, even if they are whole.
};

/// Where a folder lies in the nearest one that a FolderPattern describes.
struct FolderScope {
    std::optional<std::size_t> pattern;
    std::string path;  ///< Empty for that folder itself, else with a final `/`.

    FolderScope below(std::string_view name) const;
    bool operator==(const FolderScope&) const = default;
};

/// Which files and folders matter. The walk, the watch, archives and remotes all ask the same filter.
class FileFilter {
public:
    explicit FileFilter(std::vector<FilePattern> patterns, std::vector<FolderPattern> folders = {});
    ~FileFilter();

    /// Nothing for a file that cannot be training output. Such a file is never opened, or even asked for its size.
    std::optional<Weight> weightOf(std::string_view name) const;
    bool takesFile(std::string_view name) const { return weightOf(name).has_value(); }
    /// Whether a pattern says that this is an archive.
    bool namesArchive(std::string_view name) const;
    /// False for folders that hold tools, sources or a sync tool's scraps.
    bool takesFolder(std::string_view name) const;

    /// The scope that a folder begins by its name, or by holding a file.
    std::optional<FolderScope> scopeByName(std::string_view folderName) const;
    std::optional<FolderScope> scopeByMarker(std::string_view fileName) const;
    bool takesAllIn(const FolderScope& scope) const;
    bool skips(const FolderScope& scope, std::string_view name) const;
    /// For where only a file's path is known: false if no scope would make the walk or a reader want it.
    bool mayTakePath(std::string_view path) const;

    /// The same choice as rules for rclone's `--filter`, up to files of the weight `heaviest`, in a folder of this
    /// name.
    std::vector<std::string> rules(Weight heaviest, std::string_view rootName = {}) const;

private:
    struct Matcher;

    std::vector<FilePattern> patterns_;
    std::vector<FolderPattern> folders_;
    std::unique_ptr<Matcher> matcher_;
};

}  // namespace trialview
