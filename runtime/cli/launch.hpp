// One script on its way to running: a Runtime, set up as the switches say.
#pragma once

#include <list>

#include "runtime/cli/script.hpp"
#include "runtime/core/runtime.hpp"
#include "vm/exec/run_loop.hpp"

namespace skein {

class Launch {
 public:
  // Queues the script's main thread. `title` is the memory that `ps` shows, if assigning to $0 is to change it.
  Launch(Scheduler& scheduler, Script script, Switches switches, std::span<const std::string> arguments,
         std::span<char> title);

  Runtime& runtime() { return runtime_; }
  int exit_status() const { return runtime_.exit_status() ? runtime_.exit_status() : has_lost_profile_; }

 private:
  void take_stored(StoredProgram program);
  Ref<Code> load_or_store(SourceUnit unit);
  void apply_script_line(std::string_view text);
  void apply_settings();
  void install_tools();
  bool finish_compiling() const;
  std::string prologue() const;
  std::string epilogue() const;

  Switches switches_;        // The script's own copy, since its #! line adds to them.
  std::string script_name_;  // For messages. That of a stored program is the one that it was compiled under.
  StoredProgram stored_;     // What is to be replayed, or has been recorded.
  bool has_lost_profile_ = false;
  bool has_started_debugger_ = false;
  std::unique_ptr<RunLoop> run_loop_;
  Runtime runtime_;
};

// Runs the scheduler, and ends the process with the first exit status that is not zero. It may return that instead.
int run_to_end(Scheduler& scheduler, const std::list<Launch>& launches);

}  // namespace skein
