#include "vm/syntax/deep_trees.hpp"

#include <algorithm>

#include "vm/base/address_sanitizer.hpp"
#include "vm/exec/host.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

constexpr std::size_t most_levels = 500'000;
// More than any pass takes. A page costs nothing until it is used, and a walk that needed more would still fail
// cleanly.
constexpr std::size_t bytes_for_level = has_address_sanitizer ? 16 << 10 : 2 << 10;

std::size_t depth_of(const Node& root) {
  std::size_t deepest = 0;
  for (std::vector<std::pair<const Node*, std::size_t>> waiting{{&root, 1}}; !waiting.empty();) {
    const auto [node, depth] = waiting.back();
    waiting.pop_back();
    deepest = std::max(deepest, depth);
    for (const Node* child : node->children) waiting.emplace_back(child, depth + 1);
  }
  return deepest;
}

}  // namespace

void with_stack_for_depth(const Node& root, const std::function<void()>& walk) {
  const std::size_t depth = depth_of(root);
  if (depth > most_levels)
    fail("Nesting is too deep: an expression has more than " + std::to_string(most_levels) + " levels");
  // The stack in use is tried whenever it may do, so that endless recursion through the compiler still meets its end.
  constexpr std::size_t few_levels = 500;
  const std::size_t needed = depth * bytes_for_level;
  depth <= few_levels || needed <= machine().host.stack_headroom() ? walk()
                                                                   : machine().host.run_on_further_stack(needed, walk);
}

}  // namespace skein
