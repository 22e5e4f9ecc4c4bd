#include "vm/object/errors.hpp"
#include "vm/syntax/confinement.hpp"
#include "vm/syntax/grammar/assignment_parser.hpp"
#include "vm/syntax/grammar/call_parser.hpp"
#include "vm/syntax/grammar/expression_parser.hpp"
#include "vm/syntax/grammar/extension_parser.hpp"
#include "vm/syntax/grammar/match_parser.hpp"
#include "vm/syntax/grammar/statement_parser.hpp"

namespace skein {
namespace {

constexpr std::string_view async_key = "Future::AsyncAwait/async";

}  // namespace

Node* ExtensionParser::parse_extended_statement(std::string_view word) {
  if (!site_.pragmas.table) return nullptr;
  const std::size_t start = in_->position();
  const bool is_lexical = is_among(word, "my", "state");
  if ((word == "async" || is_lexical) && is_on(async_key) && (!is_lexical || in_->accept_word("async"))) {
    if (const std::optional<SubKind> kind = parse_async_introducer(); kind && !in_->peek_word().empty())
      return subs_->parse_named_sub(is_lexical ? word : "", *kind);
    in_->rewind(start);
  }
  if (word == "CANCEL" && is_on(async_key)) {
    if (!scopes_.sub().is_async) reject("Cannot 'CANCEL' outside of an 'async sub'");
    warn_unless_on("Future::AsyncAwait/experimental(cancel)", "CANCEL block syntax");
    return native_call("Future::AsyncAwait::_on_cancel",
                       {subs_->closure([&] { return Nodes{statements_->parse_block()}; })});
  }
  if (word == "try" && is_on("Syntax::Keyword::Try/try")) return parse_try_statement();
  if (word == "defer" && is_on("Syntax::Keyword::Defer/defer")) return statements_->parse_deferred("defer");
  if (word == "match" && is_on("Syntax::Keyword::Match/match")) return parse_match_statement();
  return nullptr;
}

bool ExtensionParser::starts_extended_term(std::string_view word) const {
  if (!site_.pragmas.table) return false;
  return word == "dynamically" ? is_on("Syntax::Keyword::Dynamically/dynamically")
                               : is_among(word, "async", "await") && is_on(async_key);
}

Node* ExtensionParser::parse_extended_term(std::string_view word) {
  if (!starts_extended_term(word)) return nullptr;
  if (word == "await") return parse_await();
  if (word == "dynamically") return parse_dynamically();
  const std::optional<SubKind> kind = parse_async_introducer();
  if (!kind) reject("Expected async to be followed by sub");
  return subs_->parse_anonymous_sub(*kind);
}

void ExtensionParser::warn_unless_on(std::string_view key, const std::string& subject) {
  here();
  if (!is_on(key))
    warn_by_default(Warning::Experimental, subject + " is experimental and may be changed or removed without notice");
}

// Of a native that the module's compiled half has defined.
Node* ExtensionParser::native_call(std::string_view name, Nodes arguments) {
  arguments.insert(arguments.begin(), global('&', name));
  return make(NodeKind::Call, std::move(arguments));
}

// `my NAME = value`
Node* ExtensionParser::declared(const std::string& name, Node* value) {
  Node* variable = lexical(scopes_.declare(name, Variable::Storage::Slot));
  variable->flags |= Node::Declares;
  scopes_.introduce();
  return value ? make(NodeKind::Assign, {variable, value}) : variable;
}

Node* ExtensionParser::again(const Node& variable) { return lexical(*variable.variable); }

std::optional<SubKind> ExtensionParser::parse_async_introducer() {
  if (in_->accept_word("sub")) return SubKind{.is_async = true};
  if (has(Feature::Class) && in_->accept_word("method")) return SubKind{.is_method = true, .is_async = true};
  return std::nullopt;
}

Node* ExtensionParser::beginning_of_async_sub() {
  const Value chosen = site_.pragmas.entry("Future::AsyncAwait/future");
  return statement(native_call("Future::AsyncAwait::_begin", {constant(chosen.is_defined() ? chosen : "Future")}),
                   here());
}

Node* ExtensionParser::parse_await() {
  const SubTree& sub = scopes_.sub();
  here();
  if (sub.is_eval) fail("await is not allowed inside string eval");
  if (!sub.is_async && sub.role != SubTree::Role::TopLevel) fail("Cannot 'await' outside of an 'async sub'");
  Node* future =
      make(NodeKind::Scalar, {in_->sees("(") ? expressions_->parse_parenthesized() : expressions_->parse_item()});
  if (!sub.is_async) return calls_->method_call(future, constant("AWAIT_WAIT"), {});
  return calls_->method_call(native_call("Future::AsyncAwait::_await", {future}), constant("AWAIT_GET"), {});
}

Node* ExtensionParser::parse_dynamically() {
  const Node& assignment = *expressions_->parse_item();
  if (!assignment.is(NodeKind::Assign)) reject("Expected scalar assignment for 'dynamically'");
  scopes_.block().has_local = true;
  Node& target = assignment[0];
  const auto scalar = [&](Node& operand) { return make(NodeKind::Scalar, {&operand}); };
  constexpr std::string_view setter = "Syntax::Keyword::Dynamically::_set";
  if (!target.is(NodeKind::Element) || target[0].sigil != '%')
    return native_call(setter, {scalar(*assignments_->reference_to(&target)), scalar(assignment[1])});
  return native_call(setter, {assignments_->reference_to(&target[0]), scalar(target[1]), scalar(assignment[1])});
}

// Unlike perl's own, it may have any number of `catch` blocks, which find the error in $@ too.
Node* ExtensionParser::parse_try_statement() {
  OpenBlock block = statements_->open_block();
  const Site site = here();
  Node* body = statements_->parse_block();
  const bool has_catch = in_->peek_word() == "catch";
  if (!has_catch && is_on("Syntax::Keyword::Try/require_catch")) reject("Expected a catch {} block");
  if (has_catch) {
    Node* error = declared("$", nullptr);
    OpenBlock catching = statements_->open_block();
    Node* dollar_at = global('$', "@");
    dollar_at->flags |= Node::Localized;
    scopes_.block().has_local = true;
    Nodes steps{statement(make(NodeKind::Assign, {dollar_at, again(*error)}), site)};
    steps.push_back(statement(parse_catches(error), site));
    body = make(NodeKind::Try, {body, error, statements_->close_block(catching, std::move(steps))});
  }
  Nodes statements{statement(body, site)};
  if (in_->accept_word("finally")) statements.insert(statements.begin(), statement(parse_finally(), site));
  else if (!has_catch) reject("Expected try {} to be followed by either catch {} or finally {}");
  return statements_->close_block(block, std::move(statements));
}

Node* ExtensionParser::parse_catches(Node* error) {
  check_stack_headroom();
  if (!in_->accept_word("catch")) return builtin("die", {again(*error)});
  const Site site = here();
  std::string name;
  Node* condition = parse_catch_condition(error, name);
  OpenBlock block = statements_->open_block();
  Nodes steps;
  if (!name.empty()) steps.push_back(statement(declared(name, again(*error)), site));
  steps.push_back(statement(statements_->parse_block(), site));
  Node* handler = statements_->close_block(block, std::move(steps));
  if (condition) return make(NodeKind::Conditional, {condition, handler, parse_catches(error)});
  if (in_->peek_word() == "catch") reject("Already have a default catch {} block");
  return handler;
}

// Null if it catches everything.
Node* ExtensionParser::parse_catch_condition(Node* error, std::string& name) {
  if (!in_->accept("(")) {
    if (is_on("Syntax::Keyword::Try/require_var")) reject("Expected (VAR) for catch");
    return nullptr;
  }
  expect("$");
  name = "$" + in_->read_name();
  Node* condition = nullptr;
  if (in_->accept_word("isa")) {
    condition = expressions_->combine("isa", Overload::Fallback, again(*error), expressions_->parse_item());
  } else if (in_->accept("=~")) {
    Node* is_text = operation(NodeKind::Unary, Overload::Not, {builtin("ref", {again(*error)})});
    condition = make(NodeKind::And, {is_text, matches_->bind(again(*error), expressions_->parse_item())});
  }
  if (condition) warn_unless_on("Syntax::Keyword::Try/experimental(typed)", "typed catch syntax");
  expect(")");
  return condition;
}

// It leaves $@ as it was, and its own failure is only a warning.
Node* ExtensionParser::parse_finally() {
  if (is_on("Syntax::Keyword::Try/no_finally")) reject("finally {} is not permitted here");
  scopes_.block().has_local = true;
  return make(NodeKind::Defer, {subs_->closure([&] {
                const Site site = here();
                Node* dollar_at = global('$', "@");
                dollar_at->flags |= Node::Localized;
                scopes_.block().has_local = true;
                Node* before = declared("$", global('$', "@"));
                Node* keep = make(NodeKind::Assign, {dollar_at, again((*before)[0])});
                Node* body =
                    confine(scopes_.sub(), statements_->parse_block(), "a finally {} block", Confined::AtRunTime);
                Node* error = declared("$", nullptr);
                Node* report = builtin("warn", {constant("\t(in cleanup) "), again(*error)});
                return Nodes{statement(before, site), statement(keep, site),
                             statement(make(NodeKind::Try, {body, error, report}), site)};
              })});
}

// match (TOPIC : OPERATOR) { case (A), case if (B) {...} ... default {...} }
Node* ExtensionParser::parse_match_statement() {
  OpenBlock block = statements_->open_block();
  const Site site = here();
  expect("(");
  Node* topic = declared("$", expressions_->parse_item());
  expect(":");
  std::string comparison;
  for (const char* known : {"==", "eq", "=~", "isa"})
    if (comparison.empty() && in_->accept(known)) comparison = known;
  if (comparison.empty()) reject("Expected a comparison operator");
  expect(")");
  expect("{");
  Node* cases = parse_cases((*topic)[0], comparison);
  expect("}");
  return statements_->close_block(block, {statement(topic, site), statement(cases, site)});
}

Node* ExtensionParser::parse_cases(const Node& topic, const std::string& comparison) {
  check_stack_headroom();
  if (in_->accept_word("default")) return statements_->parse_block();
  if (in_->sees("}")) return make(NodeKind::List);
  Node* condition = parse_case(topic, comparison);
  while (in_->accept(",")) condition = make(NodeKind::Or, {condition, parse_case(topic, comparison)});
  Node* body = statements_->parse_block();
  return make(NodeKind::Conditional, {condition, body, parse_cases(topic, comparison)});
}

Node* ExtensionParser::parse_case(const Node& topic, const std::string& comparison) {
  if (!in_->accept_word("case")) reject("Expected 'case' or 'default'");
  const bool is_test = in_->accept_word("if");
  expect("(");
  Node* operand = expressions_->parse_expression();
  expect(")");
  if (is_test) return operand;
  const Overload which = comparison == "==" ? Overload::Equal : Overload::StringEqual;
  return expressions_->combine(comparison, which, again(topic), operand);
}

}  // namespace skein
