#include "readers/loader/source_file.h"

#include <cmath>

#include "readers/storage/crc32c.h"
#include "readers/storage/gunzip.h"
#include "readers/storage/limits.h"

namespace trialview {
namespace {

/// Of the first and last bytes before `end`: it changes when a writer starts the file again.
std::uint32_t fingerprintOf(const InputFile& file, std::uint64_t end) {
    constexpr std::uint64_t most = 4096;
    const std::uint64_t head = std::min(end, most);
    const std::uint64_t tail = std::min(end - head, most);
    return crc32c(file.read(0, head) + file.read(end - tail, tail));
}

}  // namespace

bool SourceFile::needsRead(bool waitForTails) const {
    return moreToRead_ || isDoubtDue() || observed_ != stamp_ ||
           (tailDue_ && (!waitForTails || currentTime() >= *tailDue_));
}

bool SourceFile::read(const ReadOptions& options) {
    const ContentPtr before = content_;
    const FileLook lookBefore = look_;
    diskFailed_ = false;
    try {
        if (const Result<void> done = readChecked(options); !done) {
            // A file that has just been removed or renamed is no fault; the next listing drops it.
            keepFailure({.cause = done.error(), .mayStillArrive = !storage_.stamp(path_) && errno == ENOENT});
        }
    } catch (const std::bad_alloc&) {
        keepFailure({.cause = "there is not enough memory to read it"});
    } catch (const std::system_error& error) {
        diskFailed_ = true;
        keepFailure({.cause = error.what()});
    } catch (const std::exception& error) {
        keepFailure({.cause = fmt::format("cannot read it: {}", error.what())});
    }
    return content_ != before || look_ != lookBefore;
}

// What was read before stays; the next try starts afresh.
void SourceFile::keepFailure(Diagnostic fault) {
    opened_ = {};
    stamp_ = observed_;
    cursor_ = 0;
    moreToRead_ = false;
    tailDue_.reset();
    doubtDue_.reset();
    fault.file = path_.string();
    if (content_ && content_->diagnostics == std::vector{fault}) return;
    auto content = std::make_shared<SourceContent>(content_ ? *content_ : SourceContent{});
    content->diagnostics = {std::move(fault)};
    content_ = std::move(content);
}

bool SourceFile::onlyGrew(const InputFile& file) const {
    const FileStamp& now = file.stamp();
    if (!opened_.reader || cursor_ == 0 || now.inode != stamp_.inode || now.device != stamp_.device) return false;
    const bool untouched = now.size == stamp_.size && now.modifiedNanos == stamp_.modifiedNanos;
    return (now.size > stamp_.size || untouched) && fingerprintOf(file, stamp_.size) == fingerprint_;
}

OpenedReader SourceFile::openReader(const Probe& probe, const FormatList& formats) {
    OpenedReader opened = formats.open(probe);
    look_ = FileLook::Unremarkable;
    if (probe.cachedHead && probe.cachedHead->empty()) look_ = FileLook::Binary;
    if (probe.file.size() == 0) look_ = FileLook::Empty;
    return opened;
}

double SourceFile::restDue(const InputFile& file) const {
    if (tailDue_ && file.size() == stamp_.size) return *tailDue_;
    // A buffered writer stops in mid-line for as long as it likes; a file never seen to change is probably just saved.
    const bool seenWriting = stamp_.inode != 0 && file.size() != stamp_.size;
    return std::min(file.stamp().modified(), currentTime()) + (seenWriting ? 60 : 2);
}

Result<void> SourceFile::readChecked(const ReadOptions& options) {
    const Result<InputFilePtr> opened = storage_.open(path_);
    diskFailed_ = !opened;
    if (!opened) return tl::make_unexpected(opened.error());
    const InputFile& file = **opened;
    if (equalsIgnoringCase(path_.extension().native(), ".gz")) return readPacked(file, options);

    // Taken before anything else is read, so that a rewrite from now on shows at the next read.
    const std::uint32_t fingerprint = fingerprintOf(file, file.size());
    const bool isDoubted = isDoubtDue();
    if (isDoubted) ++doubts_;
    const bool grew = !isDoubted && onlyGrew(file);
    if (!grew) doubtDue_.reset();
    // A short file's format can still turn out to be another: a first line alone may not tell.
    if (!grew || (stamp_.size < limits::sniffBytes && file.size() > stamp_.size)) {
        OpenedReader fresh =
            openReader({{path_}, file, path_.filename(), openedByName_, options.patterns}, options.formats);
        if (!grew || fresh.format != opened_.format) opened_ = std::move(fresh);
    }
    const double tailDue = restDue(file);
    const bool hasChanged = file.stamp() != stamp_;
    observed_ = stamp_ = file.stamp();
    fingerprint_ = fingerprint;
    const bool holdTail = options.waitForTails && currentTime() < tailDue;
    const bool isBeingWritten = options.isFollowed && currentTime() < tailDue;
    ReadOutcome outcome;
    if (opened_.reader)
        outcome = opened_.reader->read({file, options.budget, options.threads, holdTail, options.stop, content_.get()});
    // The reader may have taken the gap for damage. It starts afresh when the change is noticed.
    if (file.shrank()) outcome = {.content = std::move(outcome.content)};
    // To a reader of whole files, one that is half written is damaged. That is said only once its writer has rested.
    if (outcome.content && outcome.cursor == 0 && (holdTail || file.shrank())) {
        for (Diagnostic& diagnostic : outcome.content->diagnostics) {
            if (!std::exchange(diagnostic.mayStillArrive, true)) outcome.heldTail = holdTail;
        }
    }
    tailDue_ = outcome.heldTail ? std::optional(tailDue) : std::nullopt;
    cursor_ = outcome.cursor;
    moreToRead_ = outcome.moreToRead;
    keep(std::move(outcome.content));
    // Cut and filled again within one tick of the clock, a file shows no change.
    if (file.shrank()) moreToRead_ = isBeingWritten && hasChanged;
    if (!moreToRead_ && cursor_ > 0) doubtNewDamage(isBeingWritten);
    return {};
}

// While a file is being cut, a read may get zeros for what is written again a moment later.
void SourceFile::doubtNewDamage(bool isBeingWritten) {
    std::vector<Diagnostic> damage = content_ ? content_->diagnostics : std::vector<Diagnostic>();
    std::erase_if(damage, [](const Diagnostic& diagnostic) { return diagnostic.mayStillArrive; });
    if (damage.empty()) {
        doubts_ = 0;
    } else if (isBeingWritten && damage != knownDamage_ && !doubtDue_) {
        // Each doubt costs a whole read, and some writers add a fault with every line: each waits twice as long.
        constexpr double secondWait = 0.05;
        doubtDue_ = currentTime() + secondWait * (std::exp2(doubts_) - 1);
    }
    knownDamage_ = std::move(damage);
}

Result<void> SourceFile::readPacked(const InputFile& packed, const ReadOptions& options) {
    const double due = restDue(packed);
    observed_ = stamp_ = packed.stamp();
    tailDue_.reset();
    const auto open = [&](const Gunzipped& plain) {
        return openReader(
                   {{.path = path_, .isGzipped = true}, *plain.file, path_.stem(), openedByName_, options.patterns},
                   options.formats)
            .reader;
    };
    // Its start tells a log from a packed data set, which is then not unpacked.
    Result<Gunzipped> plain = gunzip(packed, limits::sniffBytes, options.stop);
    const bool wanted = plain && (open(*plain) || !plain->problem.empty());
    if (wanted) plain = gunzip(packed, ~std::uint64_t{0}, options.stop);
    if (!plain) return tl::make_unexpected(plain.error());

    std::shared_ptr<SourceContent> content;
    if (const ReaderPtr reader = wanted ? open(*plain) : nullptr) {
        content = reader
                      ->read({.file = *plain->file,
                              .threads = options.threads,
                              .holdTail = !plain->problem.empty(),
                              .stop = options.stop})
                      .content;
    }
    if (wanted && !plain->problem.empty()) {
        // Without a format the fault always counts: the values may be in the part that is lost.
        if (!content || (!content->makesRun && content->params.empty())) content = std::make_shared<SourceContent>();
        if (plain->cutShort && options.waitForTails && currentTime() < due) tailDue_ = due;
        content->diagnostics.push_back({.cause = plain->problem, .mayStillArrive = tailDue_.has_value()});
    }
    moreToRead_ = options.stop.stop_requested();
    keep(std::move(content));
    return {};
}

void SourceFile::keep(std::shared_ptr<SourceContent> content) {
    if (content) {
        for (Diagnostic& diagnostic : content->diagnostics) diagnostic.file = path_.string();
    }
    content_ = std::move(content);
}

}  // namespace trialview
