#include "vm/syntax/confinement.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "vm/exec/machine.hpp"
#include "vm/object/errors.hpp"
#include "vm/syntax/deep_trees.hpp"

namespace skein {
namespace {

using Reason = PendingUnwind::Reason;

bool is_labelled(const Node& node, const Value& label) {
  return node.value.is_string() && equal(node.value.as_string().text(), label.as_string().text());
}

bool has_label(const Node& node, const Value& label) {
  check_stack_headroom();
  return (node.is(NodeKind::Statement) && is_labelled(node, label)) ||
         std::ranges::any_of(node.children, [&](const Node* child) { return has_label(*child, label); });
}

class Confinement {
 public:
  Confinement(SubTree& tree, const Node& block, std::string_view place, Confined when)
      : tree_(tree), block_(block), place_(place), when_(when) {}

  void visit(Node*& node, bool is_in_eval) {
    using enum NodeKind;
    check_stack_headroom();
    if (node->is(Return) && !is_in_eval) return refuse(node, "return");
    if (node->is(Jump)) {
      const auto reason = static_cast<Reason>(node->value.as_int());
      constexpr std::string_view names[] = {"next", "last", "redo", "goto"};
      if (reason <= Reason::Goto && leaves(reason, (*node)[0]))
        return refuse(node, names[static_cast<int>(reason) - static_cast<int>(Reason::Next)]);
    }
    const bool is_loop = node->is(Foreach) || (node->is(Loop) && !node->has(Node::Modifier));
    if (is_loop) loops_.push_back(node);
    for (Node*& child : node->children) visit(child, is_in_eval || node->is(Eval));
    if (is_loop) loops_.pop_back();
  }

 private:
  // A label that is computed is left to be looked for when it is known, and will not be found outside the block.
  bool leaves(Reason reason, const Node& target) const {
    if (!target.is(NodeKind::Constant) || !target.value.is_string())
      return reason == Reason::Goto ? target.is(NodeKind::Reference) : loops_.empty();
    if (reason == Reason::Goto) return !has_label(block_, target.value);
    return std::ranges::none_of(loops_, [&](const Node* loop) { return is_labelled(*loop, target.value); });
  }

  void refuse(Node*& node, std::string_view what) {
    const std::string message = "Can't \"" + std::string(what) + "\" out of " + std::string(place_);
    if (when_ == Confined::AtCompileTime) fail(message);
    node = tree_.make(NodeKind::Builtin, {tree_.constant(message)});
    node->builtin = find_builtin("die");
  }

  SubTree& tree_;
  const Node& block_;
  const std::string_view place_;
  const Confined when_;
  std::vector<const Node*> loops_;  // Those round the node being visited, within the block.
};

}  // namespace

Node* confine(SubTree& tree, Node* code, std::string_view place, Confined when) {
  with_stack_for(tree, *code, [&] { Confinement(tree, *code, place, when).visit(code, false); });
  return code;
}

}  // namespace skein
