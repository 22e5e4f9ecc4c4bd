// Whether an op can change the variable that one of its operands is, or the container that it refers to.
#pragma once

#include "vm/bytecode/op.hpp"

namespace skein {

constexpr bool is_value(Role role) {
  return role == Role::Out || role == Role::Bound || (role >= Role::In && role <= Role::Key);
}

// For an operand with such a role. To hand out an alias counts as a change.
inline bool only_reads(const Op& op, Role role) {
  using enum OpCode;
  if (role == Role::Out || role == Role::Bound) return false;
  if (role != Role::InOut) return op.code != push || !op.has(Op::Places);
  if (op.has(Op::Aliases | Op::Places | Op::Global)) return false;
  switch (op.code) {
    case array_element:
    case hash_element:
    case hash_field:
    case element_exists:
    case array_size:
    case last_index:
    case hash_size:
    case key_count:
    case has_keys:
    case slice:
    case push_container:
    case push_keys:
    case push_values:
    case probe:
    case match: return true;
    default: return false;
  }
}

}  // namespace skein
