// m//, qr//, s/// and tr///. What is inside a pattern is vm/regex's business; only interpolation is done here.
#include "vm/exec/errors.hpp"
#include "vm/syntax/parser.hpp"
#include "vm/value/convert.hpp"
#include "vm/value/utf8.hpp"

namespace skein {

struct Parser::Modifiers {
  PatternFlags pattern;
  std::uint32_t flags = 0;  // Node::Flag
};

PatternFlags Parser::default_pattern_flags() const {
  using enum PatternFlags::Charset;
  PatternFlags flags;
  if (site_.pragmas.has(hint::unicode_strings) && !site_.pragmas.has(hint::bytes)) flags.charset = Unicode;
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

Parser::Modifiers Parser::parse_modifiers(std::string_view also_allowed, std::size_t& evaluations) {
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

Node* Parser::pattern(const Quoted& quoted, const Modifiers& modifiers) {
  const bool outer_extended = std::exchange(extended_pattern_, modifiers.pattern.extended);
  Node* node = parse_text(quoted, [&] {
    Node* pieces = make(NodeKind::Pattern);
    if (quoted.open == '\'') pieces->children.push_back(constant(in_->make_string(quoted.text)));
    for (; quoted.open != '\'' && !in_->at_end(); in_->advance(2))
      for (Node* piece : parse_pieces(Quoting::Pattern)) pieces->children.push_back(piece);
    return pieces;
  });
  extended_pattern_ = outer_extended;
  node->flags |= modifiers.flags & Node::Once;
  node->value = std::bit_cast<std::int64_t>(modifiers.pattern);
  if (node->size() == 0) node->children.push_back(constant(""));
  if (node->size() > 1 || !(*node)[0].value.is_string() || !(*node)[0].is(NodeKind::Constant) || error_count_)
    return node;
  here();
  return constant(Value::owning(Tag::Regex, compile_pattern((*node)[0].value.as_string(), modifiers.pattern)));
}

Node* Parser::runtime_pattern(Node* expression) {
  Node* node = make(NodeKind::Pattern, {yields_one(*expression) ? expression : make(NodeKind::Scalar, {expression})});
  node->value = std::bit_cast<std::int64_t>(default_pattern_flags());
  return node;
}

// (?{ ... }) or (??{ ... })
Node* Parser::parse_code_block() {
  in_->advance(in_->rest().find('{'));
  Node* code = closure([this] { return Nodes{parse_block()}; });
  if (in_->at() != ')') fail("Sequence (?{...}) not terminated with ')'");
  in_->advance();
  return make(NodeKind::CodeBlock, {code});
}

Node* Parser::parse_match(NodeKind kind) {
  const Quoted quoted = read_quote_body("Search pattern not terminated");
  std::size_t evaluations = 0;
  const Modifiers modifiers = parse_modifiers(kind == NodeKind::Match ? "gc" : "", evaluations);
  if (kind == NodeKind::QuoteRegex) return make(kind, {pattern(quoted, modifiers)});
  scopes_.note_match();
  Node* node = make(kind, {topic(), pattern(quoted, modifiers)});
  node->flags |= modifiers.flags & ~Node::Once;
  if (quoted.open == '?') node->flags |= Node::Once;
  return node;
}

Quoted Parser::read_second_part(const Quoted& first, std::string_view unterminated_message) {
  if (first.open != first.close) in_->peek();
  else do
      in_->rewind(in_->position() - 1);
    while (in_->is_utf8() && utf8::is_continuation(in_->at()));
  return in_->read_delimited(unterminated_message);
}

Node* Parser::parse_substitution() {
  const Quoted search = read_quote_body("Substitution pattern not terminated");
  Quoted text = read_second_part(search, "Substitution replacement not terminated");
  std::size_t evaluations = 0;
  const Modifiers modifiers = parse_modifiers("gcre", evaluations);
  scopes_.note_match();
  Node* node = make(NodeKind::Substitute, {topic(), pattern(search, modifiers)});
  node->flags |= modifiers.flags;
  Node* replacement = nullptr;
  if (evaluations > 0) {
    for (std::size_t at = 0; text.open == text.close && (at = text.text.find('\\', at)) != std::string::npos; at += 2)
      if (text.text[at + 1] == text.open) text.text.erase(at--, 1);
    replacement = parse_text(text, [this] {
      OpenBlock block = open_block();
      Nodes statements = parse_statements();
      if (!in_->at_end()) syntax_error();
      return close_block(block, std::move(statements));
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
      if (const char digit = text.text[at + 1]; digit > '0' && digit <= '9' && !is_digit(text.text[at + 2]))
        text.text.replace(at, 2, std::string("${") + digit + "}");
    replacement = text.open == '\'' ? single_quoted(text) : double_quoted(text);
  }
  node->children.push_back(replacement);
  return node;
}

std::vector<Transliteration::Range> Parser::read_ranges(const Quoted& quoted) {
  std::vector<Transliteration::Range> ranges;
  const auto next_character = [&] {
    StringBuilder one;
    if (in_->at() == '\\' && (quoted.open != '\'' || is_one_of(in_->at(1), "\\'"))) {
      read_escape(one);
    } else {
      const std::size_t size = in_->is_utf8() ? utf8::sequence_size(in_->at()) : 1;
      one.append(in_->make_string(in_->rest().substr(0, size))->text());
      in_->advance(size);
    }
    std::size_t at = 0;
    return one.string().is_utf8() && one.string().size() ? utf8::decode(one.string().view(), at)
                                                         : static_cast<unsigned char>(one.string().data()[0]);
  };
  const auto starts_range = [&] { return in_->at() == '-' && in_->rest().size() > 1 && quoted.open != '\''; };
  parse_text(quoted, [&] {
    while (!in_->at_end()) {
      const std::uint64_t first = next_character();
      Transliteration::Range& range = ranges.emplace_back(Transliteration::Range{first, first});
      if (!starts_range()) continue;
      in_->advance();
      range.last = next_character();
      here();
      std::string shown;
      for (const std::uint64_t character : {first, std::uint64_t{'-'}, range.last}) utf8::append(shown, character);
      if (range.last < first) fail("Invalid range \"" + shown + "\" in transliteration operator");
      if (starts_range()) fail("Ambiguous range in transliteration operator");
    }
    return nullptr;
  });
  return ranges;
}

Node* Parser::parse_transliteration() {
  const Quoted search = read_quote_body("Transliteration pattern not terminated");
  const Quoted replacement = read_second_part(search, "Transliteration replacement not terminated");
  Transliteration::Mode mode;
  for (; is_one_of(in_->at(), "cdsr"); in_->advance()) {
    const char letter = in_->at();
    (letter == 'c'   ? mode.complement
     : letter == 'd' ? mode.remove
     : letter == 's' ? mode.squeeze
                     : mode.returns_copy) = true;
  }
  const auto from = read_ranges(search), to = read_ranges(replacement);
  Ref<Transliteration> table = Transliteration::compile(from, to, mode);
  Node* node = make(NodeKind::Transliterate, {topic()});
  if (!table->changes_subject()) node->flags |= mode.returns_copy ? Node::ReturnsCopy : Node::Optional;
  node->value = Value::object(std::move(table));
  return node;
}

Node* Parser::bind(Node* subject, Node* operation) {
  const bool is_operator =
      operation->is(NodeKind::Match) || operation->is(NodeKind::Substitute) || operation->is(NodeKind::Transliterate);
  if (!is_operator || operation->has(Node::Ampersand | Node::Parenthesized)) {
    scopes_.note_match();
    operation = make(NodeKind::Match, {nullptr, runtime_pattern(operation)});
  }
  if (!operation->is(NodeKind::Match) && !operation->has(Node::ReturnsCopy | Node::Optional)) {
    if (subject->is_container()) error_near("Can't modify " + describe(*subject) + " in " + describe(*operation));
    check_modifiable(*subject, describe(*operation));
  }
  operation->children[0] = subject;
  operation->flags |= Node::Ampersand;
  return operation;
}

}  // namespace skein
