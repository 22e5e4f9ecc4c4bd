// Reading, testing and writing Values in x86-64, with what is known of each slot so that nothing is tested twice.
//
// An op makes all its guards before it changes anything, since a guard that fails starts the op again some other way.
// rax, rcx and rdx are for use within one of these functions, or between two.
#pragma once

#include <functional>
#include <map>

#include "vm/jit/offsets.hpp"
#include "vm/jit/registers.hpp"
#include "vm/jit/tags.hpp"

namespace skein::jit {

// What holds of one of the frame's slots, captures or fields, or of $_. Only this frame's ops, and handlers, can change
// it.
struct Fact {
  bool implies(const Fact& other) const { return tags.within(other.tags) && !(other.lacked_flags & ~lacked_flags); }
  bool operator==(const Fact&) const = default;

  Tags tags = tags::any;
  std::uint32_t lacked_flags = 0;  // By the container that it refers to.
};
using Knowledge = std::vector<Fact>;

// Where a Value is.
struct Cell {
  x86::Mem bits() const { return x86::qword_ptr(base, offset); }
  x86::Mem tag() const { return x86::byte_ptr(base, offset + At::tag); }

  x86::Gp base;
  std::int32_t offset = 0;
  int index = -1;                   // In the Knowledge, if it is there.
  Fact fact{};                      // If it is not.
  const Value* constant = nullptr;  // A number or undef, which needs no address.
};

// A Value in registers. It has `bits`, `real` or `immediate`, and a `tag` if it may have one of several.
struct Datum {
  Tags tags;
  x86::Gp bits{}, tag{};
  x86::Xmm real{};
  std::optional<std::int32_t> immediate{};
};

class Emitter {
 public:
  Emitter(asmjit::CodeHolder& code, const Body& translated, const Gates& shared_gates);
  virtual ~Emitter() = default;

  virtual Label miss() = 0;  // Where the running op goes if a guard fails.
  // Emits something after all the rest, out of the way of the usual path.
  Label aside(std::function<void()> emit);

  x86::Mem literal(std::uint64_t bits);

  x86::Gp new_register() { return general_.take(); }
  x86::Xmm new_real_register() { return real_.take(); }
  void keep(const Datum& datum);  // Its registers, for as long as if they were new.

  Cell cell(Operand operand);
  Tags tags_of(const Cell& cell) const { return cell.index < 0 ? cell.fact.tags : known_[cell.index].tags; }
  // Those that an operand is likely to have through its box.
  Tags likely_tags(Operand operand, const Shape& seen) const;

  void guard(Cell& cell, Tags allowed);
  // Of a run of slots, but for those whose bit is set and those that are known to be counted.
  void guard_uncounted(Operand first, int count, std::uint64_t exceptions);
  void guard_flags(x86::Gp referent, unsigned excluded);
  // What a Place or a Box leads to, as far as one has been seen. The guard that follows has to exclude any other.
  Cell through_place(Cell cell, Tags seen);
  Cell through_box(Cell cell, Tags seen);
  Cell read(Operand operand, const Shape& seen) { return through_box(cell(operand), seen.outer); }
  // Where an assignment to the slot can simply replace the value: see op::unguarded.
  Cell variable(Cell cell, const Shape& seen);
  // The same for the running op's result, by its flag Assigns.
  Cell target(const Shape& seen);
  // The array or hash that a cell refers to.
  x86::Gp container(Cell cell, Tag tag, unsigned excluded);

  // These registers may be shared, and must not be changed.
  x86::Gp bits(const Cell& cell);
  x86::Xmm real(const Cell& cell);  // Of a Num, or of an Int that a double holds exactly.
  std::optional<std::int32_t> immediate(const Cell& cell) const;

  // A plain value, which has to be `retain`ed to be a copy.
  Datum plain(Cell cell, Tags seen, Tags allowed = tags::plain);
  Datum fetch(const Cell& cell);  // Whatever is there.
  void retain(const Datum& datum);
  void release(const Datum& datum);
  void store(Cell& cell, const Datum& datum);  // It releases what was there.
  void clear(Cell& cell);
  void discard(Cell& cell);     // Clears it, unless that makes no difference.
  void mark_moved(Cell& cell);  // Its Datum now has the count.

  x86::Assembler as;
  const Body& body;
  const Gates& gates;
  const Op* op = nullptr;  // The one that is being translated.

 protected:
  // The variables that stay in registers from one turn of a loop to the next.
  struct Carried {
    std::vector<RegisterCache<x86::Gp>::Copy> general;
    std::vector<RegisterCache<x86::Xmm>::Copy> real;
  };
  Carried variables_in_registers() const;
  void bring(const Carried& carried);  // Into those registers.

  void adopt(const Knowledge& knowledge);  // No register then holds anything.
  void assume(const Carried& carried);
  void emit_asides();

  Knowledge known_;
  bool may_divert_ = false;      // The op may have queued a destructor.
  bool is_unreachable_ = false;  // It has had a guard that cannot hold.

 private:
  Fact& fact_of(Cell& cell) { return cell.index < 0 ? cell.fact : known_[cell.index]; }
  int index_for(Operand operand) const;
  const Value* immediate_constant(Operand operand) const;
  Cell follow(Cell cell, Tags seen, Tag link, unsigned excluded_flags);
  void write(Cell& cell, const Datum& datum);
  template <class Action>
  void if_counted(Tags possible, const asmjit::Operand& tag, const Action& action);
  void count_down(x86::Gp cell, Tags possible);

  RegisterCache<x86::Gp> general_;
  RegisterCache<x86::Xmm> real_;
  std::vector<std::pair<Label, std::function<void()>>> asides_;
  std::map<std::uint64_t, Label> literals_;
};

}  // namespace skein::jit
