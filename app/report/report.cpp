#include "app/report/report.h"

#include <QCryptographicHash>
#include <QDate>

#include "app/report/html_text.h"
#include "app/report/report_charts.h"
#include "app/report/report_tables.h"
#include "model/explain/explanation.h"
#include "model/util/parallel.h"

namespace trialview {
namespace {

QByteArray resourceOfReport(const QString& name) {
    QFile file(":/" + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

std::string titleOfReport(const ReportInputs& inputs) {
    std::vector<std::string> names;
    for (const std::string& source : inputs.workspace.sources)
        names.push_back(std::filesystem::path(absoluteSource(source)).filename());
    constexpr std::size_t mostNamed = 3;
    if (!inputs.title.empty()) return inputs.title;
    return names.size() <= mostNamed ? joined(names, ", ") : counted(names.size(), "folder");
}

/// What a reader must know to read the rest rightly.
std::string subtitleOf(const ReportInputs& inputs) {
    const Selection& selection = *inputs.selection;
    const RunChoices& choices = inputs.workspace.choices;
    std::vector<std::string> parts{counted(selection.order.size(), "run")};
    if (selection.order.size() < selection.runs.size()) parts.back() += " of " + withCommas(selection.runs.size());
    if (!choices.filter.empty()) parts.push_back("where " + choices.filter);
    if (choices.top > 0) parts.push_back(fmt::format("the top {} by {}", choices.top, choices.sortBy));
    if (selection.grouped)
        parts.push_back(choices.groupBy.empty() ? "averaged over seeds" : "grouped by " + choices.groupBy);
    if (inputs.workspace.chartOptions.smoothing > 0)
        parts.push_back("curves smoothed at " + roundedText(inputs.workspace.chartOptions.smoothing));
    parts.push_back("as of " + QDate::currentDate().toString(Qt::ISODate).toStdString());
    return joined(parts, " \u00b7 ");
}

std::string htmlOfExplanation(const Explanation& explanation) {
    constexpr std::size_t mostSuspects = 5;
    std::string html = "<p>" + htmlText(explanation.sentence() + " " + explanation.remark()) + "</p>";
    std::string items;
    for (std::size_t i = 0; i < std::min(explanation.suspects.size(), mostSuspects); ++i) {
        const Suspect& suspect = explanation.suspects[i];
        items += fmt::format("<li><b>{}</b>, from step {}: {}</li>", htmlText(suspect.subject.id.name),
                             suspect.onsetStep, htmlText(suspect.detail()));
    }
    for (const std::string& circumstance : explanation.circumstances)
        items += "<li>" + htmlText(circumstance) + "</li>";
    return items.empty() ? html : html + "<ul>" + items + "</ul>";
}

std::string incidentsOfReport(const ReportInputs& inputs) {
    constexpr std::size_t mostBytes = 600'000;
    const std::vector<const ChosenRun*> runs = inputs.selection->shown();
    const ExplainInputs explaining{inputs.workspace.thresholds, inputs.workspace.choices.directions,
                                   inputs.statistics.get(), inputs.selection->given};
    std::vector<std::vector<Explanation>> all(runs.size());
    parallelFor(runs.size(), [&](std::size_t i) { all[i] = explanationsOf(*runs[i]->run, explaining); });
    std::string html;
    std::size_t leftOut = 0;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        if (html.size() > mostBytes) leftOut += all[i].size();
        if (all[i].empty() || html.size() > mostBytes) continue;
        html += "<article class=\"incident\"><h3>" + htmlText(runs[i]->label) + "</h3>";
        for (const Explanation& explanation : all[i]) html += htmlOfExplanation(explanation);
        html += "</article>\n";
    }
    if (leftOut > 0)
        html += "<p class=\"remark\">Left out, to keep this file small: " + counted(leftOut, "incident") + ".</p>\n";
    return html.empty() ? "<p class=\"remark\">None in " + counted(runs.size(), "run") + ".</p>\n" : html;
}

std::string notesOfReport(const Selection& selection) {
    std::string html;
    for (const ChosenRun* run : selection.shown()) {
        if (run->note.note.empty() && run->note.tags.empty()) continue;
        html += "<article><h3>" + htmlText(run->label);
        for (const std::string& tag : run->note.tags) html += " <small>#" + htmlText(tag) + "</small>";
        html += "</h3>";
        for (const std::string_view line : split(run->note.note, '\n')) html += "<p>" + htmlText(line) + "</p>";
        html += "</article>\n";
    }
    return html;
}

std::string problemsOfReport(const std::vector<Diagnostic>& problems) {
    constexpr std::size_t mostListed = 50;
    std::string html;
    for (std::size_t i = 0; i < std::min(problems.size(), mostListed); ++i)
        html += "<li>" + htmlText(problems[i].text()) + "</li>";
    if (problems.size() > mostListed) html += "<li>and " + withCommas(problems.size() - mostListed) + " more</li>";
    return html.empty() ? html : "<ul>" + html + "</ul>\n";
}

}  // namespace

std::string reportOf(const ReportInputs& inputs, const FigureProgress& progress) {
    struct Part {
        std::string id, title, html;
    };
    const Selection& selection = *inputs.selection;
    std::vector<Part> parts{
        {"incidents", "Incidents", incidentsOfReport(inputs)},
        {"notes", "Notes", notesOfReport(selection)},
        {"charts", "Charts"},
        {"runs", "Runs", resultsOfReport(inputs)},
        {"params", selection.order.size() > 1 ? "Params that differ" : "Params", paramsOfReport(selection)},
        {"problems", "Problems in reading", problemsOfReport(inputs.problems)}};
    std::size_t used = 0;
    for (const Part& part : parts) used += part.html.size();
    std::ranges::find(parts, "charts", &Part::id)->html =
        chartsOfReport(inputs, mostReportBytes - std::min(used, mostReportBytes / 2), progress);

    std::string links, body;
    for (const Part& part : parts) {
        if (part.html.empty()) continue;
        links += fmt::format("<a href=\"#{}\">{}</a>", part.id, part.title);
        body += fmt::format("<section id=\"{}\"><h2>{}</h2>\n{}</section>\n", part.id, part.title, part.html);
    }
    const QByteArray script = resourceOfReport("report.js");
    // The browser itself then refuses to load or run anything else.
    const std::string policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-" +
                               QCryptographicHash::hash(script, QCryptographicHash::Sha256).toBase64().toStdString() +
                               "'";
    return fmt::format(
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{0}\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>{1}</title><style>{2}</style></head><body>\n"
        "<header><h1>{1}</h1><p class=\"remark\">{3}</p><nav>{4}</nav></header>\n"
        "{5}<footer>Made with trialview</footer><script>{6}</script></body></html>\n",
        policy, htmlText(titleOfReport(inputs)), resourceOfReport("report.css").toStdString(),
        htmlText(subtitleOf(inputs)), links, body, script.toStdString());
}

}  // namespace trialview
