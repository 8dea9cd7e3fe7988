#include "app/charts/plot.h"

namespace trialview {

PlotLink fullRangeLink(bool fullRange) {
    return {fullRange ? QObject::tr("Leave out blow-ups") : QObject::tr("Show all"), std::string(fullRangeAction)};
}

PlotPtr messagePlot(const QString& title, const QString& message) {
    auto plot = std::make_shared<Plot>();
    plot->title = title;
    plot->message = message;
    plot->x.hidden = plot->y.hidden = true;
    return plot;
}

Tile messageTile(const QString& message) {
    return {message.toStdString(),
            [message](const Plot* /*previous*/, const std::stop_token& /*stop*/) { return messagePlot({}, message); }};
}

PlotView viewOf(const Plot& plot, const Zoom& zoom) {
    const auto fitted = [](const Axis& axis, Range range) { return Scale(range, axis.log).padded(axis.padding); };
    const Scale x = zoom.x ? Scale(*zoom.x, plot.x.log) : fitted(plot.x, plot.home.x.value_or(plot.x.range));
    const std::optional<Range> yLimits = zoom.y ? zoom.y : plot.home.y;
    const Scale y = yLimits ? Scale(*yLimits, plot.y.log) : fitted(plot.y, plot.fitY(x.range(), false));
    return {{x, y}, plot.right ? fitted(*plot.right, plot.fitY(x.range(), true)) : Scale()};
}

std::vector<Tick> ticksFor(const Axis& axis, const Scale& scale, int wanted) {
    if (axis.hidden) return {};
    const Range range = axis.downwards ? Range{-scale.range().high, -scale.range().low} : scale.range();
    std::vector<Tick> ticks;
    if (axis.names.empty()) {
        ticks = ticksOf(Scale(range, scale.isLog()), wanted, axis.kind);
        std::erase_if(ticks, [&](const Tick& tick) { return tick.value > axis.lastTick; });
    } else {
        const auto count = static_cast<double>(axis.names.size());
        const auto first = static_cast<std::size_t>(std::clamp(std::ceil(range.low), 0.0, count));
        const auto end = static_cast<std::size_t>(std::clamp(std::floor(range.high) + 1, 0.0, count));
        // Names may stand closer together than numbers.
        const auto most = static_cast<std::size_t>(std::max(wanted, 1) * 7 / 4);
        for (std::size_t i = first; i < end; i += (end - first + most - 1) / most)
            ticks.push_back({static_cast<double>(i), axis.names[i]});
    }
    if (axis.downwards) {
        for (Tick& tick : ticks) tick.value = -tick.value;
        std::ranges::reverse(ticks);
    }
    return ticks;
}

}  // namespace trialview
