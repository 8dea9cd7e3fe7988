#include "app/export/export_dialog.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QFileDialog>
#include <QPushButton>
#include <QRegularExpression>
#include <QScreen>

#include "app/export/data_export.h"
#include "app/export/figure_form.h"
#include "app/export/output_guard.h"
#include "app/export/progress_bar.h"
#include "app/session/session.h"
#include "app/util/atomic_file.h"
#include "app/util/qt_text.h"
#include "app/views/common/form_dialog.h"

namespace trialview {
namespace {

struct FigurePreview {
    FigureContent content;
    std::shared_ptr<const FigureLayout> layout;
    QImage image;
};

class ExportDialog : public QDialog {
public:
    ExportDialog(QWidget* parent, Session& session, ExportRequest request)
        : QDialog(parent),
          session_(session),
          request_(std::move(request)),
          form_(new FigureForm(request_.saved ? request_.saved->style : FigureStyle{}, request_.tiles.size())) {
        setWindowTitle(request_.tiles.size() == 1 ? tr("Export Chart")
                                                  : tr("Export %1 Charts").arg(request_.tiles.size()));
        setObjectName("export");
        layOut();
        connect(format_, &QComboBox::currentIndexChanged, this, &ExportDialog::showState);
        connect(form_, &FigureForm::changed, this, &ExportDialog::refresh);
        connect(trueSize_, &QCheckBox::clicked, this, [this] {
            isScaleChosen_ = true;
            refresh();
        });
        connect(save_, &QPushButton::clicked, this, &ExportDialog::chooseFile);
        connect(copy_, &QPushButton::clicked, this, &ExportDialog::copy);
        connect(keep_, &QPushButton::clicked, this, &ExportDialog::keep);
        for (LatestJob* job : {&drawing_, &writing_})
            job->onFailure([this](const std::string& cause) { showFailure(cause); });
        showState();
        const auto build = [tiles = request_.tiles, report = progress_->start()](const std::stop_token& stop) {
            std::vector<FigureChart> charts;
            for (const Tile& tile : tiles) {
                if (report(static_cast<double>(charts.size()) / static_cast<double>(tiles.size()), stop))
                    charts.push_back({tile.plot(nullptr, stop)});
            }
            return charts;
        };
        drawing_.run(build, [this](std::vector<FigureChart> charts) {
            charts_ = std::move(charts);
            for (std::size_t i = 0; i < charts_.size(); ++i)
                charts_[i].zoom = request_.zoomOf(request_.tiles[i].key, *charts_[i].plot);
            refresh();
        });
    }

private:
    void layOut() {
        format_->setObjectName("format");
        format_->addItem(tr("PNG image"), ".png");
        format_->addItem(tr("SVG drawing"), ".svg");
        format_->addItem(tr("PDF page"), ".pdf");
        if (request_.tiles.front().data) {
            format_->addItem(tr("CSV, a row for each point"), ".csv");
            format_->addItem(tr("CSV, a column for each series"), "-wide.csv");
            format_->addItem(tr("HDF5 data"), ".h5");
        }
        format_->setCurrentIndex(std::max(0, format_->findData(lastEnding)));
        preview_->setObjectName("preview");
        preview_->setAlignment(Qt::AlignCenter);
        preview_->setText(tr("Drawing\u2026"));
        desk_->setWidget(preview_);
        desk_->setWidgetResizable(true);
        desk_->setBackgroundRole(QPalette::Mid);
        message_->setObjectName("exportMessage");
        message_->setTextFormat(Qt::PlainText);
        message_->setWordWrap(true);
        form_->setFixedWidth(fontMetrics().averageCharWidth() * 50);
        auto* formatRow = new QFormLayout;
        formatRow->addRow(tr("&Format"), format_);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
        buttons->addButton(keep_, QDialogButtonBox::ResetRole);
        buttons->addButton(copy_, QDialogButtonBox::ActionRole);
        buttons->addButton(save_, QDialogButtonBox::AcceptRole);
        save_->setObjectName("save");
        keep_->setObjectName("keep");
        keep_->setToolTip(tr("To draw it again from newer data. For charts of metrics"));
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        auto* status = new QHBoxLayout;
        status->addWidget(message_, 1);
        status->addWidget(trueSize_, 0, Qt::AlignTop);
        auto* grid = new QGridLayout(this);
        grid->addWidget(desk_, 0, 0, 2, 1);
        grid->addLayout(status, 2, 0);
        grid->addLayout(formatRow, 0, 1);
        grid->addWidget(form_, 1, 1, 2, 1);
        grid->addWidget(progress_, 3, 0, 1, 2);
        grid->addWidget(buttons, 4, 0, 1, 2);
        grid->setColumnStretch(0, 1);
        grid->setRowStretch(1, 1);
        save_->setDefault(true);
        resize(QSize(1100, 580).boundedTo(screen()->availableSize()));
    }

    QString ending() const { return format_->currentData().toString(); }

    /// A screen that does not know its size claims an absurd one.
    double screenDpi() const {
        const double claimed = screen()->physicalDotsPerInch();
        return claimed > 50 && claimed < 400 ? claimed : 96;
    }

    void refresh() {
        if (charts_.empty()) return;
        layout_.reset();
        const FigureStyle sized = withSize(form_->style(), charts_.size());
        const QSizeF inches = QSizeF(sized.width, sized.height) / pointsPerInch;
        const double fitting =
            inches.scaled(desk_->size() - QSize(24, 24), Qt::KeepAspectRatio).width() / inches.width();
        const bool isPoster = fitting < screenDpi() / 5;
        if (!isScaleChosen_) trueSize_->setChecked(fitting >= screenDpi());
        trueSize_->setEnabled(!isPoster);
        const double dpi = (trueSize_->isChecked() && !isPoster ? screenDpi() : fitting) * devicePixelRatioF();
        const auto draw = [charts = charts_, style = form_->style(), dpi,
                           report = progress_->start()](const std::stop_token& stop) {
            FigurePreview preview{{charts, style}};
            preview.layout = std::make_shared<const FigureLayout>(layOutFigure(preview.content, style));
            preview.image = figureImage(*preview.layout, dpi, [&](double share) { return report(share, stop); });
            return preview;
        };
        drawing_.run(draw, [this](FigurePreview preview) {
            progress_->finish();
            layout_ = preview.layout;
            preview.image.setDevicePixelRatio(devicePixelRatioF());
            preview_->setPixmap(QPixmap::fromImage(preview.image));
            form_->showContent(preview.content);
            showState();
        });
        showState();
    }

    void showState() {
        const bool figure = isFigureFile(nativePath("f" + ending()));
        form_->setEnabled(figure);
        save_->setEnabled(layout_ != nullptr);
        copy_->setEnabled(layout_ && figure);
        keep_->setEnabled(layout_ && figure && request_.tiles.front().spec);
        if (!layout_) return;
        const FigureStyle& style = layout_->style;
        const QSizeF inches = QSizeF(style.width, style.height) / pointsPerInch;
        const QSize pixels = (inches * style.dpi).toSize();
        QString text = qt(
            fmt::format("{:.3g} \u00d7 {:.3g} in, text of {:g} pt", inches.width(), inches.height(), style.fontSize));
        if (ending() == ".png") text += tr(", %1 \u00d7 %2 pixels").arg(pixels.width()).arg(pixels.height());
        if (!layout_->remark.empty()) text += "; " + qt(layout_->remark);
        const bool warns = figure && !layout_->misfit.empty();
        if (warns) text = tr("Too small: %1. Make it larger, or show less.").arg(qt(layout_->misfit));
        if (!figure) text = tr("Every point, without smoothing.");
        if (request_.leftOut > 0)
            text += tr("\n%1 more charts are left out: select or search for fewer names.").arg(request_.leftOut);
        showText(text, warns);
    }

    void showText(const QString& text, bool warns) {
        QPalette colors = palette();
        if (warns) colors.setColor(QPalette::WindowText, Theme::current().alarm);
        message_->setPalette(colors);
        message_->setText(text);
    }

    void showFailure(const std::string& cause) {
        progress_->finish();
        showState();
        showText(qt(cause), true);
    }

    void keep() {
        askForName(this, tr("Keep the Figure"), request_.saved ? request_.name.toStdString() : "", nullptr,
                   [this](const std::string& name) {
                       SavedFigure figure =
                           request_.saved ? *request_.saved
                                          : SavedFigure::of({}, zoomedSpecsOf(request_.tiles, charts_),
                                                            session_.workspace().chartOptions, *session_.selection());
                       figure.style = form_->style();
                       request_.saved = figure;
                       request_.name = qt(name);
                       session_.change([&](Workspace& workspace) { workspace.figures[name] = figure; });
                       showText(tr("Kept under File > Figures. With the workspace saved, this draws it again:\n"
                                   "trialview export --workspace FILE --figure NAME -o figure.pdf"),
                                false);
                   });
    }

    void copy() {
        const auto draw = [layout = layout_, report = progress_->start()](const std::stop_token& stop) {
            return figureImage(*layout, layout->style.dpi, [&](double share) { return report(share, stop); });
        };
        writing_.run(draw, [this](const QImage& image) {
            if (image.isNull()) return showFailure("the image would be past the limit of 300 megapixels");
            QApplication::clipboard()->setImage(image);
            accept();
        });
    }

    void chooseFile() {
        const QString suffix = ending().mid(ending().indexOf('.'));
        const QString name = QString(request_.name).replace(QRegularExpression("[^\\w.=-]+"), "_").left(80);
        auto* chooser = new QFileDialog(this, tr("Export"), QDir(lastFolder).filePath(name + ending()), "*" + suffix);
        chooser->setAttribute(Qt::WA_DeleteOnClose);
        chooser->setAcceptMode(QFileDialog::AcceptSave);
        chooser->setDefaultSuffix(suffix.mid(1));
        connect(chooser, &QFileDialog::fileSelected, this, [this, suffix, layout = layout_](const QString& file) {
            const bool known = isFigureFile(nativePath(file)) || isDataFile(nativePath(file));
            lastFolder = QFileInfo(file).path();
            lastEnding = ending();
            save(nativePath(known ? file : file + suffix), layout);
        });
        chooser->open();
    }

    void save(const std::string& file, const std::shared_ptr<const FigureLayout>& layout) {
        save_->setEnabled(false);
        showText(tr("Writing\u2026"), false);
        const auto write = [file, layout, tiles = request_.tiles, wide = ending().contains("wide"),
                            sources = session_.workspace().sources, listFiles = session_.askForFiles(),
                            report = progress_->start()](const std::stop_token& stop) {
            return checkNotAnInput(file, listFiles, stop)
                .and_then([&] {
                    if (!isFigureFile(file)) return saveData(dataOf(tiles), wide, file);
                    return figureBytes(*layout, file, [&](double share) { return report(share, stop); })
                        .and_then([&](const std::string& bytes) {
                            // Half a figure must not replace a whole one.
                            return stop.stop_requested() ? Result<void>() : writeAtomically(file, bytes);
                        });
                })
                .map([&] { return isDataFile(file) ? remarkOnPlace(file, wide, sources) : std::string(); });
        };
        writing_.run(write, [this](const Result<std::string>& remark) {
            remark && remark->empty() ? accept() : showFailure(remark ? *remark : remark.error());
        });
    }

    static inline QString lastFolder, lastEnding;

    Session& session_;
    ExportRequest request_;
    FigureForm* form_;
    std::vector<FigureChart> charts_;
    std::shared_ptr<const FigureLayout> layout_;  ///< Null while it is being made.
    bool isScaleChosen_ = false;                  ///< Until then, it is shown at its true size if that fits.
    LatestJob drawing_, writing_;
    QComboBox* format_ = new QComboBox;
    QScrollArea* desk_ = new QScrollArea;
    QCheckBox* trueSize_ = new QCheckBox(tr("True size"));
    JobProgressBar* progress_ = new JobProgressBar;
    QLabel *preview_ = new QLabel, *message_ = new QLabel;
    QPushButton *save_ = new QPushButton(tr("&Save\u2026")), *copy_ = new QPushButton(tr("C&opy to Clipboard")),
                *keep_ = new QPushButton(tr("&Keep in Workspace\u2026"));
};

}  // namespace

void openExportDialog(QWidget* parent, Session& session, ExportRequest request) {
    if (request.tiles.empty()) return;
    auto* dialog = new ExportDialog(parent, session, std::move(request));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

}  // namespace trialview
