// Constant folding. Only what can neither warn nor fail is folded; the rest is left for its own line to report.
#include <algorithm>

#include "vm/characters/character_locale.hpp"
#include "vm/compiler/compiler.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/convert.hpp"

namespace skein {
namespace {

bool is_number(const Node& node) { return node.is(NodeKind::Constant) && node.value.is_number(); }

// Wide strings are left alone, as `use bytes` may be in force for them; so are fractions, for `use locale`.
bool is_text(const Node& node) {
  return (is_number(node) && !(node.value.is_num() && is_locale_ever_used())) ||
         (node.is(NodeKind::Constant) && node.value.is_string() && !node.value.as_string().is_utf8());
}

bool is_plain(const Node& node) { return node.is(NodeKind::Constant) && !node.value.is_reference(); }

// The result stays in memory with the code, whether or not that runs.
bool is_short_repetition(const Node& text, const Node& count) {
  constexpr std::uint64_t most_bytes = 256 * 1024;
  return is_text(text) && count.is(NodeKind::Constant) && count.value.is_int() && count.value.as_uint() <= most_bytes &&
         TextView(Text(text.value)).bytes.size() * count.value.as_uint() <= most_bytes;
}

bool can_fold_binary(const Node& node) {
  using enum Overload;
  if (node.operation >= StringLess && node.operation <= StringNotEqual) return is_text(node[0]) && is_text(node[1]);
  if (node.operation == Repeat) return is_short_repetition(node[0], node[1]);
  if (!is_number(node[0]) || !is_number(node[1]) || node.operation == SmartMatch) return false;
  return (node.operation != Divide && node.operation != Modulo) || to_int(node[1].value) != 0;
}

// A `my` in a branch that is never taken still declares its variable, and a label there may still be a target.
bool has_label(const Node& node) {
  check_stack_headroom();
  return (node.is(NodeKind::Statement) && node.value.is_defined()) ||
         std::any_of(node.children.begin(), node.children.end(), [](const Node* child) { return has_label(*child); });
}

void become_constant(Node& node, Value value) {
  node.kind = NodeKind::Constant;
  node.value = std::move(value);
  node.children.clear();
  node.flags = (node.flags & ~Node::Once) | Node::Folded;
}

void become_child(Node& node, std::size_t kept) {
  for (std::size_t index = 0; index < node.size(); ++index)
    if (index != kept && has_label(node[index])) return;
  node.children = {node.children[kept]};
  node.kind = NodeKind::List;
}

void fold(Node& node) {
  check_stack_headroom();
  for (Node* child : node.children) fold(*child);
  switch (node.kind) {
    case NodeKind::Binary:
      if (can_fold_binary(node))
        become_constant(node, binary(node.operation, node[0].value, node[1].value, node.variant));
      return;
    case NodeKind::Unary:
      if (node.operation == Overload::Not ? is_plain(node[0]) : is_number(node[0]) && node.operation != Overload::Sqrt)
        become_constant(node, unary(node.operation, node[0].value, node.variant));
      return;
    case NodeKind::Interpolation:
      if (std::all_of(node.children.begin(), node.children.end(), [](const Node* piece) { return is_text(*piece); })) {
        StringBuilder text;
        for (const Node* piece : node.children) text.append(Text(piece->value));
        const bool is_literal = node.size() == 1 && !node[0].has(Node::Folded);
        become_constant(node, text.finish());
        if (is_literal) node.flags &= ~Node::Folded;
      }
      return;
    case NodeKind::And:
    case NodeKind::Or:
      if (is_plain(node[0])) become_child(node, truth(node[0].value) == node.is(NodeKind::And) ? 1 : 0);
      return;
    case NodeKind::Conditional:
      if (is_plain(node[0])) become_child(node, truth(node[0].value) ? 1 : 2);
      return;
    default: return;
  }
}

}  // namespace

void fold_constants(SubTree& tree) { fold(*tree.root); }

}  // namespace skein
