// --explore: tries schedules until one fails, shrinks that one, and shows it.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "runtime/cli/scheduling.hpp"
#include "runtime/cli/trial.hpp"
#include "runtime/os/signal_names.hpp"
#include "scheduler/explore/exhaustive_search.hpp"
#include "scheduler/explore/guide.hpp"

namespace skein {
namespace {

// Thrown in a child, to get it out of the search and on to the program.
struct InChild {};

RunLog& shared_log() {
  void* shared =
      ::mmap(nullptr, sizeof(RunLog), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (shared == MAP_FAILED) throw UsageError{std::string("Can't explore: ") + std::strerror(errno), errno};
  return *new (shared) RunLog;
}

std::string policy_for(const Plan& plan) { return "plan:" + text_of(plan); }

struct Failure {
  Trials::Outcome outcome;
  Plan plan;
  std::string story;
};

class Explorer {
 public:
  explicit Explorer(SchedulingSwitches& run) : run_(run), log_(shared_log()) {
    run_.run_log = &log_;
    log_.most_ops = Guide::usual_most_ops;
    log_.wants_accesses = run_.most_preemptions.has_value();
  }

  // Each run spreads its changes over the average number of choices so far.
  void try_at_random() {
    const std::uint64_t first_seed = *run_.seed;
    for (std::uint64_t choices = 0, timer_choices = 0; runs_ < run_.schedules_to_explore;) {
      const auto average = [&](std::uint64_t sum) { return runs_ ? (sum + runs_ - 1) / runs_ : 0; };
      run_.seed = first_seed + runs_;
      run_.expected_timer_choices = average(timer_choices);
      check("pct:" + std::to_string(average(choices)));
      choices += log_.choices;
      timer_choices += log_.timer_choices;
    }
  }

  void try_all() {
    ExhaustiveSearch search(*run_.most_preemptions);
    while (const std::optional<Plan> plan = search.next()) {
      check(policy_for(*plan));
      if (log_.is_cut_short)
        throw UsageError{"The program does too much for --explore=all: give it less work, or use --explore=N"};
      search.learn_from(log_);
    }
  }

  std::uint64_t runs() const { return runs_; }

 private:
  int status_of(std::string policy) {
    run_.policy = std::move(policy);
    log_.ops = log_.choices = log_.timer_choices = log_.event_count = log_.story_size = 0;
    log_.is_cut_short = false;
    if (trials_.begin()) throw InChild{};
    return trials_.last().status;
  }

  // A run that takes far more ops than any that has ended is taken for a hang.
  void check(const std::string& policy) {
    constexpr std::uint64_t least_bound = 2'000'000, margin = 50;
    ++runs_;
    if (status_of(policy) != 0) explain();
    longest_run_ = std::max(longest_run_, log_.ops);
    log_.most_ops = std::max(least_bound, margin * longest_run_);
  }

  [[noreturn]] void explain() {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    const Trials::Outcome first = trials_.keep();
    Failure failure{first, log_.plan(), story()};
    const auto fails = [&](const Plan& plan) {
      if (status_of(policy_for(plan)) != first.status) return false;
      Trials::discard(std::exchange(failure, {trials_.keep(), log_.plan(), story()}).outcome);
      return true;
    };
    const bool is_repeatable = first.was_stopped || fails(Plan(failure.plan));
    if (is_repeatable && !first.was_stopped)
      shrink(failure.plan, fails, [&] { return std::chrono::steady_clock::now() < deadline; });

    Trials::show_output(failure.outcome);
    std::string text;
    if (first.was_stopped)
      text = "Hang: the run has not ended after " + std::to_string(Trials::most_seconds) + " seconds\n";
    else if (WIFSIGNALED(first.status)) text = "Ended by SIG" + signal_name(WTERMSIG(first.status)) + "\n";
    if (!is_repeatable) text += "The same schedule did not fail again, so the run depends on something else too\n";
    text += failure.story + "replay with: --policy=" + policy_for(failure.plan) +
            " --seed=" + std::to_string(*run_.seed) + " --preempt=" + *run_.quantum +
            (run_.preempts_library ? " --preempt-all" : "") + " --virtual-time\n";
    std::fputs(text.c_str(), stderr);
    std::exit(1);
  }

  std::string story() const { return {log_.story.data(), log_.story_size}; }

  SchedulingSwitches& run_;
  RunLog& log_;
  Trials trials_;
  std::uint64_t runs_ = 0, longest_run_ = 0;
};

}  // namespace

void explore(Switches& switches) try {
  SchedulingSwitches& run = switches.scheduling;
  if (!run.replay_path.empty() || run.policy != "priority")
    throw UsageError{"--explore chooses the schedules, so it takes neither --policy nor --replay"};
  check_preemption(run);
  if (!run.quantum || run.quantum == SchedulingSwitches::default_quantum) run.quantum = "1ops";
  if (!run.quantum->ends_with("ops")) throw UsageError{"--explore preempts by ops, since a time would not replay"};
  run.has_virtual_time = true;
  run.seed = run.seed.value_or(1);
  Explorer explorer(run);
  run.most_preemptions ? explorer.try_all() : explorer.try_at_random();
  if (::isatty(STDERR_FILENO))
    std::fprintf(stderr, "No failure in %s schedules\n", std::to_string(explorer.runs()).c_str());
  std::exit(0);
} catch (const InChild&) {
  return;
}

}  // namespace skein
