// One Perl instance: a Machine with the builtins that touch the operating system, and the built-in modules.
//
// Many runtimes can share one Scheduler; they share nothing else but the process.
//
// This folder declares what the rest of the layer may ask of its runtime. runtime/runtime.cpp puts one together.
#pragma once

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/core/limits.hpp"
#include "scheduler/core/tenant.hpp"

namespace skein {

class Surroundings;

struct Program {
  std::string name;    // For messages and $0: a path, "-e" or "-".
  std::string source;  // As it is in the file.
  // Code that is compiled before line 1 and after the end, for -M, -E, -n and -p. Neither has a newline in it.
  // They are asked for after the #! line's switches have been applied.
  std::function<std::string()> prologue{}, epilogue{};
  std::function<void(std::string_view)> apply_switches{};  // Given those of the #! line.
  std::function<bool()> on_compiled{};  // True if it has said all that a check of the syntax needs to.
  bool check_only = false;              // -c
};

// For what holds descriptors that are not handles. It is called in the child of any runtime's fork, and runs no Perl.
class ForkHook : public Link<ForkHook> {
 public:
  virtual void on_fork() = 0;

 protected:
  ~ForkHook() = default;
};

class Runtime final : public Tenant {
 public:
  explicit Runtime(Scheduler& shared);
  ~Runtime() override;
  static Runtime& current() { return static_cast<Runtime&>(Tenant::current()); }

  // Call it once @INC is complete, and after any RunLoop has been installed. When the memory or the ops run out, the
  // program ends, and Host::quotas has the message.
  void set_limits(const Limits& limits);
  const Limits& limits() const { return limits_; }
  bool is_in_library() override;

  // Queues a main thread that calls `prepare`, then compiles and runs the program, waits for the program's other
  // threads, and runs its END blocks and destructors. Scheduler::run does the work.
  void start(Program program, std::function<void()> prepare = nullptr);
  void stop_after_compiling() { program_.check_only = true; }  // For -c on the #! line.
  int exit_status() const { return exit_status_; }

  // The main thread calls it at each of these, if it is set. After Compiled, false skips the main code.
  enum class Stage : std::uint8_t { Starting, Compiled, Returned, Ended };  // The last two are round the END blocks.
  std::function<bool(Stage)> on_stage;

  // While it is set, a source file that is among these is not read again, and one that is read is added.
  using Sources = std::unordered_map<std::string, std::string>;
  std::shared_ptr<Sources> pinned_sources;
  Chain<ForkHook> fork_hooks;

 private:
  void write_error(String& text) override;
  std::optional<std::string> read_source(const std::string& path) override;
  std::optional<std::string_view> builtin_module(std::string_view path) override;
  void open_data(Glob& glob, const String& file, std::string_view source, std::size_t offset,
                 Encoding encoding) override;
  void apply_switches(std::string_view switches) override;
  void note_loaded(const Value& file) override;
  void end_program(PendingUnwind ending) override;
  void report(const Value& error) override;
  void route_signal(int signal) override;
  void handle_signal(int signal) override;
  void move_in() override;
  void move_out() override;
  void on_fork(const Tenant& survivor) override;

  bool may_interrupt() override;
  bool is_in_unpreemptible_code() override;
  bool is_guarded_module(const Ref<String>& file) override;
  void vet_native(Code& native) override;
  void report_halt();

  Ref<Continuation> begin_program();
  bool reach(Stage stage) const { return !on_stage || on_stage(stage); }
  void run_blocks(Phase phase);
  void run_stage(const std::function<void()>& stage);
  void await_successor();
  void note_ending(const PendingUnwind& ending);

  Surroundings& surroundings_;  // The machine owns them.
  Program program_;
  int exit_status_ = 0;
  bool has_unjoined_error_ = false;
  Limits limits_;
};

}  // namespace skein
