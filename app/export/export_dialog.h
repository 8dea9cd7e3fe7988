#pragma once

#include "app/export/figure.h"

class QWidget;

namespace trialview {

struct ExportRequest {
    std::vector<Tile> tiles;
    std::function<Zoom(const std::string& key, const Plot& plot)> zoomOf;
    QString name{};
    std::size_t leftOut = 0;  ///< Charts past the limit of one figure.
};

/// Shows a preview, and saves or copies the charts or their data.
void openExportDialog(QWidget* parent, ExportRequest request);

}  // namespace trialview
