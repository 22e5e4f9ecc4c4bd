#include "runtime/embedding/task.hpp"

#include "runtime/embedding/core.hpp"
#include "runtime/embedding/crossing.hpp"
#include "vm/exec/frame.hpp"

namespace skein::api::detail {

Task::Task(Core& core, Step step, Context context, Completion completion)
    : core_(core), step_(std::move(step)), context_(context), completion_(std::move(completion)) {
  core.tasks.push_back(*this);
}

// True if there is a call to wait for.
bool Task::begin(Interpreter& interpreter) {
  Ref<Continuation> top;
  if (std::exception_ptr error = exception_from([&] { top = std::exchange(step_, nullptr)(results_); }))
    complete(std::move(error), {});
  if (!top) return false;
  enter_chain(interpreter, std::move(top));
  return true;
}

bool Task::eval(Interpreter& interpreter) {
  if (step_ && begin(interpreter)) return true;
  run_destructors();
  if (!error_.is(Tag::Absent))
    complete(std::make_exception_ptr(to_error(error_, failure_site_ ? &*failure_site_ : nullptr)), {});
  else complete(nullptr, context_ == Context::Void ? List() : to_host(results_));
  results_.truncate(0);
  error_.clear();
  return return_to_back(interpreter, {});
}

// This is the only chance to see where an object was thrown.
bool Task::foresee_failure(const skein::Value& /*error*/) {
  if (const Frame* frame = current_frame()) failure_site_ = frame->site();
  return true;
}

Handler Task::control(const PendingUnwind& jump) {
  if (jump.reason == PendingUnwind::Reason::Exit) core_.note_exit(static_cast<int>(jump.payload.as_int()));
  return {};
}

void Task::land(const Handler& /*handler*/) { error_ = std::exchange(thread_variables().unwind, {}).payload; }

void Task::give_up() {
  if (completion_) complete(std::make_exception_ptr(core_.reason_for_stopping()), {});
}

void Task::complete(std::exception_ptr error, List results) {
  if (!completion_) return;
  unlink();
  thread_ = nullptr;
  std::exchange(completion_, nullptr)(std::move(error), std::move(results));
}

// A thread that is cancelled before it starts just drops its body.
void Task::dispose() {
  give_up();
  delete this;
}

}  // namespace skein::api::detail
