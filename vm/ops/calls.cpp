#include "vm/ops/calls.hpp"

#include "vm/exec/chain_walk.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/exec/native.hpp"
#include "vm/exec/saved.hpp"
#include "vm/ops/lvalues.hpp"
#include "vm/semantics/dereference.hpp"
#include "vm/semantics/methods.hpp"
#include "vm/semantics/signatures.hpp"

namespace skein {

void Frame::setr(Values results) { pc = op::receive(*this, results); }

namespace op {
namespace {

void expand(const Op* op, Frame& frame, Passing passing) {
  if (op->has(Op::InScratch) && op->has(Op::Spreads)) expand_spreads(frame.scratch, mark_at(op->b, frame), passing);
}

Next stop_at(const Op* next, Frame& frame) {
  frame.pc = next;
  thread_state().must_stop = true;
  return {nullptr, frame};
}

[[gnu::noinline]] Next deliver_results(Call& call, const Op* op, Frame& frame) {
  if (call.outcome() == Call::Outcome::Delegate) {
    enter_chain(*thread_state().interpreter, call.result.as<Continuation>());
    return resume();
  }
  const bool gives_one = call.has_result || !op->has(Op::WantMask);
  if (call.results.size() > long_list && !gives_one && call.wants_list()) [[unlikely]] {
    drop_run(op, frame);
    frame.scratch.take_all(call.results);
    return call.outcome() == Call::Outcome::Finished ? Next(op + 1, frame) : stop_at(op + 1, frame);
  }
  const Op* next = gives_one ? receive(frame, std::move(call.result)) : receive(frame, Values(call.results));
  return call.outcome() == Call::Outcome::Finished ? Next(next, frame) : stop_at(next, frame);
}

// For call sites that see several classes: what any of them has found lately, by the addresses of the two names.
struct RecentMethods : Object {
  struct Entry {
    const String* name;
    MethodCache::Found found;
    Dependencies::Stamp stamp;
  };
  // Calls by a class's name are kept apart from those on its objects, since a handle of that name would come first.
  Entry& entry_for(const String& package, const String& name, bool is_on_object) {
    constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
    const auto mixed =
        (reinterpret_cast<std::uintptr_t>(&package) * 31 + reinterpret_cast<std::uintptr_t>(&name)) * odd;
    return entries[is_on_object][mixed >> (64 - index_bits)];
  }

  static constexpr int index_bits = 8;
  std::array<std::array<Entry, 1 << index_bits>, 2> entries{};
};

// Whether the method's name is a constant, which is interned, and means the same at any call site.
bool is_plain_name(const Op* op, const Value& method) {
  return op->code == OpCode::call_method && !method.as_string().is_utf8();
}

Code* find_cacheable(const Op* op, Frame& frame, Stash& package, String& name) {
  Code* found = op->code == OpCode::call_super_method
                    ? frame.site().package->find_super_method((&frame[op->d])[2].as_string())
                    : package.find_method(name);
  return found && found->is_defined() ? found : nullptr;
}

}  // namespace

List call_with_array(Code& code, Array& arguments, Want want) {
  List aliases;
  alias_elements(arguments, aliases);
  return skein::call(code, aliases, want);
}

const Op* transfer_with_array(Code& code, Ref<Array> arguments, Want want) {
  List copies;
  copy_elements(*arguments, copies);
  arguments = nullptr;
  call_in_place(code, copies, want);
  return thread_state().must_stop ? nullptr : resume();
}

// Closures and threads share a Body, so its count of frames only says when the calls are worth counting.
void check_recursion(Code& code) {
  constexpr std::uint32_t deep = 100;
  if (static_cast<Body&>(*code.routine).frames_made != deep - 1 || !warning_enabled(Warning::Recursion)) return;
  std::uint32_t depth = 1;
  for (const Frame& frame : frames_from(current_continuation())) depth += &frame.code() == &code;
  if (depth < deep) return;
  warn(Warning::Recursion, code.name ? "Deep recursion on subroutine \"" + code.full_name() + "\""
                                     : "Deep recursion on anonymous subroutine");
}

const Op* receive(Frame& frame, Values results) {
  const Op* op = frame.pc;
  if (want_of(op, frame) != Want::List) return receive(frame, results.empty() ? Value() : std::move(results.back()));
  drop_run(op, frame);
  frame.scratch.take(results);
  return op + 1;
}

const Op* invoke_unusual(Code& code, const Op* op, Frame& frame) {
  const Ref<Code> held = code;  // Reading a tied array runs Perl.
  const auto& body = static_cast<Body&>(*code.routine);
  if (op->has(Op::AssignedTo) && !body.is_lvalue) check_lvalue_call(code, op, frame);
  expand(op, frame, body.arguments >= Body::Arguments::Forwarded ? Passing::Aliases : Passing::Copies);
  if (!code.routine || code.routine->form != Routine::Form::Compiled) return call_slow(op, frame);
  before_new_frame(code);
  return enter(code, op, frame);
}

const Op* enter_new_frame(Code& code, const Op* op, Frame& frame) {
  check_recursion(code);
  return enter(code, op, frame);
}

const Op* call_slow(const Op* op, Frame& frame) { return invoke(*callable(load(frame[op->d])), op, frame); }

Code* recent_method(const Op* op, Frame& frame, const Value& invocant) {
  const Value& method = peek(frame[op->d]);
  const Stash* package = invocant.blessed();
  if (!(package || invocant.is_string()) || !is_plain_name(op, method)) return nullptr;
  const String& class_name = package ? *package->name : invocant.as_string();
  const RecentMethods::Entry& recent =
      machine().state<RecentMethods>().entry_for(class_name, method.as_string(), package);
  const bool is_same = recent.name == &method.as_string() && machine().dependencies.holds(recent.stamp) &&
                       (package ? recent.found.package == package : recent.found.package->name.get() == &class_name);
  return is_same ? frame.cell_after(op->d).as<MethodCache>().remember(recent.found) : nullptr;
}

// A handle's methods get a reference to its glob, however it was named.
FoundMethod find_method_for(Value& first, const Value& invocant, String& name) {
  if (Glob* handle = invocant.is_reference() ? nullptr : handle_invocant(invocant)) first = Value::reference(*handle);
  return look_for_method(invocant, name);
}

const Op* call_method_slow(const Op* op, Frame& frame) {
  Value& first = run_of(op, frame)[0];
  const Value invocant = read_argument(first), method = load(frame[op->d]);
  if (method.is(Tag::CodeRef)) return invoke(*callable(method), op, frame);
  const Ref<String> name = to_string(method);
  Stash* package = invocant.is_string() ? machine().find_stash(invocant.as_string()) : invocant.blessed();
  if (package && op->code != OpCode::call_dynamic_method) {
    Value& cell = frame.cell_after(op->d);
    if (!cell.is_defined()) cell = Value::object(make<MethodCache>());
    auto& cache = cell.as<MethodCache>();
    const bool is_cached = (cache.latest.package == package || op->code == OpCode::call_super_method) &&
                           machine().dependencies.holds(cache.stamp);
    Code* found = is_cached ? cache.latest.code : nullptr;
    if (!found && (invocant.is_reference() || (invocant.as_string().size() > 0 && !handle_invocant(invocant))))
      found = find_cacheable(op, frame, *package, *name);
    if (found) {
      cache.remember({package, found});
      if (is_plain_name(op, method) && (invocant.is_reference() || &invocant.as_string() == package->name.get()))
        machine().state<RecentMethods>().entry_for(*package->name, *name, invocant.is_reference()) = {
            &machine().intern(*name), cache.latest, cache.stamp};
      return invoke(*found, op, frame);
    }
  }
  const FoundMethod found = find_method_for(first, invocant, *name);
  return found.code ? invoke(*found.code, op, frame).op : fail_op(found.complaint);
}

const Op* call_super_method(const Op* op, Frame& frame) { return call_method(op, frame); }

const Op* call_dynamic_method(const Op* op, Frame& frame) {
  const Value& method = peek(frame[op->d]);
  const bool is_plain_sub = method.is(Tag::CodeRef) && method.as<Code>().routine && !method.referent().blessed_into;
  return is_plain_sub ? invoke(method.as<Code>(), op, frame).op : call_method_slow(op, frame);
}

// A constant, an lvalue call, a native that wants aliases, or arguments that take some reading.
[[gnu::noinline]] static Next call_native_slow(Code& code, const Op* op, Frame& frame) {
  const Ref<Code> held = code;
  if (op->has(Op::AssignedTo)) check_lvalue_call(code, op, frame);
  if (code.routine->form == Routine::Form::Constant) {
    const auto& constant = static_cast<const ConstantRoutine&>(*code.routine);
    if (!constant.is_list && constant.values.size() == 1) return receive(frame, load(constant.values[0]));
    return receive(frame, skein::call(code, {}, want_of(op, frame)));
  }
  const Ref<Native> native = static_cast<Native&>(*code.routine);
  const Passing passing = native->arguments == Native::Arguments::Aliased ? Passing::Aliases : Passing::Copies;
  expand(op, frame, passing);
  if (passing == Passing::Aliases) resolve_arguments(run_of(op, frame), passing);
  else
    for (Value& argument : paced(run_of(op, frame))) resolve_argument(argument);
  if (code.routine.get() != native.get()) return call_slow(op, frame);  // Reading a tied argument has redefined it.
  return run_native(code, op, frame, run_of(op, frame));
}

Next call_native(Code& code, const Op* op, Frame& frame) {
  if (code.routine->form != Routine::Form::Native || op->has(Op::AssignedTo) ||
      static_cast<Native&>(*code.routine).arguments != Native::Arguments::Copied)
    return call_native_slow(code, op, frame);
  const Values run = run_of(op, frame);
  if (run.size() > undivided_work) [[unlikely]]
    return call_native_slow(code, op, frame);
  for (Value& argument : run)
    if (!resolve_at_once(argument)) [[unlikely]]
      return call_native_slow(code, op, frame);
  const Ref<Code> held = code;
  const Ref<Routine> native = *code.routine;
  return run_native(code, op, frame, run);
}

Next conclude(Call& call, const Op* op, Frame& frame) {
  if (call.outcome() == Call::Outcome::Transfer) return resume();
  if (call.outcome() == Call::Outcome::Unwind) return go_on_unwinding();
  if (call.outcome() == Call::Outcome::Retry) return stop_at(op, frame);
  if (call.outcome() == Call::Outcome::Pause && !op->has(Op::WantMask | Op::InScratch)) return stop_at(op + 1, frame);
  return deliver_results(call, op, frame);
}

const Op* call_sharing(const Op* op, Frame& frame) {
  const Ref<Code> code = callable(load(frame[op->d]));
  const Ref<Array> arguments = array_operand(op, frame[op->b]);
  if (op->has(Op::AssignedTo)) check_lvalue_call(*code, op, frame);
  if (transfers_control(*code)) return transfer_with_array(*code, arguments, want_of(op, frame));
  if (code->routine->form != Routine::Form::Compiled)
    return receive(frame, call_with_array(*code, *arguments, want_of(op, frame)));
  before_new_frame(*code);
  Ref<Frame> callee = Frame::make(*code, want_of(op, frame), *arguments);
  callee->gives_boxes = op->has(Op::Aliases);
  if (callee->body.arguments != Body::Arguments::Array) share_shifts(*callee, *arguments);
  return frame.enter(std::move(callee));
}

const Op* return_to_other(Frame& frame, Value&& result) {
  const Ref<Continuation> caller = frame.caller();
  const std::size_t count = frame.want != Want::Void;
  frame.leave();
  if (caller) caller->setr({&result, count});
  return nullptr;
}

const Op* return_values(Frame& frame, std::size_t mark) {
  List& results = frame.scratch;
  if (frame.body.is_lvalue) prepare_lvalue_results(frame, mark);
  if (frame.want == Want::Scalar && results.size() == mark) results.push({});
  frame.finish();
  if (Frame* waiting = as_frame(frame.caller()); waiting && mark == 0) [[likely]] {
    Frame& caller = *waiting;
    if (want_of(caller.pc, caller) == Want::List) {
      drop_run(caller.pc, caller);
      caller.scratch.take_all(results);
      frame.leave();
      return caller.pc + 1;
    }
    Value last = results.empty() ? Value() : results.pop();
    results.truncate(0);
    frame.leave();
    return receive(caller, std::move(last));
  }
  const Ref<Frame> self = frame;
  const Ref<Continuation> caller = frame.caller();
  frame.leave();
  if (caller) caller->setr(frame.want == Want::Scalar ? results.from(results.size() - 1) : results.from(mark));
  return resume();
}

const Op* vivify_argument(const Op* op, Frame& frame) {
  Value fresh = Value::reference(new_cell(op->sigil).referent());
  if (const std::size_t index = frame.shifted + op->b; index < frame.arguments.size())
    alias_argument(frame.arguments[index]).as<Scalar>().set(fresh);
  return put(op, frame, std::move(fresh));
}

void unpack_rest_of_arguments(const Op* op, Frame& frame, std::size_t scalars) {
  const std::size_t mark = frame.scratch.size();
  Pace pace;
  for (std::size_t index = frame.shifted + scalars; index < frame.arguments.size(); ++index, pace.step())
    frame.scratch.push(argument_at(frame, index));
  unpack_rest(op->sigil, (&frame.slot(op->a))[scalars], frame.scratch.from(mark));
  frame.scratch.truncate(mark);
}

const Op* push_arguments(const Op* op, Frame& frame) {
  Pace pace;
  for (std::size_t index = frame.shifted; index < frame.arguments.size(); ++index, pace.step())
    frame.scratch.push(op->has(Op::Places) ? frame.arguments[index] : argument_at(frame, index));
  return op + 1;
}

// The pairs of a slurpy hash are counted here too.
const Op* refuse_arguments(const Op* op, Frame& frame) {
  check_argument_count(frame, frame[op->b].as_int(), frame[op->c].as<Array>());
  return op + 1;
}

}  // namespace op
}  // namespace skein
