// A program's life: compiling, CHECK, INIT, the main code, its threads, END, and global destruction.
#include "runtime/core/runtime.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include "runtime/core/failure_status.hpp"
#include "runtime/core/permissions.hpp"
#include "runtime/io/io.hpp"
#include "runtime/modules/bundled/tls/http_tiny.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/modules/skein/event_loops.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/process.hpp"
#include "runtime/os/signals.hpp"
#include "runtime/os/surroundings.hpp"
#include "runtime/os/system_call.hpp"
#include "runtime/os/whole_file.hpp"
#include "runtime/xs/activation.hpp"
#include "scheduler/core/scheduler.hpp"
#include "vm/builtins/language_builtins.hpp"
#include "vm/builtins/operators_builtins.hpp"
#include "vm/builtins/text_builtins.hpp"
#include "vm/compiler/compiler.hpp"
#include "vm/exec/dynamic_variables.hpp"
#include "vm/exec/failure.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/exec/run_loop.hpp"
#include "vm/loading/loading.hpp"
#include "vm/matching/matching.hpp"
#include "vm/object/array.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/ops/tier.hpp"
#include "vm/semantics/destructors.hpp"
#include "vm/syntax/keywords.hpp"

namespace skein {
namespace {

using Reason = PendingUnwind::Reason;

Surroundings& surroundings_of(Machine& vm) {
  const Machine::Activation active(vm);
  return surroundings();
}

}  // namespace

Runtime::Runtime(Scheduler& shared) : Tenant(shared, standard_compiler()), surroundings_(surroundings_of(machine())) {
  const Machine::Activation active(machine());
  jit::prepare();
  install_caller();
  install_dynamic_variables();
  install_failure_builtins();
  install_language_builtins();
  install_numeric_builtins();
  install_list_builtins();
  install_tie_builtins();
  install_text_builtins();
  install_regex_support();
  install_io();
  install_os();
  install_core_packages();
  install_core_subs();
}

void Runtime::move_in() { surroundings_.move_in(); }
void Runtime::move_out() { surroundings_.move_out(); }

Runtime::~Runtime() { scheduler.dismiss(*this); }

void Runtime::set_limits(const Limits& limits) {
  const Machine::Activation active(machine());
  const auto or_unlimited = [](std::uint64_t most) { return most ? most : Quotas::unlimited; };
  limits_ = limits;
  deny(limits.denied);
  quotas.set(or_unlimited(limits.max_memory), or_unlimited(limits.max_ops), or_unlimited(limits.max_depth));
}

// C is not interrupted, even in a function of the API that has safepoints.
bool Runtime::may_interrupt() { return !xs::Activation::if_in_c() && Tenant::may_interrupt(); }

void Runtime::vet_native(Code& native) {
  if (limits_.denied != Denied::Nothing) guard_if_listed(native);
}

// A STDERR that is tied needs Perl, which no longer runs.
void Runtime::report_halt() {
  const std::string& message = quotas.halt_message();
  if (!completes([&] { write_error(*String::from_utf8(message)); }))
    succeeded(::write(STDERR_FILENO, message.data(), message.size()));
  thread_variables().unwind = {};
}

void Runtime::start(Program program, std::function<void()> prepare) {
  const Machine::Activation active(machine());
  program_ = std::move(program);
  spawn(make<HostCall>([this, prepare = std::move(prepare)](List& /*results*/) {
    if (prepare) prepare();
    return begin_program();
  }));
}

// The main code is a frame like any other, so the main thread too parks without a C++ stack.
Ref<Continuation> Runtime::begin_program() {
  SourceUnit unit;
  unit.origin = SourceUnit::Origin::Program;
  unit.name = String::make(program_.name);
  unit.text = std::move(program_.source);
  unit.check_only = program_.check_only;
  unit.context = &program_;
  if (program_.prologue) unit.prologue = [](void* program) { return static_cast<Program*>(program)->prologue(); };
  if (program_.epilogue) unit.epilogue = [](void* program) { return static_cast<Program*>(program)->epilogue(); };

  reach(Stage::Starting);
  Ref<Code> code;
  run_past_clean_exit([&] { code = machine().compiler.compile(std::move(unit)); });
  do run_past_clean_exit([&] { run_blocks(Phase::Check); });
  while (machine().check_blocks->size() > 0);
  const bool has_reported = program_.on_compiled && program_.on_compiled();
  if (program_.check_only) {
    if (!has_reported) write_error(*String::make(program_.name + " syntax OK\n"));
    return nullptr;
  }
  if (!reach(Stage::Compiled)) return nullptr;
  run_blocks(Phase::Init);
  machine().phase = Phase::Run;
  return code ? pending_call(*code, Want::Void) : nullptr;
}

// INIT blocks run in the order that they were compiled, the others in reverse.
void Runtime::run_blocks(Phase phase) {
  Machine& vm = machine();
  vm.phase = phase;
  Array& blocks = *(phase == Phase::Check ? vm.check_blocks : phase == Phase::Init ? vm.init_blocks : vm.end_blocks);
  while (blocks.size() > 0) {
    const Value block = phase == Phase::Init ? blocks.shift() : blocks.pop();
    const Attempt outcome = attempt([&] { call(block.as<Code>(), {}, Want::Void); });
    if (!outcome.failed) continue;
    const char* name = phase == Phase::Check ? "CHECK" : phase == Phase::Init ? "INIT" : "END";
    fail(to_utf8(outcome.error) + name + " failed--call queue aborted");
  }
}

// Until the very end the exit status is kept in $?, where END blocks and destructors can change it.
void Runtime::note_ending(const PendingUnwind& ending) {
  int status = ending.reason == Reason::Exit ? static_cast<int>(ending.payload.as_int()) : 0;
  if (ending.reason == Reason::Failure) {
    status = status_after_failure();
    attempt([&] { write_error(*to_string(ending.payload)); });
  }
  thread_variables().child_status = status == -1 ? -1 : status & 0xFFFF;
}

// A `die` or an `exit` ends the stage and sets the exit status.
void Runtime::run_stage(const std::function<void()>& stage) {
  try {
    stage();
    run_destructors();
    return;
  } catch (const Unwinding&) {}  // NOLINT(bugprone-empty-catch): Perl must not run inside a catch block.
  run_stage([&] { note_ending(std::exchange(thread_variables().unwind, {})); });
}

void Runtime::end_program(PendingUnwind ending) {
  const bool has_returned = ending.reason == Reason::None;
  run_stage([&] { note_ending(std::exchange(ending, {})); });
  while (machine().phase <= Phase::Check && machine().check_blocks->size() > 0)
    run_stage([&] { run_blocks(Phase::Check); });
  if (has_returned && !quotas.is_halted()) run_stage([&] { wait_for_threads(); });
  run_stage([&] { reach(Stage::Returned); });
  const auto end_threads = [&] {
    cancel_threads();
    report_unjoined_errors();
    if (std::exchange(has_unjoined_error_, false) && thread_variables().child_status == 0)
      thread_variables().child_status = failure_status;
  };
  run_stage(end_threads);
  while (!program_.check_only && machine().end_blocks->size() > 0) run_stage([&] { run_blocks(Phase::End); });
  run_stage([&] { reach(Stage::Ended); });
  run_stage(end_threads);
  run_stage([&] {
    if (!flush_standard_output() && thread_variables().child_status == 0) thread_variables().child_status = 1;
  });
  machine().phase = Phase::Destruct;
  run_stage(destroy_all_objects);
  exit_status_ = static_cast<int>(thread_variables().child_status & 0xFF);
  if (!quotas.halt_message().empty()) report_halt();
  run_stage(close_all_handles);
  if (quotas.is_halted()) exit_status_ = quotas.halted_status();
  if (surroundings_.successor && role == Role::Program) run_stage([&] { await_successor(); });
  if (machine().run_loop) machine().run_loop->finish();
}

void Runtime::await_successor() {
  const int status = wait_for_process(surroundings_.successor);
  exit_status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void Runtime::report(const Value& error) {
  has_unjoined_error_ = true;
  write_error(*with_location(to_string(error)->text()));
}

void Runtime::route_signal(int signal) {
  if (signal != SIGCHLD || !scheduler.is_shared() || has_changed_child()) skein::route_signal(signal);
}

void Runtime::handle_signal(int signal) { skein::handle_signal(signal); }

// Another program's locks and connections must not stay open for as long as this child lives.
void Runtime::on_fork(const Tenant& survivor) {
  const Machine::Activation active(machine());
  machine().foreign_call = nullptr;  // It may be that of a thread which is gone.
  if (this != &survivor) close_descriptors_unflushed();
  surroundings_.take_over_process();
  for (ForkHook& hook : fork_hooks) hook.on_fork();
}

void Runtime::write_error(String& text) { write_standard_error(text); }

std::optional<std::string> Runtime::read_source(const std::string& path) {
  const std::string permitted = permitted_source(path);
  if (pinned_sources && pinned_sources->contains(permitted)) return pinned_sources->at(permitted);
  std::optional<std::string> text = read_whole_file(permitted);
  if (!text) {
    failed_with(errno);
    return text;
  }
  tls::make_http_tiny_verify(path, *text);
  if (pinned_sources) pinned_sources->emplace(permitted, *text);
  return text;
}

std::optional<std::string_view> Runtime::builtin_module(std::string_view path) { return builtin_module_source(path); }

void Runtime::note_loaded(const Value& file) { adapt_event_loops(to_utf8(file)); }

void Runtime::open_data(Glob& glob, const String& file, std::string_view source, std::size_t offset,
                        Encoding encoding) {
  open_data_handle(glob, file, source, offset, encoding);
}

void Runtime::apply_switches(std::string_view switches) {
  if (program_.apply_switches) program_.apply_switches(switches);
}

}  // namespace skein
