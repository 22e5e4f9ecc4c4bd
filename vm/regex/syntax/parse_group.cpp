// The parts of a pattern that start with a parenthesis. In each method, `open` is the offset just after it.
#include <algorithm>
#include <array>

#include "vm/base/unicode.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/realm.hpp"
#include "vm/regex/syntax/pattern_parser.hpp"

namespace skein::regex {

namespace {

constexpr unsigned deepest_nesting = 1000;

struct Construct {
  std::string_view name;
  Node::Kind kind;
  char sign = '=';  // As in (?=...) and (?!...).
};

constexpr std::array<Construct, 9> verbs{{
    {"ACCEPT", Node::Kind::Accept},
    {"COMMIT", Node::Kind::Commit},
    {"F", Node::Kind::Fail},
    {"FAIL", Node::Kind::Fail},
    {"MARK", Node::Kind::Mark},
    {"", Node::Kind::Mark},
    {"PRUNE", Node::Kind::Prune},
    {"SKIP", Node::Kind::Skip},
    {"THEN", Node::Kind::Then},
}};

constexpr std::array<Construct, 13> spelt_out_groups{{
    {"pla", Node::Kind::Lookahead},
    {"positive_lookahead", Node::Kind::Lookahead},
    {"nla", Node::Kind::Lookahead, '!'},
    {"negative_lookahead", Node::Kind::Lookahead, '!'},
    {"plb", Node::Kind::Lookbehind},
    {"positive_lookbehind", Node::Kind::Lookbehind},
    {"nlb", Node::Kind::Lookbehind, '!'},
    {"negative_lookbehind", Node::Kind::Lookbehind, '!'},
    {"atomic", Node::Kind::Atomic},
    {"sr", Node::Kind::ScriptRun},
    {"script_run", Node::Kind::ScriptRun},
    {"asr", Node::Kind::ScriptRun, '>'},
    {"atomic_script_run", Node::Kind::ScriptRun, '>'},
}};

const Construct* find_construct(std::span<const Construct> constructs, std::string_view name) {
  for (const Construct& construct : constructs)
    if (construct.name == name) return &construct;
  return nullptr;
}

}  // namespace

std::optional<Node> PatternParser::parse_group() {
  const std::size_t open = at_;
  check_stack_headroom();
  if (depth_ >= deepest_nesting) error("Too many nested open parens");
  skip_ignored();
  if (at_ != open && accept("?")) error("In '(?...)', the '(' and '?' must be adjacent");
  if (at_ != open && accept("*"))
    error(peek() >= 'A' && peek() <= 'Z' ? "In '(*VERB...)', the '(' and '*' must be adjacent"
                                         : "In '(*...)', the '(' and '*' must be adjacent");
  if (accept("?")) return parse_extension(open);
  if (sees("*{")) return parse_code(open, Kind::Code);
  if (accept("*")) return parse_verb(open);
  return flags_.no_capture ? parse_body(open) : parse_capture(open);
}

std::optional<Node> PatternParser::parse_extension(std::size_t open) {
  if (at_end()) error("Sequence (? incomplete");
  if (is_digit(peek()) || peek() == 'R' || peek() == '+' || (peek() == '-' && is_digit(peek(1))))
    return parse_recursion();
  if (sees("{")) return parse_code(open, Kind::Code);
  if (sees("?{")) return parse_code(open, Kind::Postponed);
  if (accept("<=") || accept("<!")) return parse_lookaround(open, Kind::Lookbehind, text_[at_ - 1]);
  if (accept("=") || accept("!")) return parse_lookaround(open, Kind::Lookahead, text_[at_ - 1]);
  if (accept(">")) return Node(Kind::Atomic, parse_body(open));
  if (accept("|")) return parse_body(open, Kind::BranchReset);
  if (accept("<")) return parse_named_capture(open, ">", "(?<");
  if (accept("'")) return parse_named_capture(open, "'", "(?'");
  if (accept("P<")) return parse_named_capture(open, ">", "(?P<");
  if (accept("P=")) return parse_named_reference(Kind::Backreference, ")", "?P=");
  if (accept("P>")) return parse_named_reference(Kind::Recursion, ")", at_end() ? "(?P>" : "(?&");
  if (accept("&")) return parse_named_reference(Kind::Recursion, ")", "(?&");
  if (accept("(")) return parse_conditional();
  if (accept("[")) return Node::of_set(read_set_expression());
  if (accept("$") || accept("@")) error("Sequence (" + since(open) + "...) not implemented");
  if (accept("P") || accept("?")) {
    next_character();
    error("Sequence (" + since(open) + "...) not recognized");
  }
  return parse_flags(open);
}

Node PatternParser::parse_body(std::size_t open, Kind alternatives) {
  const PatternFlags outer = flags_;
  ++depth_;
  Node body = parse_alternatives(alternatives);
  --depth_;
  if (!accept(")")) error_at(open, "Unmatched (");
  flags_ = outer;
  return body;
}

Node PatternParser::parse_capture(std::size_t open, const std::string& name) {
  const std::uint32_t number = ++groups_opened_;
  Tree& tree = result_.tree;
  tree.group_count = std::max(tree.group_count, number);
  if (!name.empty()) {
    auto named =
        std::find_if(tree.names.begin(), tree.names.end(), [&](const GroupName& group) { return group.name == name; });
    if (named == tree.names.end()) named = tree.names.insert(named, {name, {}});
    if (std::find(named->groups.begin(), named->groups.end(), number) == named->groups.end())
      named->groups.push_back(number);
  }
  Node capture(Kind::Capture, parse_body(open));
  capture.number = number;
  return capture;
}

Node PatternParser::parse_named_capture(std::size_t open, std::string_view close, std::string_view opening) {
  const std::string name = read_name();
  if (!accept(close)) error("Sequence " + std::string(opening) + "... not terminated");
  return parse_capture(open, name);
}

std::string PatternParser::read_name() {
  const std::size_t start = at_;
  if (at_end()) return {};
  if (!unicode::is_identifier_start(next_character())) error("Group name must start with a non-digit word character");
  std::size_t end = at_;
  while (unicode::is_word(next_character())) end = at_;
  at_ = end;
  return since(start);
}

Node PatternParser::parse_lookaround(std::size_t open, Kind kind, char sign) {
  skip_ignored();
  if (at_end() && text_[open] == '?') error("Sequence (" + since(open) + "... not terminated");
  ++lookaround_depth_;
  Node look(kind, parse_body(open));
  --lookaround_depth_;
  look.negated = sign == '!';
  return look;
}

Node PatternParser::parse_recursion() {
  Node recursion(Kind::Recursion);
  if (accept("R") || accept("0")) {
    if (!accept(")")) error_unmarked("Sequence (?R) not terminated");
    return recursion;
  }
  const char sign = is_digit(peek()) ? '\0' : text_[at_++];
  if (peek() < '1' || peek() > '9') error_after_next("Illegal pattern");
  std::size_t group = read_number();
  constexpr std::size_t largest_group = Node::unbounded / 2;
  if (group > largest_group) error("Invalid reference to group");
  if (!accept(")")) error("Expecting close bracket");
  if (sign == '+' && groups_opened_ + group > largest_group) error("Invalid reference to group");
  if (sign == '-' && group > groups_opened_) error("Reference to nonexistent group");
  if (sign) group = sign == '-' ? groups_opened_ + 1 - group : groups_opened_ + group;
  recursion.number = static_cast<std::uint32_t>(group);
  recursion.offset = at_;
  return recursion;
}

Node PatternParser::parse_named_reference(Kind kind, std::string_view close, std::string_view opening) {
  Node reference(kind);
  if (close == "}") skip_blanks();
  reference.name = read_name();
  reference.offset = at_;
  if (close == "}") skip_blanks();
  if (!accept(close)) error("Sequence " + std::string(opening) + "... not terminated");
  if (kind == Kind::Backreference) reference.folding = folding();
  return reference;
}

Node PatternParser::parse_conditional() {
  const PatternFlags outer = flags_;
  ++depth_;
  Node conditional(Kind::Conditional, parse_condition());
  conditional.children.push_back(parse_sequence());
  const bool has_else = accept("|");
  if (has_else && conditional.child().kind == Kind::DefinitionTest) error("(?(DEFINE)...) does not allow branches");
  conditional.children.push_back(has_else ? parse_sequence() : Node());
  if (at_end()) error("Switch (?(condition)... not terminated");
  if (!accept(")")) error_after_next("Switch (?(condition)... contains too many branches");
  --depth_;
  flags_ = outer;
  return conditional;
}

Node PatternParser::parse_condition() {
  if (sees("?{") || sees("*{")) {
    const std::size_t open = at_++;
    return parse_code(open, Kind::CodeTest);
  }
  if (sees("?=") || sees("?!") || sees("?<=") || sees("?<!") || sees("*p") || sees("*n")) return *parse_group();
  Node test(Kind::GroupTest);
  if (accept("<")) {
    test = parse_named_reference(Kind::GroupTest, ">", "(?(<");
  } else if (accept("'")) {
    test = parse_named_reference(Kind::GroupTest, "'", "(?('");
  } else if (accept("DEFINE")) {
    test.kind = Kind::DefinitionTest;
  } else if (accept("R")) {
    test.kind = Kind::RecursionTest;
    if (accept("&")) test.name = read_name();
    else if (is_digit(peek())) test.groups = {accept("0") ? 0 : static_cast<std::uint32_t>(read_number())};
    test.offset = at_;
  } else if (peek() >= '1' && peek() <= '9') {
    test.groups = {static_cast<std::uint32_t>(read_number())};
  } else {
    error_after_next("Unknown switch condition (?(...))");
  }
  if (!accept(")")) error_after_next("Switch condition not recognized");
  return test;
}

Node PatternParser::parse_code(std::size_t open, Kind kind) {
  const std::size_t start = open - 1;
  const auto compiled = std::find_if(source_.compiled_code.begin(), source_.compiled_code.end(),
                                     [&](const CodeSpan& span) { return span.offset == start; });
  if (compiled != source_.compiled_code.end()) {
    at_ = start + compiled->size;
  } else {
    if (!source_.allows_run_time_code) error_unmarked("Eval-group not allowed at runtime, use re 'eval'");
    at_ = start + compile_block_(start);
  }
  Node code(kind);
  code.number = static_cast<std::uint32_t>(result_.code.size());
  result_.code.push_back({start, at_ - start});
  result_.code_flags.push_back(flags_);
  return code;
}

Node PatternParser::parse_verb(std::size_t open) {
  const std::size_t start = at_;
  at_ = std::min(text_.find_first_of(":)", at_), text_.size());
  const std::string name = since(start);
  const bool is_verb = std::any_of(name.begin(), name.end(), [](char byte) { return byte >= 'A' && byte <= 'Z'; });
  const bool has_argument = accept(":");
  const std::size_t close = text_.find(')', at_);
  if (close == std::string_view::npos)
    error_at(text_.size(),
             std::string(is_verb ? "Unterminated verb pattern" : "Unterminated '(*...'") + (has_argument ? " argument"
                                                                                            : is_verb    ? ""
                                                                                                      : " construct"));

  if (const Construct* group = find_construct(spelt_out_groups, name)) {
    if (!has_argument) error("'(*" + name + "' requires a terminating ':'");
    if (group->kind == Kind::Atomic) return {Kind::Atomic, parse_body(open)};
    if (group->kind != Kind::ScriptRun) return parse_lookaround(open, group->kind, group->sign);
    require_unicode();
    return {Kind::ScriptRun, group->sign == '>' ? Node(Kind::Atomic, parse_body(open)) : parse_body(open)};
  }
  const Construct* known = find_construct(verbs, name);
  if (!known || (name.empty() && !has_argument))
    error_at(close + 1,
             (is_verb || name.empty() ? "Unknown verb pattern '" : "Unknown '(*...)' construct '") + name + "'");
  Node verb(known->kind);
  verb.name = text_.substr(at_, close - at_);
  if (verb.kind == Kind::Mark && !has_argument) error("Verb pattern '" + name + "' has a mandatory argument");
  at_ = close + 1;
  return verb;
}

std::optional<Node> PatternParser::parse_flags(std::size_t open) {
  const PatternFlags outer = flags_;
  read_flags(open);
  if (text_[at_++] == ')') {
    if (is_strict_ && at_ == open + 2) warning("Empty (?) without any modifiers");
    return std::nullopt;
  }
  Node body = parse_body(open);
  flags_ = outer;
  return body;
}

// Stops at the ":" or ")".
void PatternParser::read_flags(std::size_t open) {
  const bool has_caret = accept("^");
  if (has_caret) flags_ = {};
  bool turns_on = true;
  std::string charset_letters;
  std::string useless_letters;  // Those that have been warned of.
  unsigned x_count = 0;
  while (peek() != ':' && peek() != ')') {
    if (at_end()) error("Sequence (?... not terminated");
    const CodePoint next = next_character();
    const char letter = next < 0x80 ? static_cast<char>(next) : '\0';
    if ((letter == '-' && (has_caret || !turns_on)) || (letter == 'd' && has_caret) ||
        std::string_view("-msinxpadluogc").find(letter) == std::string_view::npos)
      error("Sequence (" + since(open) + "...) not recognized");
    switch (letter) {
      case '-':
        turns_on = false;
        useless_letters.clear();
        break;
      case 'm': flags_.multiline = turns_on; break;
      case 's': flags_.single_line = turns_on; break;
      case 'i': flags_.ignore_case = turns_on; break;
      case 'n': flags_.no_capture = turns_on; break;
      case 'x':
        flags_.extended = turns_on;
        flags_.extended_more = turns_on && ++x_count > 1;
        break;
      case 'p':
        if (turns_on) result_.keeps_copy = true;
        else warning("Useless use of (?-p)");
        break;
      case 'o':
      case 'g':
      case 'c':
        if (useless_letters.find(letter) != std::string::npos) break;
        useless_letters += letter == 'c' ? "cg" : std::string(1, letter);
        warning(std::string(turns_on ? "Useless (?" : "Useless (?-") + letter +
                (turns_on ? ") - use /" : ") - don't use /") + (letter == 'c' ? "g" : "") + letter + " modifier");
        break;
      default:
        if (!turns_on) error(std::string("Regexp modifier \"") + letter + R"(" may not appear after the "-")");
        read_charset_flag(letter, charset_letters);
    }
  }
}

void PatternParser::read_charset_flag(char letter, std::string& seen) {
  if (!seen.empty()) {
    if (seen[0] != letter)
      error(std::string("Regexp modifiers \"") + seen[0] + "\" and \"" + letter + "\" are mutually exclusive");
    if (letter != 'a') error(std::string("Regexp modifier \"") + letter + "\" may not appear twice");
    if (seen == "aa") error("Regexp modifier \"a\" may appear a maximum of twice");
  }
  seen += letter;
  flags_.charset = seen == "aa"    ? Charset::AsciiStrict
                   : letter == 'a' ? Charset::Ascii
                   : letter == 'u' ? Charset::Unicode
                   : letter == 'l' ? Charset::Locale
                                   : Charset::Depends;
}

}  // namespace skein::regex
