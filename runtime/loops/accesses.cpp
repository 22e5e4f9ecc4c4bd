// For --explore=all: tells the guide what each op may share with other threads. It errs towards sharing.
#include <algorithm>

#include "runtime/loops/loops.hpp"
#include "scheduler/explore/guide.hpp"
#include "vm/bytecode/access.hpp"
#include "vm/exec/frame.hpp"
#include "vm/exec/native.hpp"
#include "vm/object/array.hpp"
#include "vm/ops/handler.hpp"

namespace skein {
namespace {

// They use nothing but their arguments.
constexpr std::array<std::string_view, 22> pure_builtins{
    "abs", "chr",  "cos",       "exp",     "hex",    "index", "int",     "lc",   "lcfirst", "log",     "oct",
    "ord", "pack", "quotemeta", "reverse", "rindex", "sin",   "sprintf", "sqrt", "uc",      "ucfirst", "unpack"};

class AccessLoop final : public RunLoop {
 public:
  explicit AccessLoop(Guide& guide) : guide_(guide) {}

 private:
  void before_op(Frame& frame) override {
    guide_.before_op();
    op_ = frame.pc;
    const OpInfo& info = info_of(op_->code);
    for (std::size_t index = 0; index < info.roles.size(); ++index) note_operand(frame, info.roles[index], index);
    if (op_->code == OpCode::argument || op_->code == OpCode::shift_argument || op_->code == OpCode::unpack_arguments ||
        op_->code == OpCode::push_arguments)
      for (const Value& argument : frame.arguments) note_item(argument, false);
    if (op_->code == OpCode::assign_list)
      for (const Value& target : frame.scratch.from(frame[op_->c].as_int())) note_item(target, true);
    if (op_->code == OpCode::iterate || op_->code == OpCode::next_item) note_target(frame[op_->b], false);
    if (op_->code == OpCode::call_builtin || info.has(Effect::Calls)) note_call(frame);
  }

  void note_operand(Frame& frame, Role role, std::size_t index) {
    const Operand operand = op_->operands()[index];
    if (role == Role::Pieces)
      for (const Operand piece : std::span(frame.body.operand_lists).subspan(operand, op_->c))
        note_box(frame[piece], false);
    if (role == Role::Run || role == Role::FullRun)
      for (const Value& item : op::run_of(op_, frame)) note_item(item, op_->has(Op::PassesBoxes));
    if (!is_value(role) || role == Role::Bound || (role == Role::Out && !op_->has(Op::Assigns | Op::Modifies))) return;
    const Value& slot = frame[operand];
    const bool writes = !only_reads(*op_, role);
    if (role == Role::Glob) return note_glob(slot, op_->code != OpCode::global && op_->code != OpCode::global_variable);
    const bool is_dereferenced =
        role == Role::InOut && peek(slot).is_reference() && op_->code != OpCode::place && op_->code != OpCode::box;
    if (space_of(operand) == Space::Field) note(&slot, writes && !is_dereferenced);
    note_box(slot, writes && !is_dereferenced, space_of(operand) == Space::Capture);
    if (is_dereferenced && (slot.is_box() || slot.counted()->refs > 1 || space_of(operand) != Space::Slot))
      note_target(peek(slot), writes && op_->code != OpCode::dereference);
    else if (is_dereferenced) note_aliases(slot, writes);
  }

  void note(const void* object, bool writes) {
    guide_.note_access(reinterpret_cast<std::uintptr_t>(object), writes, op_);
  }

  void note_box(const Value& slot, bool writes, bool is_captured = false) {
    if (slot.is_box() && (is_captured || slot.counted()->refs > 1)) note(slot.counted(), writes);
  }

  // An argument, or the target of an assignment.
  void note_item(const Value& item, bool writes) {
    if (item.is(Tag::Place)) note_box(*item.as_place(), writes, true);
    else if (item.is(Tag::ElementPlace)) note_target(*item.as_place(), writes);
    else if (item.is(Tag::Spread)) note(item.counted(), writes);
    else if (item.is_box()) note_box(item, writes);
    else if (writes) note_target(item, writes);
  }

  void note_glob(const Value& glob, bool writes) {
    if (!glob.is(Tag::Glob) && !glob.is(Tag::GlobRef)) return;
    // Each thread has its own $_, and its own `local` values.
    if (&glob.as<Glob>() == machine().topic.get() || op_->code == OpCode::local_variable ||
        op_->code == OpCode::local_for_loop || op_->code == OpCode::bind_global)
      return;
    const GlobBody& variables = *glob.as<Glob>().body;
    // Its scalar is boxed only when it has to be, and is then written to through the box.
    note(&variables, writes || (op_->code == OpCode::global_variable && op_->sigil == '$'));
    note_box(variables.scalar, writes, true);
  }

  void note_target(const Value& reference, bool writes) {
    if (!reference.is_reference() || reference.is(Tag::CodeRef)) return;
    note(reference.counted(), writes);
    note_aliases(reference, writes);
  }

  // An element may be another thread's variable too, as those of @_ are.
  void note_aliases(const Value& container, bool writes) {
    constexpr std::size_t most_elements = 256;
    if (container.is(Tag::ArrayRef) && container.as<Array>().size() <= most_elements)
      for (const Value& element : container.as<Array>()) note_box(element, writes);
    if (container.is(Tag::HashRef) && container.as<Hash>().size() <= most_elements)
      for (const Hash::Entry& entry : container.as<Hash>().entries()) note_box(entry.slot, writes);
  }

  // Null if it is not known yet.
  const Code* callee(Frame& frame) const {
    const Value& named = peek(frame[op_->d]);
    if (named.is(Tag::CodeRef)) return &named.as<Code>();
    if (named.is(Tag::Glob)) return named.as<Glob>().body->code.get();
    if (op_->code != OpCode::call_method) return nullptr;
    const Value& first = op::run_of(op_, frame)[0];
    Stash* const package = peek(first.is(Tag::Place) ? *first.as_place() : first).blessed();
    return package ? package->find_method(named.as_string().view()) : nullptr;
  }

  // A native that is given a reference may read all that it leads to, and a thread's methods can see or end anything.
  void note_call(Frame& frame) {
    const Code* const code = op_->code == OpCode::run_unit ? nullptr : callee(frame);
    if (code && code->routine && code->routine->form != Routine::Form::Native) return;
    const std::string name = code ? code->full_name() : "";
    const bool is_builtin = op_->code == OpCode::call_builtin;
    if (is_builtin && code && code->name && std::ranges::count(pure_builtins, code->name->view()) > 0) return;
    const bool has_run = is_run(info_of(op_->code).roles[1]);
    bool sees_all = name == "Skein::Thread::cancel" || name == "Skein::Thread::state";
    for (const Value& item : has_run&& code && !name.starts_with("Skein::") ? op::run_of(op_, frame) : Values()) {
      const Value& argument = peek(item.is(Tag::Place) ? *item.as_place() : item);
      if (is_builtin) note_target(argument, true);
      else sees_all |= argument.is(Tag::ArrayRef) || argument.is(Tag::HashRef);
    }
    guide_.note_access(RunLog::the_world, true, op_);
    if (sees_all) guide_.note_access(RunLog::everything, true, op_);
  }

  Guide& guide_;
  const Op* op_ = nullptr;
};

}  // namespace

std::unique_ptr<RunLoop> make_access_loop(Guide& guide) { return std::make_unique<AccessLoop>(guide); }

}  // namespace skein
