// Threads become ready in places where no Perl may run, so the news is kept until the next pick. That runs the
// object's methods between two slices, on a thread that is never scheduled.
#include "runtime/modules/skein/perl_policy.hpp"

#include <deque>
#include <unordered_set>

#include "runtime/modules/skein/objects.hpp"
#include "runtime/modules/skein/scripted.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"
#include "vm/exec/callback.hpp"

namespace skein {
namespace {

struct Told : Object {
  std::pair<const Thread*, const Awaited*> slice{};  // While `ran` is being called.
};

// On the machine's heap, so that it goes with the machine.
struct Adviser : Object {
  struct News {
    enum class Kind : std::uint8_t { Add, Remove, Ran } kind;
    Ref<Thread> thread;
    double cost = 0;
    const Awaited* awaited = nullptr;
  };

  bool can(std::string_view method) const { return object.blessed()->find_method(method); }

  // A class with no `remove` is not told a second time of a thread that has only changed its settings.
  void tell(const News& item) {
    const Value thread = thread_object(*item.thread);
    if (item.kind == News::Kind::Add && told_of.insert(item.thread->id).second) call_method("add", {object, thread});
    if (item.kind == News::Kind::Remove && can("remove") && told_of.erase(item.thread->id))
      call_method("remove", {object, thread});
    if (item.kind != News::Kind::Ran || !can("ran")) return;
    machine().state<Told>().slice = {item.thread.get(), item.awaited};
    call_method("ran", {object, thread, item.cost});
    machine().state<Told>().slice = {};
  }

  void catch_up() {
    for (; !news.empty(); news.pop_front()) tell(news.front());
  }

  // A class with no `remove` may give a thread that has had a turn meanwhile, lent by another. It is asked again.
  Thread& choose() {
    for (;;) {
      catch_up();
      Thread* chosen = unwrap<Thread>(call_method("pick", {object}));
      if (!chosen) fail("its pick gave no thread, though some are ready\n");
      if (!told_of.erase(chosen->id)) fail("it picked thread " + std::to_string(chosen->id) + ", which is not ready\n");
      if (chosen->Link<InRunQueue>::is_linked()) return *chosen;
    }
  }

  double slice_for(Thread& picked) {
    const Value length = call_method("slice", {object, thread_object(picked)});
    if (length.is_defined() && !(looks_like_number(length) && to_double(length) > 0))
      fail("its slice gave " + to_utf8(length) + ", which is not a positive number\n");
    return length.is_defined() ? to_double(length) : 0;
  }

  Value object;
  std::deque<News> news;
  std::unordered_set<std::uint64_t> told_of;
  const Ref<Thread> own_thread = make<Thread>(Tenant::current(), Thread::unscheduled_id, make<Callback>());
};

class PerlPolicy final : public Policy {
 public:
  explicit PerlPolicy(std::string class_name) : class_name_(std::move(class_name)) {}

 private:
  using Kind = Adviser::News::Kind;

  void add(Thread& ready) override {
    ready_.push_back(ready);
    adviser_.news.push_back({Kind::Add, ready});
  }
  void remove(Thread& ready) override {
    ready.Link<InRunQueue>::unlink();
    adviser_.news.push_back({Kind::Remove, ready});
  }
  void ran(const Slice& slice) override {
    adviser_.news.push_back({Kind::Ran, slice.thread, slice.cost(), slice.thread.awaited()});
  }

  Thread* pick() override {
    if (ready_.empty()) return nullptr;
    Thread* chosen = nullptr;
    const bool has_chosen = consult([&] {
      chosen = &adviser_.choose();
      const bool sets_slices = tenant_.scheduler.preemption().unit != Preemption::Unit::None && adviser_.can("slice");
      slice_ = {chosen, sets_slices ? adviser_.slice_for(*chosen) : 0};
    });
    if (!has_chosen) return nullptr;
    chosen->Link<InRunQueue>::unlink();
    return chosen;
  }
  double slice(Thread& picked, double quantum) override {
    return slice_.first == &picked && slice_.second > 0 ? slice_.second : quantum;
  }
  bool preempts(Thread& woken, Thread& running) override {
    if (&running.tenant != &tenant_ || !adviser_.can("preempts")) return false;
    bool answer = false;
    running.switch_out();
    consult([&] {
      adviser_.catch_up();
      answer = truth(call_method("preempts", {adviser_.object, thread_object(woken), thread_object(running)}));
    });
    running.switch_in();
    return answer;
  }

  // False if the policy has failed, and so has been replaced.
  bool consult(const std::function<void()>& question) {
    const Machine::Activation active(tenant_.machine());
    std::optional<std::string> error = "it ended the program\n";
    Thread& own = *adviser_.own_thread;
    tenant_.scheduler.run_aside([&] {
      own.switch_in();
      completes([&] {
        const Attempt outcome = attempt(question);
        error = outcome.failed ? std::optional(to_utf8(outcome.error)) : std::nullopt;
      });
      own.switch_out();
    });
    machine().thread = &tenant_.main_thread();
    if (error) tenant_.scheduler.abandon_policy("The policy " + class_name_ + " failed: " + *error);
    return !error;
  }

  const std::string class_name_;
  Tenant& tenant_ = Tenant::current();
  Adviser& adviser_ = machine().state<Adviser>();
  Chain<Thread, InRunQueue> ready_;
  std::pair<const Thread*, double> slice_{};  // For the last pick. Zero for the usual one.
};

}  // namespace

const Awaited* awaited_as_told(const Thread& thread) {
  const auto& [subject, awaited] = machine().state<Told>().slice;
  return subject == &thread ? awaited : thread.awaited();
}

// A replay has no policy, so none of this may show in a recording.
void install_perl_policy(const std::string& class_name) {
  const InputJournal::Pause pause;
  const auto counts = std::pair(machine().ops_run, machine().budget);
  require_module("Skein");
  if (Stash* package = machine().find_stash(class_name); !package || !package->find_method("pick"))
    require_module(class_name);
  Value& object = machine().state<Adviser>().object;
  object = call_method("new", {String::from_utf8(class_name)});
  check_methods(object, "a policy", {"add", "pick"});
  std::tie(machine().ops_run, machine().budget) = counts;
  Tenant::current().scheduler.set_policy(std::make_unique<PerlPolicy>(class_name));
}

}  // namespace skein
