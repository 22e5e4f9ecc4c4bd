#include "runtime/cli/scheduling.hpp"

#include <fcntl.h>
#include <malloc.h>

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <random>

#include "scheduler/core/scheduler.hpp"
#include "scheduler/explore/guide.hpp"
#include "scheduler/observers/observers.hpp"
#include "scheduler/replay/replay.hpp"
#include "vm/compiler/store/store.hpp"

namespace skein {
namespace {

constexpr std::string_view pct = "pct:", plan = "plan:";

[[noreturn]] void refuse_file(const char* verb, const std::string& path, const std::string& reason) {
  throw UsageError{"Can't " + std::string(verb) + " " + path + ": " + reason, 2};
}

Preemption preemption_from(const SchedulingSwitches& wanted) {
  if (!wanted.quantum) return {};
  const std::string& text = *wanted.quantum;
  double amount = 0;
  const std::string_view unit(std::from_chars(text.data(), text.data() + text.size(), amount).ptr);
  const double scale = unit == "us"                                                     ? 1e-6
                       : unit == "ms"                                                   ? 1e-3
                       : unit == "s" || (unit == "ops" && amount == std::floor(amount)) ? 1
                                                                                        : 0;
  if (!(amount * scale > 0 && amount < 1e15))
    throw UsageError{"--preempt takes a time or a count, such as 100us, 2ms or 5000ops, not \"" + text + "\""};
  const bool looks_for_races = wanted.policy.starts_with(pct) || wanted.policy.starts_with(plan);
  return {unit == "ops" ? Preemption::Unit::Ops : Preemption::Unit::Seconds, amount * scale,
          wanted.preempts_library ? Preemption::Modules::Unguarded
          : looks_for_races       ? Preemption::Modules::Trusted
                                  : Preemption::Modules::Guarded};
}

std::unique_ptr<Policy> guide_from(Scheduler& scheduler, SchedulingSwitches& wanted, std::uint64_t seed) {
  const bool is_random = wanted.policy.starts_with(pct);
  const std::optional<Plan> deviations = is_random ? Plan() : parse_plan(wanted.policy.substr(plan.size()));
  if (!deviations || !wanted.quantum || !wanted.quantum->ends_with("ops"))
    throw UsageError{"--policy=" + wanted.policy + " is not as --explore has given it, with its other switches"};
  auto guide = std::make_unique<Guide>(scheduler, *deviations, wanted.run_log);
  if (is_random)
    guide->leave_to_chance(whole_number("--policy=pct", wanted.policy.substr(pct.size())),
                           wanted.expected_timer_choices, seed);
  wanted.guide = guide.get();
  return guide;
}

std::unique_ptr<Policy> policy_from(Scheduler& scheduler, SchedulingSwitches& wanted, std::uint64_t seed) {
  if (wanted.policy.starts_with(pct) || wanted.policy.starts_with(plan)) return guide_from(scheduler, wanted, seed);
  std::unique_ptr<Policy> policy = make_policy(wanted.policy, seed);
  if (!policy && !wanted.has_perl_policy())
    throw UsageError{"--policy takes one of " + policy_names() + " or a Perl class, not \"" + wanted.policy + "\""};
  return policy ? std::move(policy) : make_fifo_policy();  // Until the program has compiled.
}

// Left to itself, malloc comes to copy blocks of up to 32 MB as they grow, and to give back much memory in one `free`.
void keep_malloc_prompt() {
  ::mallopt(M_MMAP_THRESHOLD, 2 << 20);
  ::mallopt(M_TRIM_THRESHOLD, -1);
}

Schedule read_schedule(const std::string& path) {
  std::ifstream file(path);
  if (!file) refuse_file("replay", path, std::strerror(errno));
  try {
    return Schedule::read(file);
  } catch (const std::runtime_error& error) {
    refuse_file("replay", path, error.what());
  }
}

void observe(Scheduler& scheduler, std::unique_ptr<Observer> observer, const std::string& path) {
  if (!observer) refuse_file("write", path, std::strerror(errno));
  scheduler.add_observer(std::move(observer));
}

}  // namespace

bool SchedulingSwitches::has_perl_policy() const {
  const bool is_name =
      policy.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_:") == std::string::npos;
  return replay_path.empty() && is_name && (std::isupper(policy[0]) || policy.find("::") != std::string::npos);
}

bool SchedulingSwitches::counts_ops() const {
  return (quantum && quantum->ends_with("ops")) || shows_statistics || !record_path.empty() || !replay_path.empty();
}

void check_preemption(const SchedulingSwitches& wanted) { preemption_from(wanted); }

void configure_scheduler(Scheduler& scheduler, Switches& switches) {
  SchedulingSwitches& wanted = switches.scheduling;
  if (wanted.has_perl_policy() && switches.concurrent) throw UsageError{"A Perl policy can schedule only one script"};
  if (wanted.preempts_library && !wanted.quantum) wanted.quantum = SchedulingSwitches::default_quantum;
  if (!wanted.record_path.empty() && !wanted.seed) wanted.seed = std::random_device()();
  Preemption preemption = preemption_from(wanted);
  if (!wanted.replay_path.empty()) {
    if (!wanted.record_path.empty()) throw UsageError{"--record and --replay cannot be used together"};
    Schedule schedule = read_schedule(wanted.replay_path);
    wanted.seed = schedule.settings.seed;
    wanted.has_virtual_time = schedule.settings.has_virtual_time;
    preemption = {Preemption::Unit::Ops, 1, static_cast<Preemption::Modules>(schedule.settings.modules)};
    auto replay =
        std::make_unique<Replay>(scheduler, std::move(schedule), wanted.replay_path, skc::compiler_fingerprint());
    if (replay->has_inputs()) active_journal = replay.get();
    scheduler.set_replay(std::move(replay));
  } else if (wanted.policy != "priority") {
    scheduler.set_policy(policy_from(scheduler, wanted, wanted.seed ? *wanted.seed : std::random_device()()));
  }
  if (wanted.has_virtual_time) scheduler.use_virtual_time();
  scheduler.set_preemption(preemption);
  if (preemption.unit == Preemption::Unit::Seconds) keep_malloc_prompt();
  if (wanted.shows_statistics) scheduler.add_observer(make_statistics());
  if (!wanted.trace_path.empty()) observe(scheduler, make_timeline(wanted.trace_path), wanted.trace_path);
  // A replay keeps a descriptor open where the recording had its file, so that the program's get the same numbers.
  if (!wanted.replay_path.empty()) ::open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (wanted.record_path.empty()) return;
  const Schedule::Settings settings{*wanted.seed, wanted.has_virtual_time, skc::compiler_fingerprint(),
                                    scheduler.guards_modules() ? static_cast<unsigned>(preemption.modules) : 0};
  observe(scheduler, make_recorder(wanted.record_path, settings), wanted.record_path);
}

}  // namespace skein
