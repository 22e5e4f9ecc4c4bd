// m//, qr// and s///. What is inside a pattern is vm/regex's business, but for variables, code blocks and \N{NAME}.
#include <algorithm>

#include "vm/base/unicode.hpp"
#include "vm/base/utf8.hpp"
#include "vm/characters/character_locale.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/glob.hpp"
#include "vm/syntax/grammar/assignment_parser.hpp"
#include "vm/syntax/grammar/expression_parser.hpp"
#include "vm/syntax/grammar/match_parser.hpp"
#include "vm/syntax/grammar/statement_parser.hpp"
#include "vm/syntax/grammar/string_parser.hpp"
#include "vm/syntax/grammar/sub_parser.hpp"
#include "vm/syntax/grammar/variable_parser.hpp"

namespace skein {
namespace {

// Brackets keep their backslashes; any other delimiter loses them, even if that makes it a metacharacter.
Quoted with_bare_delimiters(Quoted quoted) {
  if (quoted.open != quoted.close) return quoted;
  for (std::size_t at = 0; (at = quoted.text.find('\\', at)) != std::string::npos; at += 2)
    if (quoted.text[at + 1] == quoted.open) quoted.text.erase(at--, 1);
  return quoted;
}

bool starts_code_block(std::string_view text) {
  return text.starts_with("(?{") || text.starts_with("(??{") || text.starts_with("(*{");
}
bool starts_case_change(std::string_view text) {
  return text.size() > 1 && text[0] == '\\' && is_one_of(text[1], "QULFulE");
}

// \N{NAME}, rather than \N{U+41} or \N with a quantifier.
bool starts_character_name(std::string_view text) {
  if (!text.starts_with("\\N{")) return false;
  const std::size_t close = text.find('}');
  if (close == std::string_view::npos) return false;
  const std::string_view inside = text.substr(3, close - 3);
  const std::size_t first = inside.find_first_not_of("0123456789, \t");
  if (first == std::string_view::npos) return inside.find_first_of("0123456789") == std::string_view::npos;
  return inside != "_" && !inside.substr(first).starts_with("U+");
}

std::string as_numbered_characters(const String& characters) {
  std::string numbers;
  for (std::size_t at = 0; at < characters.size();) {
    const std::string digits = unicode::hexadecimal(utf8::decode(characters.view(), at));
    numbers += (numbers.empty() ? "" : ".") + digits.substr(std::min<std::size_t>(digits.find_first_not_of('0'), 2));
  }
  return numbers.empty() ? "\\N{_}" : "\\N{U+" + numbers + "}";
}

}  // namespace

struct MatchParser::Modifiers {
  PatternFlags pattern;
  std::uint32_t flags = 0;  // Node::Flag
};

PatternFlags MatchParser::default_pattern_flags() const {
  using enum PatternFlags::Charset;
  PatternFlags flags;
  if (follows_locale(site_.pragmas, LC_CTYPE)) flags.charset = Locale;
  else if (leaves_characters_to_unicode(site_.pragmas)) flags.charset = Unicode;
  else if (site_.pragmas.has(hint::unicode_strings) && !site_.pragmas.has(hint::bytes)) flags.charset = Unicode;
  if (!site_.pragmas.has(hint::re_flags)) return flags;
  // `use re '/flags'` leaves these in %^H.
  if (const Value entry = site_.pragmas.entry("reflags"); entry.is_defined()) {
    const std::int64_t bits = to_int(entry);
    int bit = 0;
    for (bool* flag : {&flags.multiline, &flags.single_line, &flags.ignore_case, &flags.extended, &flags.extended_more,
                       &flags.no_capture, &flags.keep_copy})
      *flag = (bits >> bit++) & 1;
  }
  constexpr PatternFlags::Charset charsets[] = {Depends, Locale, Unicode, Ascii, AsciiStrict};
  if (const Value entry = site_.pragmas.entry("reflags_charset"); entry.is_defined())
    flags.charset = charsets[to_uint(entry) % std::size(charsets)];
  return flags;
}

MatchParser::Modifiers MatchParser::parse_modifiers(std::string_view also_allowed, std::size_t& evaluations) {
  using enum PatternFlags::Charset;
  Modifiers modifiers{default_pattern_flags()};
  PatternFlags& flags = modifiers.pattern;
  std::string seen;
  for (; is_letter(in_->at()); in_->advance()) {
    const char letter = in_->at();
    const bool repeats = is_one_of(letter, seen);
    if (const std::size_t other = seen.find_first_of("adlu");
        is_one_of(letter, "adlu") && other != std::string::npos && seen[other] != letter)
      error_near(std::string("Regexp modifiers \"/") + seen[other] + "\" and \"/" + letter +
                 "\" are mutually exclusive");
    else if (repeats && is_one_of(letter, "dlu"))
      error_near(std::string("Regexp modifier \"/") + letter + "\" may not appear twice");
    else if (letter == 'a' && std::count(seen.begin(), seen.end(), 'a') == 2)
      error_near("Regexp modifier \"/a\" may appear a maximum of twice");
    seen += letter;
    switch (is_one_of(letter, "msixnpadluo") || is_one_of(letter, also_allowed) ? letter : '\0') {
      case 'm': flags.multiline = true; break;
      case 's': flags.single_line = true; break;
      case 'i': flags.ignore_case = true; break;
      case 'x':
        flags.extended = true;
        flags.extended_more = repeats;
        break;
      case 'n': flags.no_capture = true; break;
      case 'p': flags.keep_copy = true; break;
      case 'a': flags.charset = repeats ? AsciiStrict : Ascii; break;
      case 'd': flags.charset = Depends; break;
      case 'l': flags.charset = Locale; break;
      case 'u': flags.charset = Unicode; break;
      case 'o': modifiers.flags |= Node::Once; break;
      case 'g': modifiers.flags |= Node::Global; break;
      case 'c': modifiers.flags |= Node::KeepsPosition; break;
      case 'r': modifiers.flags |= Node::ReturnsCopy; break;
      case 'e': ++evaluations; break;
      default: error_near(std::string("Unknown regexp modifier \"/") + letter + "\"");
    }
  }
  return modifiers;
}

// Up to the next thing that is not the pattern's own text. Null if that comes at once.
Node* MatchParser::read_pattern_text(char delimiter, const PatternFlags& flags, bool& is_in_class) {
  const bool interpolates = delimiter != '\'';
  const std::string_view whole = in_->rest();
  std::string text;
  while (!in_->at_end()) {
    const std::string_view rest = in_->rest();
    if (interpolates && (starts_case_change(rest) || strings_->starts_interpolation(Quoting::Pattern))) break;
    if (!is_in_class && starts_code_block(rest)) break;
    if (interpolates && starts_character_name(rest)) {
      StringBuilder characters(0, Encoding::Utf8);
      in_->advance(2);
      strings_->read_named_character(characters);
      text += as_numbered_characters(characters.string());
      continue;
    }
    std::size_t size = 1;
    if (rest[0] == '\\') size = rest.starts_with("\\c\\") || rest.starts_with("\\c[") ? 3 : 2;
    else if (is_in_class || rest[0] == '[') is_in_class = rest[0] != ']';
    else if (rest.starts_with("(?#")) size = rest.find(')');
    else if (rest[0] == '#' && flags.extended) size = rest.find('\n');
    text += rest.substr(0, size);
    in_->advance(std::min(size, rest.size()));
  }
  if (text.empty()) return nullptr;
  const Value source = in_->make_string(whole.substr(0, whole.size() - in_->rest().size()));
  return expressions_->overloaded_constant("qr", source, constant(in_->make_string(text)), interpolates ? "qq" : "q");
}

// As compile_pattern takes them.
NodeList MatchParser::parse_pattern_pieces(char delimiter, const PatternFlags& flags) {
  Nodes pieces;
  bool is_in_class = false;
  while (!in_->at_end()) {
    const std::string_view rest = in_->rest();
    if (Node* text = read_pattern_text(delimiter, flags, is_in_class)) {
      pieces.push_back(text);
    } else if (rest[0] == '(') {
      pieces.push_back(make(NodeKind::CodeBlock, {parse_code_block()}));
      pieces.push_back(constant(in_->make_string(rest.substr(0, rest.size() - in_->rest().size()))));
    } else if (rest.starts_with("\\E")) {
      in_->advance(2);
    } else if (rest[0] == '\\') {
      pieces.push_back(strings_->parse_case_change(Quoting::Pattern));
    } else if (Node* variable = variables_->parse_variable(Quoting::Pattern); variable->sigil == '@') {
      pieces.insert(pieces.end(), {constant(list_marker()), global('$', "\""), make(NodeKind::AnonArray, {variable})});
    } else {
      pieces.push_back(variable);
    }
  }
  return pieces;
}

Node* MatchParser::pattern_of_pieces(Nodes pieces, const PatternFlags& flags) {
  // The text may turn out to have code blocks, which can name any variable.
  if (Variable* newest = site_.pragmas.has(hint::re_eval) ? scopes_.capture_all() : nullptr)
    pieces.push_back(constant(Value::object(*newest)));
  Node* node = make(NodeKind::Pattern, std::move(pieces));
  node->value = std::bit_cast<std::int64_t>(flags);
  return node;
}

Node* MatchParser::pattern(const Quoted& quoted, const Modifiers& modifiers) {
  Nodes pieces;
  parse_text(with_bare_delimiters(quoted), [&] {
    in_->is_pattern = true;
    pieces = parse_pattern_pieces(quoted.open, modifiers.pattern);
    return nullptr;
  });
  if (pieces.empty()) pieces.push_back(constant(""));
  const Value& text = pieces[0]->value;
  // An overloaded constant can have turned into text with code blocks.
  if (pieces.size() == 1 && pieces[0]->is(NodeKind::Constant) && text.is_string() && !error_count_ &&
      !(site_.pragmas.has(hint::re_eval) && text.as_string().view().find("?{") != std::string_view::npos)) {
    here();
    return constant(Value::owning(Tag::Regex, compile_pattern(text.as_string(), modifiers.pattern)));
  }
  Node* node = pattern_of_pieces(std::move(pieces), modifiers.pattern);
  node->flags |= modifiers.flags & Node::Once;
  return node;
}

Node* MatchParser::runtime_pattern(Node* expression) {
  return pattern_of_pieces({yields_one(*expression) ? expression : make(NodeKind::Scalar, {expression})},
                           default_pattern_flags());
}

// (?{ ... }), (??{ ... }) or (*{ ... })
Node* MatchParser::parse_code_block() {
  in_->advance(in_->rest().find('{') + 1);
  // Say first what is most likely wrong, before the rest of the pattern is taken for Perl.
  if (const std::string_view rest = in_->rest();
      rest.find("})") == std::string_view::npos && std::ranges::count(rest, '}') <= std::ranges::count(rest, '{')) {
    in_->advance(rest.size());
    expect("}");
  }
  Node* code = subs_->closure([this] {
    Nodes statements = statements_->parse_statements();
    expect("}");
    if (scopes_.block().has_local && !statements.empty()) {
      Node*& result = statements.back()->children[0];
      result = make(NodeKind::Call,
                    {dereference('&', constant(Value::reference(*local_keeper()))), make(NodeKind::Scalar, {result})});
    }
    return statements;
  });
  here();
  if (in_->at() != ')' && error_count_) abort_compilation();
  if (in_->at() != ')') fail("Sequence (?{...}) not terminated with ')'");
  in_->advance();
  return code;
}

Node* MatchParser::parse_match(NodeKind kind) {
  const Quoted quoted = strings_->read_quote_body("Search pattern not terminated");
  std::size_t evaluations = 0;
  const Modifiers modifiers = parse_modifiers(kind == NodeKind::Match ? "gc" : "", evaluations);
  if (kind == NodeKind::QuoteRegex) return make(kind, {pattern(quoted, modifiers)});
  scopes_.note_match();
  Node* node = make(kind, {topic(), pattern(quoted, modifiers)});
  node->flags |= modifiers.flags & ~Node::Once;
  if (quoted.open == '?') node->flags |= Node::Once;
  if (node->has(Node::KeepsPosition) && !node->has(Node::Global))
    warn(Warning::Regexp, "Use of /c modifier is meaningless without /g");
  return node;
}

Quoted MatchParser::read_second_part(const Quoted& first, std::string_view unterminated_message) {
  if (first.open != first.close) in_->peek();
  else do
      in_->rewind(in_->position() - 1);
    while (in_->is_utf8() && utf8::is_continuation(in_->at()));
  return in_->read_delimited(unterminated_message);
}

Node* MatchParser::parse_substitution() {
  const Quoted search = strings_->read_quote_body("Substitution pattern not terminated");
  Quoted text = read_second_part(search, "Substitution replacement not terminated");
  std::size_t evaluations = 0;
  const Modifiers modifiers = parse_modifiers("gcre", evaluations);
  scopes_.note_match();
  Node* node = make(NodeKind::Substitute, {topic(), pattern(search, modifiers)});
  node->flags |= modifiers.flags;
  if (node->has(Node::KeepsPosition)) warn(Warning::Regexp, "Use of /c modifier is meaningless in s///");
  Node* replacement = nullptr;
  if (evaluations > 0) {
    replacement = parse_text(with_bare_delimiters(text), [this] {
      OpenBlock block = statements_->open_block();
      Nodes statements = statements_->parse_statements();
      if (!in_->at_end()) fail("Bad evalled substitution pattern");
      return statements_->close_block(block, std::move(statements));
    });
    while (--evaluations > 0) {
      replacement = make(NodeKind::EvalString, {replacement});
      if (Variable* newest = scopes_.capture_all()) replacement->value = Value::object(*newest);
    }
  } else {
    // \1 is an old way to write $1.
    for (std::size_t at = 0;
         text.open != '\'' && (at = text.text.find('\\', at)) != std::string::npos && at + 1 < text.text.size();
         at += 2)
      if (const char digit = text.text[at + 1]; digit > '0' && digit <= '9' && !is_digit(text.text[at + 2])) {
        warn(Warning::Syntax, std::string("\\") + digit + " better written as $" + digit);
        text.text.replace(at, 2, std::string("${") + digit + "}");
      }
    replacement = text.open == '\'' ? strings_->single_quoted(text) : strings_->double_quoted(text);
  }
  node->children.push_back(replacement);
  return node;
}

Node* MatchParser::bind(Node* subject, Node* operation) {
  const bool is_operator =
      operation->is(NodeKind::Match) || operation->is(NodeKind::Substitute) || operation->is(NodeKind::Transliterate);
  if (!is_operator || operation->has(Node::Ampersand | Node::Parenthesized)) {
    scopes_.note_match();
    operation = make(NodeKind::Match, {subject, runtime_pattern(operation)});
  }
  if (subject->is_container() && !subject->has(Node::Parenthesized)) {
    const std::string name = subject->is(NodeKind::Lexical) ? subject->variable->name
                             : subject->is(NodeKind::Global)
                                 ? subject->sigil + subject->value.as<Glob>().name->to_utf8()
                             : subject->sigil == '@' ? "@array"
                                                     : "%hash";
    here();
    warn(Warning::Misc, "Applying " + describe(*operation) + " to " + name + " will act on scalar(" + name + ")");
  }
  if (!operation->is(NodeKind::Match) && !operation->has(Node::ReturnsCopy | Node::Optional)) {
    if (subject->is_container()) error_near("Can't modify " + describe(*subject) + " in " + describe(*operation));
    assignments_->check_modifiable(*subject, describe(*operation));
  }
  operation->children[0] = subject;
  operation->flags |= Node::Ampersand;
  return operation;
}

}  // namespace skein
