// perl_parse, perl_run and their kin, for a C host: a command line that is run a stage at a time.
//
// The program runs on stacks of its own, as always. Between stages its main thread moves to the host's stack, as if it
// had called an XSUB there, so the host can use the whole C API, and the Perl that it calls can wait for other threads.
#include <pthread.h>

#include <cstdio>

#include "runtime/cli/launch.hpp"
#include "runtime/cli/scheduling.hpp"
#include "runtime/cli/usage.hpp"
#include "runtime/xs/activation.hpp"
#include "runtime/xs/loading/link.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/stack.hpp"

namespace skein {
namespace {

using Stage = Runtime::Stage;

constexpr int destruct_end = 2;  // PERL_EXIT_DESTRUCT_END

std::size_t room_on_this_stack() {
  constexpr std::size_t reserve = 128 << 10;
  pthread_attr_t attributes;
  void* lowest = nullptr;
  std::size_t size = 0;
  ::pthread_getattr_np(::pthread_self(), &attributes);
  ::pthread_attr_getstack(&attributes, &lowest, &size);
  ::pthread_attr_destroy(&attributes);
  const auto room =
      static_cast<std::size_t>(static_cast<char*>(__builtin_frame_address(0)) - static_cast<char*>(lowest));
  return room - std::min(room, reserve);
}

class Embedded {
 public:
  explicit Embedded(void* link) : link_(link) {}

  int parse(void (*xs_init)(), std::span<char*> arguments, int exit_flags);
  int run(int exit_flags) { return stage_ == Stage::Compiled && launch_ ? go_on(exit_flags) : status_; }
  int destruct();
  void make_current();

 private:
  int go_on(int exit_flags);
  bool reach(Stage stage);
  void change_sides() { other_side_ = std::move(other_side_).resume(); }

  void* const link_;
  void (*xs_init_)() = nullptr;
  std::vector<std::string> words_;
  std::optional<Scheduler> scheduler_;
  std::optional<Launch> launch_;
  Stack other_side_;
  Stage stage_ = Stage::Starting, last_stop_ = Stage::Ended;
  int status_ = 0;
  bool is_destructing_ = false, has_finished_ = false;
  bool has_lost_host_ = false;  // A `die` or an `exit` that nothing caught has left the host's code.
};

int Embedded::parse(void (*xs_init)(), std::span<char*> arguments, int exit_flags) try {
  if (launch_) throw UsageError{"perl_parse has been called already for this interpreter"};
  xs_init_ = xs_init;
  words_.assign(arguments.begin() + !arguments.empty(), arguments.end());
  Switches switches;
  std::span<const std::string> rest = switches.parse_arguments(words_);
  switches.parse_environment();
  if (show_usage_if_asked(switches)) return 0;
  if (switches.concurrent || switches.serving.is_wanted) throw UsageError{"A C host runs one script"};
  std::vector<Script> scripts = choose_scripts(switches, rest);
  configure_scheduler(scheduler_.emplace(), switches);
  launch_.emplace(*scheduler_, std::move(scripts.front()), switches, rest, std::span<char>());
  launch_->runtime().on_stage = [this](Stage stage) { return reach(stage); };

  constexpr std::size_t stack_size = 256 << 10;
  other_side_ = Stack(stack_size, [this](Stack host) {
    other_side_ = std::move(host);
    scheduler_->run();
    status_ = launch_->exit_status();
    if (has_lost_host_) std::exit(status_);
    has_finished_ = true;
    change_sides();
  });
  return go_on(exit_flags);
} catch (const UsageError& error) {
  report(error);
  return status_ = error.exit_status;
}

int Embedded::go_on(int exit_flags) {
  last_stop_ = exit_flags & destruct_end ? Stage::Returned : Stage::Ended;
  make_current();
  change_sides();
  make_current();
  return status_;
}

void Embedded::make_current() {
  if (!launch_ || stage_ == Stage::Starting || has_finished_) return;
  running_heap = &launch_->runtime().machine();
  scheduler_->fibers().assume_headroom(room_on_this_stack());
  xs::fill_link(link_);
}

// In the program's main thread.
bool Embedded::reach(Stage stage) {
  if (stage == Stage::Starting) {
    if (const std::string missing = xs::fill_link(link_); !missing.empty())
      fail("This program was built for a later Skein: it needs " + missing + "\n");
    if (!xs_init_) return true;
  } else if (is_destructing_ || has_lost_host_ || (stage != Stage::Compiled && stage != last_stop_)) {
    return false;
  }
  stage_ = stage;
  status_ = stage >= Stage::Returned ? static_cast<int>(thread_variables().child_status & 0xFF) : 0;
  const std::size_t headroom = machine().stack_headroom();
  xs::Activation activation(Want::Void, nullptr);
  activation.return_to_c();
  const bool has_returned = activation.survives([&] { stage == Stage::Starting ? xs_init_() : change_sides(); });
  scheduler_->fibers().assume_headroom(headroom);
  has_lost_host_ = !has_returned && stage != Stage::Starting;
  if (!activation.finish(has_returned)) throw Unwinding{};
  return !is_destructing_;
}

int Embedded::destruct() {
  if (!launch_) return status_;
  is_destructing_ = true;
  if (!has_finished_) go_on(0);
  other_side_ = {};
  launch_.reset();
  scheduler_.reset();
  running_heap = nullptr;
  return status_;
}

}  // namespace
}  // namespace skein

struct interpreter : skein::Embedded {  // NOLINT(readability-identifier-naming): it is perl's name.
  using Embedded::Embedded;
};

#pragma GCC visibility push(default)
extern "C" {
interpreter* skein_alloc_interpreter(void* link) { return new (std::nothrow) interpreter(link); }
int skein_parse(interpreter* perl, void (*xs_init)(), int count, char** arguments, int exit_flags) {
  return perl->parse(xs_init, {arguments, static_cast<std::size_t>(count)}, exit_flags);
}
int skein_run(interpreter* perl, int exit_flags) { return perl->run(exit_flags); }
int skein_destruct(interpreter* perl) { return perl->destruct(); }
void skein_free_interpreter(interpreter* perl) { delete perl; }
void skein_set_context(interpreter* perl) {
  if (perl) perl->make_current();
}
// Every `xs_init` names it, and Skein's DynaLoader needs no booting.
void boot_DynaLoader(void* /*sub*/) {}  // NOLINT(readability-identifier-naming)
}
#pragma GCC visibility pop
