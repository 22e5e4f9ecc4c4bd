// One Perl instance: a Machine with the builtins that touch the operating system, and the built-in modules.
//
// io/ has handles, os/ processes, files, time and signals, modules/ the modules written in C++, lib/ those in Perl,
// and cli/ the command. Many runtimes can share one Scheduler; they share nothing else but the process.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "vm/exec/host.hpp"
#include "vm/exec/machine.hpp"

namespace skein {

class Scheduler;

struct Program {
  std::string name;    // For messages and $0: a path, "-e" or "-".
  std::string source;  // As it is in the file.
  // Code that is compiled before line 1 and after the end, for -M, -E, -n and -p. Neither has a newline in it.
  // They are asked for after the #! line's switches have been applied.
  std::function<std::string()> prologue, epilogue;
  std::function<void(std::string_view)> apply_switches;  // Given those of the #! line.
  bool check_only = false;                               // -c
};

class Runtime final : public Host {
 public:
  explicit Runtime(Scheduler& scheduler);
  ~Runtime() override;

  // To set @ARGV, @INC and the like, hold a Machine::Activation of it.
  Machine& machine() { return *machine_; }

  // Queues a main thread that calls `prepare`, then compiles and runs the program, waits for the program's other
  // threads, and runs its END blocks and destructors. Scheduler::run does the work.
  void start(Program program, std::function<void()> prepare = nullptr);
  int exit_status() const { return exit_status_; }

 private:
  bool async_check() override;
  void suspend() override;
  std::size_t stack_headroom() override;
  void write_error(String& text) override;
  std::optional<std::string> read_source(const std::string& path) override;
  std::optional<std::string_view> builtin_module(std::string_view path) override;
  void open_data(Glob& glob, const String& file, std::string_view source, std::size_t offset,
                 Encoding encoding) override;
  void apply_switches(std::string_view switches) override;

  void run_program(const std::function<void()>& prepare);
  void run_stage(const std::function<void()>& stage);

  Scheduler& scheduler_;
  std::unique_ptr<Compiler> compiler_;
  std::unique_ptr<Machine> machine_;
  Program program_;
  int exit_status_ = 0;
};

}  // namespace skein
