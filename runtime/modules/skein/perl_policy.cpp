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

// On the machine's heap, so that it goes with the machine.
struct Adviser : Object {
  struct News {
    enum class Kind : std::uint8_t { Add, Remove, Ran } kind;
    Ref<Thread> thread;
    double cost = 0;
  };

  bool can(std::string_view method) const { return object.blessed()->find_method(method); }

  // A class with no `remove` is not told a second time of a thread that has only changed its settings.
  void tell(const News& item) {
    const Value thread = thread_object(*item.thread);
    if (item.kind == News::Kind::Add && told_of.insert(item.thread->id).second) call_method("add", {object, thread});
    if (item.kind == News::Kind::Remove && can("remove") && told_of.erase(item.thread->id))
      call_method("remove", {object, thread});
    if (item.kind == News::Kind::Ran && can("ran")) call_method("ran", {object, thread, item.cost});
  }

  Thread& choose() {
    for (; !news.empty(); news.pop_front()) tell(news.front());
    Thread* chosen = unwrap<Thread>(call_method("pick", {object}));
    if (!chosen) fail("its pick gave no thread, though some are ready\n");
    if (chosen->state() != Thread::State::Ready)
      fail("it picked thread " + std::to_string(chosen->id) + ", which is not ready\n");
    told_of.erase(chosen->id);
    return *chosen;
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
  void ran(const Slice& slice) override { adviser_.news.push_back({Kind::Ran, slice.thread, slice.cost()}); }

  Thread* pick() override {
    if (ready_.empty()) return nullptr;
    const Machine::Activation active(tenant_.machine());
    Thread* chosen = nullptr;
    std::string error = "it ended the program\n";
    Thread& own = *adviser_.own_thread;
    own.switch_in();
    completes([&] {
      const Attempt outcome = attempt([&] { chosen = &adviser_.choose(); });
      if (outcome.failed) error = to_utf8(outcome.error);
    });
    own.switch_out();
    machine().thread = &tenant_.main_thread();
    if (chosen) chosen->Link<InRunQueue>::unlink();
    else tenant_.scheduler.abandon_policy("The policy " + class_name_ + " failed: " + error);
    return chosen;
  }

  const std::string class_name_;
  Tenant& tenant_ = Tenant::current();
  Adviser& adviser_ = machine().state<Adviser>();
  Chain<Thread, InRunQueue> ready_;
};

}  // namespace

void install_perl_policy(const std::string& class_name) {
  require_module("Skein");
  if (Stash* package = machine().find_stash(class_name); !package || !package->find_method("pick"))
    require_module(class_name);
  Value& object = machine().state<Adviser>().object;
  object = call_method("new", {String::from_utf8(class_name)});
  check_methods(object, "a policy", {"add", "pick"});
  Tenant::current().scheduler.set_policy(std::make_unique<PerlPolicy>(class_name));
}

}  // namespace skein
