// A Frame is one call of compiled Perl. It is on the heap with its slots after it, so a Perl call never recurses in
// C++, and a parked thread is only its frames.
#pragma once

#include "vm/bytecode/body.hpp"
#include "vm/exec/interpreter.hpp"
#include "vm/exec/machine.hpp"

namespace skein {

class Frame final : public Continuation {
 public:
  // A call that has not started, with no arguments and nothing to return to. `code` has a compiled routine.
  [[gnu::always_inline]] static Ref<Frame> make(Code& code, Want want) {
    auto& body = static_cast<Body&>(*code.routine);
    Frame* frame = body.spare_frames;
    if (frame) [[likely]] {
      body.spare_frames = frame->next_spare_;
      --body.spare_count;
      frame->refs = 1;
    } else {
      frame = allocate(body);
    }
    new (&frame->code_) Ref<Code>(code);  // It was null.
    frame->set_base(Space::Capture, code.captures().data());
    frame->pc = body.ops.data();
    frame->want = want;
    Machine& vm = machine();
    if ((vm.budget -= body.toll) <= 0) [[unlikely]]
      vm.diversion = Machine::diverted;
    return Ref<Frame>::adopt(frame);
  }
  // The same, with `arguments` as its @_.
  static Ref<Frame> make(Code& code, Want want, Array& arguments);
  // Reads or aliases an argument run, which must stay where it is until the call is over.
  [[gnu::always_inline]] void pass(Values run) {
    arguments = run;
    shifted = 0;
    if (body.arguments == Body::Arguments::Array) build_argument_array();
  }

  bool eval(Interpreter& interpreter) override;
  Stop run(Interpreter& interpreter, Budget& budget) override;
  void setr(Values results) override;
  Scope lexical() override;
  Scope dynamic_variables() override;
  bool foresee_failure(const Value& error) override;
  Handler catcher() override;
  Handler control(const PendingUnwind& jump) override;
  void land(const Handler& handler) override;
  void abandon() override;
  Ref<Continuation> copy(ChainCopy& chain) override;
  void dispose() override;

  [[gnu::always_inline]] Value& operator[](Operand operand) const {
    return *reinterpret_cast<Value*>(bases_[static_cast<std::size_t>(space_of(operand))] + operand);
  }
  // The same, for an operand whose space is known.
  Value& slot(Operand operand) { return *reinterpret_cast<Value*>(reinterpret_cast<char*>(slots()) + operand); }
  const Value& constant(Operand operand) const {
    return *reinterpret_cast<Value*>(bases_[static_cast<std::size_t>(Space::Constant)] + operand);
  }
  Value& cell_after(Operand operand) const { return const_cast<Value*>(&constant(operand))[1]; }  // A cache.
  Value* slots() { return reinterpret_cast<Value*>(this + 1); }
  // Newest first, which is the order in which perl destroys variables.
  [[gnu::always_inline]] static void clear(Value* first, Value* end) {
    while (end != first) (--end)->clear();
  }

  void bind_fields(Value* first) { set_base(Space::Field, first); }

  Code& code() const { return *code_; }
  const Site& site() const { return body.sites[pc->site]; }
  const Region& region() const { return body.regions[site().region]; }
  // The variable itself, for `eval STRING` or `lexical`. Undef if it is not available.
  Value share_variable(const Variable& declaration);

  // Undoes the `local`s and runs the `defer`s of a region and those inside it.
  void restore(const Region& region);
  // What a return does first. Afterwards the frame holds nothing but its scratch list.
  [[gnu::always_inline]] void finish() {
    if (has_saves) [[unlikely]]
      restore_all();
    clear(slots(), slots() + body.slot_count);
  }
  // Makes `callee` current, with this frame to return to.
  [[gnu::always_inline]] const Op* enter(Ref<Frame> callee) {
    Frame& next = *callee;
    new (&next.back_) Ref<Continuation>(thread_state().interpreter->go_to(std::move(callee)));  // It was null.
    return next.pc;
  }
  // Makes the continuation that it returns to current. That may be the end of this frame.
  [[gnu::always_inline]] void leave() {
    Counted* self = thread_state().interpreter->go_to(std::move(back_)).leak_counted();
    if (--self->refs == 0) recycle();
  }
  Continuation* caller() const { return back_.get(); }
  const Ref<Array>& own_arguments() const { return own_arguments_; }

  Want want = Want::Void;
  bool has_saves = false;     // It may own Saved records.
  bool gives_boxes = false;   // An lvalue sub whose caller wants the variables themselves.
  std::uint32_t shifted = 0;  // How many of `arguments` have been shifted off.
  const Op* pc = nullptr;     // The op that is running, waiting for a call's results, or next to run.
  Body& body;
  Values arguments;  // The whole run that was passed, for @DB::args too.
  List scratch;      // Lists of unknown length. Empty between statements, unless they are inside a list.

 private:
  friend struct FieldOffsets;
  explicit Frame(Body& compiled);
  ~Frame() override = default;
  friend class Body;
  static constexpr std::uint32_t most_spares = 128;

  static Frame* allocate(Body& body);
  void free();
  [[gnu::always_inline]] void recycle() {
    const Ref<Code> code = std::move(code_);  // The Body may go with it.
    if (own_arguments_) [[unlikely]]
      own_arguments_ = nullptr;
    gives_boxes = false;
    if (body.spare_count == most_spares) [[unlikely]]
      return free();
    ++body.spare_count;
    next_spare_ = std::exchange(body.spare_frames, this);
  }
  void set_base(Space space, Value* first) {
    bases_[static_cast<std::size_t>(space)] = reinterpret_cast<std::uintptr_t>(first) - static_cast<std::size_t>(space);
  }
  void build_argument_array();
  void copy_arguments(Frame& twin, ChainCopy& chain) const;
  void move_place(Value& place, Frame& twin);
  void restore_all();
  void leave_regions(std::uint32_t target);

  std::array<std::uintptr_t, space_count> bases_{};  // For each Space, its address less its number.
  Ref<Code> code_;
  Ref<Array> own_arguments_;  // Holds the run, if no caller does.
  Frame* next_spare_ = nullptr;
};

// Null if the link is, or is of another kind.
[[gnu::always_inline]] inline Frame* as_frame(Continuation* link) {
  return link && link->is_frame_ ? static_cast<Frame*>(link) : nullptr;
}

// The innermost Frame of the running thread, or null.
Frame* current_frame();

}  // namespace skein
