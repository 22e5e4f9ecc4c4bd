// Source that is flat and long gives a tree that is deep: a sum of 200,000 terms is 200,000 levels. The parser reads it
// in a loop. What then walks the tree either does without recursion, or is given a stack that is large enough.
#pragma once

#include <functional>

#include "vm/syntax/tree.hpp"

namespace skein {

// Runs `walk`, which recurses over `root`, on a stack that has room for it. Fails if the tree is absurdly deep.
void with_stack_for_depth(const Node& root, const std::function<void()>& walk);

// The same for part of `tree`, which need not be measured if it is small.
template <class Walk>
void with_stack_for(const SubTree& tree, const Node& root, const Walk& walk) {
  constexpr std::size_t few_nodes = 1000;
  tree.nodes.size() <= few_nodes ? walk() : with_stack_for_depth(root, walk);
}

// Whether `test` holds for `root` or a node below it. It looks below only those nodes for which `enters` holds.
template <class Test, class Enters>
bool any_node(Node& root, const Test& test, const Enters& enters) {
  for (NodeList waiting{&root}; !waiting.empty();) {
    Node& node = *waiting.back();
    waiting.pop_back();
    if (test(node)) return true;
    if (enters(node)) waiting.insert(waiting.end(), node.children.begin(), node.children.end());
  }
  return false;
}

}  // namespace skein
