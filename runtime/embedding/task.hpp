// The body of a green thread that does one thing for the host, and tells it the outcome however the thread ends.
#pragma once

#include "runtime/include/skein/api/runtime.hpp"
#include "scheduler/core/allowance.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/object/pragmas.hpp"

namespace skein::api::detail {

class Task final : public skein::Continuation, public Link<Task> {
 public:
  // As for a HostCall. It may also throw any C++ exception, which is then the outcome.
  using Step = HostCall::Step;

  Task(Core& core, Step step, Context context, Completion completion);
  // What it gives expires when the task completes.
  std::weak_ptr<Thread*> run_in(Thread& thread) { return thread_ = std::make_shared<Thread*>(&thread); }
  void limit_to(Ref<Allowance> allowance, Thread& thread);
  void give_up();                            // Completes it with the reason why it cannot go on.
  void fail_with(std::exception_ptr error);  // The same with that, and cancels its thread.

 private:
  bool eval(Interpreter& interpreter) override;
  void setr(Values results) override { results_.take(results); }
  bool foresee_failure(const skein::Value& error) override;
  Handler catcher() override { return {.exists = true}; }
  Handler control(const PendingUnwind& jump) override;
  void land(const Handler& handler) override;
  void abandon() override { give_up(); }
  bool is_barrier() const override { return true; }
  void dispose() override;

  bool begin(Interpreter& interpreter);
  void borrow_hooks();
  void leave_hooks();
  Error budget_error() const;
  void complete(std::exception_ptr error, List results);

  Core& core_;
  Step step_;  // Empty once it has been called.
  const Context context_;
  Completion completion_;  // The same.
  std::shared_ptr<Thread*> thread_;
  skein::List results_;
  skein::Value error_ = skein::Value::absent();
  std::optional<Site> failure_site_;
  std::vector<Error::Frame> backtrace_;
  Ref<Allowance> allowance_;           // May be null.
  std::array<skein::Value, 2> hooks_;  // Those for `die` and `warn` that it began with.
};

}  // namespace skein::api::detail
