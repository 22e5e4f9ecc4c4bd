// The first worker runs on the process's own thread. It starts the others once it has loaded the application and is
// listening, so that a mistake is reported once.
#include "runtime/cli/serve.hpp"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <system_error>
#include <thread>

#include "runtime/cli/launch.hpp"
#include "runtime/cli/output.hpp"
#include "runtime/cli/scheduling.hpp"
#include "runtime/cli/stored_script.hpp"
#include "runtime/psgi/pool.hpp"
#include "scheduler/scheduler.hpp"

namespace skein {
namespace {

constexpr const char* worker_program = "require Skein::Server; Skein::Server::_serve(splice @ARGV);";

// It is never destroyed: that would undo the signal dispositions that the other workers still rely on.
class Worker {
 public:
  // It must be made on the thread that is to run it.
  Worker(Switches switches, std::span<const std::string> arguments, const psgi::Seat& seat) : pool_(*seat.pool) {
    configure_scheduler(scheduler_, switches);
    launch_.emplace(scheduler_, Script{"--serve", worker_program}, std::move(switches), arguments, std::span<char>());
    const Machine::Activation active(launch_->runtime().machine());
    machine().state<psgi::ReservedSeat>().seat = seat;
  }

  // However one worker ends, the others follow. Gives its exit status.
  int run() {
    const pid_t process = ::getpid();
    const bool has_written_all = scheduler_.run();
    const int status = std::max<int>(launch_->exit_status(), !has_written_all);
    if (::getpid() != process) std::_Exit(status);  // A child that the application has forked.
    pool_.stop();
    return status;
  }

 private:
  psgi::Pool& pool_;
  Scheduler scheduler_;
  std::optional<Launch> launch_;
};

struct OtherWorker {
  std::optional<Worker> worker;
  std::thread thread;
  int status = 0;
};

void check_switches(const Switches& switches) {
  const SchedulingSwitches& scheduling = switches.scheduling;
  if (switches.concurrent || switches.inline_program || switches.action != Switches::Action::Run ||
      !switches.dump.empty() || switches.loop != Switches::Loop::None || scheduling.schedules_to_explore)
    throw UsageError{"--serve cannot be used with a switch that chooses another way to run, such as -e or -c"};
  const bool follows_one_schedule =
      !scheduling.record_path.empty() || !scheduling.replay_path.empty() || !scheduling.trace_path.empty();
  if (switches.serving.workers > 1 && follows_one_schedule)
    throw UsageError{"--record, --replay and --trace can follow only one worker"};
}

}  // namespace

void serve(Switches switches, std::span<const std::string> words) {
  if (words.empty() || !switches.parse_arguments(words.subspan(1)).empty())
    throw UsageError{"--serve takes the name of one PSGI file"};
  check_switches(switches);
  if (is_stored_script(words.front(), {})) throw UsageError{"--serve takes Perl source, and not a stored program"};
  check_output_paths(switches, std::array{Script{words.front(), {}}});
  std::vector<std::string> arguments{words.front()};
  arguments.insert(arguments.end(), switches.serving.options.begin(), switches.serving.options.end());

  const auto pool = std::make_shared<psgi::Pool>(switches.serving.workers);
  std::list<OtherWorker> others;
  pool->on_open = [&] {
    for (std::size_t index = 1; index < pool->size(); ++index) {
      OtherWorker& other = others.emplace_back();
      try {
        other.thread = std::thread(
            [&, index] { other.status = other.worker.emplace(switches, arguments, psgi::Seat{pool, index}).run(); });
      } catch (const std::system_error& error) {
        std::fprintf(stderr, "Can't start a worker: %s\n", error.what());
        other.status = EXIT_FAILURE;
        return pool->stop();
      }
    }
  };

  Worker first(switches, arguments, {pool, 0});
  int status = first.run();
  for (OtherWorker& other : others) {
    if (other.thread.joinable()) other.thread.join();
    if (status == 0) status = other.status;
  }
  std::_Exit(status);
}

}  // namespace skein
