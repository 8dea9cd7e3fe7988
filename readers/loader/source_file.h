#pragma once

#include "readers/kit/format_list.h"
#include "readers/storage/storage.h"

namespace trialview {

struct ReadOptions {
    const FormatList& formats;
    std::shared_ptr<const LogPatterns> patterns;
    std::uint64_t budget = ~std::uint64_t{0} / 2;
    std::size_t threads = 1;
    /// Leave a last line without its newline unread while its writer seems to be at work.
    bool waitForTails = false;
    std::stop_token stop;
    /// The file is followed, so what is wrong with this read would stay until it changes again.
    bool isFollowed = false;
};

/// What a file's first bytes showed, as far as a format has looked at them.
enum class FileLook : std::uint8_t { Unremarkable, Empty, Binary };

/// One file and its reader. It tells an append from a rewrite, and reads only what is new.
class SourceFile {
public:
    SourceFile(const Storage& storage, fs::path path, Weight weight, bool openedByName)
        : storage_(storage), path_(std::move(path)), weight_(weight), openedByName_(openedByName) {}

    const fs::path& path() const { return path_; }
    Weight weight() const { return weight_; }
    bool openedByName() const { return openedByName_; }
    /// Null if no format takes the file.
    const ContentPtr& content() const { return content_; }
    FileLook look() const { return look_; }
    double modified() const { return stamp_.modified(); }
    /// How much there is to read. Of a checkpoint, that is only its list of tensors.
    std::uint64_t size() const {
        constexpr std::uint64_t usualList = 256 << 10;
        return weight_ == Weight::Checkpoint ? std::min(observed_.size, usualList) : observed_.size;
    }

    /// Notes what `stat` says now.
    void observe(const FileStamp& stamp) {
        observed_ = stamp;
        moreToRead_ = moreToRead_ || diskFailed_ || (opened_.reader && opened_.reader->isOutdated());
    }
    bool needsRead(bool waitForTails) const;
    std::uint64_t unreadBytes() const { return size() - std::min(size(), cursor_); }
    /// When a held last line will be read, a held warning given or damage checked, even if the file has not grown.
    std::optional<double> tailDue() const {
        if (!doubtDue_) return tailDue_;
        return std::min(*doubtDue_, tailDue_.value_or(*doubtDue_));
    }

    /// Faults become diagnostics in the content. Returns whether the content is another.
    bool read(const ReadOptions& options);

private:
    Result<void> readChecked(const ReadOptions& options);
    Result<void> readPacked(const InputFile& packed, const ReadOptions& options);
    OpenedReader openReader(const Probe& probe, const FormatList& formats);
    /// When the writer of a file that ends in mid-line, or in mid-stream, will have rested.
    double restDue(const InputFile& file) const;
    bool isDoubtDue() const { return doubtDue_ && currentTime() >= *doubtDue_; }
    void doubtNewDamage(bool isBeingWritten);
    void keepFailure(Diagnostic fault);
    bool onlyGrew(const InputFile& file) const;
    void keep(std::shared_ptr<SourceContent> content);

    const Storage& storage_;
    fs::path path_;
    Weight weight_;
    bool openedByName_;
    FileLook look_ = FileLook::Unremarkable;
    FileStamp observed_, stamp_;
    OpenedReader opened_;
    ContentPtr content_;
    std::uint64_t cursor_ = 0;
    std::uint32_t fingerprint_ = 0;  ///< Of the file at the size in `stamp_`.
    bool moreToRead_ = true;
    bool diskFailed_ = false;  ///< Such a fault can pass without a change to the file.
    std::optional<double> tailDue_, doubtDue_;
    std::vector<Diagnostic> knownDamage_;
    int doubts_ = 0;  ///< How often it was read again for damage, since it last had none.
};

}  // namespace trialview
