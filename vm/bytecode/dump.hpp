// Ops as text, for --dump and --runops=trace.
#pragma once

#include <functional>

#include "vm/bytecode/body.hpp"

namespace skein {

constexpr std::array<std::string_view, 4> context_names{"void", "scalar", "list", "caller's"};  // By Op::WantMask.

using OperandReader = std::function<const Value&(Operand)>;

// One op a line, with its number and its source line.
std::string dump_ops(const Body& body);
// `add $sum, $sum, 1`. With a reader, what the op reads is followed by its value. It runs no Perl.
std::string dump_op(const Body& body, const Op& op, const OperandReader& read = {});
// A short form of a value, as Perl source might have it. It runs no Perl.
std::string dump_value(const Value& slot);

}  // namespace skein
