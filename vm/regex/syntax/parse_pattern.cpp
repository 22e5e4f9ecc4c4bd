// The top of the pattern grammar: alternatives, sequences and quantifiers; and what is checked once all is read.
#include <algorithm>

#include "vm/base/ascii.hpp"
#include "vm/base/utf8.hpp"
#include "vm/characters/character_locale.hpp"
#include "vm/object/errors.hpp"
#include "vm/regex/syntax/case_folding.hpp"
#include "vm/regex/syntax/pattern_parser.hpp"
#include "vm/release/release.hpp"

namespace skein::regex {

namespace {

std::size_t largest_repeat() { return is_in_force(Change::LongRepeats) ? INT32_MAX - 1 : UINT16_MAX - 1; }

constexpr std::size_t longest_lookbehind = 255;

bool is_pattern_space(CodePoint character) {
  return (character >= '\t' && character <= '\r') || character == ' ' || character == 0x85 || character == 0x200E ||
         character == 0x200F || character == 0x2028 || character == 0x2029;
}

bool awaits_folding(const Node& node) { return node.kind == Node::Kind::Character && node.folding != Folding::None; }

Node only_child_or_all(Node node) {
  if (node.children.size() == 1) return std::move(node.children.front());
  return node;
}

// (x)+ is x*(x), which does not capture, and remember how to undo that, at each character.
Node capturing_only_the_last(Node repeat) {
  const Node& group = repeat.child();
  if (repeat.least != 1 || repeat.most != Node::unbounded || group.kind != Node::Kind::Capture ||
      !group.child().is_one_character())
    return repeat;
  Node last = std::exchange(repeat.children.front(), Node(group.child()));
  repeat.least = 0;
  Node sequence(Node::Kind::Sequence, std::move(repeat));
  sequence.children.push_back(std::move(last));
  return sequence;
}

// `a|b` and `.|\n` are classes, which repeat without leaving a choice behind for each character.
std::optional<CodeSet> as_one_class(const Node& alternatives) {
  const auto is_small = [](const Node& node) { return node.is_one_character() && node.characters.unlisted.empty(); };
  if (!std::ranges::all_of(alternatives.children, is_small)) return std::nullopt;
  CodeSet all;
  for (const Node& node : alternatives.children) {
    const CodeSet members = node.characters_matched().members();
    if (all.overlaps(members)) return std::nullopt;  // Code in the pattern could count the ways to match.
    all.add(members);
  }
  return all;
}

}  // namespace

ParsedPattern parse_pattern(const PatternSource& source, Encoding subject, Occasion occasion,
                            const BlockCompiler& compile_block) {
  return PatternParser(source, subject, occasion, compile_block).parse();
}

ParsedPattern PatternParser::parse() {
  Tree& tree = result_.tree;
  tree.encoding = subject_;
  tree.root = parse_alternatives();
  if (!at_end()) error_after_next("Unmatched )");
  // Unicode rules hold for the whole pattern, wherever it is that something asks for them. Until it is matched, they
  // matter only for the widths of its parts.
  const auto needs_width = [](const Node& node) {
    return node.kind == Kind::Lookbehind || node.kind == Kind::SearchAnchor;
  };
  if (is_unicode_ && relied_on_depends_ && occasion_ == Occasion::Compiling && !tree.root.contains(needs_width)) {
    result_.is_provisional = result_.shows_unicode = true;
  } else if (is_unicode_ && relied_on_depends_) {
    PatternParser again(source_, subject_, occasion_, compile_block_);
    again.is_unicode_ = true;
    again.result_.character_names = std::move(result_.character_names);
    again.result_.shows_unicode = true;
    return again.parse();
  }
  resolve_references(tree.root);
  check_lookbehinds(tree.root);
  if (occasion_ == Occasion::Compiling) check_empty_repeats(tree.root);
  return std::move(result_);
}

std::string_view PatternParser::trimmed(std::string_view text) { return trim_space(text, blank_characters); }

bool PatternParser::accept(std::string_view expected) {
  if (!sees(expected)) return false;
  at_ += expected.size();
  return true;
}

CodePoint PatternParser::next_character() { return at_end() ? 0 : utf8::decode(text_, at_); }

void PatternParser::skip_blanks() {
  while (is_blank(peek())) ++at_;
}

void PatternParser::skip_ignored() {
  while (!at_end()) {
    if (sees("(?#")) {
      const std::size_t close = text_.find(')', at_);
      if (close == std::string_view::npos) error_unmarked("Sequence (?#... not terminated");
      at_ = close + 1;
    } else if (!flags_.extended) {
      return;
    } else if (peek() == '#') {
      const std::size_t newline = text_.find('\n', at_);
      result_.ends_in_comment = newline == std::string_view::npos;
      at_ = std::min(newline, text_.size());
    } else if (const std::size_t start = at_; !is_pattern_space(next_character())) {
      at_ = start;
      return;
    }
  }
}

std::size_t PatternParser::read_number() {
  std::size_t number = 0;
  while (is_digit(peek())) number = std::min(number * 10 + (text_[at_++] - '0'), Node::unbounded);
  return number;
}

std::string PatternParser::marked(std::string_view message) const {
  return std::string(message) + " in regex; marked by <-- HERE in m/" + since(0) + " <-- HERE " +
         std::string(text_.substr(at_)) + "/";
}

void PatternParser::error(std::string_view message) const { fail(marked(message)); }

void PatternParser::error_at(std::size_t offset, std::string_view message) {
  at_ = offset;
  error(message);
}

void PatternParser::error_after_next(std::string_view message) {
  next_character();
  error(message);
}

void PatternParser::error_unmarked(std::string_view message) const {
  constexpr std::size_t longest_shown = 127, shown_when_cut = 117;
  const std::string shown =
      text_.size() > longest_shown ? source_.text.substr(0, shown_when_cut) + "..." : source_.text;
  fail(std::string(message) + " in regex m/" + shown + "/");
}

void PatternParser::warning(std::string_view message, Warning category) {
  if (occasion_ == Occasion::Compiling) result_.warnings.push_back({category, source_.is_strict, marked(message)});
}

void PatternParser::error_if_strict(std::string_view strict_message, std::string_view lenient_message,
                                    Warning category) {
  if (is_strict_) error(strict_message);
  warning(lenient_message, category);
}

// Gives Depends only where that means ASCII's rules.
PatternFlags::Charset PatternParser::charset() {
  if (flags_.charset == Charset::Locale) {
    result_.depends_on_locale = true;
    if (source_.locale == PatternSource::Locale::Utf8 || is_in_set_expression_) return Charset::Unicode;
  }
  if (flags_.charset != Charset::Depends) return flags_.charset;
  if (is_unicode_ || subject_ == Encoding::Utf8) return Charset::Unicode;
  relied_on_depends_ = true;
  return Charset::Depends;
}

Folding PatternParser::folding() {
  if (!flags_.ignore_case) return Folding::None;
  switch (charset()) {
    case Charset::Depends: return Folding::Ascii;
    case Charset::AsciiStrict: return Folding::Strict;
    case Charset::Locale: return Folding::Locale;
    default: return flags_.charset == Charset::Locale && is_turkic_utf8_locale() ? Folding::Locale : Folding::Unicode;
  }
}

void PatternParser::require_unicode() {
  if (flags_.charset == Charset::Depends) is_unicode_ = true;
}

void PatternParser::note_character(CodePoint character) {
  if (character > last_latin1) is_unicode_ = result_.shows_unicode = true;
  constexpr CodePoint sharp_s = 0xDF;
  if (character == sharp_s && flags_.ignore_case) result_.tells_encodings_apart = true;
}

Node PatternParser::parse_alternatives(Kind kind) {
  Node alternatives(kind);
  const std::uint32_t groups_before = groups_opened_;
  std::uint32_t groups_after = groups_before;
  do {
    if (kind == Kind::BranchReset) groups_opened_ = groups_before;
    Node branch = parse_sequence();
    if (alternatives.children.empty() && peek() != '|') return branch;
    alternatives.children.push_back(std::move(branch));
    groups_after = std::max(groups_after, groups_opened_);
  } while (accept("|"));
  groups_opened_ = groups_after;
  if (std::optional<CodeSet> members = as_one_class(alternatives)) return Node::of_set(std::move(*members));
  return alternatives;
}

Node PatternParser::parse_sequence() {
  Node sequence;
  constexpr std::size_t usual_in_a_pattern = 8, usual_in_a_branch = 2;
  sequence.children.reserve(at_ == 0 ? usual_in_a_pattern : usual_in_a_branch);
  for (skip_ignored(); !at_end() && peek() != '|' && peek() != ')'; skip_ignored()) {
    read_plain_run(sequence.children);
    const std::size_t start = at_;
    const Node* previous = sequence.children.empty() ? nullptr : &sequence.children.back();
    if (peek() == '{') check_literal_brace(previous);
    if (is_strict_ && (peek() == ']' || peek() == '}') && previous && previous->kind == Kind::Character) {
      warning(std::string("Unescaped literal '") + text_[at_++] + "'");
      --at_;
    }
    std::optional<Node> atom = parse_atom();
    if (!atom) continue;
    skip_ignored();
    sequence.children.push_back(sees_quantifier() ? parse_repeat(std::move(*atom), start) : std::move(*atom));
  }
  return folded(std::move(sequence));
}

// Leaves the last character of the run, for a quantifier to apply to.
void PatternParser::read_plain_run(std::vector<Node>& out) {
  const auto is_plain = [&](char byte) {
    if (is_letter(byte)) return !flags_.ignore_case;
    if (is_digit(byte)) return true;
    return byte >= ' ' && byte <= '~' && std::string_view("()[]{}|^$.*+?\\").find(byte) == std::string_view::npos &&
           !(flags_.extended && (byte == ' ' || byte == '#'));
  };
  // Of the plain or escaped character that is so far ahead; 0 if there is something else.
  const auto size_at = [&](std::size_t ahead) -> std::size_t {
    if (peek(ahead) != '\\') return is_plain(peek(ahead));
    const char byte = peek(ahead + 1);
    return byte >= ' ' && byte <= '~' && !is_letter(byte) && !is_digit(byte) ? 2 : 0;
  };
  std::string text;
  for (std::size_t size = size_at(0); size > 0 && size_at(size) > 0; size = size_at(0)) {
    at_ += size;
    text += text_[at_ - 1];
  }
  if (!text.empty()) out.emplace_back(Kind::Text).name = std::move(text);
}

std::optional<Node> PatternParser::parse_atom() {
  switch (const CodePoint character = next_character()) {
    case '(': return parse_group();
    case '[': return parse_class();
    case '\\': return parse_escape();
    case '^': return Node(flags_.multiline ? Kind::LineStart : Kind::SubjectStart);
    case '$': return Node(flags_.multiline ? Kind::LineEnd : Kind::FinalLineEnd);
    case '.': return Node::of_set((flags_.single_line ? CodeSet() : CodeSet::between('\n', '\n')).complement());
    case '*':
    case '+':
    case '?': error("Quantifier follows nothing");
    default: return literal(character);
  }
}

void PatternParser::check_literal_brace(const Node* previous) {
  const bool follows_escape =
      at_ >= 2 && text_[at_ - 2] == '\\' && is_letter(text_[at_ - 1]) && (at_ == 2 || text_[at_ - 3] != '\\');
  if (!follows_escape && !(previous && previous->is_one_character() && text_[at_ - 1] != ')')) return;
  ++at_;
  if (follows_escape || is_strict_) error("Unescaped left brace in regex is illegal here");
  warning("Unescaped left brace in regex is passed through");
  --at_;
}

bool PatternParser::sees_braced_quantifier() const {
  if (peek() != '{') return false;
  std::size_t ahead = 1, digits = 0;
  const auto skip_count = [&] {
    while (is_blank(peek(ahead))) ++ahead;
    for (; is_digit(peek(ahead)); ++ahead) ++digits;
    while (is_blank(peek(ahead))) ++ahead;
  };
  skip_count();
  if (peek(ahead) == ',') {
    ++ahead;
    skip_count();
  }
  return digits > 0 && peek(ahead) == '}';
}

bool PatternParser::sees_quantifier() const {
  return peek() == '*' || peek() == '+' || peek() == '?' || sees_braced_quantifier();
}

std::size_t PatternParser::read_repeat_count() {
  const bool has_leading_zero = peek() == '0' && is_digit(peek(1));
  const std::size_t count = read_number();
  if (has_leading_zero) error("Invalid quantifier in {,}");
  if (count > largest_repeat()) error("Quantifier in {,} bigger than " + std::to_string(largest_repeat()));
  skip_blanks();
  return count;
}

PatternParser::Quantifier PatternParser::read_quantifier() {
  switch (text_[at_++]) {
    case '*': return {0, Node::unbounded};
    case '+': return {1, Node::unbounded};
    case '?': return {0, 1};
    default: break;
  }
  skip_blanks();
  const std::size_t least = read_repeat_count();
  std::size_t most = least;
  if (accept(",")) {
    skip_blanks();
    most = peek() == '}' ? Node::unbounded : read_repeat_count();
  }
  ++at_;
  return {least, most};
}

Node PatternParser::parse_repeat(Node atom, std::size_t start) {
  const Kind repeated = atom.kind;
  Node repeat(Kind::Repeat, awaits_folding(atom) ? folded(Node(Kind::Sequence, std::move(atom))) : std::move(atom));
  const auto [least, most] = read_quantifier();
  repeat.least = least;
  repeat.most = most;
  skip_ignored();
  if (least > most) {
    warning("Quantifier {n,m} with n > m can't match");
    // Its groups still count, and can be recursed into.
    repeat.least = repeat.most = 0;
    repeat = Node(Kind::Sequence, std::move(repeat));
    repeat.children.emplace_back(Kind::Fail);
  } else if (most > largest_repeat() / 3 && repeated >= Kind::Lookahead && repeated <= Kind::Keep) {
    if (repeated == Kind::Keep) error(since(start) + " is forbidden - matches null string many times");
    warning(since(start) + " matches null string many times");
  }
  if (accept("?")) {
    if (least == most) warning("Useless use of greediness modifier '?'");
    repeat.greed = Node::Greed::Lazy;
  } else {
    repeat = capturing_only_the_last(std::move(repeat));
    if (accept("+")) repeat = Node(Kind::Atomic, std::move(repeat));
  }
  skip_ignored();
  if (sees_quantifier()) error_after_next("Nested quantifiers");
  return repeat;
}

Node PatternParser::literal(CodePoint character) {
  note_character(character);
  Node node = Node::of_character(character);
  const Folding rules = folding();
  if (character > '~' || is_letter(static_cast<char>(character))) node.folding = rules;
  return node;
}

Node PatternParser::literal(const Characters& characters) {
  if (characters.size() == 1) return literal(characters.front());
  Node sequence;
  for (const CodePoint character : characters) sequence.children.push_back(literal(character));
  return folded(std::move(sequence));
}

// Applies /i to each run of characters as a whole, since one character of the subject may match several of them.
Node PatternParser::folded(Node sequence) const {
  std::vector<Node>& nodes = sequence.children;
  if (std::none_of(nodes.begin(), nodes.end(), awaits_folding)) return only_child_or_all(std::move(sequence));
  Node result;
  result.children.reserve(nodes.size());
  for (auto node = nodes.begin(); node != nodes.end();) {
    if (!awaits_folding(*node)) {
      result.children.push_back(std::move(*node++));
      continue;
    }
    const Folding rules = node->folding;
    Characters run;
    for (; node != nodes.end() && awaits_folding(*node) && node->folding == rules; ++node)
      run.push_back(node->character);
    fold_literal(run, rules, subject_, result.children);
  }
  return only_child_or_all(std::move(result));
}

void PatternParser::resolve_references(Node& node) {
  for (Node& child : node.children) resolve_references(child);
  const bool must_exist = node.kind == Kind::Backreference || node.kind == Kind::Recursion;
  if (!must_exist && node.kind != Kind::GroupTest && node.kind != Kind::RecursionTest) return;
  const Tree& tree = result_.tree;
  if (!node.name.empty()) {
    const auto named = std::find_if(tree.names.begin(), tree.names.end(),
                                    [&](const GroupName& group) { return group.name == node.name; });
    if (named == tree.names.end()) error_at(node.offset, "Reference to nonexistent named group");
    node.groups = named->groups;
    node.number = node.groups.front();
  }
  if (must_exist && node.number > tree.group_count) error_at(node.offset, "Reference to nonexistent group");
}

void PatternParser::check_empty_repeats(const Node& node) {
  if (node.kind == Kind::Sequence || node.kind == Kind::Capture)
    for (const Node& child : node.children) check_empty_repeats(child);
  if (node.kind != Kind::Repeat || node.most > largest_repeat() / 3 || (node.least == 0 && node.most == 1)) return;
  const auto has_effect = [](const Node& inner) { return inner.kind == Kind::Capture || inner.kind >= Kind::Code; };
  if (result_.tree.width(node.child()).most == 0 && !node.contains(has_effect))
    result_.warnings.push_back({Warning::Regexp, source_.is_strict,
                                "Quantifier unexpected on zero-length expression in regex m/" + source_.text + "/"});
}

void PatternParser::check_lookbehinds(const Node& node) {
  for (const Node& child : node.children) check_lookbehinds(child);
  if (node.kind != Kind::Lookbehind) return;
  const Width width = result_.tree.width(node.child());
  if (width.most > longest_lookbehind) error_unmarked("Lookbehind longer than 255 not implemented");
  if (width.least != width.most && node.contains([](const Node& inner) { return inner.kind == Kind::Capture; })) {
    const std::string sense = node.negated ? "negative" : "positive";
    result_.warnings.push_back({Warning::ExperimentalVlb, true,
                                marked("Variable length " + sense + " lookbehind with capturing is experimental")});
  }
}

}  // namespace skein::regex
