#pragma once

#include <QEvent>

#include "app/figure/figure.h"
#include "model/plot/saved_figure.h"

namespace trialview {

struct ExportRequest {
    std::vector<Tile> tiles;
    std::function<Zoom(const std::string& key, const Plot& plot)> zoomOf;
    QString name{};
    std::size_t leftOut = 0;  ///< Charts past the limit of one figure.
    /// Of a figure that the workspace keeps, which has runs and options of its own.
    std::optional<SavedFigure> saved{};
};

/// How a chart asks its window for an export.
class ExportEvent : public QEvent {
public:
    explicit ExportEvent(ExportRequest wanted) : QEvent(kind), request(std::move(wanted)) {}

    static inline const Type kind = static_cast<Type>(registerEventType());
    ExportRequest request;
};

}  // namespace trialview
