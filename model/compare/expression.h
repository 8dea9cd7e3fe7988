#pragma once

#include <memory>
#include <string>
#include <tl/expected.hpp>
#include <vector>

namespace re2 {
class RE2;
}

namespace trialview {

struct ExpressionError {
    std::string message;
    std::size_t position = 0;  ///< In bytes.

    /// The message, the text, and a caret under the place.
    std::string pointingInto(std::string_view text) const;
};

/// A filter or a derived metric. It has no assignments, loops or input and output: it can only compute.
struct Expression {
    enum class Kind : std::uint8_t {
        Number,
        Text,
        Name,
        Call,       ///< A function of numbers, such as `exp`.
        Aggregate,  ///< A function of a whole series, such as `best`.
        Not,
        Negate,
        And,
        Or,
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
        Power,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Equal,
        NotEqual,
        Matches,
    };

    Kind kind = Kind::Number;
    std::size_t position = 0;
    double number = 0;
    std::string text;
    std::vector<Expression> operands;
    double (*function)(double, double) = nullptr;
    std::shared_ptr<const re2::RE2> pattern;
};

tl::expected<Expression, ExpressionError> parseExpression(std::string_view text);

/// For completion.
std::vector<std::string> functionNames();

/// The name as an expression must spell it: in backticks, unless it is plain.
std::string quotedName(std::string_view name);
bool isNameCharacter(char c);

}  // namespace trialview
