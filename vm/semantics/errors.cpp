#include "vm/object/errors.hpp"

#include "vm/bytecode/operation_names.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/callback.hpp"
#include "vm/exec/failure.hpp"
#include "vm/exec/frame.hpp"
#include "vm/exec/host.hpp"
#include "vm/object/io.hpp"
#include "vm/semantics/dereference.hpp"
#include "vm/semantics/journal.hpp"

namespace skein {
namespace {

struct NoSite : Object {
  NoSite() {
    site.file = String::make("-");
    site.package = machine().main_stash;
  }
  Site site;
};

bool may_be_running(const Code& code) {
  return code.routine->form != Routine::Form::Compiled || static_cast<const Body&>(*code.routine).is_running();
}

enum class HookOutcome : std::uint8_t { NotCalled, Returned, Unwound };

// Calls $SIG{__DIE__} or $SIG{__WARN__}, unless it is running already. A hook may install another, to which its own
// warnings then go.
HookOutcome call_hook(const Value& hook, bool& is_running, const Value& argument) {
  if (!hook.is_defined()) return HookOutcome::NotCalled;
  const Ref<Code> code = hook.is_string() && hook.as_string().size() == 0 ? nullptr : find_code(hook);
  if (!code || !code->is_defined() || (is_running && may_be_running(*code))) return HookOutcome::NotCalled;
  struct Running {
    bool& flag;
    bool before;
    ~Running() { flag = before; }
  } const running{is_running, std::exchange(is_running, true)};
  return call_returns(*code, List{argument}) ? HookOutcome::Returned : HookOutcome::Unwound;
}

// A category that the library's release does not have is not in the masks that its modules were built with.
bool has_bit(const String& bits, Warning category, unsigned which) {
  const std::optional<std::size_t> position = position_of(category);
  if (!position) return false;
  const bool follows_all = category > Warning::Scalar && *position / 4 >= bits.size();
  const std::size_t bit = (follows_all ? 0 : 2 * *position) + which;
  return bit / 8 < bits.size() && (bits.data()[bit / 8] >> bit % 8 & 1);
}

void report(Warning category, std::string_view message) {
  if (warning_is_fatal(category, current_site())) fail(message);
  warn(message);
}

// ", <FH> line 3"
void append_input_line(StringBuilder& message) {
  const ThreadVariables& variables = thread_variables();
  const Value* reference = variables.last_read ? &variables.last_read->value : nullptr;
  if (!reference || !reference->is(Tag::GlobRef)) return;
  const Glob& glob = reference->as<Glob>();
  if (!glob.body->io || !glob.body->io->handle || glob.body->io->handle->line_number == 0) return;
  const bool by_lines = variables.input_separator.is_string() && variables.input_separator.as_string().view() == "\n";
  message.append(", <");
  if (glob.name->view() != "ARGV") message.append(glob.name->text());
  message.append(by_lines ? "> line " : "> chunk ");
  message.append(std::to_string(glob.body->io->handle->line_number));
}

// The message of `die LIST` or `warn LIST`; undef if the list is empty or makes an empty string.
Value message_from(Values arguments) {
  if (arguments.size() == 1 && arguments[0].is_reference()) return arguments[0];
  if (arguments.size() == 1 && arguments[0].is_string() && arguments[0].as_string().view().ends_with('\n'))
    return arguments[0];
  StringBuilder message;
  for (const Value& piece : arguments) message.append(Text(piece));
  return message.string().size() ? Value(with_location(message.string().text())) : Value();
}

Value previous_error_or(std::string_view suffix, std::string_view fallback) {
  const Value previous = machine().has_tied_specials ? machine().glob("@").scalar().get() : thread_variables().error;
  if (previous.is_reference()) return previous;
  StringBuilder message(previous.is_defined() ? to_string(previous) : String::make(""));
  message.append(message.string().size() ? suffix : fallback);
  return with_location(message.string().text());
}

// For an op whose one argument the op before it makes: whether that is from an assignment, as in `chomp($x = <>)`.
bool follows_assignment(const Op& op) {
  const Op* first = current_frame()->body.ops.data();
  return &op - first >= 2 && (&op)[-2].site == op.site && (&op)[-2].has(Op::Assigns);
}

void announce_failure(const Value& error) {
  Continuation* current = thread_state().interpreter->continuation();
  while (current && !current->foresee_failure(error)) current = current->known_back();
}

// `succeeds` gives false if it has left an unwind pending. A failure on its way out may have set $@.
template <class Action>
Attempt outcome_of(const Action& succeeds) {
  const ThreadVariables* variables = thread_state().variables_if_any();
  Value last_error = variables ? variables->error : Value();
  if (succeeds()) return {};
  if (thread_variables().unwind.reason != PendingUnwind::Reason::Failure) throw Unwinding{};
  thread_variables().error = variables ? std::move(last_error) : Value("");
  return {true, std::exchange(thread_variables().unwind, {}).payload};
}

}  // namespace

const Site& current_site() {
  const ThreadVariables* variables = thread_state().variables_if_any();
  Continuation* current = thread_state().interpreter->continuation();
  for (;; current = current->back()) {
    if (variables && variables->compiling && variables->compiling_from == current) return *variables->compiling;
    if (!current) return machine().state<NoSite>().site;
    if (const Frame* frame = as_frame(current)) return frame->site();
  }
}

std::string current_operation() {
  Frame* frame = current_frame();
  if (!frame) return "constant folding";
  const Op& op = *frame->pc;
  if (op.code == OpCode::call_builtin) {
    const std::string_view name = (*frame)[op.d].as<Code>().name->view();
    if ((name == "chomp" || name == "chop") && !op.has(Op::InScratch) && op.c == 1 && !follows_assignment(op))
      return "scalar " + std::string(name);
    const Value& letter = (*frame)[op.b];
    return name == "-X" && !op.has(Op::InScratch) ? "-" + std::string(letter.as_string().view())
                                                  : builtin_description(name);
  }
  if (op.code == OpCode::concat && op.c == 1 && !op.has(Op::Modifies)) return "string";
  if (op.code == OpCode::post_step || op.code == OpCode::element_post_step)
    return "post" + std::string(operation_name(op.operation).substr(3));
  const std::string_view description = info_of(op.code).description;
  if (description == "dereference")
    return op.sigil == '*'                         ? "ref-to-glob cast"
           : op.sigil == '$'                       ? "scalar dereference"
           : op.has(Op::OfHash) || op.sigil == '%' ? "hash dereference"
                                                   : "array dereference";
  if (description.empty() && op.variant == Variant::Integer) return integer_operation_name(op.operation);
  if (op.variant == Variant::Numeric || op.variant == Variant::NumericInteger)
    return "numeric " + std::string(operation_name(op.operation));
  if (description == "element" || description == "slice" || op.code == OpCode::local_element)
    return std::string(op.has(Op::OfHash) ? "hash " : "array ") + (description == "slice" ? "slice" : "element");
  return std::string(description.empty() ? operation_name(op.operation) : description);
}

Ref<String> with_location(TextView message) {
  StringBuilder full(message.bytes.size() + 48);
  full.append(message);
  if (message.bytes.ends_with('\n')) return full.finish();
  if (const Site& site = current_site(); site.line != 0) {
    full.append(" at ");
    full.append(site.file->text());
    full.append(" line ");
    full.append(std::to_string(site.line));
  }
  append_input_line(full);
  if (machine().phase == Phase::Destruct) full.append(" during global destruction");
  full.append(".\n");
  return full.finish();
}

Value error_from(Values arguments) {
  if (Value message = message_from(arguments); message.is_defined()) return message;
  Value previous = previous_error_or("\t...propagated", "Died");
  Code* propagate = previous.blessed() ? previous.blessed()->find_method("PROPAGATE") : nullptr;
  return propagate ? call_scalar(*propagate, {previous, current_site().file, current_site().line}) : previous;
}

void begin_failure(Value error) {
  ThreadVariables& variables = thread_variables();
  if (call_hook(variables.die_hook, variables.in_die_hook, error) == HookOutcome::Unwound) return;
  announce_failure(error);
  variables.unwind = {PendingUnwind::Reason::Failure, std::move(error)};
}

void raise(Value error) {
  begin_failure(std::move(error));
  throw Unwinding{};
}

void fail(std::string_view message) { raise(with_location(String::from_utf8(message)->text())); }
void fail_read_only() { fail("Modification of a read-only value attempted"); }

void exit_program(int status) {
  thread_variables().unwind = {PendingUnwind::Reason::Exit, status};
  throw Unwinding{};
}

Attempt attempt(const std::function<void()>& body) {
  return outcome_of([&] { return completes(body); });
}

Attempt attempt_call(Code& code) {
  return outcome_of([&] {
    bool returned = false;
    return completes([&] { returned = call_returns(code, {}); }) && returned;
  });
}

bool warning_enabled(Warning category, const Site& site) {
  const Machine& vm = machine();
  if (vm.warn_override == Machine::WarnOverride::Never) return false;
  const bool is_forced = vm.warn_override == Machine::WarnOverride::All;
  if (site.pragmas.warnings && !is_forced) return has_bit(*site.pragmas.warnings, category, 0);
  const std::optional<std::size_t> position = position_of(category);
  return position && (is_forced || vm.warn_switch || warning_categories()[*position].is_default);
}

bool warning_is_fatal(Warning category, const Site& site) {
  return site.pragmas.warnings && has_bit(*site.pragmas.warnings, category, 1);
}

void warn(Warning category, std::string_view message) {
  if (warning_enabled(category)) report(category, message);
}

void warn_by_default(Warning category, std::string_view message) {
  const bool is_unset = !current_site().pragmas.warnings && machine().warn_override != Machine::WarnOverride::Never;
  if (is_unset ? position_of(category).has_value() : warning_enabled(category)) report(category, message);
}

void warn(std::string_view message) { emit_warning(with_location(String::from_utf8(message)->text())); }

void emit_warning(const Value& warning) {
  ThreadVariables& variables = thread_variables();
  if (variables.compiling) program_journal().warned(warning);
  const HookOutcome outcome = call_hook(variables.warn_hook, variables.in_warn_hook, warning);
  if (outcome == HookOutcome::Unwound) throw Unwinding{};
  if (outcome == HookOutcome::Returned) return;
  const Ref<String> text = to_string(warning);
  machine().host.write_error(warning.is_reference() && !is_overloaded(warning) ? *with_location(text->text()) : *text);
}

void install_failure_builtins() {
  Package builtins = Package::builtins();
  builtins.define("die", [](Values arguments) { raise(error_from(arguments)); });
  builtins.define("exit", [](std::optional<int> status) { exit_program(status.value_or(0)); });
  builtins.define("warn", [](Values arguments) {
    const Value message = message_from(arguments);
    emit_warning(message.is_defined() ? message : previous_error_or("\t...caught", "Warning: something's wrong"));
    return 1;
  });
  define_special(
      "@", [] { return thread_variables().error; }, [](const Value& error) { thread_variables().error = error; },
      OnLocal::Undefine);
}

}  // namespace skein
