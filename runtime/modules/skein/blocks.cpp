// The blocks that change how their thread is scheduled: with_timeout, thread_group and atomic.
#include "runtime/modules/skein/objects.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"
#include "scheduler/core/thread_group.hpp"

namespace skein {
namespace {

class Timeout final : public Interruptible {
 public:
  explicit Timeout(double seconds) : timer_(make<Expiry>(*this)), is_running_(seconds != never) {
    Scheduler& scheduler = Tenant::current().scheduler;
    if (is_running_) heap().rivals = Heap::Rivals::Threads;
    if (is_running_) scheduler.timers().start(*timer_, scheduler.now() + seconds);
  }

 private:
  struct Expiry final : Timer {
    explicit Expiry(Timeout& whose) : timeout(whose) {}
    void expire() override {
      const Machine::Activation active(owner);
      timeout.stop_timer();
      timeout.interrupt();
    }

    Timeout& timeout;
    Machine& owner = machine();
  };

  bool eval(Interpreter& interpreter) override {
    if (was_cancelled_) raise(error_object("Skein::Timeout", "Timed out"));
    stop_timer();
    return Enclosure::eval(interpreter);
  }
  void abandon() override {
    stop_timer();
    close();
  }
  void on_doomed() override {
    stop_timer();
    Interruptible::on_doomed();
  }
  void attach() override {
    Interruptible::attach();
    count_timer(+1);
  }
  void detach() override {
    count_timer(-1);
    Interruptible::detach();
  }

  // While the timer runs, a thread that blocks inside is not stuck.
  void count_timer(int change) {
    if (thread_ && is_running_) thread_->details().timers += change;
  }
  void stop_timer() {
    count_timer(-1);
    is_running_ = false;
    timer_->stop();
  }

  const Ref<Expiry> timer_;
  bool is_running_;
};

class Atomic final : public Enclosure {
  void attach() override { ++Thread::current().atomic_depth; }
  void detach() override {
    if (--Thread::current().atomic_depth == 0) Tenant::current().scheduler.reconsider_preemption();
  }
};

// The threads that are spawned in it join no group.
class Ungrouped final : public Enclosure {
  void attach() override { outer_ = std::move(Thread::current().details().group); }
  void detach() override { Thread::current().details().group = std::move(outer_); }

  Ref<ThreadGroup> outer_;
};

}  // namespace

void define_blocks() {
  Package skein("Skein");
  skein.define("with_timeout", [](Call& call, const Value& seconds, const Value& block, Values arguments) {
    const double limit = seconds_argument(seconds, "with_timeout");
    const Ref<Code> code = code_argument(block, "with_timeout");
    make<Timeout>(limit)->enclose(call, *code, arguments);
  });
  skein.define("thread_group", "&", [](Call& call, Code& block) { make<ThreadGroup>()->enclose(call, block); });
  skein.define("_ungrouped", [](Call& call, Code& block) { make<Ungrouped>()->enclose(call, block); });
  skein.define("atomic", "&", [](Call& call, Code& block) { make<Atomic>()->enclose(call, block); });
}

}  // namespace skein
