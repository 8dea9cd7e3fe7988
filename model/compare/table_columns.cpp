#include "model/compare/table_columns.h"

#include "model/compare/seed_groups.h"

namespace trialview {
namespace {

using ColumnRole = RunTable::Role;

/// What a column is of, and its own heading or nothing.
std::pair<std::string_view, std::string_view> partsOfColumn(std::string_view text) {
    std::size_t equals = text.find('=');
    const auto isInBrackets = [](std::string_view before) {
        return std::ranges::count(before, '(') > std::ranges::count(before, ')');
    };
    while (equals != std::string_view::npos && isInBrackets(text.substr(0, equals)))
        equals = text.find('=', equals + 1);
    return {trimmed(text.substr(0, equals)), equals == std::string_view::npos ? "" : trimmed(text.substr(equals + 1))};
}

bool tellRowsApart(const RunTable& table, const std::vector<ChosenColumn>& columns) {
    std::set<std::string> seen;
    return std::ranges::all_of(table.rows, [&](const RunTable::Row& row) {
        std::string values;
        for (const ChosenColumn& chosen : columns) values += row.cells[chosen.column].text.value_or("") + "\n";
        return seen.insert(values).second;
    });
}

}  // namespace

std::vector<std::string> splitColumnList(std::string_view list) {
    std::vector<std::string> columns(1);
    int depth = 0;
    for (const char c : list) {
        depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
        if (c == ',' && depth <= 0) {
            columns.emplace_back();
        } else {
            columns.back() += c;
        }
    }
    std::erase_if(columns, [](const std::string& column) { return trimmed(column).empty(); });
    return columns;
}

std::vector<std::string> withMetricsOf(const std::vector<std::string>& columns, const Selection& selection,
                                       std::vector<std::string> metrics) {
    const auto add = [&](std::string_view metric) {
        if (std::ranges::find(metrics, trimmed(metric)) == metrics.end()) metrics.emplace_back(trimmed(metric));
    };
    for (const std::string& column : columns) {
        const std::string_view name = partsOfColumn(column).first;
        const std::size_t open = name.find('(');
        const auto isParam = [&](const ChosenRun& run) { return run.params.contains(name); };
        const auto isMetric = [&](const ChosenRun& run) {
            return selection.evaluator.leadingSeries(run, std::string(name)).has_value();
        };
        if (name.ends_with(')') && isOneOf(name.substr(0, open), {"best", "last", "best_step", "at_best"})) {
            for (const std::string& metric : splitColumnList(name.substr(open + 1, name.size() - open - 2)))
                add(metric);
        } else if (std::ranges::none_of(selection.runs, isParam) && std::ranges::any_of(selection.runs, isMetric)) {
            add(name);
        }
    }
    return metrics;
}

Result<std::vector<ChosenColumn>> columnsNamed(const std::vector<std::string>& columns, const RunTable& table) {
    const auto withoutSpaces = [](std::string text) {
        std::erase(text, ' ');
        return text;
    };
    const auto find = [&](const std::string& title) {
        return std::ranges::find_if(table.headings, [&](const RunTable::Heading& heading) {
            return withoutSpaces(heading.title) == withoutSpaces(title);
        });
    };
    std::vector<ChosenColumn> chosen;
    for (const std::string& column : columns) {
        const auto [name, heading] = partsOfColumn(column);
        auto found = find(std::string(name));
        if (found == table.headings.end()) found = find(fmt::format("best({})", name));
        if (found == table.headings.end()) {
            constexpr std::size_t mostListed = 30;
            std::vector<std::string> titles(std::min(table.headings.size(), mostListed));
            for (std::size_t i = 0; i < titles.size(); ++i) titles[i] = table.headings[i].title;
            return failure("there is no column '{}'; there are {}", printable(name), printable(joined(titles, ", ")));
        }
        chosen.push_back({static_cast<std::size_t>(found - table.headings.begin()), std::string(heading)});
    }
    return chosen;
}

std::vector<ChosenColumn> usualColumnsOf(const RunTable& table, const Selection& selection) {
    constexpr std::size_t mostParams = 6;
    const std::vector<std::string> keys =
        selection.grouped ? selection.groupKeys : Selection::paramKeys(selection.shown(), true);
    std::vector<ChosenColumn> columns;
    for (const std::string& key : keys) {
        const auto found = std::ranges::find_if(table.headings, [&](const RunTable::Heading& heading) {
            return heading.role == ColumnRole::Param && heading.subject == key;
        });
        if (found != table.headings.end() && (selection.grouped || !isIncidental(key)))
            columns.push_back({static_cast<std::size_t>(found - table.headings.begin())});
    }
    if (columns.size() > mostParams) columns.clear();
    if (!selection.grouped || columns.empty() || !tellRowsApart(table, columns))
        columns.insert(columns.begin(), {RunTable::nameColumn});
    for (std::size_t column = 0; column < table.headings.size(); ++column) {
        if (table.headings[column].role == ColumnRole::Best) columns.push_back({column});
    }
    return columns;
}

}  // namespace trialview
