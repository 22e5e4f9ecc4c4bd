// One instruction of the register machine, and the vocabulary of op_table.def, which says what each one does.
// Only an op's `entry` changes once its Body is compiled. What one remembers is in a cell beside one of its constants.
#pragma once

#include <array>

#include "vm/bytecode/unwind_reason.hpp"
#include "vm/object/call.hpp"
#include "vm/object/overload.hpp"

namespace skein {

enum class OpCode : std::uint16_t {
#define OP(name, ...) name,
#include "vm/bytecode/op_table.def"
#undef OP
};

// Names a Value: its byte offset in one of these spaces, with the space in the low bits.
using Operand = std::int32_t;
enum class Space : std::uint8_t {
  Slot,
  Constant,
  Capture,
  Topic,
  Field,  // Of a method's invocant, once bind_fields has run.
};
constexpr std::size_t space_count = 5;

constexpr Operand operand_at(Space space, std::size_t index) {
  return static_cast<Operand>(index * sizeof(Value) + static_cast<std::size_t>(space));
}
constexpr Space space_of(Operand operand) { return static_cast<Space>(operand & 7); }
constexpr std::uint32_t index_of(Operand operand) { return operand / sizeof(Value); }
constexpr Operand operand_after(Operand operand) { return operand + static_cast<Operand>(sizeof(Value)); }

// What an op does with one of its four operands, and so what it takes on trust.
enum class Role : std::uint8_t {
  _,  // Unused.

  // Numbers.
  Number,
  Jump,      // Counted in ops from this one.
  Reason,    // An UnwindReason, from Next on.
  Declared,  // How many of the sub's variables are declared before the op. The rest go before its `local` is undone.
  Pieces,    // Where its operands start in Body::operand_lists. The next says how many there are.

  // Values that are written.
  Out,    // Receives a plain value.
  Bound,  // Is bound to a box, a place or a new state.

  // Runs of slots, by the first.
  Slots,  // As many as d says.
  TwoSlots,
  LoopState,  // Three.
  FourSlots,
  Run,      // Arguments: as many slots as the next says or, if InScratch, the scratch list from this mark on.
  FullRun,  // One that is not empty.

  // Values that are read.
  In,
  InOut,
  Mark,          // A size of the scratch list.
  Temporary,     // A slot that only the compiler uses, and that holds what it has put there.
  MaybeMatch,    // A match slot, or undef.
  Glob,          // A glob or a reference to one.
  Pattern,       // A compiled pattern.
  MaybePattern,  // Or undef.
  Key,           // Of an array or a hash. A hash's, if it is a constant, has a cell after it: where it was last found.

  // Constants.
  Field,  // A Key that is a string.
  Name,
  Sub,
  Builtin,
  CharacterMap,
  Class,
  Limits,       // Of a signature.
  Method,       // A name, and a cell for a MethodCache.
  SuperMethod,  // The same, and then the name without SUPER::.
  Modifiers,    // PatternFlags, and a cell for the pattern that was last compiled.
  Cache,        // Only a cell.
};

constexpr bool is_read(Role role) { return role >= Role::In; }
constexpr bool is_run(Role role) { return role == Role::Run || role == Role::FullRun; }

// What an op may do beyond reading and writing its operands. To assign to a variable may always run Perl.
struct Effect {
  enum : std::uint8_t {
    Pure = 0,
    Fails = 1 << 0,     // If only for want of memory.
    Parks = 1 << 1,     // The thread may stop in it, while others run.
    RunsPerl = 1 << 2,  // From C++: a tie, an overload, a hook.
    Calls = 1 << 3,     // A sub or a unit that the program names.
    Leaves = 1 << 4,    // The next op may be another frame's. Its handler gives that op, or null.
    Stops = 1 << 5,     // The next op is never the one after it.
    Scratch = 1 << 6,   // It changes the length of the scratch list, whatever its flags.
    Perl = Fails | Parks | RunsPerl,
  };
};

struct Op {
  enum Flag : std::uint32_t {
    WantMask = 3,      // A Want, or WantOfCaller.
    WantOfCaller = 3,  // Whatever the running sub's caller wants; the results go to the scratch list.

    // Of the result.
    Assigns = 1 << 2,     // `a` is a variable: a box there is written through, not replaced.
    Aliases = 1 << 3,     // It gives boxes rather than copies.
    Places = 1 << 4,      // It gives arguments (arguments.hpp) rather than copies.
    AssignedTo = 1 << 5,  // What it gives is about to be assigned to.
    Returned = 1 << 6,    // That is so only if the result of the running lvalue sub is.
    Discarded = 1 << 7,   // An operator is in void context, which its overloading can tell.

    // Of the operands.
    Takes = 1 << 8,  // The value is a temporary that is not needed again.
    TakesLeft = 1 << 9,
    TakesRight = 1 << 10,
    Modifies = 1 << 11,     // op=: `a` is also the left operand.
    InScratch = 1 << 12,    // The run is in the scratch list.
    Spreads = 1 << 13,      // Some of the run may be Spread.
    PassesBoxes = 1 << 14,  // What it calls is given the variables themselves.
    NoHandle = 1 << 15,     // The first argument stands for a handle that was left out.

    // Of a container.
    OfHash = 1 << 16,
    Direct = 1 << 17,     // It is an array or hash variable, not a reference to one.
    Vivifies = 1 << 18,   // An undefined reference is given something to point to.
    OnlyBoxes = 1 << 19,  // With Vivifies: the reference has been computed, and is a variable only if it is boxed.

    Negated = 1 << 20,    // A jump is taken when its test does not hold.
    Localizes = 1 << 21,  // What it changes is put back when the scope is left.
    Descending = 1 << 22,

    // A pattern's modifiers.
    Global = 1 << 23,         // g
    KeepsPosition = 1 << 24,  // c
    Once = 1 << 25,           // o
    ReturnsCopy = 1 << 26,    // r
  };
  bool has(unsigned any_of) const { return flags & any_of; }
  std::array<Operand, 4> operands() const { return {a, b, c, d}; }

  OpCode code;
  std::uint16_t entry = 0;  // Where the standard loop goes for it: see ops/specializations.hpp.
  std::uint32_t flags = 0;
  Operand a = 0, b = 0, c = 0, d = 0;
  std::uint32_t site = 0;  // In Body::sites.
  Overload operation = Overload::Fallback;
  Variant variant = Variant::Standard;
  char sigil = 0;
};
static_assert(sizeof(Op) == 32);

inline bool catches_error(const Op& op) { return op.code == OpCode::catch_error || op.code == OpCode::set_error; }

// One row of the table.
struct OpInfo {
  bool has(unsigned any_effect) const { return effects & any_effect; }
  bool jumps() const { return roles[3] == Role::Jump; }

  std::string_view name;
  std::array<Role, 4> roles;
  std::uint32_t flags;  // All that it may have.
  std::uint8_t effects;
  std::string_view description;
};
extern const OpInfo op_table[];
extern const std::size_t op_count;
inline const OpInfo& info_of(OpCode code) { return op_table[static_cast<std::size_t>(code)]; }

// The effects again, for the run loop to know as it is compiled.
constexpr std::uint8_t effects_of(OpCode code) {
  struct Table : Effect {
    static constexpr std::uint8_t at(std::size_t index) {
      constexpr std::uint8_t effects[] = {
#define OP(name, operands, flags, effects, ...) effects,
#include "vm/bytecode/op_table.def"
#undef OP
      };
      return effects[index];
    }
  };
  return Table::at(static_cast<std::size_t>(code));
}

}  // namespace skein
