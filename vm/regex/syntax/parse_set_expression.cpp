// (?[ ... ]): classes combined with set operators. From tightest to loosest: !, then &, then + | - ^.
#include "vm/object/realm.hpp"
#include "vm/regex/syntax/case_folding.hpp"
#include "vm/regex/syntax/pattern_parser.hpp"

namespace skein::regex {

namespace {

bool is_binary_operator(char byte) { return std::string_view("&+|-^").find(byte) != std::string_view::npos; }

}  // namespace

CodeSet PatternParser::read_set_expression() {
  require_unicode();
  const PatternFlags outer = flags_;
  const bool was_strict = std::exchange(is_strict_, true);
  const bool was_in_set_expression = std::exchange(is_in_set_expression_, true);
  flags_.extended = flags_.extended_more = true;
  CodeSet members = read_set_union();
  if (accept(")")) error_in_set("Unexpected ')'");
  if (!accept("]")) error("Syntax error in (?[...])");
  if (!accept(")")) error("Unexpected ']' with no following ')' in (?[...");
  flags_ = outer;
  is_strict_ = was_strict;
  is_in_set_expression_ = was_in_set_expression;
  return members;
}

// If the expression never ends, that is what is wrong with it.
void PatternParser::error_in_set(std::string_view message) {
  if (text_.find("])", at_) == std::string_view::npos) error_at(text_.size(), "Syntax error in (?[...])");
  error(message);
}

CodeSet PatternParser::read_set_union() {
  CodeSet left = read_set_intersection();
  while (is_binary_operator(peek())) {
    const char operation = text_[at_++];
    const CodeSet right = read_set_intersection();
    const CodeSet excluded = operation == '-' ? right : operation == '^' ? left.intersection(right) : CodeSet();
    left.add(right);
    left = left.without(excluded);
  }
  if (at_end() || peek() == ']' || peek() == ')') return left;
  if (accept("(")) error("Unexpected '(' with no preceding operator");
  const bool is_bracketed = peek() == '[';
  read_set_operand();
  error_at(at_ - (is_bracketed ? 1 : 0), "Operand with no preceding operator");
}

CodeSet PatternParser::read_set_intersection() {
  CodeSet members = read_set_operand();
  for (skip_ignored(); accept("&"); skip_ignored()) members = members.intersection(read_set_operand());
  return members;
}

CodeSet PatternParser::read_set_operand() {
  constexpr std::string_view incomplete = "Incomplete expression within '(?[ ])'";
  check_stack_headroom();
  skip_ignored();
  if (at_end()) error("Syntax error in (?[...])");
  if (peek() == ']') error(incomplete);
  if (accept(")")) error("Unexpected ')'");
  if (is_binary_operator(peek()))
    error_after_next(std::string("Unexpected binary operator '") + peek() + "' with no preceding operand");
  if (accept("!")) return read_set_operand().complement();
  if (sees_interpolated_set()) return read_interpolated_set();
  if (accept("(")) {
    skip_ignored();
    if (accept(")")) error(incomplete);
    CodeSet members = read_set_union();
    if (!accept(")")) error(at_end() ? "Syntax error in (?[...])" : "Unmatched (");
    return members;
  }
  if (const std::optional<CharacterClass> posix = read_posix_class()) return posix->members();
  if (accept("[")) return read_bracketed(Place::SetExpression).members.members();
  if (peek() != '\\') {
    next_character();
    error_in_set("Unexpected character");
  }
  const ClassItem item = read_class_item();
  if (item.characters.empty()) return item.members.members();
  CodeSet members;
  members.add(only_character(item));
  if (const Folding rules = folding(); rules != Folding::None) add_other_cases(members, rules);
  return members;
}

bool PatternParser::sees_interpolated_set() const {
  return sees("(?") && (peek(2) == '^' || peek(2) == '-' || is_letter(peek(2)));
}

// A qr/(?[ ... ])/ that was interpolated, with the flags that it was compiled under.
CodeSet PatternParser::read_interpolated_set() {
  const PatternFlags outer = flags_;
  const std::size_t open = at_ + 1;
  at_ += 2;
  read_flags(open);
  const bool has_body = accept(":");
  skip_ignored();
  CodeSet members;
  if (has_body && sees_interpolated_set()) members = read_interpolated_set();
  else if (has_body && accept("(?[")) members = read_set_expression();
  else error("Expecting interpolated extended charclass");
  skip_ignored();
  if (!accept(")")) error("Expecting interpolated extended charclass");
  flags_ = outer;
  return members;
}

}  // namespace skein::regex
