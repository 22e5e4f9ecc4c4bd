// The functions of overload.hpp for operands that are variables. As in perl, the method's @_ aliases them.
#pragma once

#include "vm/object/overload.hpp"
#include "vm/object/scalar.hpp"

namespace skein {

struct OverloadOperand {
  // `fetched` is what the slot has been read as: its magic is not called again.
  OverloadOperand(const Value& slot, Value fetched)
      : value(std::move(fetched)), variable(slot.is_box() ? &slot.as<Scalar>() : nullptr), source(&slot) {}
  explicit OverloadOperand(const Value& slot) : OverloadOperand(slot, load(slot)) {}

  Value argument() const { return variable ? alias(*variable) : value; }

  const Value value;
  const Ref<Scalar> variable;  // Null if the slot has no box.
  const Value* const source;   // Only for origin_of: the slot may have gone.
};

std::optional<Value> overloaded_binary(Overload operation, const OverloadOperand& left, const OverloadOperand& right);
std::optional<Value> overloaded_unary(Overload operation, const OverloadOperand& operand, const Value& argument = {});
// Both change `slot`, which `target` has been read from, and give false if Perl's own operator should go ahead.
bool overloaded_assignment(Overload operation, Value& slot, const OverloadOperand& target,
                           const OverloadOperand& right);
bool overloaded_step(Overload operation, Value& slot, const OverloadOperand& target);

// ++ or -- on a slot whose magic has already given `current`.
void step_from(Overload operation, Value& slot, Value current);

// An object that a conversion gives is converted in turn. This fails once that has gone on for too many rounds.
void check_conversion_rounds(std::size_t rounds);

}  // namespace skein
