// Variables, subscripts and arrows, in code and inside strings.

#include "vm/exec/machine.hpp"
#include "vm/object/errors.hpp"
#include "vm/syntax/grammar/variable_parser.hpp"
#include "vm/syntax/lint.hpp"

#include "vm/base/utf8.hpp"
#include "vm/object/convert.hpp"
#include "vm/syntax/grammar/adviser.hpp"
#include "vm/syntax/grammar/builtin_parser.hpp"
#include "vm/syntax/grammar/call_parser.hpp"
#include "vm/syntax/grammar/expression_parser.hpp"
#include "vm/syntax/grammar/statement_parser.hpp"
#include "vm/syntax/grammar/sub_parser.hpp"

namespace skein {
namespace {

char control_character(char letter) { return static_cast<char>(letter ^ 64); }

// Any visible character names a variable, though one above ASCII only in source that is not UTF-8.
bool is_visible(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
}

// The 'name' of ${'name'}, as opposed to the old spelling of ${::name}.
bool starts_string(std::string_view text) { return text.substr(0, text.find('}')).find_first_of("'(", 1) != text.npos; }

// Empty unless the node is a constant string.
std::string_view literal_text(const Node& node) {
  if (node.is(NodeKind::Interpolation) && node.size() == 1) return literal_text(node[0]);
  return node.is(NodeKind::Constant) && node.value.is_string() ? node.value.as_string().view() : "";
}

// Perl guesses whether the brackets in /$x[...]/ are a subscript or a character class. This takes a number, a plain
// variable, or simple arithmetic on one for a subscript.
bool looks_like_subscript(std::string_view inside) {
  if (inside.starts_with('-')) inside.remove_prefix(1);
  if (inside.empty()) return false;
  if (inside.find_first_not_of("0123456789") == std::string_view::npos) return inside.size() <= 2;
  if (inside[0] != '$' || inside.size() < 2 || !(is_word(inside[1]) || inside[1] == '#')) return false;
  return inside.find('\\') == std::string_view::npos;
}

bool is_exempt_from_strict(char sigil, const std::string& name, Stash& package) {
  if (!is_one_of(sigil, "$@%") || name.find("::") != std::string::npos || is_always_in_main(name)) return true;
  if (sigil == '$' && (name == "a" || name == "b")) return true;
  const unsigned needed = sigil == '$' ? Glob::ImportedScalar : sigil == '@' ? Glob::ImportedArray : Glob::ImportedHash;
  const Glob* glob = package.find_glob(name);
  return glob && (glob->imported & needed);
}

}  // namespace

// The ^NAME of ${^NAME}.
std::string VariableParser::read_control_name() {
  std::string name(1, control_character(in_->at(1)));
  for (in_->advance(2); is_word(in_->at()); in_->advance()) name += in_->at();
  return name;
}

// After a sigil. Nothing, and no progress, if an expression follows instead of a name.
std::optional<std::string> VariableParser::parse_variable_name(Quoting quoting) {
  if (std::optional<std::string> dynamic = parse_dynamic_name(Naming::Use)) return dynamic;
  if (quoting == Quoting::Code && (is_space(in_->at()) || in_->at() == '\0')) in_->peek();
  while (quoting == Quoting::String && is_space(in_->at())) in_->advance();

  const std::size_t start = in_->position();
  const bool has_braces = in_->at() == '{';
  if (has_braces) {
    in_->advance();
    while (is_space(in_->at())) in_->advance();
  }
  const char first = in_->at();
  std::string name;
  if (is_digit(first)) {
    for (; is_digit(in_->at()); in_->advance()) name += in_->at();
    if (name.size() > 1 && first == '0') reject("Numeric variables with more than one digit may not start with '0'");
  } else if (first == '^' && ((in_->at(1) >= 'A' && in_->at(1) <= '_') || in_->at(1) == '?')) {
    name = has_braces ? read_control_name() : std::string(1, control_character(in_->at(1)));
    if (!has_braces) in_->advance(2);
  } else if (in_->starts_word() || in_->rest().starts_with("::") ||
             (first == '\'' && in_->starts_word(1) && quoting == Quoting::Code && in_->is_apostrophe_separator() &&
              !(has_braces && starts_string(in_->rest())))) {
    name = in_->read_name();
  } else if (first == '$' && (is_word(in_->at(1)) || in_->starts_word(1) || is_one_of(in_->at(1), "${") ||
                              in_->rest().starts_with("$::"))) {
    in_->rewind(start);
    return std::nullopt;
  } else if (is_visible(first) && (static_cast<unsigned char>(first) < 0x80 || !in_->is_utf8())) {
    name = in_->make_string(in_->rest().substr(0, 1))->to_utf8();
    in_->advance();
  } else if (has_braces) {
    in_->rewind(start);
    return std::nullopt;
  } else if (quoting == Quoting::Code) {
    syntax_error();
  } else {
    abort_on_syntax(in_->near(start - 1, std::min(start + utf8::sequence_size(first), in_->text().size())));
  }
  if (!has_braces) return name;
  while (is_space(in_->at())) in_->advance();
  if (in_->at() == '}') {
    in_->advance();
    return name;
  }
  in_->rewind(start);
  return std::nullopt;
}

// What a sigil dereferences: `$name`, `$$name` or a block.
Node* VariableParser::parse_reference_operand(Quoting quoting) {
  check_stack_headroom();
  if (in_->at() == '$') {
    in_->advance();
    const std::optional<std::string> name = parse_variable_name(quoting);
    return name ? named_variable('$', *name) : dereference('$', parse_reference_operand(quoting));
  }
  Node* block = statements_->parse_block();
  const BlockScope& scope = *block->scope;
  const bool is_expression =
      block->size() == 1 && scope.first_slot == scope.end_slot && scope.match < 0 && !scope.has_local;
  return is_expression && !(*block)[0].value.is_defined() ? (*block)[0].children[0] : block;
}

Node* VariableParser::named_variable(char sigil, const std::string& name) {
  if (name.size() > 1 && name[0] == '*') return dynamic_variable(sigil, name);
  if (Node* glob = sigil == '*' ? lexical_glob(name) : nullptr) return glob;
  if (Variable* variable = scopes_.find(sigil + name)) return lexical(*variable);
  if (sigil == '$' && is_digit(name[0]) && name != "0" && name.size() < 6) {
    Node* node = make(NodeKind::Capture);
    node->value = std::stoi(name);
    return node;
  }
  if (sigil == '$' && (name == "#" || name == "*")) reject("$" + name + " is no longer supported as of Perl 5.30");
  const bool is_latin1 = static_cast<unsigned char>(name[0]) >= 0x80 && !in_->is_utf8();
  if (site_.pragmas.has(hint::strict_vars) && !is_latin1 && !is_exempt_from_strict(sigil, name, *site_.package)) {
    adviser_->warn_if_not_imported(sigil, name);
    error("Global symbol \"" + (sigil + name) + "\" requires explicit package name (did you forget to declare \"my " +
          sigil + name + "\"?)");
    return global(sigil, *Glob::make(site_.package, String::from_utf8(name)));  // The package is left as it was.
  }
  Glob& glob = sigil == '&' ? machine().glob(name, site_.package) : adviser_->mentioned_glob(name);
  if (sigil == '@') glob.array();
  if (sigil == '%') glob.hash();
  // As in perl, mentioning %! defines Errno's constants.
  if (sigil == '%' && name == "!" && !error_count_ && !machine().glob("INC").hash().find("Errno.pm")) {
    const int os_error = thread_state().os_error;
    subs_->run_special_block("BEGIN", *subs_->compile_sub(SubTree::Role::Named, [&] {
      return Nodes{statement(make(NodeKind::Require, {constant("Errno.pm")}), here())};
    }));
    thread_state().os_error = os_error;
  }
  return global(sigil, glob);
}

// "${name[0]}" is "$name[0]". Null, and no progress, if the braces hold a block instead.
Node* VariableParser::parse_braced_element(char sigil) {
  const std::size_t start = in_->position();
  in_->advance();
  const bool is_control = in_->peek() == '^' && in_->starts_word(1);
  const std::string name = is_control ? read_control_name() : in_->starts_word() ? in_->read_name() : "";
  const char bracket = name.empty() ? '\0' : subscript_ahead(Quoting::Code);
  const Glob* glob = bracket == '{' ? machine().find_glob(name, site_.package) : nullptr;
  const bool is_code = name == "q" || name == "qw" || name == "qq" || (glob && glob->code()) ||
                       (bracket == '{' && builtins_->is_keyword(name) && !find_builtin(name));
  if (!bracket || is_code) {
    in_->rewind(start);
    return nullptr;
  }
  adviser_->warn_if_ambiguous(sigil, name, bracket);
  Node* element =
      parse_postfix(parse_subscript(sigil, named_variable(bracket == '[' ? '@' : '%', name)), Quoting::Code);
  expect("}");
  return element;
}

// '[' or '{' if a subscript comes next, else NUL.
char VariableParser::subscript_ahead(Quoting quoting) {
  const char next = quoting == Quoting::Code ? in_->peek() : in_->at();
  if (next != '[' && next != '{') return 0;
  if (quoting == Quoting::Code) return next;
  const std::size_t end = in_->rest().find(next == '[' ? ']' : '}');
  if (quoting == Quoting::String)
    return next == '[' && (end == 1 || in_->at(1) == '^' || end == std::string_view::npos) ? '\0' : next;
  if (end == std::string_view::npos) return next == '[' ? next : '\0';
  const std::string_view inside = in_->rest().substr(1, end - 1);
  if (next == '[') return looks_like_subscript(inside) ? next : '\0';
  const bool is_quantifier = !inside.empty() && inside.find_first_not_of("0123456789, ") == std::string_view::npos;
  return is_quantifier ? '\0' : next;
}

Node* VariableParser::parse_variable(Quoting quoting) {
  char sigil = in_->at();
  in_->advance();
  const bool is_last_index =
      sigil == '$' && in_->at() == '#' &&
      (in_->starts_word(1) || is_one_of(in_->at(1), "{$:+-") || (in_->at(1) == '*' && in_->starts_word(2)));
  in_->advance(is_last_index);
  const bool has_braces = in_->at() == '{';
  const std::optional<std::string> name = parse_variable_name(quoting);

  if (!name && has_braces && !is_last_index && is_one_of(sigil, "$@"))
    if (Node* element = parse_braced_element(sigil)) return element;
  if (name && has_braces && quoting == Quoting::Code)
    adviser_->warn_if_ambiguous(is_last_index ? '@' : sigil, *name, 0);
  if (name && sigil == '@' && quoting != Quoting::Code && in_->at() != '{' && !is_always_in_main(*name) &&
      *name != "DB::args" && !scopes_.find("@" + *name))
    if (const Glob* glob = machine().find_glob(*name, site_.package); !glob || !glob->body->array)
      caution(Warning::Ambiguous, "Possible unintended interpolation of @" + *name + " in string");

  Node* reference = name ? nullptr : parse_reference_operand(quoting);
  const auto variable = [&](char type) {
    if (name) return named_variable(type, *name);
    // @_ is in the frame, where only the compiler can find it.
    const std::string_view text = literal_text(*reference);
    const bool names_arguments =
        type == '@' && !site_.pragmas.has(hint::strict_refs) && (text == "_" || text == "::_" || text == "main::_");
    return names_arguments ? global('@', "_") : dereference(type, reference);
  };
  if (is_last_index) return make(NodeKind::LastIndex, {variable('@')});
  if (sigil == '&') {
    const bool has_arguments = in_->sees("(");
    Nodes children = has_arguments ? calls_->parse_arguments() : Nodes();
    children.insert(children.begin(), variable('&'));
    Node* node = make(NodeKind::Call, std::move(children));
    node->flags |= Node::Ampersand | (has_arguments ? Node::Ampersand : Node::SharesArguments);
    return node;
  }
  const char bracket = name && has_braces && quoting != Quoting::Code ? '\0' : subscript_ahead(quoting);
  if (sigil == '*') return bracket == '{' ? parse_subscript('*', variable('*')) : variable('*');
  Node* node = bracket ? parse_subscript(sigil, variable(bracket == '[' ? '@' : '%')) : variable(sigil);
  const bool is_closed = name && has_braces && !bracket;
  return quoting == Quoting::Code || is_closed || sigil != '$' ? node : parse_postfix(node, quoting);
}

// The sigil says what to make: $ an element, @ or % a slice, * a glob's slot, ( a slice of a list.
Node* VariableParser::parse_subscript(char sigil, Node* container) {
  const bool is_hash = in_->peek() == '{';
  in_->advance();
  Node* key = nullptr;
  if (is_hash) {
    in_->peek();
    const std::size_t start = in_->position();
    in_->advance(in_->at() == '-');
    const std::size_t word = in_->starts_word() ? in_->peek_word().size() : 0;
    in_->advance(word);
    const std::string_view text = std::string_view(in_->text()).substr(start, in_->position() - start);
    while (is_space(in_->at())) in_->advance();
    if (word && in_->at() == '}') key = constant(in_->make_string(text));
    else in_->rewind(start);
  }
  if (!key) key = !is_hash && sigil == '(' && in_->sees("]") ? make(NodeKind::List) : expressions_->parse_expression();
  if (is_hash) adviser_->check_fields(*container, *key);
  if (is_hash) in_->accept(";");
  expect(is_hash ? "}" : "]");
  if (sigil == '$' && is_hash && key->is(NodeKind::List) && key->size() > 1) {
    if (!has(Feature::Multidimensional))
      error_near("Multidimensional hash lookup is disabled", Scanner::Blame::LastToken);
    key = builtin("join", {global('$', ";"), key});
  }
  if (sigil == '*' && container->is(NodeKind::Global) && container->value.counted() == machine().topic.get() &&
      literal_text(*key) == "ARRAY")
    return make(NodeKind::Reference, {global('@', "_")});
  Node* node = make(sigil == '$'   ? NodeKind::Element
                    : sigil == '*' ? NodeKind::GlobSlot
                    : sigil == '(' ? NodeKind::ListSlice
                                   : NodeKind::Slice,
                    {container, key});
  node->sigil = sigil;
  const std::size_t after = in_->rest().find_first_not_of(" \t\n");
  const bool is_assigned = after != std::string_view::npos && in_->at(after) == '=' && in_->at(after + 1) != '=';
  if (sigil == '@' && !is_assigned) check_slice(here(), *node);
  return node;
}

Node* VariableParser::parse_postfix(Node* term, Quoting quoting) {
  for (;;) {
    // Between subscripts the arrow is optional.
    const bool is_subscripted =
        !term->has(Node::Parenthesized) &&
        (term->is(NodeKind::Element) || term->is(NodeKind::ListSlice) || term->is(NodeKind::GlobSlot) ||
         (term->is(NodeKind::Call) && term->has(Node::Postfix)));
    if (quoting == Quoting::Code) {
      if (!in_->accept("->") && !(is_subscripted && is_one_of(in_->peek(), "[{("))) return term;
      term = parse_arrow(term);
      continue;
    }
    const std::size_t start = in_->position();
    const bool has_arrow = in_->rest().starts_with("->");
    in_->advance(has_arrow ? 2 : 0);
    const std::string_view rest = in_->rest();
    if ((has_arrow || is_subscripted) && subscript_ahead(Quoting::String)) {
      term = parse_arrow(term);
    } else if (has_arrow && has(Feature::PostderefQq) &&
               (rest.starts_with("$*") || rest.starts_with("$#*") ||
                (in_->at() == '@' && is_one_of(in_->at(1), "*[{")))) {
      return parse_postfix_dereference(term);
    } else {
      in_->rewind(start);
      return term;
    }
  }
}

Node* VariableParser::parse_postfix_dereference(Node* term) {
  term->flags &= ~Node::Forbidden;
  if (in_->accept("$#*")) return make(NodeKind::LastIndex, {dereference('@', term)});
  const char sigil = in_->at();
  in_->advance();
  if (in_->accept("*")) {
    if (sigil != '&') return dereference(sigil, term);
    Node* node = make(NodeKind::Call, {dereference('&', term)});
    node->flags |= Node::Ampersand | Node::SharesArguments;
    return node;
  }
  const char bracket = subscript_ahead(Quoting::Code);
  if (!bracket) syntax_error();
  return parse_subscript(sigil, dereference(sigil == '*' ? '*' : bracket == '[' ? '@' : '%', term));
}

Node* VariableParser::parse_arrow(Node* term) {
  const char next = in_->peek();
  if (!term->has(Node::Parenthesized) && is_one_of(next, "[{") && term->is_variable(next == '[' ? '@' : '%'))
    reject(next == '[' ? "Can't use an array as a reference" : "Can't use a hash as a reference");
  if (next == '[' || next == '{') return parse_subscript('$', dereference(next == '[' ? '@' : '%', term));
  if (next == '(') {
    term->flags &= ~Node::Forbidden;
    Nodes children = calls_->parse_arguments();
    const bool is_name = term->is(NodeKind::Constant) && term->value.is_string();  // Which `strict refs` allows.
    children.insert(children.begin(), is_name ? global('&', to_utf8(term->value)) : dereference('&', term));
    Node* node = make(NodeKind::Call, std::move(children));
    node->flags |= Node::Ampersand | Node::Postfix;
    return node;
  }
  if (next == '&' && in_->starts_word(1)) {  // A sub, and most often a lexical one, in the place of a method.
    in_->advance();
    Node* callee = named_variable('&', in_->read_name());
    Nodes children = in_->sees("(") ? calls_->parse_arguments() : Nodes();
    term->flags &= ~Node::Forbidden;
    children.insert(children.begin(), {callee, yields_one(*term) ? term : make(NodeKind::Scalar, {term})});
    Node* node = make(NodeKind::Call, std::move(children));
    node->flags |= Node::Ampersand;
    return node;
  }
  if (is_one_of(next, "@%&*") || in_->sees("$*") || in_->sees("$#*")) return parse_postfix_dereference(term);
  Node* method = nullptr;
  if (next == '$') {
    method = parse_reference_operand(Quoting::Code);
  } else {
    const std::string name = in_->read_name();
    if (name.empty()) syntax_error();
    method = constant(String::from_utf8(name));
  }
  return calls_->method_call(term, method, in_->sees("(") ? calls_->parse_arguments() : Nodes());
}

}  // namespace skein
