// `require`, `do FILE` and `eval STRING`: each compiles a unit and calls it like a sub.
#include "vm/exec/loading.hpp"

#include <algorithm>
#include <ranges>

#include "vm/exec/ops/handler.hpp"

namespace skein::op {
namespace {

bool is_in_sub(Frame& frame) {
  Continuation* current = &frame;
  while (current && current->is_frame() && static_cast<Frame*>(current)->body.role == Body::Role::Eval)
    current = current->back();
  const auto* sub = current && current->is_frame() ? static_cast<Frame*>(current) : nullptr;
  return sub && sub->body.role == Body::Role::Sub && !(sub->code().name && is_special_block(sub->code().name->view()));
}

bool is_debugger_sub(const Frame& frame) {
  return frame.body.role == Body::Role::Sub && frame.code().package && frame.code().package->name->view() == "DB";
}

// An eval in a sub of the package DB sees the variables of the first caller outside it, and those of that one's file.
// Gives the newest of some declarations that stand for them, or null.
Ref<Variable> debugged_variables(Frame& debugger) {
  Scope scope;
  const String* file = nullptr;
  for (Continuation* current = &debugger; current; current = current->back()) {
    auto* frame = current->is_frame() ? static_cast<Frame*>(current) : nullptr;
    if (!frame || is_debugger_sub(*frame)) continue;
    if (file && (frame->body.role == Body::Role::Sub || frame->site().file->view() != file->view())) continue;
    file = frame->site().file.get();
    std::ranges::move(frame->lexical(), std::back_inserter(scope));
  }
  Ref<Variable> newest;
  for (const auto& [name, reference] : scope | std::views::reverse) {
    if (name[0] == '*') continue;
    Ref<Variable> variable = make<Variable>(name, Variable::Storage::Capture);
    variable->cell = reference.is(Tag::ScalarRef) ? alias(reference.as<Scalar>()) : reference;
    variable->previous = std::exchange(newest, variable);
  }
  return newest;
}

}  // namespace

// With Alternate it is `do`; with Negated, `no VERSION`.
const Op* find_file(const Op* op, Frame& frame) {
  const Value name = load(frame[op->b]);
  const bool is_do = op->has(Op::Alternate);
  Ref<PendingUnit> found;
  if (!is_do && (name.is_number() || name.is(Tag::Dual))) {
    check_perl_version(name, op->has(Op::Negated) ? Bound::Below : Bound::AtLeast);
  } else {
    const Ref<String> file = name.is_defined() ? to_string(name) : nullptr;
    if (!file || file->size() == 0)
      fail(is_do ? "Missing or undefined argument to do" : "Missing or undefined argument to require");
    std::string complaint;
    found = is_do ? find_for_do(*file, name) : find_required(*file, name, complaint);
    if (!complaint.empty()) return fail_op(complaint);
    if (!found && is_do) thread_variables().error = "";
    if (found) {
      thread_state().os_error = 0;
      // A file starts in the package that loads it, with none of its pragmas.
      found->site.package = frame.site().package;
      found->unit.site = &found->site;
    }
  }
  const bool has_unit = static_cast<bool>(found);
  put(op, frame, has_unit ? Value::object(std::move(found)) : is_do ? Value() : Value(true));
  return has_unit ? op + 1 : op + op->d;
}

// c holds the newest variable in scope. With Alternate it is `evalbytes`.
const Op* prepare_string(const Op* op, Frame& frame) {
  Ref<PendingUnit> pending = make<PendingUnit>();
  pending->request = op->has(Op::Alternate) ? to_bytes(frame[op->b]) : to_string(frame[op->b]);
  SourceUnit& unit = pending->unit;
  unit.origin = SourceUnit::Origin::Eval;
  unit.name = String::make("(eval " + std::to_string(++machine().eval_count) + ")");
  unit.text = pending->request->view();
  unit.site = &frame.site();
  if (op->has(Op::Alternate)) {
    unit.site = &(pending->site = frame.site());
    pending->site.pragmas.hints &= ~hint::utf8;
  }
  unit.is_characters = pending->request->is_utf8() && !unit.site->pragmas.has(hint::bytes);
  unit.ignores_utf8_pragma = !op->has(Op::Alternate) && unit.site->pragmas.has(Feature::UnicodeEval);
  unit.is_in_sub = is_in_sub(frame);
  unit.frame = &frame;
  unit.visible = frame[op->c].object_if<Variable>();
  if (is_debugger_sub(frame)) unit.visible = (pending->debugged = debugged_variables(frame)).get();
  return put(op, frame, Value::object(std::move(pending)));
}

const Op* run_unit(const Op* op, Frame& frame) {
  auto& pending = frame[op->b].as<PendingUnit>();
  if (pending.error.is_defined()) raise(pending.error);
  const Ref<Code> code = machine().compiler.compile(std::move(pending.unit));
  if (!code) return go_on_unwinding();
  auto& body = static_cast<Body&>(*code->routine);
  body.source = pending.request;
  return frame.enter(Frame::make(*code, want_of(op, frame), *array_operand(op, frame[op->d])));
}

// b is the unit, and c what it gave or died with.
const Op* finish_require(const Op* op, Frame& frame) {
  const Value name = frame[op->b].as<PendingUnit>().request;
  frame[op->b].as<PendingUnit>().loading = nullptr;
  Hash& loaded = machine().glob("INC").hash();
  if (!op->has(Op::Alternate)) {
    if (truth(frame[op->c])) return op + 1;
    remove(loaded, name);
    fail(to_utf8(name) + " did not return a true value");
  }
  store(loaded, name, {});
  const Value& error = frame[op->c];
  if (error.is_reference()) raise(error);
  StringBuilder message(to_string(error));
  message.append("Compilation failed in require");
  raise(with_location(message.string().text()));
}

}  // namespace skein::op
