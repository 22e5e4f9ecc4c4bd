// Quoted strings and here-documents: their escapes, and what they interpolate.
#include <algorithm>

#include "vm/base/unicode.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/regex/syntax/character_names.hpp"
#include "vm/syntax/grammar/call_parser.hpp"
#include "vm/syntax/grammar/expression_parser.hpp"
#include "vm/syntax/grammar/match_parser.hpp"
#include "vm/syntax/grammar/string_parser.hpp"
#include "vm/syntax/grammar/variable_parser.hpp"

namespace skein {
namespace {

// Removes the backslash from before each character of `escaped`. Other pairs stay as they are.
std::string unescape(std::string_view text, std::string_view escaped) {
  if (text.find('\\') == text.npos) return std::string(text);
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\' && at + 1 < text.size() && !is_one_of(text[++at], escaped)) plain += '\\';
    plain += text[at];
  }
  return plain;
}

// Reads digits of that base, and underscores between them; `at` is left on the first other character.
std::uint64_t read_code(std::string_view text, unsigned base, std::size_t& at, std::size_t most_digits) {
  std::uint64_t code = 0;
  for (std::size_t count = 0; count < most_digits && at < text.size(); ++count, ++at) {
    if (text[at] == '_' && most_digits > 3 && text.substr(at + 1, 1) != "_") continue;
    const unsigned digit = digit_value(text[at]);
    if (digit >= base) break;
    if (code >> 59 >= 16 / base)
      fail("Use of code point 0x" + unicode::hexadecimal(code * base + digit) +
           " is not allowed; the permissible max is 0x7FFFFFFFFFFFFFFF");
    code = code * base + digit;
  }
  return code;
}

}  // namespace

// After a quoting word: `#` is a delimiter only if it comes at once.
Quoted StringParser::read_quote_body(std::string_view unterminated_message) {
  if (is_space(in_->at())) in_->peek();
  return in_->read_delimited(unterminated_message);
}

Node* StringParser::parse_quote(std::string_view word) {
  if (word == "m" || word == "qr") return matches_->parse_match(word == "m" ? NodeKind::Match : NodeKind::QuoteRegex);
  if (word == "s") return matches_->parse_substitution();
  if (word == "tr" || word == "y") return matches_->parse_transliteration();
  if (word[0] != 'q' && word != "'") return nullptr;
  const std::size_t start = in_->position();
  const Quoted quoted = read_quote_body();
  const bool spans_lines = quoted.text.find('\n') != std::string::npos;
  if (word == "q" || word == "'") {
    if (spans_lines) {
      const std::string value = unescape(quoted.text, std::string{'\\', quoted.open, quoted.close});
      in_->respelling.replace(start, quoted.end, (word == "q" ? "q" : "") + double_quoted_literal(value));
    }
    return single_quoted(quoted);
  }
  if (word == "qq") return double_quoted(quoted);
  if (word == "qx") return command(quoted.open == '\'' ? single_quoted(quoted) : double_quoted(quoted));
  if (spans_lines) {
    std::string words = quoted.text;
    std::ranges::replace(words, '\n', ' ');
    in_->respelling.replace_contents(quoted, words);
  }
  Node* list = make(NodeKind::List);
  list->flags |= Node::Parenthesized;
  const std::string text = unescape(quoted.text, std::string{'\\', quoted.open, quoted.close});
  if (text.find(',') != text.npos) caution(Warning::Qw, "Possible attempt to separate words with commas");
  if (text.find('#') != text.npos) caution(Warning::Qw, "Possible attempt to put comments in qw() list");
  constexpr std::string_view spaces = " \t\n\r\f\v";
  for (std::size_t end = 0, start = 0; (start = text.find_first_not_of(spaces, end)) != std::string::npos;) {
    end = text.find_first_of(spaces, start);
    list->children.push_back(constant(in_->make_string(std::string_view(text).substr(start, end - start))));
  }
  return in_->sees("[") ? variables_->parse_subscript('(', list) : list;
}

Node* StringParser::command(Node* line) {
  Code* custom = calls_->override_of("readpipe");
  return custom ? make(NodeKind::Call, {dereference('&', constant(Value::reference(*custom))), line})
                : builtin("readpipe", {line});
}

Node* StringParser::parse_here_document() {
  const std::size_t start = in_->position();
  in_->advance(2);
  const bool is_indented = in_->at() == '~';
  in_->advance(is_indented);
  while (is_one_of(in_->at(), " \t")) in_->advance();
  const char quote = in_->at();
  std::string terminator;
  if (is_one_of(quote, "\"'`")) {
    terminator = unescape(in_->read_delimited("Unterminated delimiter for here document").text, {&quote, 1});
  } else {
    in_->advance(quote == '\\');
    for (; is_digit(in_->at()); in_->advance()) terminator += in_->at();
    if (in_->starts_word()) in_->advance(terminator.append(in_->peek_word()).empty() ? 0 : in_->peek_word().size());
    here();
    if (terminator.empty()) fail("Use of bare << to mean <<\"\" is forbidden");
  }
  Quoted body = in_->read_here_document(terminator, is_indented);
  body.start = start + 1;
  body.end = in_->position();
  in_->respelling.replace(start, body.start, quote == '`' ? " qx" : " qq");
  if (quote == '\'' || quote == '\\') {
    in_->respelling.replace(body.start, body.end, double_quoted_literal(body.text));
    return expressions_->overloaded_constant("q", body.text, constant(in_->make_string(body.text)), "q");
  }
  return quote == '`' ? command(double_quoted(body)) : double_quoted(body);
}

Node* StringParser::single_quoted(const Quoted& quoted) {
  if (quoted.text.find('\\') == std::string::npos) {
    const Ref<String> text = in_->make_string(quoted.text);
    return expressions_->overloaded_constant("q", text->is_utf8() ? Value(quoted.text) : Value(text), constant(text),
                                             "q");
  }
  Node* literal = constant(in_->make_string(unescape(quoted.text, std::string{'\\', quoted.open, quoted.close})));
  return expressions_->overloaded_constant("q", unescape(quoted.text, std::string{quoted.open, quoted.close}), literal,
                                           "q");
}

Node* StringParser::double_quoted(Quoted quoted) {
  // If it has code in it, `parse_text` will know better.
  if (!quoted.open || quoted.text.find('\n') != std::string::npos)
    in_->respelling.replace_contents(quoted, on_one_line(quoted.text));
  if (quoted.text.find_first_of("\\$@") == std::string::npos)
    return expressions_->overloaded_constant("q", quoted.text, constant(in_->make_string(quoted.text)), "qq");
  if (quoted.open && !is_one_of(quoted.open, "$@"))
    quoted.text = unescape(quoted.text, std::string{quoted.open, quoted.close});
  return parse_text(quoted, [&] {
    Nodes pieces;
    do {  // A stray \E ends only a run of pieces.
      const Nodes run = parse_pieces(Quoting::String);
      pieces.insert(pieces.end(), run.begin(), run.end());
      if (!in_->at_end() && quoted.text.find_first_of("QULFul") > in_->position())
        caution(Warning::Misc, "Useless use of \\E");
      in_->advance(2);
    } while (!in_->at_end());
    if (pieces.empty()) return constant("");
    if (pieces.size() == 1 && pieces[0]->is(NodeKind::Constant)) return pieces[0];
    Node* string = make(NodeKind::Interpolation, std::move(pieces));
    string->sigil = '"';
    return string;
  });
}

bool StringParser::starts_interpolation(Quoting quoting) {
  const char next = in_->at(1);
  if (in_->at() == '@')
    return in_->starts_word(1) || is_digit(next) || is_one_of(next, "{$") || in_->rest().starts_with("@::") ||
           (quoting == Quoting::String && is_one_of(next, "+-"));
  if (in_->at() != '$') return false;
  if (quoting == Quoting::Pattern) return in_->rest().size() > 1 && !is_one_of(next, "()| \r\n\t");
  const bool is_final = in_->rest().find_first_not_of(" \t\n", 1) == std::string_view::npos;
  if (is_final) error_near("Final $ should be \\$ or $name", Scanner::Blame::Literal);
  return !is_final;
}

// Reads to the end of the text, or to a \E. In a pattern, escapes are left for the pattern's own parser.
NodeList StringParser::parse_pieces(Quoting quoting) {
  check_stack_headroom();
  Nodes pieces;
  StringBuilder literal;
  std::size_t literal_start = in_->position();
  const auto add = [&](const std::function<Node*()>& parse) {
    if (literal.string().size() > 0) {
      const auto written = std::string_view(in_->text()).substr(literal_start, in_->position() - literal_start);
      if (quoting == Quoting::String && written.find('\n') != written.npos)
        in_->respelling.replace(literal_start, in_->position(), on_one_line(written), Respelling::Lines::Dropped);
      const Value source = in_->make_string(written);
      Node* text = constant(std::exchange(literal, StringBuilder()).finish());
      pieces.push_back(expressions_->overloaded_constant(quoting == Quoting::Pattern ? "qr" : "q", source, text, "qq"));
    }
    if (parse) pieces.push_back(parse());
    literal_start = in_->position();
  };
  const auto copy = [&](std::size_t size) {
    while (in_->is_utf8() && utf8::is_continuation(in_->at(size))) ++size;
    const std::string_view bytes = in_->rest().substr(0, size);
    literal.append({bytes, in_->is_utf8() && !utf8::is_ascii(bytes) ? Encoding::Utf8 : Encoding::Bytes});
    in_->advance(size);
  };
  const bool is_pattern = quoting == Quoting::Pattern;

  while (!in_->at_end() && !in_->rest().starts_with("\\E")) {
    const std::string_view rest = in_->rest();
    if (rest[0] == '\\' && is_one_of(in_->at(1), "QULFul")) {
      add([&] { return parse_case_change(quoting); });
    } else if (rest[0] == '\\') {
      if (!is_pattern) read_escape(literal);
      else copy(in_->at(1) == 'c' ? 3 : 2);
    } else if (starts_interpolation(quoting)) {
      add([&] {
        Node* variable = variables_->parse_variable(quoting);
        return variable->sigil == '@' ? builtin("join", {global('$', "\""), variable}) : variable;
      });
    } else if (rest[0] == '\n') {
      literal.append(in_->read_line());  // Past the body of any here-document that this line has named.
    } else {
      copy(std::min(rest.find_first_of("\\$@\n", 1), rest.size()));
    }
  }
  add(nullptr);
  return pieces;
}

// \Q, \U, \L and \F apply up to their \E; \u and \l to whatever comes next.
Node* StringParser::parse_case_change(Quoting quoting) {
  const std::string_view rest = in_->rest();
  char letter = rest[1];
  const bool is_swapped = rest.starts_with("\\L\\u") || rest.starts_with("\\U\\l");
  if (rest.starts_with("\\L\\L") || rest.starts_with("\\U\\U")) {
    error_in("syntax error", in_->near(in_->position(), in_->position() + 4));
    abort_compilation();
  }
  in_->advance(is_swapped ? 4 : 2);
  const bool is_first_only = letter == 'u' || letter == 'l';
  Node* operand = nullptr;
  if (is_first_only && in_->at() == '\\' && is_one_of(in_->at(1), "QULF")) {
    operand = parse_case_change(quoting);
  } else {
    Nodes pieces = parse_pieces(quoting);
    if (!is_first_only) in_->advance(2);
    // A later \U or \L takes over from this one.
    Nodes after;
    const auto changes_case = [](const Node* piece) {
      return piece->has(Node::Folded) && (piece->is_builtin("uc") || piece->is_builtin("lc"));
    };
    const auto taken_over =
        is_one_of(letter, "ULF") ? std::find_if(pieces.begin(), pieces.end(), changes_case) : pieces.end();
    after.assign(taken_over, pieces.end());
    pieces.erase(taken_over, pieces.end());
    operand = pieces.empty() ? constant("") : make(NodeKind::Interpolation, std::move(pieces));
    if (!after.empty()) {
      after.insert(after.begin(), builtin(letter == 'U' ? "uc" : letter == 'L' ? "lc" : "fc", {operand}));
      return make(NodeKind::Interpolation, std::move(after));
    }
  }
  constexpr std::string_view letters = "QULFul", names[] = {"quotemeta", "uc", "lc", "fc", "ucfirst", "lcfirst"};
  Node* node = builtin(names[letters.find(letter)], {operand});
  node->flags |= Node::Folded;
  return is_swapped ? builtin(names[letters.find(rest[3])], {node}) : node;
}

void StringParser::read_named_character(StringBuilder& out) {
  const std::size_t end = in_->rest().find('}');
  if (in_->at() != '{') return error_near("Missing braces on \\N{}", Scanner::Blame::Literal);
  if (end == std::string_view::npos) return error_near("Missing right brace on \\N{}", Scanner::Blame::Literal);
  const std::string name(trim_space(in_->rest().substr(1, end - 1), blank_characters));
  in_->advance(end + 1);
  out.upgrade();
  if (name.starts_with("U+")) {
    std::size_t at = 2;
    out.append_character(read_code(name, 16, at, name.size() + 4));
    if (at == 2 || at < name.size()) error_near("Invalid hexadecimal number in \\N{U+...}", Scanner::Blame::Literal);
    return;
  }
  here();
  const NamedCharacters named = characters_named(*in_->make_string(name));
  if (named.text) out.append(named.text->text());
  else error_near(named.error, Scanner::Blame::Literal);
}

void StringParser::read_escape(StringBuilder& out) {
  const char letter = in_->at(1);
  constexpr std::string_view letters = "ntrfbae", controls = "\n\t\r\f\b\a\x1B";
  const std::string_view rest = in_->rest();
  std::size_t at = 2;
  here();
  if (rest.size() == 1) {
    out.append("\\");
  } else if (is_one_of(letter, letters)) {
    out.append(1, controls[letters.find(letter)]);
  } else if (letter >= '0' && letter <= '7') {
    out.append_character(read_code(rest, 8, --at, 3));
  } else if ((letter == 'x' || letter == 'o') && in_->at(2) == '{') {
    const std::size_t end = rest.find('}');
    if (end == std::string_view::npos)
      error_near(std::string("Missing right brace on \\") + letter + "{}", Scanner::Blame::Literal);
    std::size_t digit = 0;
    out.append_character(read_code(trim_space(rest.substr(3, end - 3), blank_characters), letter == 'x' ? 16 : 8, digit,
                                   rest.size() + 4));
    at = std::min(end, rest.size()) + 1;
  } else if (letter == 'x') {
    out.append_character(read_code(rest, 16, at, 2));
  } else if (letter == 'c') {
    if (rest.size() < 3) error_near("Missing control char name in \\c", Scanner::Blame::Literal);
    out.append(1, static_cast<char>(std::toupper(in_->at(at++)) ^ 64));
  } else if (letter == 'N') {
    in_->advance(2);
    return read_named_character(out);
  } else {
    if (letter == 'o') error_near("Missing braces on \\o{}", Scanner::Blame::Literal);
    else if (is_word(letter) && letter != '_')
      caution(Warning::Misc, std::string("Unrecognized escape \\") + letter + " passed through");
    at = 1 + (in_->is_utf8() ? utf8::sequence_size(letter) : 1);
    out.append(in_->make_string(rest.substr(1, at - 1))->text());
  }
  in_->advance(at);
}

}  // namespace skein
