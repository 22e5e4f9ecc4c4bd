// A runtime for one fuzzed program: denied files, the network and processes, limited in ops, depth and memory, and
// never left waiting.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include "runtime/core/runtime.hpp"
#include "scheduler/core/scheduler.hpp"

namespace skein {

class Sandbox {
 public:
  // Nothing runs until `take_turn` or `finish`. `prepare` is called first, in the main thread.
  Sandbox(std::string source, std::uint64_t most_ops, std::function<void()> prepare = nullptr) {
    runtime.start({.name = "fuzz", .source = std::move(source)}, [this, most_ops, prepare = std::move(prepare)] {
      runtime.set_limits({.max_memory = 32 << 20, .max_ops = most_ops, .max_depth = 200, .denied = Denied::All});
      if (prepare) prepare();
    });
  }

  void take_turn() { scheduler.take_turn(never); }
  bool has_ended() { return !runtime.main_thread().is_live(); }

  // Runs the program to its end. Whenever all its threads are waiting, they are made to exit.
  void finish() {
    for (take_turn(); !has_ended(); take_turn()) {
      const Machine::Activation active(runtime.machine());
      for (Thread& thread : runtime.live_threads())
        if (thread.awaited()) thread.post_unwind({PendingUnwind::Reason::Exit, 0});
    }
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})  // The program may have closed one.
      if (::fcntl(standard, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }

  Scheduler scheduler{Scheduler::Standing::Guest};
  Runtime runtime{scheduler};
};

}  // namespace skein
