#pragma once

#include "app/charts/plot.h"

namespace trialview {

/// Paints the read-out's dots in `plotArea`, and its box beside the pointer and within `bounds`.
void paintReadout(QPainter& painter, const Readout& readout, QPointF pointer, const QRectF& plotArea,
                  const QRectF& bounds, const Theme& theme);

}  // namespace trialview
