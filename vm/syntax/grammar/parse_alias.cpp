// Assigning to a reference, which makes a variable another name for what is assigned: `\$x = \$y`.
#include "vm/exec/machine.hpp"
#include "vm/syntax/grammar/assignment_parser.hpp"

namespace skein {
namespace {

bool takes_references(const Node& target) {
  check_stack_headroom();
  if (target.is(NodeKind::Conditional)) return takes_references(target[1]) && takes_references(target[2]);
  if (target.has(Node::Parenthesized) || target.is(NodeKind::List)) return true;
  return target.is(NodeKind::Reference) &&
         (target[0].has(Node::Parenthesized) || target[0].is(NodeKind::List) || target[0].is(NodeKind::Slice));
}

// Empty if the node can be made an alias.
std::string obstacle(const Node& target) {
  if (target.is_container() && target.has(Node::Parenthesized) && !target.is(NodeKind::Dereference)) {
    if (target.sigil == '%') return "parenthesized hash";
    if (target.has(Node::Localized)) return "localized parenthesized array";
  }
  if (target.is(NodeKind::Dereference) && target.sigil == '&') return "&$x";
  const bool is_named = target.is_variable() && !target.is(NodeKind::Dereference) && target.sigil != '*';
  return is_named || target.is(NodeKind::Element) || target.is(NodeKind::Capture) ? "" : describe(target);
}

}  // namespace

Node* AssignmentParser::alias_one(Node* target, Node* value, std::string_view by) {
  check_stack_headroom();
  if (target->is(NodeKind::Conditional))
    return make(NodeKind::Conditional, {target->children[0], alias_one(target->children[1], value, by),
                                        alias_one(target->children[2], scopes_.sub().clone(*value), by)});
  if (!target->is(NodeKind::Reference)) return assignment(target, value);
  Node* variable = target->children[0];
  if (variable->is(NodeKind::Conditional)) {
    for (Node*& branch : std::span(variable->children).subspan(1)) branch = reference_to(branch);
    return alias_one(variable, value, by);
  }
  if (const std::string wrong = obstacle(*variable); !wrong.empty())
    error_near("Can't modify reference to " + wrong + " in " + std::string(by));
  if (variable->is(NodeKind::Capture)) variable = global('$', std::to_string(variable->value.as_int()));
  variable->flags &= ~Node::Parenthesized;
  return make(NodeKind::AliasAssign, {variable, value});
}

// Adds the steps by which `target` takes its share of the references in `queue`.
void AssignmentParser::alias_from_queue(Node* target, Variable& queue, Nodes& steps) {
  check_stack_headroom();
  const auto next = [&] { return builtin("shift", {reference_to(lexical(queue))}); };
  const auto bind_element = [&](Node* container, Node* key) {
    Node* element = make(NodeKind::Element, {container, key});
    element->sigil = '$';

    return statement(make(NodeKind::AliasAssign, {element, next()}), site_);
  };
  const auto add = [&](Node* step) { steps.push_back(statement(step, site_)); };
  const bool is_alias = target->is(NodeKind::Reference);
  Node* operand = is_alias ? target->children[0] : target;
  if (operand->is(NodeKind::List)) {
    for (Node* item : operand->children) alias_from_queue(is_alias ? reference_to(item) : item, queue, steps);
  } else if (is_alias && operand->is(NodeKind::Slice)) {
    Variable& key = scopes_.declare("$", Variable::Storage::Slot);
    Variable& keys = scopes_.declare("@", Variable::Storage::Slot);
    add(make(NodeKind::ListAssign, {lexical(keys), std::exchange(operand->children[1], lexical(keys))}));
    if (operand->has(Node::Localized)) add(scopes_.sub().clone(*operand));
    Node* body = bind_element(operand->children[0], lexical(key));
    add(make(NodeKind::Foreach, {make(NodeKind::List, {lexical(key)}), lexical(keys), body, nothing()}));
  } else if (is_alias && operand->is_variable('@') && operand->has(Node::Parenthesized) && obstacle(*operand).empty()) {
    const auto array = [&] {
      Node* copy = scopes_.sub().clone(*operand);
      copy->flags = 0;
      return copy;
    };
    Node* loop = make(NodeKind::Loop, {lexical(queue), bind_element(array(), array()), nothing()});
    loop->flags |= Node::Modifier;
    add(make(NodeKind::ListAssign, {operand, make(NodeKind::List)}));
    add(loop);
  } else if (!is_alias && operand->is_container()) {
    add(assignment(operand, builtin("splice", {reference_to(lexical(queue))})));
  } else if (!operand->is(NodeKind::Undefine) || is_alias) {
    add(alias_one(target, next(), "list assignment"));
  } else {
    add(next());
  }
}

Node* AssignmentParser::alias_assignment(Node* targets, Node* value) {
  if (!has(Feature::Refaliasing)) reject("Experimental aliasing via reference not enabled");
  caution(Warning::ExperimentalRefaliasing, "Aliasing via reference is experimental");
  if (!takes_references(*targets)) return alias_one(targets, value, "scalar assignment");
  // The references go into two hidden arrays: one to be used up, and one to be the result.
  Variable& held = scopes_.declare("@", Variable::Storage::Slot);
  Variable& queue = scopes_.declare("@", Variable::Storage::Slot);
  Nodes steps{statement(make(NodeKind::ListAssign, {lexical(held), value}), here()),
              statement(make(NodeKind::ListAssign, {lexical(queue), lexical(held)}), site_)};
  alias_from_queue(targets, queue, steps);
  Node* result = lexical(held);
  result->flags |= Node::Declares;
  steps.push_back(statement(result, site_));
  Node* block = make(NodeKind::Block, std::move(steps));
  block->scope = &scopes_.sub().scopes.emplace_back();
  block->flags |= Node::Declares;
  return block;
}

}  // namespace skein
