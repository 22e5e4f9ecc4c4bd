// The parser marks each `sub () { $x }` as Folded, which makes it a constant with the value that $x has when the
// closure is made. That is true to the program only if $x cannot change afterwards.
#include <algorithm>
#include <unordered_set>

#include "vm/compiler/compiler.hpp"

namespace skein {
namespace {

bool is_constant_closure(const Node& node) { return node.is(NodeKind::Closure) && node.has(Node::Folded); }

std::span<const Ref<Variable>> captures_of(const Node& closure) {
  const Ref<Routine>& routine = closure.value.as<Code>().routine;
  if (!routine || routine->form != Routine::Form::Compiled) return {};
  return static_cast<const Body&>(*routine).captures;
}

}  // namespace

void keep_changing_closures(SubTree& tree) {
  if (std::ranges::none_of(tree.nodes, is_constant_closure)) return;
  std::unordered_set<const Variable*> changing;
  bool has_string_eval = false;
  for (const Node& node : tree.nodes) {
    has_string_eval |= node.is(NodeKind::EvalString);
    if (node.is(NodeKind::Lexical) && !node.has(Node::Declares) && node.access >= Access::Argument)
      changing.insert(node.variable);
    if (node.is(NodeKind::Closure) && !is_constant_closure(node))
      for (const Ref<Variable>& capture : captures_of(node)) changing.insert(capture->source.get());
  }
  for (Node& node : tree.nodes)
    if (is_constant_closure(node) && (has_string_eval || changing.contains(captures_of(node)[0]->source.get())))
      node.flags &= ~Node::Folded;
}

}  // namespace skein
