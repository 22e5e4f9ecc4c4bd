// A `defer` or `finally` block runs while its scope is being left, and a field's initialiser in the midst of `new`, so
// neither may leave for somewhere else.
#pragma once

#include <string_view>

#include "vm/syntax/tree.hpp"

namespace skein {

enum class Confined : std::uint8_t { AtCompileTime, AtRunTime };

// Refuses each `return`, `goto` and loop control that would leave `code`: now, or by turning it into a `die`.
// Gives the code. `place` is what the message calls it.
Node* confine(SubTree& tree, Node* code, std::string_view place, Confined when);

}  // namespace skein
