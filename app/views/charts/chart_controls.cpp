#include "app/views/charts/chart_controls.h"

#include <QActionGroup>
#include <QCheckBox>
#include <QMenu>
#include <QSpinBox>

#include "app/util/qt_text.h"
#include "app/views/common/chart_dialogs.h"
#include "app/views/common/form_dialog.h"
#include "app/views/common/spread_menu.h"

namespace trialview {
namespace {

const std::string askForOther = "\n";

// The slider's far end is for long series: 0.9, 0.99 and 0.999 lie evenly along it.
double smoothingAt(int position) { return std::round((1 - std::pow(10.0, -position / 100.0)) * 1000) / 1000; }
int sliderPositionOf(double smoothing) { return static_cast<int>(std::lround(-100 * std::log10(1 - smoothing))); }

}  // namespace

ChartControls::ChartControls(Page& page, Session& session) : QObject(&page), page_(page), session_(session) {
    addAxisChoice();
    addFollowing();
    addSmoothing();
    addToggle(tr("Log y"), tr("Logarithmic y axis (Ctrl+L)"), &ChartOptions::logY, nullptr);
    toggles_.back().first->setShortcut(tr("Ctrl+L"));
    addToggle(tr("Ignore outliers"), tr("Fit the y axis to the bulk of the points, and mark what is off the scale"),
              &ChartOptions::ignoreOutliers, nullptr);
    setChoices(*split_, {{tr("Overlaid"), "none"}, {tr("A chart per mode"), "mode"}, {tr("A chart per run"), "run"}});
    page.addControl({}, split_);
    const auto setSplit = [this](int index) {
        changeOptions([&](ChartOptions& options) { options.split = static_cast<Split>(index); });
    };
    connect(split_, &QComboBox::activated, this, setSplit);
    // For the command palette.
    for (int i = 0; i < split_->count(); ++i)
        connect(new QAction(split_->itemText(i), this), &QAction::triggered, this, [setSplit, i] { setSplit(i); });
    addMoreMenu();
    showOptions();
    connect(&session, &Session::workspaceChanged, this, &ChartControls::showOptions);
    connect(&session, &Session::foundNamesChanged, this, [this] {
        counters_.clear();
        for (const CatalogEntry& entry : *session_.catalog()) {
            if (entry.role == KeyRole::Counter && !isBuiltInAxis(entry.name))
                counters_.emplace_back(oneLine(entry.name), entry.name);
        }
        showOptions();
    });
}

void ChartControls::addAxisChoice() {
    page_.addControl(tr("x"), xAxis_);
    connect(xAxis_, &QComboBox::activated, this, [this] {
        const auto set = [this](const std::string& axis) {
            changeOptions([&](ChartOptions& options) { options.xAxis = axis; });
        };
        choiceOf(*xAxis_) == askForOther ? openMetricDialog(&page_, session_, tr("Metric on the x Axis"), set)
                                         : set(choiceOf(*xAxis_));
        showOptions();
    });
}

void ChartControls::addFollowing() {
    following_->setAccessibleName(tr("Steps in sight"));
    following_->setToolTip(tr("Follow the newest steps"));
    page_.addControl({}, following_);
    const auto set = [this](std::int64_t steps) {
        changeOptions([&](ChartOptions& options) { options.lastSteps = static_cast<std::size_t>(steps); });
    };
    auto* asking = new QAction(tr("Follow the Last Steps\u2026"), this);
    connect(asking, &QAction::triggered, this, [this, set] {
        auto* dialog = new FormDialog(&page_, tr("Follow the Last Steps"),
                                      tr("The charts show only these, and move along as the runs write."));
        auto* steps = new QSpinBox;
        steps->setRange(1, 2'000'000'000);
        steps->setValue(500);
        steps->setButtonSymbols(QAbstractSpinBox::NoButtons);
        dialog->form().addRow(tr("&Steps"), steps);
        dialog->show({}, [set, steps] { set(steps->value()); });
    });
    connect(following_, &QComboBox::activated, this, [this, set, asking] {
        const std::optional<std::int64_t> steps = parseInteger(choiceOf(*following_));
        steps ? set(*steps) : asking->trigger();
        showOptions();
    });
}

void ChartControls::addSmoothing() {
    smoothingSlider_->setRange(0, 300);
    smoothingSlider_->setFixedWidth(84);
    smoothingSlider_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    smoothing_->setObjectName("smoothing");
    smoothing_->setDecimals(3);
    smoothing_->setRange(0, 0.999);
    smoothing_->setSingleStep(0.05);
    smoothing_->setButtonSymbols(QAbstractSpinBox::NoButtons);
    smoothing_->setKeyboardTracking(false);
    smoothing_->setFixedWidth(page_.fontMetrics().horizontalAdvance("0.999") + 18);
    page_.addControl(tr("Smoothing"), smoothingSlider_);
    page_.addControl({}, smoothing_);
    const auto setSmoothing = [this](double weight) {
        changeOptions([&](ChartOptions& options) { options.smoothing = weight; });
    };
    connect(smoothingSlider_, &QSlider::valueChanged, this,
            [setSmoothing](int position) { setSmoothing(smoothingAt(position)); });
    connect(smoothing_, &QDoubleSpinBox::valueChanged, this, setSmoothing);
}

void ChartControls::addMoreMenu() {
    QMenu* menu = page_.addMenuButton(tr("More"));
    addToggle(tr("Log &x"), tr("Logarithmic x axis"), &ChartOptions::logX, menu);
    addToggle(tr("Show &Superseded Points"), tr("Also draw what a resumed job logged before it went back"),
              &ChartOptions::showSuperseded, menu);
    addToggle(tr("&Workers One by One"), tr("Instead of their mean and range"), &ChartOptions::workersApart, menu);
    addToggle(tr("Show &Blow-Ups in Full"), tr("Instead of fitting the range to what came before them"),
              &ChartOptions::fullRange, menu);
    menu->addSeparator();
    addSpreadMenu(*menu, session_);
    QMenu* kernels = menu->addMenu(tr("S&mooth"));
    kernels->setToolTipsVisible(true);
    auto* group = new QActionGroup(this);
    for (const auto& [text, help] :
         {std::pair(tr("By Point"), tr("Each point counts as one step, so sparse curves lag far behind")),
          {tr("By x"), tr("Dense and sparse curves are smoothed over the same distance")},
          {tr("Centred"), tr("By x from both sides, without lag")}}) {
        const auto kernel = static_cast<Kernel>(kernels_.size());
        kernels_.append(group->addAction(kernels->addAction(
            text, this, [this, kernel] { changeOptions([&](ChartOptions& options) { options.kernel = kernel; }); })));
        kernels_.back()->setCheckable(true);
        kernels_.back()->setToolTip(help);
    }
    QMenu* columns = menu->addMenu(tr("&Columns"));
    for (int count = 0; count <= 6; ++count)
        columns->addAction(count == 0 ? tr("As Many as Fit") : QString::number(count), this,
                           [this, count] { emit columnsChosen(count); });
}

void ChartControls::addToggle(const QString& text, const QString& help, bool ChartOptions::*option, QMenu* menu) {
    auto* action = new QAction(text, this);
    action->setCheckable(true);
    action->setToolTip(help);
    connect(action, &QAction::triggered, this,
            [this, option](bool on) { changeOptions([&](ChartOptions& options) { options.*option = on; }); });
    toggles_.emplace_back(action, option);
    if (menu != nullptr) return menu->addAction(action);
    auto* box = new QCheckBox(text);
    box->setObjectName(text);
    box->setToolTip(help);
    connect(box, &QCheckBox::clicked, action, &QAction::trigger);
    connect(action, &QAction::toggled, box, &QCheckBox::setChecked);
    page_.addAction(action);
    page_.addControl({}, box);
}

void ChartControls::changeOptions(const std::function<void(ChartOptions&)>& edit) {
    session_.change([&](Workspace& workspace) { edit(workspace.chartOptions); });
}

void ChartControls::showOptions() {
    const ChartOptions& options = session_.workspace().chartOptions;
    Choices axes{{tr("Global step"), "global-step"},
                 {tr("Step"), "step"},
                 {tr("Steps since start"), "steps-since-start"},
                 {tr("Percent of run"), "percent-of-run"},
                 {tr("Epoch"), "epoch"},
                 {tr("Time"), "time"},
                 {tr("Active time"), "active-time"},
                 {tr("Point index"), "index"}};
    axes.insert(axes.end(), counters_.begin(), counters_.end());
    if (std::ranges::find(axes, options.xAxis, &Choices::value_type::second) == axes.end())
        axes.emplace_back(oneLine(options.xAxis), options.xAxis);
    axes.emplace_back(tr("A metric\u2026"), askForOther);
    setChoices(*xAxis_, axes);
    choose(*xAxis_, options.xAxis);
    split_->setCurrentIndex(static_cast<int>(options.split));
    kernels_[static_cast<int>(options.kernel)]->setChecked(true);
    Choices stretches;
    for (const std::size_t steps : std::set<std::size_t>{0, 100, 1000, 10'000, options.lastSteps})
        stretches.emplace_back(steps == 0 ? tr("All steps") : tr("Last %1").arg(qt(withCommas(steps))),
                               std::to_string(steps));
    stretches.emplace_back(tr("Last\u2026"), askForOther);
    setChoices(*following_, stretches);
    choose(*following_, std::to_string(options.lastSteps));
    const QSignalBlocker quietSlider(smoothingSlider_);
    const QSignalBlocker quietBox(smoothing_);
    smoothing_->setValue(options.smoothing);
    if (smoothingAt(smoothingSlider_->value()) != options.smoothing)
        smoothingSlider_->setValue(sliderPositionOf(options.smoothing));
    for (const auto& [action, option] : toggles_) action->setChecked(options.*option);
}

}  // namespace trialview
