// Installing subs and formats, and running or queueing special blocks.
#include "vm/syntax/definitions.hpp"

#include "vm/bytecode/body.hpp"
#include "vm/exec/failure.hpp"
#include "vm/exec/machine.hpp"
#include "vm/loading/loading.hpp"
#include "vm/object/array.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/release/release.hpp"
#include "vm/syntax/scopes.hpp"

namespace skein {
namespace {

// ${^MAX_NESTED_EVAL_BEGIN_BLOCKS}, if a program has set it and so many are running.
std::optional<std::int64_t> exceeded_begin_depth() {
  const Glob* limit =
      is_in_force(Change::GuardedBegin) ? machine().find_glob("\015AX_NESTED_EVAL_BEGIN_BLOCKS") : nullptr;
  const Value most = limit ? load(limit->body->scalar) : Value();
  if (!most.is_defined()) return std::nullopt;
  const auto is_begin = [](const CallerLevel& level) {
    return level.code && level.code->name && level.code->name->view() == "BEGIN";
  };
  return std::ranges::count_if(all_callers(), is_begin) >= to_int(most) ? std::optional(to_int(most)) : std::nullopt;
}

}  // namespace

void install_sub(Glob& glob, Code& code) {
  Code* old = glob.code();
  if (!old || (old->is_defined() && code.is_defined())) return glob.set_code(code);
  old->is_method |= code.is_method;
  if (old->is_defined()) return;
  // References that were taken to the declaration now find the definition.
  old->swap_definition(code);
  old->prototype = code.prototype;
  old->is_lvalue |= code.is_lvalue;
  realm().dependencies.classes_changed();
}

// The variables of a sub exist only while it runs, so those are left for `write` to find.
void install_format(Glob& glob, Code& format, FormatPlace place) {
  bind_captures_now(format);
  for (const Ref<Variable>& capture : static_cast<Body&>(*format.routine).captures)
    if (place == FormatPlace::InSub && capture->source && capture->source->storage == Variable::Storage::Slot)
      format.captures()[capture->index].clear();
  format.set(Referent::IsFormat);
  format.name = glob.name;
  glob.body->format = format;
}

void set_package_version(Stash& package, const Value& text) {
  package.glob("VERSION").scalar().set(call_method("new", {"version", text}));
}

std::optional<Value> error_of_begin_block(Code& block) {
  if (const std::optional<std::int64_t> most = exceeded_begin_depth())
    return Value(with_location({"Too many nested BEGIN blocks, maximum of " + std::to_string(*most) + " allowed"}));
  const Attempt outcome = attempt_call(block);
  if (!outcome.failed) return std::nullopt;
  if (outcome.error.is_reference() && !outcome.error.blessed()) return outcome.error;
  StringBuilder message(to_string(outcome.error));
  message.append("BEGIN failed--compilation aborted");
  return Value(with_location(message.string().text()));
}

void run_begin_block(Code& block) {
  if (std::optional<Value> error = error_of_begin_block(block)) raise(std::move(*error));
}

void queue_block(std::string_view name, Code& block) {
  Machine& vm = machine();
  if (name != "END" && vm.phase > (name == "INIT" ? Phase::Init : Phase::Check))
    return warn(Warning::Void, "Too late to run " + std::string(name) + " block");
  (name == "END" ? vm.end_blocks : name == "INIT" ? vm.init_blocks : vm.check_blocks)->push(Value::reference(block));
}

void UnitChecks::run(SourceUnit::Origin origin) {
  while (!blocks_.empty()) {
    const Value block = blocks_.pop();
    const auto run_one = [&] { call(block.as<Code>(), {}, Want::Void); };
    const Attempt outcome =
        attempt([&] { origin == SourceUnit::Origin::Program ? run_past_clean_exit(run_one) : run_one(); });
    if (outcome.failed && outcome.error.is_reference()) raise(outcome.error);
    if (outcome.failed) fail(to_utf8(outcome.error) + "UNITCHECK failed--call queue aborted");
  }
}

void UnitChecks::leave_to_check_phase() const {
  for (const Value& block : blocks_) machine().check_blocks->push(block);
}

}  // namespace skein
