#include "app/charts/line_plot.h"

#include "app/charts/hidden_points.h"
#include "app/charts/line_painter.h"
#include "app/session/freed_on_worker.h"
#include "app/util/qt_text.h"
#include "model/plot/chart_points.h"
#include "model/plot/y_fit.h"
#include "model/series/step_lookup.h"

namespace trialview {
namespace {

constexpr std::size_t manyCurves = 40, fewGroups = 4;

/// Labels that would touch an earlier one are left out.
class LabelPlacer {
public:
    LabelPlacer(QPainter& painter, const Viewport& view, const Theme& theme)
        : painter_(painter), view_(view), theme_(theme) {}

    bool place(QPointF topLeft, const QString& text, const QColor& color) {
        const QFontMetricsF metrics(painter_.font());
        QRectF box(topLeft, QSizeF(metrics.horizontalAdvance(text) + 6, metrics.height()));
        if (box.right() > view_.width) box.moveRight(topLeft.x() - 2);
        box.moveTop(std::clamp(box.top(), 0.0, std::max(0.0, view_.height - box.height())));
        if (box.left() < 0 || std::ranges::any_of(taken_, [&](const QRectF& other) { return other.intersects(box); }))
            return false;
        taken_.push_back(box);
        painter_.fillRect(box, withOpacity(theme_.surface, 0.85));
        painter_.setPen(color);
        painter_.drawText(box, Qt::AlignCenter, text);
        return true;
    }

private:
    QPainter& painter_;
    const Viewport& view_;
    const Theme& theme_;
    std::vector<QRectF> taken_;
};

/// Says how many runs stand behind each part of a group's curve.
void labelCounts(LabelPlacer& labels, const Curve& curve, const Viewport& view, const QColor& color, bool onlyChanges) {
    const Line& line = curve.main();
    const std::size_t begin =
        firstIndexWhere(0, line.size(), [&](std::size_t i) { return line.at(i).x >= view.x.range().low; });
    const std::size_t end =
        firstIndexWhere(0, line.size(), [&](std::size_t i) { return line.at(i).x > view.x.range().high; });
    std::size_t labelled = 0;
    for (std::size_t i = begin; i < end; i += (end - begin) / 2000 + 1) {
        const std::size_t count = curve.group->spreadAt(i).count;
        const double y = view.pixelY(line.at(i).y);
        if (onlyChanges && labelled == 0) labelled = count;
        if (count == labelled || count == 0 || !std::isfinite(y)) continue;
        if (labels.place({view.pixelX(line.at(i).x) + 1, y - 18}, QString("n=%1").arg(count), color)) labelled = count;
    }
}

/// A wedge on the x axis for each.
void markResumes(QPainter& painter, const std::vector<PlacedMark>& resumes, const Viewport& view, const Theme& theme) {
    std::vector<bool> marked(static_cast<std::size_t>(view.width) + 1);
    painter.save();
    painter.setPen(QPen(theme.surface, 0.5));
    for (const PlacedMark& resume : resumes) {
        const double at = view.pixelX(resume.x);
        if (!(at >= 0 && at <= view.width) || marked[static_cast<std::size_t>(at)]) continue;
        marked[static_cast<std::size_t>(at)] = true;
        painter.setBrush(theme.colorOf(resume.color, resume.shade));
        painter.drawPolygon(QPolygonF({{at - 5, view.height}, {at, view.height - 9}, {at + 5, view.height}}));
    }
    painter.restore();
}

/// Whether `curve`, painted over `earlier`, hides all of it.
bool covers(const Curve& curve, const Curve& earlier) {
    const auto looksOf = [](const Curve& c) {
        return std::tie(c.legendLabel, c.color, c.shade, c.style, c.rightAxis, c.isFaint);
    };
    // Shading that is painted twice is darker.
    return looksOf(curve) == looksOf(earlier) && curve.raw.undrawn().nonFinite() == 0 && curve.bands.empty() &&
           earlier.bands.empty() && curve.superseded.empty() && earlier.superseded.empty() &&
           curve.raw.extends(earlier.raw) && curve.smoothed.extends(earlier.smoothed) &&
           curve.smoothed.empty() == earlier.smoothed.empty();
}

/// Two charts of one metric must not share their picture or their zoom.
std::string keyOfLook(const ChartLook& look) {
    if (look == ChartLook{}) return {};
    std::string key = "\n" + look.title;
    for (const std::optional<double>& number : {look.smoothing, look.xFrom, look.xTo, look.yFrom, look.yTo})
        key += "\n" + (number ? exactText(*number) : "");
    for (const std::optional<bool>& log : {look.logX, look.logY})
        key += log ? std::to_string(static_cast<int>(*log)) : "-";
    return key;
}

}  // namespace

LinePlot::LinePlot(ChartData data, const LinePlot* previous, Card card)
    : data_(std::move(data)), card_(std::move(card)) {
    hasOwnTitle = !card_.look.title.empty();
    title = oneLine(data_.title);
    if (data_.isOfGroups) title += " (" + qt(describeSpread(data_.options.spread)) + ")";
    runInTitle = data_.runInTitle;
    x = {oneLine(data_.xTitle), {}, data_.options.logX, data_.xKind, 0.012};
    y = {oneLine(data_.yTitle), {}, data_.options.logY, TickKind::Real, 0.06};
    if (!data_.rightTitle.empty()) right = Axis{oneLine(data_.rightTitle), {}, y.log, TickKind::Real, y.padding};
    xUnit = data_.xUnit;
    heavy = data_.curves.size() > manyCurves;
    for (const std::string& note : data_.notes) notes.append(qt(note));
    if (!data_.reading.empty()) links.push_back({oneLine(data_.reading), std::string(readingAction), true});
    if (std::ranges::any_of(data_.marks, [](const PlacedMark& mark) { return !mark.incidentIn.empty(); }))
        links.push_back({QObject::tr("What moved first?"), std::string(explainAction)});
    if (heavy && previous != nullptr) findGrowth(*previous);
    legend_ = backdrop ? previous->legend_ : std::make_shared<const LineLegend>(data_.curves);
    if (card_.showsLatest) latest = latestRangeOf(data_.curves);
    bool drawable = false;
    for (const Curve& curve : data_.curves) {
        x.range.add(curve.raw.xRange());
        x.range.add(curve.superseded.xRange());
        drawable = drawable || !curve.raw.yRange({-infinity, infinity}).empty();
    }
    if (!drawable)
        message = data_.curves.empty() ? QObject::tr("No shown run has this") : QObject::tr("No point can be drawn");
    x.hidden = x.range.empty();
    y.hidden = !drawable;
    if (!drawable) return;
    if (card_.ofAllRuns) x.range.add(card_.ofAllRuns->x.range);
    fitAxes();
    chooseHome();
}

void LinePlot::chooseHome() {
    const ChartLook& look = card_.look;
    const auto limited = [](Range fitted, std::optional<double> from, std::optional<double> to) {
        const Range range{from.value_or(fitted.low), to.value_or(fitted.high)};
        return (from || to) && range.low < range.high ? std::optional(range) : std::nullopt;
    };
    std::optional<double> followed = (card_.ofAllRuns ? card_.ofAllRuns->data_ : data_).followedFrom;
    if (followed <= x.range.low) followed.reset();
    home.x = look.xFrom || look.xTo ? limited(x.range, look.xFrom, look.xTo) : limited(x.range, followed, std::nullopt);
    if (look.yFrom || look.yTo)
        home.y = limited(Scale(fitY(home.x.value_or(x.range), false), y.log).padded(y.padding).range(), look.yFrom,
                         look.yTo);
}

void LinePlot::fitAxes() {
    const YFit left(data_, x.range, false);
    fitted_[0] = left.chosen();
    std::vector<const Curve*> blownUp = left.blownUp();
    if (right) {
        const YFit other(data_, x.range, true);
        fitted_[1] = other.chosen();
        std::ranges::copy(other.blownUp(), std::back_inserter(blownUp));
    }
    if (data_.options.ignoreOutliers || card_.look.yTo) return;
    if (!blownUp.empty()) {
        if (!data_.options.fullRange) notes.append(blowUpNote(blownUp));
        links.push_back(fullRangeLink(data_.options.fullRange));
    } else if (!y.log) {
        const Range all = fitted_[0];
        const Range bulk = left.bulk();
        if (bulk.high > bulk.low && all.high - all.low > 50 * (bulk.high - bulk.low))
            advice = QObject::tr("A few points flatten the rest: try Ignore outliers");
    }
}

QString LinePlot::blowUpNote(const std::vector<const Curve*>& curves) const {
    std::set<std::string_view> owners;
    double first = infinity;
    for (const Curve* curve : curves) {
        owners.insert(curve->owner);
        if (curve->blowUp) first = std::fmin(first, curve->blowUp->x);
    }
    QString who =
        owners.begin()->empty() ? QObject::tr("a blow-up") : QObject::tr("%1 blows up").arg(oneLine(*owners.begin()));
    if (owners.size() > 1)
        who = (curves.front()->group ? QObject::tr("%1 groups blow up") : QObject::tr("%1 runs blow up"))
                  .arg(qt(withCommas(owners.size())));
    const QString where = std::isfinite(first) ? QObject::tr(" from %1").arg(xText(first, 3)) : QString();
    return QObject::tr("Off the scale: %1%2").arg(who, where);
}

QString LinePlot::xText(double value, int digits) const {
    return qt(x.kind == TickKind::Duration ? durationText(value) : roundedText(value, digits));
}

void LinePlot::findGrowth(const LinePlot& previous) {
    // These are painted on the GUI thread.
    constexpr std::size_t mostGrown = 32;
    const auto& base = previous.backdrop ? static_cast<const LinePlot&>(*previous.backdrop) : previous;
    if (base.data_.curves.size() != data_.curves.size() || base.data_.options != data_.options ||
        base.data_.standouts != data_.standouts)
        return;
    const std::vector<std::size_t> replaced = data_.curves.replacedSince(base.data_.curves);
    const auto hasGrown = [&](std::size_t i) { return covers(data_.curves[i], base.data_.curves[i]); };
    if (replaced.size() > mostGrown || !std::ranges::all_of(replaced, hasGrown)) return;
    for (const std::size_t i : replaced) grown_.add(data_.curves.share(i));
    backdrop = base.weak_from_this().lock();
}

Range LinePlot::fitY(Range xRange, bool rightAxis) const {
    // A family's chart of all runs may lack this one.
    const bool isShared = card_.ofAllRuns && !card_.ofAllRuns->y.hidden;
    if (isShared && std::ranges::all_of(data_.curves, &std::string::empty, &Curve::member))
        return card_.ofAllRuns->fitY(xRange, rightAxis);
    const bool showsAll = xRange.low <= x.range.low && xRange.high >= x.range.high;
    Range range = showsAll ? fitted_[rightAxis ? 1 : 0] : YFit(data_, xRange, rightAxis).chosen();
    if (isShared) range.add(card_.ofAllRuns->fitY(xRange, rightAxis));
    return range;
}

void LinePlot::paint(const Canvas& canvas, const PlotView& view, const Theme& theme) const {
    paintCurves(data_.curves, canvas, view, theme);
    if (data_.standouts.empty()) return;
    LinePainter lines(canvas, data_.standouts.size());
    for (const Standout& standout : data_.standouts) {
        const Curve& curve = data_.curves[standout.curve];
        lines.draw(curve.main(), view.of(curve.rightAxis), {theme.colorOf(curve.color, curve.shade), 2, curve.style});
    }
}

void LinePlot::paintGrowth(const Canvas& canvas, const PlotView& view, const Theme& theme) const {
    paintCurves(grown_, canvas, view, theme);
}

void LinePlot::paintCurves(const SharedList<Curve>& curves, const Canvas& canvas, const PlotView& view,
                           const Theme& theme) const {
    LinePainter lines(canvas, data_.curves.size());
    const double usualWidth = data_.curves.size() > 12 ? 1.2 : 1.5;
    const double width = heavy ? std::min(1 / lines.scale(), 1.0) : usualWidth;
    for (const Curve& curve : curves) {
        const Viewport own = view.of(curve.rightAxis);
        const QColor color = theme.colorOf(curve.color, curve.shade);
        for (const Band& band : curve.bands)
            lines.fillBetween(band.low, band.high, own, withOpacity(color, band.opacity));
        if (!curve.superseded.empty())
            lines.draw(curve.superseded, own, {withOpacity(theme.muted, 0.6), 1, curve.style});
        if (curve.smoothed.empty() || curve.group || curve.isFaint) continue;
        const Polyline& raw =
            lines.draw(curve.raw, own, {withOpacity(color, heavy ? 0.1 : 0.25), std::min(width, 1.0)});
        if (!heavy) markHidden(canvas.painter, raw, lines.scale(), own, withOpacity(color, 0.6));
    }
    NonFiniteShading shading;
    for (const Curve& curve : curves) {
        const Viewport own = view.of(curve.rightAxis);
        const QColor color = theme.colorOf(curve.color, curve.shade);
        const Polyline& drawn =
            curve.isFaint ? lines.draw(curve.main(), own, {withOpacity(color, 0.4), std::min(width, 1.0), curve.style})
                          : lines.draw(curve.main(), own, {color, width, curve.style});
        markHidden(canvas.painter, drawn, lines.scale(), own, color);
        shading.add(drawn, lines.scale(), color, curve.owner);
    }
    shading.paint(canvas.painter, view.left, theme);
}

void LinePlot::annotate(const Canvas& canvas, const PlotView& view, const Theme& theme, const RunId& focusedRun) const {
    QPainter& painter = canvas.painter;
    const auto isFocused = [&](const Curve& curve) { return curve.run == focusedRun; };
    if (!focusedRun.empty() && std::ranges::any_of(data_.curves, isFocused) &&
        !std::ranges::all_of(data_.curves, isFocused)) {
        painter.fillRect(QRectF(0, 0, view.left.width, view.left.height), withOpacity(theme.surface, 0.62));
        const double ratio = painter.device()->devicePixelRatioF();
        QImage image((QSizeF(view.left.width, view.left.height) * ratio).toSize(), QImage::Format_ARGB32_Premultiplied);
        image.setDevicePixelRatio(ratio);
        image.fill(Qt::transparent);
        QPainter imagePainter(&image);
        imagePainter.setRenderHint(QPainter::Antialiasing);
        const Canvas over{imagePainter, &image};
        LinePainter lines(over, 1);
        for (const Curve& curve : data_.curves) {
            if (isFocused(curve) && !curve.isFaint)
                lines.draw(curve.main(), view.of(curve.rightAxis),
                           {theme.colorOf(curve.color, curve.shade), 2, curve.style});
        }
        imagePainter.end();
        painter.drawImage(QPointF(), image);
    }

    markResumes(painter, data_.resumes, view.left, theme);
    LabelPlacer labels(painter, view.left, theme);
    for (const Standout& standout : data_.standouts) {
        const Curve& curve = data_.curves[standout.curve];
        const Viewport own = view.of(curve.rightAxis);
        const double at = std::clamp(own.pixelX(standout.x), 0.0, own.width);
        // Before the point, since a member that has left the others mostly stays away.
        const QString label = oneLine(curve.label);
        const double before = at - QFontMetricsF(painter.font()).horizontalAdvance(label) - 12;
        labels.place({before >= 0 ? before : at + 6, own.pixelY(standout.y) - 6}, label, theme.text);
    }
    // Among a thousand runs, the lines of their findings would hide the curves.
    const bool crowded = data_.marks.size() > 12;
    std::vector<std::pair<double, const PlacedMark*>> labelled;
    std::set<RunId> labelledRuns;
    std::vector<bool> ticked(static_cast<std::size_t>(view.left.width) + 1);
    for (const PlacedMark& mark : data_.marks) {
        const double at = view.left.pixelX(mark.x);
        // Findings are for looking into a run, not for its figure.
        if (!(at >= 0 && at <= view.left.width) || (mark.alarming && canvas.forPrint)) continue;
        // Among several runs' findings, each run's first incident has a line and a label, and the rest a tick.
        const bool isMinor = crowded || (mark.alarming && data_.marks.size() > 4 &&
                                         (mark.incidentIn.empty() || !labelledRuns.insert(mark.incidentIn).second));
        if (isMinor && ticked[static_cast<std::size_t>(at)]) continue;
        ticked[static_cast<std::size_t>(at)] = true;
        painter.setPen(penOf({theme.colorOf(mark.color, mark.shade), 1, isMinor ? 0U : 2U}));
        painter.drawLine(QLineF(at, 0, at, isMinor ? 6 : view.left.height));
        if (!isMinor && !mark.label.empty()) labelled.emplace_back(at, &mark);
    }
    // After all the lines, so that none strikes through a label.
    for (const auto& [at, mark] : labelled) {
        const QColor color = theme.colorOf(mark->color, mark->shade);
        const QString label = (mark->alarming ? "\u26a0 " : "") + oneLine(mark->label);
        for (int row = 0; row < 3; ++row) {
            const double top = 7 + row * (QFontMetricsF(painter.font()).height() + 1);
            if (labels.place({at + 1, top}, label, theme.dark ? color : color.darker(125))) break;
        }
    }
    // A figure says it in a note.
    if (heavy || canvas.forPrint) return;
    for (const Curve& curve : data_.curves) {
        if (curve.group && curve.run.empty())
            labelCounts(labels, curve, view.of(curve.rightAxis), theme.colorOf(curve.color, curve.shade),
                        data_.curves.size() > fewGroups);
    }
}

std::vector<LegendEntry> LinePlot::legend(const Theme& theme) const { return legend_->entries(theme); }

std::vector<LegendEntry> LinePlot::screenLegend(const Theme& theme) const {
    return card_.showsLatest ? legend_->withLatest(data_.curves, latest, theme) : legend(theme);
}

Readout LinePlot::readout(QPointF at, const PlotView& view, const Theme& theme) const {
    struct Candidate {
        const Curve* curve;
        std::size_t position;
        Line::Hit hit;
        QPointF pixel;
        double distance;
    };
    std::vector<Candidate> candidates;
    for (std::size_t position = 0; position < data_.curves.size(); ++position) {
        const Curve& curve = data_.curves[position];
        const Viewport own = view.of(curve.rightAxis);
        const auto hit = curve.main().nearest(own, {at.x(), at.y()});
        if (!hit) continue;
        const QPointF pixel(own.pixelX(hit->x), own.pixelY(hit->y));
        // Between two far-apart points, the pointer is still on the curve.
        const Line::Hit next = curve.main().at(pixel.x() < at.x() ? hit->index + 1 : hit->index - 1);
        const double share = (at.x() - pixel.x()) / (own.pixelX(next.x) - pixel.x());
        const double across =
            share >= 0 && share <= 1 ? std::abs(std::lerp(pixel.y(), own.pixelY(next.y), share) - at.y()) : notANumber;
        const double distance = std::fmin(QLineF(pixel, at).length(), across);
        candidates.push_back({&curve, position, *hit, pixel, std::isnan(distance) ? 1e9 : distance});
    }
    Readout result;
    if (candidates.empty()) return result;
    constexpr std::size_t mostRows = 8;
    std::ranges::stable_sort(candidates, {}, &Candidate::distance);
    const Candidate nearest = candidates.front();
    const std::size_t left = candidates.size() - std::min(candidates.size(), mostRows);
    candidates.resize(candidates.size() - left, nearest);
    std::ranges::stable_sort(candidates, {},
                             [](const Candidate& c) { return std::isnan(c.hit.y) ? infinity : -c.hit.y; });

    result.x = nearest.hit.x;
    result.heading =
        x.title + " " + xText(nearest.hit.x, 6) + (left > 0 ? QObject::tr("  (%1 more curves)").arg(left) : "");
    if (!nearest.curve->group) result.point = {nearest.position, nearest.hit.index};
    if (nearest.distance < 12) result.run = nearest.curve->run;
    for (const Candidate& candidate : candidates) {
        const Curve& curve = *candidate.curve;
        QString value = qt(roundedText(candidate.hit.y));
        if (!curve.smoothed.empty())
            value += QObject::tr(" (raw %1)").arg(qt(roundedText(curve.raw.at(candidate.hit.index).y)));
        if (curve.group) {
            const Spread& spread = curve.group->spreadAt(candidate.hit.index);
            const SpreadKind kind = data_.isOfGroups ? data_.options.spread : SpreadKind::Deviation;
            value += qt(spreadText(spread, kind)) + QString(", n=%1").arg(spread.count);
        }
        if (std::abs(candidate.pixel.x() - nearest.pixel.x()) > 3)
            value += QObject::tr(" at %1").arg(xText(candidate.hit.x, 6));
        const QColor color = theme.colorOf(curve.color, curve.shade);
        result.rows.push_back({color, oneLine(curve.label), value, &curve == nearest.curve && candidates.size() > 1});
        if (std::isfinite(candidate.hit.y)) result.dots.emplace_back(candidate.pixel, color);
    }
    return result;
}

Tile scalarTile(const ChartSpec& spec, const std::shared_ptr<const ChartInputs>& inputs, bool onDashboard) {
    const auto plot = [spec, inputs, onDashboard](const Plot* previous, const std::stop_token& stop) -> PlotPtr {
        const auto plotOf = [&](const ChartSpec& chart, const LinePlot* before, LinePlot::Card card) {
            return freedOnWorker(std::make_shared<const LinePlot>(
                chartDataOf(chart, *inputs, before != nullptr ? &before->data() : nullptr, stop), before,
                std::move(card)));
        };
        const auto* lines = dynamic_cast<const LinePlot*>(previous);
        LinePlot::Card card{onDashboard, spec.look};
        if (onDashboard && !spec.run.empty())
            card.ofAllRuns = plotOf({spec.curves, spec.xAxis, spec.mode, {}, spec.look},
                                    lines != nullptr ? lines->card().ofAllRuns.get() : nullptr, {});
        return plotOf(spec, lines, std::move(card));
    };
    return {spec.title() + "\n" + spec.run + "\n" + spec.xAxis + keyOfLook(spec.look), plot,
            [spec, inputs] { return chartPointsOf(spec, *inputs); }, false, spec};
}

}  // namespace trialview
