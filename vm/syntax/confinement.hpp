// A `defer` or `finally` block runs while its scope is being left, so it must not itself leave for somewhere else.
#pragma once

#include <string_view>

#include "vm/syntax/tree.hpp"

namespace skein {

// Turns each `return`, `goto` and loop control that would leave `block` into a `die`. Gives the block.
Node* confine(SubTree& tree, Node* block, std::string_view keyword);

}  // namespace skein
