// Calls and returns. A call makes a Frame and points the interpreter at it; nothing recurses in C++.
#pragma once

#include "vm/exec/arguments.hpp"
#include "vm/exec/native.hpp"
#include "vm/ops/lists.hpp"
#include "vm/semantics/construction.hpp"
#include "vm/semantics/methods.hpp"

namespace skein::op {

const Op* call_slow(const Op* op, Frame& frame);
const Op* call_method_slow(const Op* op, Frame& frame);
FoundMethod find_method_for(Value& first, const Value& invocant,
                            String& name);  // `first` is the argument that it was read from.
Code* recent_method(const Op* op, Frame& frame, const Value& invocant);  // Null if it has to be looked for.
const Op* enter_new_frame(Code& code, const Op* op, Frame& frame);
Next call_native(Code& code, const Op* op, Frame& frame);
Next conclude(Call& call, const Op* op, Frame& frame);  // Whatever its outcome and its results.
const Op* refuse_arguments(const Op* op, Frame& frame);
const Op* invoke_unusual(Code& code, const Op* op, Frame& frame);
const Op* return_values(Frame& frame, std::size_t mark);
const Op* return_to_other(Frame& frame, Value&& result);
void unpack_rest_of_arguments(const Op* op, Frame& frame, std::size_t scalars);
const Op* vivify_argument(const Op* op, Frame& frame);
// A call with the array `arguments` as @_, of something that is not compiled Perl.
List call_with_array(Code& code, Array& arguments, Want want);
const Op* transfer_with_array(Code& code, Ref<Array> arguments, Want want);  // Of a native that `transfers_control`.
void check_recursion(Code& code);

// What a call site has found for the last three classes that it saw.
struct MethodCache : Object {
  struct Found {
    const Stash* package = nullptr;
    Code* code = nullptr;
  } latest, earlier, earliest;
  Dependencies::Stamp stamp;

  Code* remember(Found found) {
    if (machine().dependencies.renew(stamp)) latest = earlier = found;
    earliest = std::exchange(earlier, latest);
    return (latest = found).code;
  }
};

inline bool has_spare_frame(const Code& code) { return static_cast<Body&>(*code.routine).spare_frames; }

// Recursion can only have got deeper than before if no frame is spare.
inline void before_new_frame(Code& code) {
  if (!has_spare_frame(code)) check_recursion(code);
}

// Completes the call op that `frame` is waiting at with one value.
[[gnu::always_inline]] inline const Op* receive(Frame& frame, Value&& result) {
  const Op* op = frame.pc;
  drop_run(op, frame);
  if ((op->flags & Op::WantMask) == static_cast<unsigned>(Want::Scalar)) return put(op, frame, std::move(result));
  if (op->has(Op::WantMask)) frame.scratch.push(std::move(result));
  return op + 1;
}
// The same with any number, which must not be in the frame's own scratch list.
const Op* receive(Frame& frame, Values results);

[[gnu::always_inline]] inline Next enter(Code& code, const Op* op, Frame& frame) {
  Ref<Frame> callee = Frame::make(code, want_of(op, frame));
  callee->gives_boxes = op->has(Op::Aliases);
  callee->pass(run_of(op, frame));
  Frame& entered = *callee;
  return {frame.enter(std::move(callee)), entered};
}

[[gnu::always_inline]] inline Next invoke(Code& code, const Op* op, Frame& frame) {
  if (code.routine->form != Routine::Form::Compiled) return call_native(code, op, frame);
  if (op->has(Op::Spreads | Op::AssignedTo)) return invoke_unusual(code, op, frame);
  if (!has_spare_frame(code)) [[unlikely]]
    return enter_new_frame(code, op, frame);
  return enter(code, op, frame);
}

[[gnu::always_inline]] inline Next call(const Op* op, Frame& frame) {
  const Value& callee = frame[op->d];
  Code* code = callee.is(Tag::Glob)            ? callee.as<Glob>().body->code.get()
               : peek(callee).is(Tag::CodeRef) ? &peek(callee).as<Code>()
                                               : nullptr;
  if (!code || !code->routine || code->has(Referent::OverloadsDeref)) [[unlikely]]
    return call_slow(op, frame);
  return invoke(*code, op, frame);
}

[[gnu::always_inline]] inline Next call_method(const Op* op, Frame& frame) {
  const Value& cell = frame.cell_after(op->d);
  if (!cell.is(Tag::Object)) [[unlikely]]
    return call_method_slow(op, frame);
  const Value& first = op->has(Op::InScratch) ? frame.scratch[mark_at(op->b, frame)] : frame.slot(op->b);
  const Value& invocant = peek(first.is(Tag::Place) ? *first.as_place() : first);
  const auto& cache = cell.as<MethodCache>();
  // A class's name is nearly always the one shared string, be it from a literal or from `ref`.
  const auto is_of = [&](const Stash* package) __attribute__((always_inline)) {
    return invocant.is_reference() ? invocant.referent().blessed_into == package
                                   : invocant.is_string() && &invocant.as_string() == package->name.get();
  };
  Code* code = !machine().dependencies.holds(cache.stamp) ? nullptr
               : is_of(cache.latest.package)              ? cache.latest.code
               : is_of(cache.earlier.package)             ? cache.earlier.code
               : is_of(cache.earliest.package)            ? cache.earliest.code
                                                          : nullptr;
  if (!code && !(code = recent_method(op, frame, invocant))) [[unlikely]]
    return call_method_slow(op, frame);
  return invoke(*code, op, frame);
}

// `run` is as the native wants it already.
[[gnu::always_inline]] inline Next run_native(Code& code, const Op* op, Frame& frame, Values run) {
  Call call(code, run, want_of(op, frame));
  static_cast<const Native&>(*code.routine).function(call);
  if (call.outcome() != Call::Outcome::Finished || !call.has_result) [[unlikely]]
    return conclude(call, op, frame);
  return {receive(frame, std::move(call.result)), frame};
}

// With PassesBoxes its native wants boxes; any other has been given plain values already.
[[gnu::always_inline]] inline Next call_builtin(const Op* op, Frame& frame) {
  if (op->has(Op::NoHandle)) run_of(op, frame)[0].overwrite(Value::absent());
  Code& code = frame[op->d].as<Code>();
  return op->has(Op::PassesBoxes) ? call_native(code, op, frame) : run_native(code, op, frame, run_of(op, frame));
}

[[gnu::always_inline]] inline const Op* bind_fields(const Op* op, Frame& frame) {
  const Value& invocant = frame[op->b];
  const Class& wanted = frame.constant(op->c).as<Class>();
  if (!invocant.is(Tag::ObjectRef) || !invocant.as<ClassObject>().type->derives_from(wanted)) [[unlikely]]
    refuse_invocant(frame.code(), wanted, invocant);
  frame.bind_fields(invocant.as<ClassObject>().fields().data());
  return op + 1;
}

[[gnu::always_inline]] inline Next return_one(Frame& frame, Value result) {
  frame.finish();
  frame.scratch.truncate(0);
  Frame* caller = as_frame(frame.caller());
  if (!caller) [[unlikely]]
    return return_to_other(frame, Value(std::move(result)));
  frame.leave();
  return {receive(*caller, std::move(result)), *caller};
}

[[gnu::always_inline]] inline Next return_value(const Op* op, Frame& frame) {
  return return_one(frame, consume(op, frame[op->b]));
}

// Most of these are `return f(...)`, where f gave one value.
[[gnu::always_inline]] inline Next return_list(const Op* op, Frame& frame) {
  const std::size_t mark = mark_at(op->b, frame);
  if (frame.scratch.size() != mark + 1 || frame.body.is_lvalue) return return_values(frame, mark);
  return return_one(frame, frame.scratch.pop());
}

[[gnu::always_inline]] inline Value argument_at(const Frame& frame, std::size_t index) {
  return index < frame.arguments.size() ? read_argument(frame.arguments[index]) : Value();
}

[[gnu::always_inline]] inline const Op* argument(const Op* op, Frame& frame) {
  const std::size_t index = frame.shifted + op->b;
  Value value =
      op->has(Op::Places) && index < frame.arguments.size() ? frame.arguments[index] : argument_at(frame, index);
  return op->sigil && !value.is_defined() ? vivify_argument(op, frame) : put(op, frame, std::move(value));
}

[[gnu::always_inline]] inline const Op* shift_argument(const Op* op, Frame& frame) {
  if (frame.shifted == frame.arguments.size()) return put(op, frame, {});
  const Value& first = frame.arguments[frame.shifted++];
  return put(op, frame, op->has(Op::Places) ? Value(first) : read_argument(first));
}

inline const Op* argument_count(const Op* op, Frame& frame) {
  return put(op, frame, frame.arguments.size() - frame.shifted);
}

[[gnu::always_inline]] inline const Op* check_signature(const Op* op, Frame& frame) {
  const std::int64_t count = frame[op->b].as_int();
  return count >= op->a && count <= op->d ? op + 1 : refuse_arguments(op, frame);
}

[[gnu::always_inline]] inline const Op* unpack_arguments(const Op* op, Frame& frame) {
  Value* variables = &frame.slot(op->a);
  const std::size_t scalars = op->d - (op->sigil != '$');
  for (std::size_t index = 0; index < scalars; ++index) {
    Value value = argument_at(frame, frame.shifted + index);
    if (variables[index].is_counted()) [[unlikely]]
      assign(variables[index], std::move(value));
    else variables[index].overwrite(std::move(value));
  }
  if (op->sigil == '$') return op + 1;
  unpack_rest_of_arguments(op, frame, scalars);
  return op + 1;
}

}  // namespace skein::op
