// One instruction of the register machine. op_table.def says what each one does.
#pragma once

#include "vm/exec/call.hpp"
#include "vm/exec/operators.hpp"

namespace skein {

enum class OpCode : std::uint8_t {
#define OP(name, operands, dispatch, description) name,
#include "vm/exec/op_table.def"
#undef OP
};

struct OpInfo {
  std::string_view name, operands, description;
};
extern const OpInfo op_table[];
inline const OpInfo& info_of(OpCode code) { return op_table[static_cast<std::size_t>(code)]; }

// Names a Value: its byte offset in one of four spaces, with the space in the low bits.
using Operand = std::int32_t;
enum class Space : std::uint8_t { Slot, Constant, Capture, Topic };

constexpr Operand operand_at(Space space, std::size_t index) {
  return static_cast<Operand>(index * sizeof(Value) + static_cast<std::size_t>(space));
}
constexpr Space space_of(Operand operand) { return static_cast<Space>(operand & 3); }
constexpr std::uint32_t index_of(Operand operand) { return operand / sizeof(Value); }

struct Op {
  enum Flag : std::uint16_t {
    WantMask = 3,       // A Want, or WantOfCaller.
    WantOfCaller = 3,   // Whatever the running sub's caller wants; the results go to the scratch list.
    Assigns = 1 << 2,   // `a` is a variable: a box there is written through, not replaced.
    Takes = 1 << 3,     // The value operand is a temporary that is not needed again.
    Modifies = 1 << 4,  // op=; for a call, its result is assigned to.
    Negated = 1 << 5,
    Direct = 1 << 6,    // The container operand is an array or hash variable, not a reference to one.
    Vivifies = 1 << 7,  // An undefined reference is given something to point to.
    OfHash = 1 << 8,
    InScratch = 1 << 9,
    Aliases = 1 << 10,   // Gives boxes rather than copies.
    Deferred = 1 << 11,  // Gives places. For a call: some arguments are Spread.
    Localizes = 1 << 12,
    Alternate = 1 << 13,  // The table says what this means for each op.
    Global = 1 << 14,     // /g
    KeepsPosition = 1 << 15,
    // Only the ops of patterns need those two, so these share their bits.
    Discarded = Global,         // An operator in void context, which its overloading can tell.
    Returned = Global,          // With Modifies: only if the result of the running lvalue sub is assigned to.
    OnlyBoxes = KeepsPosition,  // With Vivifies: the reference has been computed, and is a variable only if boxed.
  };
  bool has(unsigned any_of) const { return flags & any_of; }

  OpCode code;
  char sigil = 0;
  std::uint16_t flags = 0;
  Operand a = 0, b = 0, c = 0, d = 0;
  std::uint32_t site = 0;  // In Body::sites.
  Overload operation = Overload::Fallback;
  Variant variant = Variant::Standard;
  std::uint16_t entry = 0;         // Where the standard loop goes for it: see Body::choose_entries.
  mutable std::uint32_t hint = 0;  // Where a hash key was last found, or which method cache is this op's.
};
static_assert(sizeof(Op) == 32);

}  // namespace skein
