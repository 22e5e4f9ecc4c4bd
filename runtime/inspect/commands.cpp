#include "runtime/inspect/commands.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <map>
#include <unordered_map>

#include "scheduler/core/allowance.hpp"
#include "scheduler/core/input_journal.hpp"
#include "scheduler/core/tenant.hpp"
#include "scheduler/observers/observers.hpp"
#include "scheduler/observers/thread_dump.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein::inspect {
namespace {

constexpr double longest_watch = 3600;

double real_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}
std::string whole(double number) { return std::to_string(static_cast<std::int64_t>(number)); }

class Answered final : public Command {
 public:
  explicit Answered(std::string text) : text_(std::move(text)) {}
  std::optional<std::string> reply() override { return std::move(text_); }

 private:
  std::string text_;
};

std::unique_ptr<Command> refuse(const std::string& reason) {
  return std::make_unique<Answered>(std::string(refusal) + reason + "\n");
}

std::string statistics(Scheduler& scheduler) {
  std::map<std::string, std::size_t> waiting;
  std::size_t threads = 0, memory = 0;
  for (Tenant* tenant : scheduler.tenants()) {
    threads += tenant->live_count();
    memory += tenant->machine().bytes_in_use();
    for (const Thread& thread : tenant->live_threads())
      if (thread.awaited()) ++waiting[thread.awaited()->kind];
  }
  std::string kinds;
  for (const auto& [kind, count] : waiting)
    kinds += (kinds.empty() ? "\"" : ",\"") + kind + "\":" + std::to_string(count);
  return R"({"pid":)" + std::to_string(::getpid()) + R"(,"runtimes":)" + std::to_string(scheduler.tenants().size()) +
         R"(,"threads":)" + std::to_string(threads) + R"(,"ready":)" + std::to_string(scheduler.ready_count()) +
         R"(,"waiting":{)" + kinds + R"(},"spawned":)" + std::to_string(scheduler.spawned()) + R"(,"memory":)" +
         std::to_string(memory) + R"(,"cpu_time":)" + whole(processor_time() * 1000) + "e-3}\n";
}

// It hears of slices for a time, and of the part of one that has run so far.
class Watch : public Command, protected Observer {
 public:
  Watch(Scheduler& scheduler, double seconds) : scheduler_(scheduler), ends_(real_seconds() + seconds) {
    scheduler.lend_observer(*this);
  }
  ~Watch() override { scheduler_.take_back_observer(*this); }

  std::optional<std::string> reply() final {
    if (Thread* running = scheduler_.running()) note(*running, scheduler_.slice_began(), scheduler_.now());
    return real_seconds() < ends_ ? std::nullopt : std::optional(report());
  }

 protected:
  virtual void charge(Thread& thread, double seconds) = 0;
  virtual std::string report() = 0;

  Scheduler& scheduler_;

 private:
  void ran(const Slice& slice) final { note(slice.thread, slice.start, slice.end); }
  bool finish() final { return true; }
  void note(Thread& thread, double start, double end) {
    charge(thread, end - std::max(start, std::exchange(noted_, end)));
  }

  const double ends_;
  double noted_ = scheduler_.now();
};

class Top final : public Watch {
 public:
  using Watch::Watch;

 private:
  void charge(Thread& thread, double seconds) override { times_[thread.id] += seconds; }

  std::string report() override {
    constexpr std::size_t most_rows = 100;
    std::vector<std::pair<double, Thread*>> rows;
    for (Tenant* tenant : scheduler_.tenants())
      for (Thread& thread : tenant->live_threads())
        rows.emplace_back(times_.contains(thread.id) ? times_[thread.id] : 0, &thread);
    const auto shown = rows.begin() + static_cast<std::ptrdiff_t>(std::min(rows.size(), most_rows));
    std::partial_sort(rows.begin(), shown, rows.end(), [](const auto& left, const auto& right) {
      return std::pair(right.first, left.second->id) < std::pair(left.first, right.second->id);
    });
    std::string text = std::to_string(rows.size()) + "\n";
    for (const auto& [seconds, thread] : std::span(rows.begin(), shown)) {
      const Machine::Activation active(thread->tenant.machine());
      text += whole(100 * seconds / (real_seconds() - began_) + 0.5) + "\t" + std::to_string(thread->id) + "\t" +
              printable(thread_name(*thread)) + "\t" + describe_state(*thread) + "\t" + printable(place_of(*thread)) +
              "\n";
    }
    return text;
  }

  const double began_ = real_seconds();
  std::unordered_map<std::uint64_t, double> times_;
};

class Profile final : public Watch {
 public:
  using Watch::Watch;

 private:
  void charge(Thread& thread, double seconds) override {
    constexpr double sample_interval = 0.0005;
    if ((unspent_ += seconds) < sample_interval) return;
    const std::string stack = folded_stack(thread.interpreter->continuation());
    times_[stack.empty() ? "(ending)" : stack.substr(1)] += std::exchange(unspent_, 0);
  }

  std::string report() override {
    std::string text;
    for (const auto& [stack, seconds] : times_) text += stack + " " + whole(seconds * 1e6) + "\n";
    return text;
  }

  double unspent_ = 0;
  std::map<std::string, double> times_;
};

class Trace final : public Command {
 public:
  Trace(Scheduler& scheduler, double seconds) : scheduler_(scheduler), ends_(real_seconds() + seconds) {
    scheduler.lend_observer(*timeline_);
  }
  ~Trace() override { scheduler_.take_back_observer(*timeline_); }

  std::optional<std::string> reply() override {
    constexpr std::size_t largest = 64 << 20;
    if (real_seconds() < ends_ && timeline_->text().size() < largest) return std::nullopt;
    if (const std::optional<Slice> slice = scheduler_.slice_so_far()) timeline_->ran(*slice);
    return timeline_->text() + std::string(timeline_->ending);
  }

 private:
  Scheduler& scheduler_;
  const double ends_;
  const std::unique_ptr<FileObserver> timeline_ = make_timeline("");
};

// It runs in a thread of the program's, which goes ahead of any that is busy.
class Evaluation final : public Command {
 public:
  Evaluation(Tenant& tenant, std::string text) : scheduler_(tenant.scheduler), tenant_(tenant) {
    const Machine::Activation active(tenant.machine());
    Ref<Thread> thread = tenant.spawn(make<HostCall>([text = std::move(text), answer = answer_](List& /*results*/) {
      const Attempt outcome = attempt([&] {
        require_module("Skein::Repl");
        *answer = to_string(call_method("answer", {"Skein::Repl", text}))->view();
      });
      if (outcome.failed) *answer = std::string(refusal) + to_utf8(outcome.error);
      return nullptr;
    }));
    thread->set_daemon(true);
    thread->is_spawned = true;
    thread->details().name = "attached prompt";
    id_ = thread->id;
  }
  ~Evaluation() override {
    if (Thread* thread = find_thread()) thread->cancel_at_once();
  }

  std::optional<std::string> reply() override {
    if (*answer_) return *answer_;
    Thread* thread = find_thread();
    if (!thread) return std::string(refusal) + "The line was cancelled\n";
    if (thread->state() == Thread::State::Ready) scheduler_.let_in(*thread);
    return std::nullopt;
  }

 private:
  // No count is held, since its runtime may end first.
  Thread* find_thread() const {
    if (std::ranges::count(scheduler_.tenants(), &tenant_) == 0) return nullptr;
    auto& threads = tenant_.live_threads();
    const auto found = std::find_if(threads.rbegin(), threads.rend(), [&](const Thread& any) { return any.id <= id_; });
    return found != threads.rend() && found->id == id_ ? &*found : nullptr;
  }

  Scheduler& scheduler_;
  Tenant& tenant_;
  std::uint64_t id_ = 0;
  const std::shared_ptr<std::optional<std::string>> answer_ = std::make_shared<std::optional<std::string>>();
};

// A server's own runtime has not loaded the application.
std::unique_ptr<Command> evaluate(Scheduler& scheduler, std::string_view text) {
  const std::vector<Tenant*>& tenants = scheduler.tenants();
  if (tenants.empty()) return refuse("The program has ended");
  if (active_journal) return refuse("A prompt would spoil the recording or the replay");
  const auto instance = std::ranges::find(tenants, Tenant::Role::Instance, &Tenant::role);
  return std::make_unique<Evaluation>(instance != tenants.end() ? **instance : *tenants.front(), std::string(text));
}

}  // namespace

std::unique_ptr<Command> start_command(Scheduler& scheduler, std::string_view request) {
  const std::string_view word = request.substr(0, request.find(' '));
  const std::string_view argument = request.substr(std::min(word.size() + 1, request.size()));
  if (word == "threads") return std::make_unique<Answered>(dump_threads(scheduler));
  if (word == "stats") return std::make_unique<Answered>(statistics(scheduler));
  if (word == "repl") return evaluate(scheduler, argument);
  if (word != "top" && word != "profile" && word != "trace") return refuse("This program does not know that request");
  double seconds = 0;
  std::from_chars(argument.data(), argument.data() + argument.size(), seconds);
  if (!(seconds > 0 && seconds <= longest_watch))
    return refuse(std::string(word) + " takes a number of seconds, above 0 and up to " + whole(longest_watch));
  if (word == "top") return std::make_unique<Top>(scheduler, seconds);
  if (word == "profile") return std::make_unique<Profile>(scheduler, seconds);
  return std::make_unique<Trace>(scheduler, seconds);
}

}  // namespace skein::inspect
