// Warnings about code that parses but is probably a mistake, as far as its tree shows it.
#pragma once

#include <span>

#include "vm/syntax/tree.hpp"

namespace skein {

// Warns as if the parser stood at `site`.
void warn_at(const Site& site, Warning category, const std::string& message);

// Nothing uses the value of this Statement: "Useless use of ... in void context".
void discard_value(Node& statement);
// The statements of a block, all but the last of which are void.
void check_sequence(std::span<Node* const> statements);

void check_condition(const Site& site, const Node& condition);
// The left side of `and`, `or` and their kind.
void check_short_circuit(const Site& site, NodeKind kind, const Node& left);
void check_bitwise_operands(const Site& site, std::string_view token, const Node& left, const Node& right);
void check_slice(const Site& site, const Node& slice);
// A key/value slice that has turned out to be in scalar context.
void warn_of_scalar_slice(const Site& site, const Node& slice);
void check_arguments(const Site& site, const Builtin& builtin, std::span<Node* const> arguments);
// Part of a sub that has a signature, and so should leave @_ alone.
void check_use_of_arguments(const Site& site, const Node& node);

}  // namespace skein
