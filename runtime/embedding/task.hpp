// The body of a green thread that does one thing for the host, and tells it the outcome however the thread ends.
#pragma once

#include "runtime/include/skein/api/runtime.hpp"
#include "scheduler/core/thread.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/object/pragmas.hpp"

namespace skein::api::detail {

class Task final : public Continuation, public Link<Task> {
 public:
  // As for a HostCall. It may also throw any C++ exception, which is then the outcome.
  using Step = HostCall::Step;

  Task(Core& core, Step step, Context context, Completion completion);
  // What it gives expires when the task completes.
  std::weak_ptr<Thread*> run_in(Thread& thread) { return thread_ = std::make_shared<Thread*>(&thread); }
  void give_up();  // Completes it with the reason why it cannot go on.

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
  void complete(std::exception_ptr error, List results);

  Core& core_;
  Step step_;  // Empty once it has been called.
  const Context context_;
  Completion completion_;  // The same.
  std::shared_ptr<Thread*> thread_;
  skein::List results_;
  skein::Value error_ = skein::Value::absent();
  std::optional<Site> failure_site_;
};

}  // namespace skein::api::detail
