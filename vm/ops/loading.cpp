// `require`, `do FILE` and `eval STRING`: each compiles a unit and calls it like a sub.
#include "vm/loading/loading.hpp"

#include <algorithm>
#include <ranges>

#include "vm/exec/chain_walk.hpp"
#include "vm/exec/host.hpp"
#include "vm/loading/debugger.hpp"
#include "vm/ops/handler.hpp"

namespace skein::op {
namespace {

bool is_in_sub(Frame& frame) {
  Frame* sub = &frame;
  while (sub && sub->body.role == Body::Role::Eval) sub = as_frame(sub->back());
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
  for (Frame& frame : frames_from(&debugger)) {
    if (is_debugger_sub(frame)) continue;
    if (file && (frame.body.role == Body::Role::Sub || frame.site().file->view() != file->view())) continue;
    file = frame.site().file.get();
    std::ranges::move(frame.lexical(), std::back_inserter(scope));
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

Ref<String> file_name(const Value& name, std::string_view keyword) {
  Ref<String> file = name.is_defined() ? to_string(name) : nullptr;
  if (!file || file->size() == 0) fail("Missing or undefined argument to " + std::string(keyword));
  return file;
}

const Op* put_file(const Op* op, Frame& frame, Ref<PendingUnit> found, Value otherwise) {
  if (!found) {
    put(op, frame, std::move(otherwise));
    return op + op->d;
  }
  thread_state().os_error = 0;
  // A file starts in the package that loads it, with none of its pragmas.
  found->site.package = frame.site().package;
  found->unit.site = &found->site;
  return put(op, frame, Value::object(std::move(found)));
}

const Op* require_file_or_version(const Op* op, Frame& frame, Bound bound) {
  Value name = load(frame[op->b]);
  if (name.is_number() || name.is(Tag::Dual)) {
    check_perl_version(name, bound);
    return put_file(op, frame, nullptr, true);
  }
  std::string complaint;
  Ref<String> file = file_name(name, "require");
  RequireHooks hooks;
  if (hooks.begin(name)) file = to_string(name);
  Ref<PendingUnit> found = find_required(*file, name, complaint);
  if (found) found->hooks = std::move(hooks);
  else hooks.finish();
  return complaint.empty() ? put_file(op, frame, std::move(found), true) : fail_op(complaint);
}

// Lets other threads go on, and gives the file's name.
Value stop_loading(const Op* op, Frame& frame) {
  auto& pending = frame[op->b].as<PendingUnit>();
  pending.loading = nullptr;
  return pending.request;
}

enum class Source : std::uint8_t { Characters, Bytes };

const Op* prepare_eval(const Op* op, Frame& frame, Source source) {
  const bool is_bytes = source == Source::Bytes;
  Ref<PendingUnit> pending = make<PendingUnit>();
  pending->request = is_bytes ? to_bytes(frame[op->b]) : to_string(frame[op->b]);
  SourceUnit& unit = pending->unit;
  unit.origin = SourceUnit::Origin::Eval;
  std::string name = "(eval " + std::to_string(++machine().eval_count) + ")";
  if (debugger::flags() & debugger::eval_places)
    name += "[" + std::string(frame.site().file->view()) + ":" + std::to_string(frame.site().line) + "]";
  unit.name = String::make(name);
  unit.text = pending->request->view();
  unit.site = &frame.site();
  if (is_bytes) {
    unit.site = &(pending->site = frame.site());
    pending->site.pragmas.hints &= ~hint::utf8;
  }
  unit.is_characters = pending->request->is_utf8() && !unit.site->pragmas.has(hint::bytes);
  unit.ignores_utf8_pragma = !is_bytes && unit.site->pragmas.has(Feature::UnicodeEval);
  unit.is_in_sub = is_in_sub(frame);
  unit.frame = &frame;
  unit.visible = frame[op->c].object_if<Variable>();
  if (is_debugger_sub(frame)) unit.visible = (pending->debugged = debugged_variables(frame)).get();
  return put(op, frame, Value::object(std::move(pending)));
}

}  // namespace

const Op* begin_require(const Op* op, Frame& frame) { return require_file_or_version(op, frame, Bound::AtLeast); }
const Op* refuse_version(const Op* op, Frame& frame) { return require_file_or_version(op, frame, Bound::Below); }

const Op* begin_do(const Op* op, Frame& frame) {
  const Value name = load(frame[op->b]);
  Ref<PendingUnit> found = find_for_do(*file_name(name, "do"), name);
  if (!found) thread_variables().error = "";
  return put_file(op, frame, std::move(found), {});
}

const Op* prepare_string(const Op* op, Frame& frame) { return prepare_eval(op, frame, Source::Characters); }
const Op* prepare_bytes(const Op* op, Frame& frame) { return prepare_eval(op, frame, Source::Bytes); }

const Op* run_unit(const Op* op, Frame& frame) {
  auto& pending = frame[op->b].as<PendingUnit>();
  if (pending.error.is_defined()) raise(pending.error);
  const Ref<String> file = pending.unit.origin == SourceUnit::Origin::File ? pending.unit.name : nullptr;
  const Ref<Code> code = machine().compiler.compile(std::move(pending.unit));
  if (!code) return go_on_unwinding();
  if (file) debugger::note_file(*file);
  auto& body = static_cast<Body&>(*code->routine);
  body.source = pending.request;
  pending.is_always_true = body.is_always_true;
  return frame.enter(Frame::make(*code, want_of(op, frame), *array_operand(op, frame[op->d])));
}

const Op* finish_require(const Op* op, Frame& frame) {
  const Value name = stop_loading(op, frame);
  auto& pending = frame[op->b].as<PendingUnit>();
  if (pending.is_always_true) frame[op->c] = true;
  const bool is_loaded = truth(frame[op->c]);
  if (!is_loaded) remove(machine().glob("INC").hash(), name);
  pending.hooks.finish();
  if (!is_loaded) fail(to_utf8(name) + " did not return a true value");
  machine().host.note_loaded(name);
  return op + 1;
}

const Op* fail_require(const Op* op, Frame& frame) {
  store(machine().glob("INC").hash(), stop_loading(op, frame), {});
  frame[op->b].as<PendingUnit>().hooks.finish();
  const Value& error = frame[op->c];
  if (error.is_reference()) raise(error);
  StringBuilder message(to_string(error));
  message.append("Compilation failed in require");
  raise(with_location(message.string().text()));
}

}  // namespace skein::op
