// Reporting what is wrong with a unit. Most errors are collected and reported together; a syntax error is the last.
#include "vm/object/errors.hpp"
#include "vm/release/release.hpp"
#include "vm/syntax/grammar/builtin_parser.hpp"
#include "vm/syntax/grammar/compilation.hpp"
#include "vm/syntax/lint.hpp"

namespace skein {
namespace {

constexpr std::size_t most_errors = 10;

// Empty if it is not certain that the token starts a term.
std::string_view kind_of_term(std::string_view token) {
  if (is_digit(token[0])) return "Number";
  if (token.starts_with("$#")) return "Array length";
  switch (token[0]) {
    case '$': return "Scalar";
    case '@': return "Array";
    case '"':
    case '\'': return "String";
    case '`': return "Backticks";
    case '\\': return "Backslash";
    default: return "";
  }
}

}  // namespace

std::string Compilation::location() { return " at " + site_.file->to_utf8() + " line " + std::to_string(here().line); }

void Compilation::error(const std::string& message) {
  errors_ += message.ends_with('\n') ? message : message + location() + ".\n";
  ++error_count_;
}

void Compilation::error_near(const std::string& message, Scanner::Blame blame) {
  error_in(message, in_->context(blame));
}

void Compilation::error_in(const std::string& message, const std::string& context) {
  has_syntax_error_ |= message == "syntax error";
  error(message + location() + ", " + context + "\n" + source_->runaway_hint());
  if (error_count_ >= most_errors) abort_compilation(site_.file->to_utf8() + " has too many errors.\n");
}

void Compilation::reject(const std::string& message) { in_->reject(message); }

void Compilation::caution(Warning category, const std::string& message) { warn_at(here(), category, message); }

void Compilation::syntax_error() {
  in_->check_character();
  error_near("syntax error", Scanner::Blame::NextToken);
  abort_compilation();
}

void Compilation::abort_on_syntax(const std::string& context) {
  error_in("syntax error", context);
  abort_compilation();
}

std::string Compilation::error_report(std::string_view last_words) {
  std::string message = std::exchange(errors_, {}) + std::string(last_words);
  const bool is_abrupt = has_syntax_error_ && is_in_force(Change::SyntaxErrorAborts);
  if (last_words.empty() && (unit_.origin == SourceUnit::Origin::Program || is_abrupt)) {
    const std::string name = (is_abrupt ? site_.file : unit_.name)->to_utf8();
    message += unit_.check_only ? name + " had compilation errors.\n"
                                : "Execution of " + name + " aborted due to compilation errors.\n";
  }
  return message;
}

void Compilation::abort_compilation(std::string_view last_words) { fail(error_report(last_words)); }

// Only the op that runs `eval STRING` looks for a failure that has not been thrown.
bool Compilation::can_retreat() const { return unit_.frame && !unit_.code_block_size; }

void Compilation::give_up(Value error) {
  if (!can_retreat() || in_ != &*source_) raise(std::move(error));
  if (!retreat_) retreat_.emplace(std::move(error));
  ++error_count_;
  in_->advance(in_->rest().size());
}

void Compilation::give_up_with(std::string_view message) { give_up(with_location(String::from_utf8(message)->text())); }

void Compilation::give_up_on_syntax() {
  if (retreat_) return give_up({});
  in_->check_character();
  error_near("syntax error", Scanner::Blame::NextToken);
  give_up_with(error_report());
}

// An expression has ended where a term starts.
void Compilation::explain_missing_operator() {
  const std::string token(in_->next_token());
  const bool is_bareword = in_->starts_word() && !builtins_->is_keyword(token) && token != "format";
  const std::string_view kind = is_bareword ? "Bareword" : kind_of_term(token);
  const std::string_view before = in_->previous_token();
  const Ref<String>& bits = site_.pragmas.warnings;
  if (kind.empty() || before.empty() || (bits && !warning_enabled(Warning::Syntax, site_))) return;
  if (is_bareword && in_->text()[in_->position() - 1] == '\n')
    return warn(Warning::Semicolon, "Semicolon seems to be missing at " + site_.file->to_utf8() + " line " +
                                        std::to_string(here().line - 1) + ".\n");
  const bool follows_space = is_space(in_->text()[in_->position() - 1]);
  const bool follows_word = is_letter(before[0]) || static_cast<unsigned char>(before[0]) >= 0x80;
  const bool is_one_line = is_in_force(Change::SyntaxErrorAborts);
  const auto shown = [&](std::string_view text) {
    return is_one_line ? '"' + std::string(text) + '"' : std::string(text);
  };
  const bool has_gap = follows_space && !is_bareword && !is_one_of(before[0], "$@)") && !is_one_line;
  const std::string advice = in_->starts_fresh_line()        ? "(Missing semicolon on previous line?)"
                             : follows_word && follows_space ? "(Do you need to predeclare " + shown(before) + "?)"
                                                             : std::string("(Missing operator before ") +
                                                                   (has_gap ? " " : "") + shown(token) + "?)";
  std::vector<std::string> messages{std::string(kind) + " found where operator expected" +
                                    (is_one_line ? " " + advice : "") + location() + ", " +
                                    in_->context(Scanner::Blame::BareToken) + "\n" + source_->runaway_hint()};
  if (!is_one_line) messages.push_back("\t" + advice + "\n");
  // A fatal warning would hide the syntax error that follows.
  const bool is_fatal = warning_is_fatal(Warning::Syntax, site_);
  for (const std::string& message : messages) {
    if (is_fatal) errors_ += message;
    else warn_by_default(Warning::Syntax, message);
  }
}

void Compilation::expect(std::string_view token) {
  if (in_->accept(token)) return;
  if (retreat_) return give_up({});
  if (!in_->at_end() && is_one_of(token[0], ";:)]}")) explain_missing_operator();
  if (in_->at_end() && (token == "}" || token == "]"))
    error_near("Missing right curly or square bracket", Scanner::Blame::Literal);
  give_up_on_syntax();
}

}  // namespace skein
