#include "app/window/report_panels.h"

#include <QHeaderView>

#include "app/look/theme.h"
#include "app/session/trial_source.h"
#include "app/util/qt_text.h"
#include "readers/storage/input_file.h"

namespace trialview {
namespace {

TableCell plainCell(std::string_view text) { return {oneLine(text), {std::nullopt, std::string(text)}}; }

TableCell severityCell(Severity severity) {
    TableCell cell = plainCell(severityName(severity));
    cell.strong = severity == Severity::Error;
    cell.muted = severity == Severity::Note;
    return cell;
}

}  // namespace

FindingsPanel::FindingsPanel(Session& session) : session_(session) {
    setObjectName("findings");
    setSelectionMode(SingleSelection);
    setTextElideMode(Qt::ElideRight);
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    connect(&session.health(), &HealthMonitor::changed, this, &FindingsPanel::showFindings);
    connect(&session, &Session::selectionChanged, this, [this] {
        if (!selection_ || !session_.selection()->follows(*selection_)) showFindings();
    });
    const auto follow = [this](const QModelIndex& index) {
        const Row& row = (*rows_)[table().contentRow(index.row())];
        session_.reveal({row.finding->kind, row.run->id(), row.finding->id, row.finding->at.step});
    };
    connect(this, &DataTable::clicked, this, follow);
    connect(this, &DataTable::activated, this, follow);
}

void FindingsPanel::showFindings() {
    enum class FindingColumn : std::uint8_t { Run, Severity, Rule, Name, Step, Evidence };
    selection_ = session_.selection();
    const HealthMonitor::Findings& findings = session_.health().findings();
    std::vector<Row> rows;
    for (const ChosenRun& run : selection_->runs) {
        const auto found = findings.find(run.id());
        if (!run.shown() || found == findings.end()) continue;
        for (const Finding& finding : *found->second) rows.push_back({&run, {found->second, &finding}});
    }
    std::stable_partition(rows.begin(), rows.end(),
                          [](const Row& row) { return row.finding->severity != Severity::Note; });
    rows_ = std::make_shared<const std::vector<Row>>(std::move(rows));
    const auto cell = [selection = selection_, rows = rows_](std::size_t row, std::size_t column) {
        const auto& [run, finding] = (*rows)[row];
        switch (static_cast<FindingColumn>(column)) {
            case FindingColumn::Severity: return severityCell(finding->severity);
            case FindingColumn::Rule: return plainCell(factsOf(finding->rule).name);
            case FindingColumn::Name: return plainCell(finding->id.name);
            case FindingColumn::Step: return numberCell(static_cast<double>(finding->at.step));
            case FindingColumn::Evidence: return plainCell(finding->detail);
            case FindingColumn::Run: break;
        }
        TableCell result = plainCell(run->label);
        if (selection->runs.size() > 1) result.swatch = Theme::current().colorOf(run->color, run->shade);
        return result;
    };
    const auto id = [selection = selection_, rows = rows_](std::size_t row) {
        return (*rows)[row].run->id().text() + std::string(factsOf((*rows)[row].finding->rule).name);
    };
    setContent(
        {{tr("Run"), tr("Severity"), tr("Rule"), tr("Name"), tr("Step"), tr("Evidence")}, rows_->size(), cell, id});
    emit countChanged(rows_->size());
}

ProblemsPanel::ProblemsPanel(Session& session) : session_(session) {
    setObjectName("problems");
    horizontalHeader()->setStretchLastSection(true);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    for (const auto signal : {&Session::sourceChanged, &Session::selectionChanged, &Session::jobProblemsChanged})
        connect(&session, signal, this, &ProblemsPanel::gatherProblems);
}

void ProblemsPanel::gatherProblems() {
    const auto gather = [source = session_.source(), thrown = session_.jobProblems(),
                         patience = session_.workspace().stallSeconds](const std::stop_token& /*stop*/) {
        std::vector<Diagnostic> problems = source.fetchProblems;
        if (!source.fetching && !source.fetchFailed)
            problems.insert(problems.end(), source.trial->failures.begin(), source.trial->failures.end());
        problems.insert(problems.end(), thrown.begin(), thrown.end());
        // A cut tail waits for its rest as long as the file may still be written.
        const auto isOverdue = [&](const Diagnostic& problem) {
            const auto stamp = stampOf(problem.file);
            return stamp && currentTime() - stamp->modified() > patience;
        };
        for (const Diagnostic& problem : source.trial->diagnostics) {
            if (!problem.mayStillArrive || isOverdue(problem)) problems.push_back(problem);
        }
        return problems;
    };
    gathering_.run(
        gather, [this](const std::vector<Diagnostic>& problems) { showProblems(problems); },
        LatestJob::Earlier::Finish);
}

void ProblemsPanel::showProblems(const std::vector<Diagnostic>& problems) {
    if (problems == shown_) return;
    shown_ = problems;
    const auto cell = [problems](std::size_t row, std::size_t column) {
        constexpr std::array fields{&Diagnostic::file, &Diagnostic::place, &Diagnostic::cause};
        std::string text = problems[row].*fields[column];
        if (fields[column] == &Diagnostic::cause) std::ranges::replace(text, '\n', ';');
        return plainCell(text);
    };
    setContent({{tr("File"), tr("Place"), tr("Cause")}, problems.size(), cell, [problems](std::size_t row) {
                    return problems[row].text();
                }});
    emit countChanged(problems.size());
}

}  // namespace trialview
