#include "vm/syntax/dead_code.hpp"

#include <optional>

#include "vm/exec/machine.hpp"
#include "vm/object/convert.hpp"
#include "vm/syntax/deep_trees.hpp"

namespace skein {
namespace {

using Known = std::optional<Value>;

// A reference may be overloaded.
Known known(const Value& value) { return value.is_reference() ? Known() : Known(value); }

void allow_barewords(Node& dead) {
  check_stack_headroom();
  dead.flags &= ~Node::Forbidden;
  for (Node* child : dead.children) allow_barewords(*child);
}

// Only what can neither warn nor fail.
bool can_compute(Overload operation, const Value& left, const Value& right) {
  using enum Overload;
  if (!left.is_defined() || !right.is_defined()) return false;
  if (operation >= StringLess && operation <= StringNotEqual) return true;
  const auto is_numeric = [](const Value& value) { return value.is(Tag::Bool) || looks_like_number(value); };
  return is_numeric(left) && is_numeric(right) && operation != Divide && operation != Modulo && operation != Repeat &&
         operation != SmartMatch;
}

// Gives the node's value, if it is a constant.
Known visit(Node& node) {
  using enum NodeKind;
  check_stack_headroom();
  if (node.is(Constant)) return node.has(Node::Forbidden) ? Known() : known(node.value);
  // In a program that is being stored, this stands for a constant: see Journal::late_constant.
  if (node.is(Global) && node.sigil == '$' && node.has(Node::Folded))
    return known(load(node.value.as<Glob>().body->scalar));
  if (node.size() == 0) return std::nullopt;
  const Known first = visit(node[0]);
  if (!first) {
    for (Node* child : std::span(node.children).subspan(1)) visit(*child);
    return std::nullopt;
  }
  switch (node.kind) {
    case And:
    case Or:
    case DefinedOr:
      if (node.is(DefinedOr) ? !first->is_defined() : truth(*first) == node.is(And)) return visit(node[1]);
      allow_barewords(node[1]);
      return first;
    case Conditional: allow_barewords(node[truth(*first) ? 2 : 1]); return visit(node[truth(*first) ? 1 : 2]);
    case Loop:
      if (truth(*first) || node.has(Node::Postfix)) break;
      allow_barewords(node);
      return std::nullopt;
    case Unary: return node.operation == Overload::Not ? Known(Value(!truth(*first))) : Known();
    case Interpolation:
      if (node.size() == 1) return first;
      break;
    case Binary: {
      const Known second = visit(node[1]);
      if (!second || !can_compute(node.operation, *first, *second)) return std::nullopt;
      return binary(node.operation, *first, *second, node.variant);
    }
    default: break;
  }
  for (Node* child : std::span(node.children).subspan(1)) visit(*child);
  return std::nullopt;
}

}  // namespace

void allow_barewords_in_dead_code(SubTree& tree) {
  with_stack_for(tree, *tree.root, [&] { visit(*tree.root); });
}

}  // namespace skein
