// Blocks, statements and control structures.
#include <algorithm>

#include "vm/exec/machine.hpp"
#include "vm/loading/debugger.hpp"
#include "vm/object/call.hpp"
#include "vm/object/errors.hpp"
#include "vm/release/release.hpp"
#include "vm/syntax/confinement.hpp"
#include "vm/syntax/grammar/adviser.hpp"
#include "vm/syntax/grammar/assignment_parser.hpp"
#include "vm/syntax/grammar/builtin_parser.hpp"
#include "vm/syntax/grammar/class_parser.hpp"
#include "vm/syntax/grammar/expression_parser.hpp"
#include "vm/syntax/grammar/extension_parser.hpp"
#include "vm/syntax/grammar/statement_parser.hpp"
#include "vm/syntax/grammar/sub_parser.hpp"
#include "vm/syntax/grammar/variable_parser.hpp"
#include "vm/syntax/lint.hpp"

namespace skein {
namespace {

// The calls that a loop condition tests for definedness rather than truth.
bool is_iterator(const Node& node) {
  if (node.is(NodeKind::Call) && node.value.is_defined())
    return is_among(node.value.as_string().view(), "readline", "glob");
  return node.is(NodeKind::Builtin) && is_among(node.builtin->name, "readline", "<<>>", "readdir", "glob", "each");
}

// Whether `when` takes an expression as a test, rather than as something to smartmatch.
bool is_boolean(const Node& node) {
  using enum NodeKind;
  check_stack_headroom();
  switch (node.kind) {
    case Call:
    case Method:
    case Match:
    case Defined:
    case Exists:
    case Xor:
    case Chain:
    case Range:
    case Grep: return true;
    case Unary: return node.operation == Overload::Not;
    case Binary:
      return node.operation == Overload::SmartMatch ||
             (node.operation >= Overload::Less && node.operation <= Overload::StringNotEqual);
    case Builtin:
      return is_among(node.builtin->name, "eof", "eof()", "index", "rindex") ||
             (node.is_builtin("-X") && !is_one_of(node[0].value.as_string().data()[0], "sMAC"));
    case And: return is_boolean(node[0]) && is_boolean(node[1]);
    case Or:
    case DefinedOr: return is_boolean(node[0]);
    case Constant: return node.value.is(Tag::Bool);
    default: return false;
  }
}

// Whether the text ends in the `%{` of `%{ { ... } }` or the `map {` of `map { { ... } }`, after which a brace can only
// start a hash.
bool expects_term(std::string_view before) {
  const auto drop = [&](std::string_view ignored) { before = before.substr(0, before.find_last_not_of(ignored) + 1); };
  drop(" \t\n");
  if (!before.ends_with('{')) return false;
  before.remove_suffix(1);
  if (!before.empty() && is_one_of(before.back(), "$@%")) return true;
  drop(" \t\n(");
  std::size_t start = before.size();
  while (start > 0 && (is_word(before[start - 1]) || is_one_of(before[start - 1], "$@%&"))) --start;
  if (before.substr(0, start).ends_with("sub ")) return false;
  return before.substr(start) == "map" || before.substr(start) == "grep";
}

}  // namespace

Compilation::OpenBlock StatementParser::open_block(Scopes::Matches matches) {
  return {&scopes_.open(matches), site_.pragmas, site_.package};
}

Node* StatementParser::close_block(OpenBlock& block, Nodes statements) {
  if (!error_count_) check_sequence(statements);
  statements.insert(statements.begin(), block.scope->prologue.begin(), block.scope->prologue.end());
  Node* node = make(NodeKind::Block, std::move(statements));
  node->scope = block.scope;
  classes_->complete_classes();
  scopes_.close();
  site_.pragmas = std::move(block.pragmas);
  site_.package = block.package;
  if (!retreat_) run_destructors();  // Of what was in %^H.
  return node;
}

Node* StatementParser::parse_block(Scopes::Matches matches) {
  expect("{");
  OpenBlock block = open_block(matches);
  Nodes statements = parse_statements();
  expect("}");
  return close_block(block, std::move(statements));
}

NodeList StatementParser::parse_statements() {
  check_stack_headroom();
  constexpr std::size_t work_of_a_statement = 200;
  Nodes statements;
  Pace pace;
  while (in_->peek() != '}' && !in_->at_end()) {
    check_encoding();
    if (Node* node = parse_statement()) {
      statements.push_back(node);
      if (node->site->line > 0 && debugger::flags_at(*node->site) & debugger::statements) {
        node->flags |= Node::Breakable;
        debugger::note_statement(*node->site);
      }
    }
    scopes_.introduce();
    pace.step(work_of_a_statement);
  }
  check_encoding();
  return statements;
}

// Null for what is only a declaration.
Node* StatementParser::parse_statement() {
  if (in_->accept(";")) return nullptr;
  if (in_->at() == '\x04' || in_->at() == '\x1A') {
    finish_at_data_marker("");
    return nullptr;
  }
  Site site = here();
  const std::size_t start = in_->position();
  std::string word(in_->peek_word());
  in_->advance(word.size());
  const bool is_core = word == "CORE" && in_->rest().starts_with("::") && in_->starts_word(2);
  if (is_core) {
    in_->advance(2);
    in_->advance((word = in_->peek_word()).size());
  }
  // What follows a data marker's line is not Perl, so it must not be looked at.
  if (is_among(word, "__END__", "__DATA__") &&
      is_one_of(in_->at(std::min(in_->rest().find_first_not_of(" \t"), in_->rest().size())), "\r\n#")) {
    in_->rewind(in_->position() - word.size());
    finish_at_data_marker(word);
    return nullptr;
  }
  const bool is_qualified = in_->rest().starts_with("::");
  Value label;
  const bool is_quote = is_quoting_word(word);
  if (!word.empty() && !is_quote && word != "sub" && in_->peek() == ':' && in_->at(1) != ':') {
    in_->advance();
    check_stack_headroom();  // The statement may have more labels.
    label = in_->make_string(word);
    const std::size_t after_label = in_->position();
    word = in_->peek_word();
    const bool is_loop =
        is_among(word, "while", "until", "for", "foreach") || (in_->at() == '{' && !brace_starts_hash());
    in_->advance(word.size());
    Node* body = is_loop ? parse_compound(word, label) : nullptr;
    if (!body) in_->rewind(after_label);
    if (!body && in_->peek() != '}' && !in_->at_end()) body = parse_statement();
    Node* labelled = statement(body ? body : nothing(), site);
    labelled->value = label;
    return labelled;
  }
  const bool is_plain_word = !word.empty() && (is_quote || is_qualified || in_->sees("=>"));
  Node* body = is_plain_word || is_core ? nullptr : extensions_->parse_extended_statement(word);
  if (!body && !is_plain_word && (is_core || !builtins_->lacks_feature_for(word))) body = parse_compound(word, label);
  if (body) return body->is(NodeKind::Nothing) ? nullptr : statement(body, site);
  in_->rewind(start);
  line_after_sub_ = 0;
  body = parse_simple_statement();
  if (const std::uint32_t line = std::exchange(line_after_sub_, 0)) site.line = line;
  if (in_->peek() != '}' && !in_->at_end() && !in_->sees("__END__") && !in_->sees("__DATA__")) expect(";");
  return statement(body, site);
}

// The word has been read. Null if it starts an ordinary expression; Nothing if it starts a declaration.
Node* StatementParser::parse_compound(std::string_view word, const Value& label) {
  if (word.empty()) {
    if (in_->peek() != '{' || brace_starts_hash()) return nullptr;
    Node* loop = make(NodeKind::Loop, {nothing(), parse_block(), parse_continue()});
    loop->flags |= Node::Once;
    loop->value = label;
    return loop;
  }
  if (word == "if" || word == "unless") {
    OpenBlock block = open_block(Scopes::Matches::Enclosing);
    const Site site = here();
    Node* chain = statement(parse_if(word == "if" ? NodeKind::And : NodeKind::Or), site);
    Node* whole = close_block(block, {chain});
    scopes_.take_over(*block.scope);
    return whole;
  }
  if (word == "while" || word == "until") return parse_while(word == "until", label);
  if (word == "for" || word == "foreach") return parse_for(label);
  if (word == "package") return parse_package();
  if (word == "use" || word == "no") {
    parse_use(word == "no");
    return nothing();
  }
  if (word == "sub" && (!in_->peek_word().empty() || in_->sees("::") || in_->sees("'")))
    return subs_->parse_named_sub("");
  if (is_among(word, "my", "our", "state") && in_->accept_word("sub")) return subs_->parse_named_sub(word);
  if (Node* declaration = parse_class_declaration(word)) return declaration;
  if (is_among(word, "BEGIN", "END", "INIT", "CHECK", "UNITCHECK", "AUTOLOAD", "DESTROY")) {
    // The `sub` is implied even with no block: `END;` is a declaration.
    in_->rewind(in_->text().rfind(word, in_->position() - word.size()));
    return subs_->parse_named_sub("");
  }
  if (word == "__END__" || word == "__DATA__") {
    in_->rewind(in_->text().rfind(word, in_->position() - word.size()));
    finish_at_data_marker(word);
    return nothing();
  }
  if (word == "format" &&
      ((in_->peek() == '=' && in_->at(1) != '>') || in_->starts_word() || in_->sees("::") || in_->sees("'"))) {
    parse_format();
    return nothing();
  }
  if (word == "elseif") {
    here();
    warn_by_default(Warning::Syntax, "elseif should be elsif");
  }
  if (word == "try") return parse_try();
  if (word == "defer") {
    warn_by_default(Warning::ExperimentalDefer, "defer is experimental");
    return parse_deferred("defer");
  }
  if (!is_among(word, "given", "when", "default")) return nullptr;
  if (word != "default") adviser_->warn_of_smartmatch(word);
  OpenBlock block = open_block();
  const Site site = here();
  Node* head = word == "default" ? constant(true) : parse_condition();
  Node* node = make(word == "given" ? NodeKind::Given : NodeKind::When,
                    {word == "when" ? when_condition(head) : head, parse_block()});
  return close_block(block, {statement(node, site)});
}

// Null if the word starts none.
Node* StatementParser::parse_class_declaration(std::string_view word) {
  if (!is_among(word, "class", "field", "method", "ADJUST", "my", "our", "state")) return nullptr;
  if (word == "class") return classes_->parse_class();
  if (word == "method") return in_->peek_word().empty() ? nullptr : subs_->parse_named_sub("", {.is_method = true});
  if (word == "field") classes_->parse_field();
  else if (word == "ADJUST") classes_->parse_adjust();
  else if (in_->peek_word() != "method" || !has(Feature::Class)) return nullptr;
  else if (in_->accept_word("method")) subs_->parse_named_sub(word, {.is_method = true});
  return nothing();
}

Node* StatementParser::parse_deferred(const std::string& keyword) {
  const Confined when = is_in_force(Change::ConfinedAtCompileTime) ? Confined::AtCompileTime : Confined::AtRunTime;
  scopes_.block().has_local = true;
  return make(NodeKind::Defer, {subs_->closure([&] {
                Node* block = parse_block();
                here();
                return Nodes{confine(scopes_.sub(), block, "a \"" + keyword + "\" block", when)};
              })});
}

Node* StatementParser::parse_simple_statement() {
  if (in_->accept("...")) return builtin("die", {constant("Unimplemented")});
  return parse_modifier(expressions_->parse_expression());
}

// The `if`, `while` or the like that may follow an expression.
Node* StatementParser::parse_modifier(Node* body) {
  const std::string word(in_->peek_word());
  if (!is_among(word, "if", "unless", "while", "until", "for", "foreach", "when")) return body;
  in_->advance(word.size());
  Node* operand = expressions_->parse_expression();
  if (word == "if" || word == "unless")
    return expressions_->logical(word == "if" ? NodeKind::And : NodeKind::Or, operand, body);
  if (word == "when") return make(NodeKind::When, {when_condition(operand), body});
  if (word[0] == 'f')
    return make(NodeKind::Foreach, {make(NodeKind::List, {topic()}), operand, statement(body, here()), nothing()});
  check_condition(here(), *operand);
  operand = word == "until" ? operation(NodeKind::Unary, Overload::Not, {operand}) : loop_condition(operand);
  Node* loop = make(NodeKind::Loop, {operand, statement(body, here()), nothing()});
  loop->flags |= Node::Modifier | (body->is(NodeKind::Block) ? Node::Postfix : Node::Modifier);
  return loop;
}

Node* StatementParser::parse_condition() {
  expect("(");
  Node* condition = expressions_->parse_expression();
  expect(")");
  scopes_.introduce();
  return condition;
}

// The `if` or `unless` and its block, with no `elsif` or `else`.
Node* StatementParser::parse_branch(NodeKind kind) {
  Node* condition = parse_condition();
  check_condition(here(), *condition);
  return make(kind, {condition, parse_block()});
}

Node* StatementParser::parse_if(NodeKind kind) {
  Node* const first = parse_branch(kind);
  const auto add_alternative = [](Node& branch, Node* otherwise) {
    branch.children.insert(branch.children.end() - branch.is(NodeKind::Or), otherwise);
    branch.kind = NodeKind::Conditional;
  };
  Node* last = first;
  while (in_->accept_word("elsif")) {
    const Site site = here();
    Node* next = parse_branch(NodeKind::And);
    add_alternative(*std::exchange(last, next), statement(next, site));
  }
  if (in_->accept_word("else")) add_alternative(*last, parse_block());
  return first;
}

Node* StatementParser::parse_continue() { return in_->accept_word("continue") ? parse_block() : nothing(); }

Node* StatementParser::loop_condition(Node* condition) {
  if (is_iterator(*condition)) condition = make(NodeKind::Assign, {topic(), condition});
  const bool assigns_next = condition->is(NodeKind::Assign) && is_iterator((*condition)[1]);
  return assigns_next ? make(NodeKind::Defined, {condition}) : condition;
}

Node* StatementParser::when_condition(Node* condition) {
  return is_boolean(*condition) ? condition : expressions_->combine("when", Overload::SmartMatch, topic(), condition);
}

Node* StatementParser::parse_while(bool is_until, const Value& label) {
  OpenBlock block = open_block();
  const Site site = here();
  expect("(");
  Node* condition = in_->sees(")") ? constant(true) : expressions_->parse_expression();
  expect(")");
  scopes_.introduce();
  check_condition(here(), *condition);
  condition = is_until ? operation(NodeKind::Unary, Overload::Not, {condition}) : loop_condition(condition);
  Node* loop = make(NodeKind::Loop, {condition, parse_block(Scopes::Matches::Enclosing), parse_continue()});
  loop->value = label;
  loop->scope = block.scope;  // Each round has its own `my` variables in the condition.
  return close_block(block, {statement(loop, site)});
}

Node* StatementParser::parse_foreach_variables() {
  Node* variables = make(NodeKind::List);
  if (in_->sees("(")) return variables;
  const bool is_alias = in_->accept("\\");
  in_->accept("CORE::");
  std::string declarator(in_->peek_word());
  if (declarator == "my" && in_->accept_word("my") && in_->accept("(")) {
    warn_of_experiment(Warning::ExperimentalForList, "for my (...)");
    do {
      while (in_->accept(",")) {}
      if (!is_one_of(in_->peek(), "$\\")) syntax_error();
      variables->children.push_back(assignments_->parse_declared_variable("my"));
      while (in_->accept(",")) {}
    } while (!in_->accept(")"));
    return variables;
  }
  Node* variable = nullptr;
  if (!declarator.empty()) {
    if (!is_among(declarator, "my", "our", "state")) reject("Missing $ on loop variable");
    in_->accept_word(declarator);
    assignments_->parse_declared_class();
    if (!is_alias && !is_one_of(in_->peek(), "$\\")) reject("Missing $ on loop variable");
    variable = assignments_->parse_declared_variable(declarator == "our" ? "our" : "my");
    if (variable->is(NodeKind::Dereference) && variable->has(Node::Declares)) {  // The loop fills a dynamic's slot.
      if (variable->sigil != '$') syntax_error();
      variable = (*variable)[0].children[0];
    }
  } else {
    const char sigil = in_->peek();
    if (sigil != '$' && !is_alias) syntax_error();
    in_->advance();
    const std::optional<std::string> name = variables_->parse_variable_name(Quoting::Code);
    variable = name ? variables_->named_variable(sigil, *name)
                    : dereference(sigil, variables_->parse_reference_operand(Quoting::Code));
    // An existing lexical keeps its value: the loop has one of its own by that name.
    if (variable->is(NodeKind::Lexical)) variable = lexical(scopes_.declare(sigil + *name, Variable::Storage::Slot));
  }
  variables->children.push_back(is_alias ? assignments_->reference_to(variable) : variable);
  return variables;
}

Node* StatementParser::parse_for(const Value& label) {
  OpenBlock block = open_block();
  const Site site = here();
  Node* variables = parse_foreach_variables();
  expect("(");
  Node* first = in_->sees(";") || in_->sees(")") ? make(NodeKind::List) : expressions_->parse_expression();
  Nodes statements;
  Node* loop = nullptr;
  Node* start = variables->size() == 0 ? parse_modifier(first) : first;
  if (start != first || (variables->size() == 0 && in_->sees(";"))) {
    expect(";");
    scopes_.introduce();
    statements.push_back(statement(start, site));
    Node* condition = in_->sees(";") ? constant(true) : loop_condition(expressions_->parse_expression());
    expect(";");
    scopes_.introduce();
    Node* step = in_->sees(")") ? nothing() : statement(parse_modifier(expressions_->parse_expression()), site);
    expect(")");
    loop = make(NodeKind::Loop, {condition, parse_block(Scopes::Matches::Enclosing), step});
  } else {
    expect(")");
    scopes_.introduce();
    if (variables->size() == 0) variables->children.push_back(topic());
    Node* body = parse_block(Scopes::Matches::Enclosing);
    for (Node*& variable : variables->children) {
      if (!variable->is(NodeKind::Reference)) continue;  // foreach \my %hash (...)
      Node* item = lexical(scopes_.declare("$", Variable::Storage::Slot));
      body->children.insert(body->children.begin(), statement(assignments_->alias_assignment(variable, item), site));
      variable = scopes_.sub().clone(*item);
    }
    loop = make(NodeKind::Foreach, {variables, first, body, parse_continue()});
  }
  loop->value = label;
  statements.push_back(statement(loop, site));
  return close_block(block, std::move(statements));
}

Node* StatementParser::parse_try() {
  warn_of_experiment(Warning::ExperimentalTry, "try/catch");
  OpenBlock block = open_block();
  const Site site = here();
  Node* body = parse_block();
  in_->accept("CORE::");
  if (!in_->accept_word("catch")) syntax_error();
  here();
  warn_of_experiment(Warning::ExperimentalTry, "try/catch");
  if (in_->sees("{")) error_near("catch block requires a (VAR)", Scanner::Blame::NextToken);
  expect("(");
  if (const std::string word(in_->peek_word()); is_among(word, "my", "our", "state"))
    error_near("Can't redeclare catch variable as \"" + word + "\"", Scanner::Blame::BareToken);
  Node* variable = assignments_->parse_declared_variable("my");
  expect(")");
  scopes_.introduce();
  Nodes statements{statement(make(NodeKind::Try, {body, variable, parse_block()}), site)};
  if (in_->accept_word("finally")) {
    warn_by_default(Warning::ExperimentalTry, "try/catch/finally is experimental");
    statements.insert(statements.begin(), statement(parse_deferred("finally"), site));
  }
  return close_block(block, std::move(statements));
}

// Perl's guess at whether a `{` that could start a block starts a hash: it is empty, or its first word, string or
// scalar is followed by a comma or an arrow.
bool StatementParser::brace_starts_hash() {
  const std::size_t start = in_->position();
  if (expects_term(std::string_view(in_->text()).substr(0, start))) return true;
  in_->advance();
  const char first = in_->peek();
  bool is_hash = first == '}';
  if (is_word(first) || in_->starts_word() || is_one_of(first, "\"'`")) {
    const std::string_view word = in_->peek_word();
    const bool is_quote = word.empty() ? !is_digit(first) : is_among(word, "q", "qq", "qx");
    in_->advance(word.size());
    while (is_digit(first) && is_word(in_->at())) in_->advance();
    if (is_quote && !in_->sees("=>")) in_->read_delimited();
    is_hash = in_->sees("=>") || (in_->sees(",") && (is_quote || first < 'a' || first > 'z'));
  }
  in_->rewind(start);
  return is_hash;
}

void StatementParser::finish_at_data_marker(std::string_view marker) {
  if (marker == "__DATA__") open_data(site_.package->glob("DATA"));
  else if (marker == "__END__" && unit_.origin == SourceUnit::Origin::Program)
    open_data(machine().main_stash->glob("DATA"));
  in_->continue_from(nullptr);
  in_->line();
  in_->replace_rest(in_->position(), unit_.epilogue ? ";" + unit_.epilogue(unit_.context) : "");
}

}  // namespace skein
