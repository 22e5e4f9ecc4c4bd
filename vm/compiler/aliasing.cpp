#include "vm/compiler/aliasing.hpp"

#include <algorithm>

#include "vm/bytecode/body.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

// The children of a list or a `?:` that may be its result. Nothing for any other node.
std::span<Node* const> alternatives(const Node& node) {
  if (node.is(NodeKind::Conditional)) return std::span(node.children).subspan(1);
  return node.is(NodeKind::List) ? std::span(node.children) : std::span<Node* const>();
}

// The same for a list operator that leaves it to its user whether they are created.
std::span<Node* const> items_passed_on(const Node& node) {
  const bool is_logical = node.is(NodeKind::And) || node.is(NodeKind::Or) || node.is(NodeKind::DefinedOr);
  return std::span(node.children).first(is_logical ? 2 : node.is(NodeKind::RepeatList) ? 1 : 0);
}

bool any_gives_variables(std::span<Node* const> items) {
  return std::ranges::any_of(items, [](const Node* item) { return gives_variables(*item); });
}

}  // namespace

bool is_string_lvalue(const Node& node) {
  return node.is_builtin("substr") || node.is_builtin("vec") || node.is_builtin("pos");
}

bool gives_variables(const Node& node) {
  using enum NodeKind;
  check_stack_headroom();
  if (node.is(Builtin) && is_among(node.builtin->name, "values", "shift", "pop", "splice")) return true;
  return node.is_variable() || node.is(Element) || node.is(Slice) || node.is(And) || node.is(Or) ||
         node.is(DefinedOr) || passes_variables_on(node) || any_gives_variables(alternatives(node));
}

bool passes_variables_on(const Node& node) {
  using enum NodeKind;
  const std::span<Node* const> children = node.children;
  if (node.is(RepeatList) || node.is(ListSlice)) return any_gives_variables(children.first(1));
  if (node.is(Grep) || node.is(Sort)) return any_gives_variables(children.subspan(1));
  return node.is_builtin("reverse") && any_gives_variables(children);
}

bool needs_boxes(const Node& argument) {
  if (argument.is_builtin("vec")) return argument[0].is_variable('$') || argument[0].is(NodeKind::Element);
  if (argument.is_variable('*')) return !argument.has(Node::Localized | Node::Optional);
  return argument.is_builtin("pos") || argument.is_builtin("tied") || passes_variables_on(argument);
}

void mark_as_existing(Node& item) {
  check_stack_headroom();
  if (item.is(NodeKind::Element) || item.is(NodeKind::Slice) || item.is(NodeKind::Dereference))
    item.flags |= Node::Existing;
  for (Node* each : alternatives(item)) mark_as_existing(*each);
  for (Node* each : items_passed_on(item)) mark_as_existing(*each);
}

void mark_logical_operand(Node& operand, NodeKind logical) {
  const Node* inner = &operand;
  while (inner->is(NodeKind::List) && inner->size() == 1) inner = inner->children[0];
  if (logical == NodeKind::DefinedOr || (alternatives(*inner).empty() && items_passed_on(*inner).empty()))
    mark_as_existing(operand);
}

void mark_as_deferred(Node& item) {
  check_stack_headroom();
  if (item.is(NodeKind::Element)) item.flags |= Node::Deferred;
  for (Node* each : alternatives(item)) mark_as_deferred(*each);
  if (item.is(NodeKind::RepeatList)) mark_as_deferred(item[0]);
}

void mark_to_vivify(Node& item) {
  check_stack_headroom();
  if ((item.is(NodeKind::Dereference) && item.is_container()) || (item.is(NodeKind::Slice) && item.sigil == '@'))
    item.access = Access::Vivify;
  if (item.is(NodeKind::Element) && !item[0].is(NodeKind::Arguments)) item.access = Access::Alias;
  for (Node* each : alternatives(item)) mark_to_vivify(*each);
}

bool may_change_items(const Node& comparator) {
  if (comparator.is(NodeKind::Nothing)) return false;
  if (comparator.is(NodeKind::AnonArray)) return may_change_items(comparator[0]);
  const Routine* routine = comparator.is(NodeKind::Closure) ? comparator.value.as<Code>().routine.get() : nullptr;
  if (!routine || routine->form != Routine::Form::Compiled) return true;
  return std::ranges::any_of(static_cast<const Body&>(*routine).ops, [](const Op& op) {
    return (op.code == OpCode::global_variable && op.sigil == '$') || info_of(op.code).has(Effect::Calls);
  });
}

bool writes_to(const Node& variable, const Node& body) {
  check_stack_headroom();
  if (body.kind == variable.kind && body.sigil == variable.sigil && body.access >= Access::Alias &&
      (body.is(NodeKind::Lexical) ? body.variable == variable.variable
                                  : body.value.counted() == variable.value.counted()))
    return true;
  return std::ranges::any_of(body.children, [&](const Node* child) { return writes_to(variable, *child); });
}

}  // namespace skein
