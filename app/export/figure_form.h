#pragma once

#include <QTabWidget>

#include "app/figure/figure_content.h"

class QComboBox;
class QFormLayout;
class QTableWidget;

namespace trialview {

/// Edits a figure's style.
class FigureForm : public QTabWidget {
    Q_OBJECT

public:
    FigureForm(FigureStyle style, std::size_t charts);

    const FigureStyle& style() const { return style_; }
    /// Lists its panels and the entries of its legend, with their present words.
    void showContent(const FigureContent& content);

signals:
    void changed();

private:
    QFormLayout* addForm(const QString& title);
    void addPage();
    void addLayout();
    void addSwitch(QFormLayout& form, const QString& text, bool FigureStyle::*option);
    void showPanels(const std::vector<FigurePanel>& panels);
    void showEntries(std::vector<FigureEntry> entries);
    void addEntry(int row, const FigureEntry& entry);
    void edit(const std::function<void(FigureStyle&)>& change);
    void showStyle();

    FigureStyle style_;
    std::size_t charts_;
    QComboBox* unit_;
    QFormLayout* words_ = nullptr;
    QTableWidget* entries_;
    std::vector<std::string> listed_;
    std::vector<std::function<void()>> showers_;  ///< Each sets one control from the style.
    bool isShowing_ = false;
};

}  // namespace trialview
