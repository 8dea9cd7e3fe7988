#include "app/export/figure_form.h"

#include <QCheckBox>
#include <QColorDialog>
#include <QFontComboBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QScrollArea>
#include <QSpinBox>
#include <QTableWidget>
#include <QToolButton>

#include "app/look/icons.h"
#include "app/util/qt_text.h"

namespace trialview {
namespace {

QDoubleSpinBox* makeNumberBox(const QString& name, double least, double most, int decimals,
                              const QString& atLeast = {}) {
    auto* box = new QDoubleSpinBox;
    box->setObjectName(name);
    box->setDecimals(decimals);
    box->setRange(least, most);
    box->setSpecialValueText(atLeast);
    box->setKeyboardTracking(false);
    return box;
}

/// A blank field follows the chart, and one with only a space shows nothing.
std::optional<std::string> ownText(const QString& typed) {
    return typed.isEmpty() ? std::nullopt : std::optional(typed.trimmed().toStdString());
}

QLineEdit* makeTextField(const QString& usual, const std::optional<std::string>& own) {
    auto* field = new QLineEdit(own && own->empty() ? " " : qt(own.value_or("")));
    field->setPlaceholderText(usual);
    field->setToolTip(QObject::tr("Type a space to leave it out"));
    return field;
}

}  // namespace

FigureForm::FigureForm(FigureStyle style, std::size_t charts)
    : style_(std::move(style)), charts_(charts), unit_(new QComboBox), entries_(new QTableWidget(0, 4)) {
    addPage();
    addLayout();
    words_ = addForm(tr("Titles"));
    entries_->setObjectName("legendEntries");
    entries_->setFrameShape(QFrame::NoFrame);
    entries_->setShowGrid(false);
    entries_->setSelectionMode(QAbstractItemView::NoSelection);
    entries_->verticalHeader()->hide();
    entries_->horizontalHeader()->hide();
    entries_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    entries_->horizontalHeader()->setSectionResizeMode(2, QHeaderView::Stretch);
    addTab(entries_, tr("Curves"));
    showStyle();
}

QFormLayout* FigureForm::addForm(const QString& title) {
    auto* scroll = new QScrollArea;
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setWidgetResizable(true);
    scroll->setWidget(page);
    addTab(scroll, title);
    return form;
}

void FigureForm::addPage() {
    QFormLayout& form = *addForm(tr("Size"));
    auto* preset = new QComboBox;
    preset->setObjectName("preset");
    preset->addItems({tr("One column"), tr("Two columns"), tr("Slide"), tr("Other")});
    connect(preset, &QComboBox::activated, this, [this](std::size_t index) {
        if (index < figurePresets.size()) edit([&](FigureStyle& style) { figurePresets[index].applyTo(style); });
    });
    showers_.emplace_back([this, preset] {
        const auto* const found = std::ranges::find_if(figurePresets, [&](const FigurePreset& any) {
            return any.width == style_.width && any.height == style_.height;
        });
        preset->setCurrentIndex(static_cast<int>(found - figurePresets.begin()));
    });
    form.addRow(tr("&Preset"), preset);

    for (const LengthUnit& unit : lengthUnits) unit_->addItem(qt(unit.name), unit.points);
    connect(unit_, &QComboBox::activated, this, &FigureForm::showStyle);
    for (const auto& [text, length] :
         {std::pair(tr("&Width"), &FigureStyle::width), {tr("&Height"), &FigureStyle::height}}) {
        QDoubleSpinBox* box = makeNumberBox(QString(text).remove('&'), 0, largestFigure, 2);
        connect(box, &QDoubleSpinBox::valueChanged, this, [this, side = length](double value) {
            edit([&](FigureStyle& style) {
                style = withSize(style, charts_);
                style.*side = value * unit_->currentData().toDouble();
            });
        });
        showers_.emplace_back([this, box, side = length] {
            const double points = unit_->currentData().toDouble();
            box->setRange(smallestFigure / points, largestFigure / points);
            box->setSingleStep(points > 10 ? 0.25 : 1);
            box->setValue(withSize(style_, charts_).*side / points);
        });
        form.addRow(text, box);
    }
    form.addRow(tr("&Unit"), unit_);

    auto* font = new QFontComboBox;
    font->setFontFilters(QFontComboBox::ScalableFonts);
    font->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(font, &QFontComboBox::currentFontChanged, this, [this](const QFont& chosen) {
        edit([&](FigureStyle& style) { style.font = chosen.family().toStdString(); });
    });
    if (!style_.font.empty()) showers_.emplace_back([this, font] { font->setCurrentFont(QFont(qt(style_.font))); });
    form.addRow(tr("Fon&t"), font);
    QDoubleSpinBox* size = makeNumberBox("fontSize", smallestFont - 1, largestFont, 1, tr("to fit"));
    size->setSuffix(tr(" pt"));
    connect(size, &QDoubleSpinBox::valueChanged, this, [this](double value) {
        edit([&](FigureStyle& style) { style.fontSize = value < smallestFont ? 0 : value; });
    });
    showers_.emplace_back([this, size] { size->setValue(style_.fontSize); });
    form.addRow(tr("Font si&ze"), size);
    QDoubleSpinBox* dpi = makeNumberBox("dpi", 36, 1200, 0);
    connect(dpi, &QDoubleSpinBox::valueChanged, this,
            [this](double value) { edit([&](FigureStyle& style) { style.dpi = static_cast<int>(value); }); });
    showers_.emplace_back([this, dpi] { dpi->setValue(style_.dpi); });
    form.addRow(tr("PNG &dpi"), dpi);
    addSwitch(form, tr("Dark background"), &FigureStyle::dark);
}

void FigureForm::addLayout() {
    QFormLayout& form = *addForm(tr("Layout"));
    for (const auto& [text, count] :
         {std::pair(tr("&Rows"), &FigureStyle::rows), {tr("Co&lumns"), &FigureStyle::columns}}) {
        QDoubleSpinBox* box =
            makeNumberBox(QString(text).remove('&'), 0, static_cast<double>(charts_), 0, tr("to fit"));
        connect(box, &QDoubleSpinBox::valueChanged, this, [this, which = count](double value) {
            edit([&](FigureStyle& style) {
                style.rows = style.columns = 0;
                style.*which = static_cast<std::size_t>(value);
            });
        });
        showers_.emplace_back([this, box, which = count] { box->setValue(static_cast<double>(style_.*which)); });
        form.addRow(text, box);
    }
    auto* legend = new QComboBox;
    legend->setObjectName("legend");
    legend->addItems({tr("Below"), tr("Above"), tr("At the right"), tr("Inside"), tr("None")});
    connect(legend, &QComboBox::activated, this,
            [this](int place) { edit([&](FigureStyle& style) { style.legend = static_cast<LegendPlace>(place); }); });
    showers_.emplace_back([this, legend] { legend->setCurrentIndex(static_cast<int>(style_.legend)); });
    form.addRow(tr("Le&gend"), legend);
    addSwitch(form, tr("List each group"), &FigureStyle::wholeLabels);
    addSwitch(form, tr("Share the x axis"), &FigureStyle::shareX);
    addSwitch(form, tr("Share the y axis"), &FigureStyle::shareY);
    addSwitch(form, tr("Panel letters"), &FigureStyle::letters);
    addSwitch(form, tr("Notes"), &FigureStyle::notes);
    addSwitch(form, tr("n= of groups"), &FigureStyle::counts);
}

void FigureForm::addSwitch(QFormLayout& form, const QString& text, bool FigureStyle::*option) {
    auto* box = new QCheckBox(text);
    box->setObjectName(text);
    box->setChecked(style_.*option);
    connect(box, &QCheckBox::toggled, this,
            [this, option](bool on) { edit([&](FigureStyle& style) { style.*option = on; }); });
    form.addRow("", box);
}

void FigureForm::showContent(const FigureContent& content) {
    if (words_->rowCount() == 0) showPanels(content.panels);
    showEntries(content.allEntries());
}

void FigureForm::showPanels(const std::vector<FigurePanel>& panels) {
    for (std::size_t i = 0; i < panels.size(); ++i) {
        const FigurePanel& panel = panels[i];
        if (panels.size() > 1) words_->addRow(new QLabel(tr("<b>Chart %1</b>").arg(i + 1)));
        const PanelWords own = i < style_.panels.size() ? style_.panels[i] : PanelWords{};
        for (const auto& [name, usual, word] : {std::tuple(tr("Title"), panel.title, &PanelWords::title),
                                                {tr("x axis"), panel.xTitle, &PanelWords::x},
                                                {tr("y axis"), panel.yTitle, &PanelWords::y}}) {
            QLineEdit* field = makeTextField(usual, own.*word);
            field->setObjectName(name + QString::number(i));
            connect(field, &QLineEdit::textEdited, this, [this, i, which = word](const QString& text) {
                edit([&](FigureStyle& style) {
                    style.panels.resize(std::max(style.panels.size(), i + 1));
                    style.panels[i].*which = ownText(text);
                });
            });
            words_->addRow(name, field);
        }
    }
}

void FigureForm::showEntries(std::vector<FigureEntry> entries) {
    // Modes are few, and the likeliest to be hidden.
    std::ranges::stable_sort(entries, std::greater(), &FigureEntry::isOfDashes);
    for (const auto& [key, look] : style_.curves) {
        const auto place = std::min(std::ranges::find(listed_, key) - listed_.begin(), std::ssize(entries));
        if (look.hidden) entries.insert(entries.begin() + place, {key, {{}, Qt::transparent}, true});
    }
    constexpr std::size_t mostListed = 200;
    std::vector<std::string> keys(std::min(entries.size(), mostListed));
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = entries[i].key;
    const bool areNew = std::exchange(listed_, keys) != keys;
    entries_->setRowCount(static_cast<int>(keys.size()));
    for (int row = 0; row < entries_->rowCount(); ++row) {
        const FigureEntry& entry = entries[static_cast<std::size_t>(row)];
        if (areNew) addEntry(row, entry);
        auto& color = *static_cast<QToolButton*>(entries_->cellWidget(row, 1));
        color.setIcon(entry.isOfDashes ? QIcon() : swatchIcon(entry.shown.color));
        color.setEnabled(!entry.isOfDashes);
    }
}

void FigureForm::addEntry(int row, const FigureEntry& entry) {
    const auto editLook = [this, key = entry.key](const std::function<void(CurveLook&)>& change) {
        edit([&](FigureStyle& style) { change(style.curves[key]); });
    };
    auto* color = new QToolButton;
    color->setAutoRaise(true);
    color->setToolTip(tr("Colour"));
    connect(color, &QToolButton::clicked, this, [this, editLook, present = entry.shown.color] {
        auto* chooser = new QColorDialog(present, this);
        chooser->setAttribute(Qt::WA_DeleteOnClose);
        connect(chooser, &QColorDialog::colorSelected, this, [editLook](const QColor& chosen) {
            editLook([&](CurveLook& look) { look.rgb = chosen.rgb() & RGB_MASK; });
        });
        chooser->open();
    });
    const auto own = style_.curves.find(entry.key);
    QLineEdit* label = makeTextField(oneLine(entry.key), own != style_.curves.end() ? own->second.label : std::nullopt);
    label->setObjectName(QString("label%1").arg(row));
    connect(label, &QLineEdit::textEdited, this,
            [editLook](const QString& text) { editLook([&](CurveLook& look) { look.label = ownText(text); }); });
    auto* dash = new QComboBox;
    for (const std::string_view word : dashWords) dash->addItem(qt(word));
    dash->setCurrentIndex(static_cast<int>(entry.shown.style));
    connect(dash, &QComboBox::activated, this,
            [editLook](std::size_t index) { editLook([&](CurveLook& look) { look.dash = index; }); });
    auto* shown = new QCheckBox;
    shown->setObjectName("show " + qt(entry.key));
    shown->setChecked(own == style_.curves.end() || !own->second.hidden);
    connect(shown, &QCheckBox::toggled, this,
            [editLook](bool on) { editLook([&](CurveLook& look) { look.hidden = !on; }); });
    int column = 0;
    for (QWidget* widget : std::initializer_list<QWidget*>{shown, color, label, dash})
        entries_->setCellWidget(row, column++, widget);
}

void FigureForm::edit(const std::function<void(FigureStyle&)>& change) {
    if (isShowing_) return;
    change(style_);
    showStyle();
    emit changed();
}

void FigureForm::showStyle() {
    const QScopedValueRollback guard(isShowing_, true);
    for (const std::function<void()>& show : showers_) show();
}

}  // namespace trialview
