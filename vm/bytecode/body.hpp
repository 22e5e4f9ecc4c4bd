// This folder is compiled Perl at rest: the table of ops (op_table.def), the Body that holds them, its verifier and its
// dump. vm/compiler writes it and vm/ops runs it.
//
// Compiled Perl: the ops of one sub, file or eval, and the tables that go with them.
#pragma once

#include <memory>
#include <vector>

#include "vm/base/tally.hpp"
#include "vm/bytecode/op.hpp"
#include "vm/bytecode/variable.hpp"
#include "vm/object/pragmas.hpp"

namespace skein {

class Frame;
namespace jit {
class HotBody;
}

// A nested part of a Body. Entering one costs nothing: `die`, `next` and `goto` find their way from these tables.
struct Region {
  enum class Role : std::uint8_t {
    Block,
    Loop,
    Eval,      // eval BLOCK
    UnitEval,  // Round `eval STRING` or `do FILE`; `caller` shows the unit's frame instead.
    Try,
    Require,  // Sees a failure go by, to mark the file as failed.
    Given,
    When,
  };
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  Role role = Role::Block;
  bool has_saves = false;
  bool has_state = false;   // A loop that `goto` cannot enter, as its start would be skipped.
  bool sets_topic = false;  // A loop that `when` can belong to.
  std::uint32_t parent = none;
  std::uint32_t depth = 0;
  std::uint32_t site = 0;  // Where it starts.

  // To leave it: clear these variables, and its match slot.
  std::uint32_t first_slot = 0, end_slot = 0;
  std::uint32_t match_slot = none;

  // To land in it: clear the temporaries from here on, cut the scratch list back to this mark, and go to one of these
  // ops.
  std::uint32_t first_temporary = 0;
  Operand mark = 0;
  std::uint32_t last = 0;  // Also where a failure, a `break` or a `continue` lands.
  std::uint32_t next = 0, redo = 0;
  Ref<String> label;
};

class Body : public Routine {
 public:
  Body() : Routine(Form::Compiled) {}
  ~Body() override;

  std::vector<Op> ops;
  std::vector<Value> constants;  // With the cells in which ops keep their caches: see Role.
  std::vector<Site> sites;
  std::vector<Region> regions;  // The first is the whole body.
  std::vector<Operand> operand_lists;

  // A target for `goto`.
  struct Label {
    Ref<String> name;
    std::uint32_t op, first_temporary;
    Operand mark;
  };
  std::vector<Label> labels;

  // A frame's slots: the variables, then @_, then the match slots, then the temporaries.
  std::uint32_t slot_count = 0;
  std::vector<Ref<Variable>> slots;
  std::vector<Ref<Variable>> captures;
  std::vector<Ref<Variable>> fields;  // By number. Null for those that it does not use.
  std::uint32_t arguments_slot() const { return static_cast<std::uint32_t>(slots.size()); }

  enum class Arguments : std::uint8_t {
    Unused,
    Viewed,     // Every read of @_ comes before any side effect, so they read the caller's argument run in place.
    Forwarded,  // The same, and some are passed on to another call, which may write to them.
    Array,      // @_ is built, with its aliases.
  } arguments = Arguments::Unused;
  enum class Role : std::uint8_t { Sub, Program, File, Eval } role = Role::Sub;
  bool is_lvalue = false;
  bool is_always_true = false;  // A file under the feature module_true.
  Ref<String> source;           // For `caller`: the text of an eval, or the name that a file was required by.

  void count_memory();  // Once it is complete.
  Tally tally;

  // Variables that were made at compile time, for the first frame to adopt.
  std::vector<std::pair<std::uint32_t, Value>> adoptions;

  // What a call takes from the budget. The scheduler raises it to hear of calls: see scheduler/core/monitors.hpp.
  std::int32_t toll = 1;
  Ref<Object> monitor_entry;

  // Finished frames, kept with their scratch lists for the next call.
  Frame* spare_frames = nullptr;
  std::uint32_t spare_count = 0;
  std::uint32_t frames_made = 0;  // Less those that have been freed.
  bool is_running() const { return frames_made > spare_count; }

  // These belong to vm/jit.
  const void* native_start = nullptr;  // For a frame that has just been made, and has no @_ to build.
  std::uintptr_t native_ways = 0;      // See jit::Ways. Zero if it has never been compiled.
  std::uint32_t heat = 0;              // How often the budget has run out in it.
  std::shared_ptr<jit::HotBody> hot;
};

// Where a sub finds one of its variables.
inline Operand operand_of(const Variable& variable) {
  using enum Variable::Storage;
  return operand_at(variable.storage == Slot    ? Space::Slot
                    : variable.storage == Field ? Space::Field
                                                : Space::Capture,
                    variable.index);
}

// Another Code for the same routine, with the same name and attributes.
Ref<Code> copy_without_captures(const Code& code);

}  // namespace skein
