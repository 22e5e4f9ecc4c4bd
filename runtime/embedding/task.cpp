#include "runtime/embedding/task.hpp"

#include "runtime/embedding/core.hpp"
#include "runtime/embedding/crossing.hpp"
#include "vm/exec/frame.hpp"

namespace skein::api::detail {
namespace {

constexpr std::array hooks{&ThreadVariables::die_hook, &ThreadVariables::warn_hook};

}  // namespace

Task::Task(Core& core, Step step, Context context, Completion completion)
    : core_(core), step_(std::move(step)), context_(context), completion_(std::move(completion)) {
  core.tasks.push_back(*this);
}

void Task::limit_to(Ref<Allowance> allowance, Thread& thread) {
  allowance_ = std::move(allowance);
  allowance_->on_spent = [this] { backtrace_ = frames_in_progress(); };
  allowance_->cover(thread);
}

// Each thread has its own hooks. The main thread's are those that last from call to call.
void Task::borrow_hooks() {
  const ThreadVariables* lasting = core_.perl().main_thread().variables_if_any();
  for (std::size_t index = 0; lasting && index < hooks.size(); ++index)
    if ((lasting->*hooks[index]).is_defined())
      thread_variables().*hooks[index] = hooks_[index] = lasting->*hooks[index];
}

void Task::leave_hooks() {
  const ThreadVariables* own = thread_state().variables_if_any();
  for (std::size_t index = 0; own && index < hooks.size(); ++index)
    if (const skein::Value& hook = own->*hooks[index];
        hook.tag() != hooks_[index].tag() || (hook.is_defined() && hook.as_uint() != hooks_[index].as_uint()))
      core_.perl().main_thread().variables().*hooks[index] = hook;
}

// True if there is a call to wait for.
bool Task::begin(Interpreter& interpreter) {
  Ref<skein::Continuation> top;
  borrow_hooks();
  if (std::exception_ptr error = exception_from([&] { top = std::exchange(step_, nullptr)(results_); }))
    complete(std::move(error), {});
  if (!top) return false;
  enter_chain(interpreter, std::move(top));
  return true;
}

bool Task::eval(Interpreter& interpreter) {
  if (step_ && begin(interpreter)) return true;
  run_destructors();
  leave_hooks();
  if (error_.is(Tag::Absent)) {
    complete(nullptr, context_ == Context::Void ? List() : to_host(results_));
  } else {
    Error error = to_error(error_, failure_site_ ? &*failure_site_ : nullptr);
    error.set_backtrace(std::move(backtrace_));
    complete(std::make_exception_ptr(std::move(error)), {});
  }
  results_.truncate(0);
  error_.clear();
  return return_to_back(interpreter, {});
}

// This is the only chance to see where an object was thrown.
bool Task::foresee_failure(const skein::Value& /*error*/) {
  if (const Frame* frame = current_frame()) failure_site_ = frame->site();
  if (!allowance_ || allowance_->spent() == Allowance::Resource::None) backtrace_ = frames_in_progress();
  return true;
}

Handler Task::control(const PendingUnwind& jump) {
  if (jump.reason == PendingUnwind::Reason::Exit) core_.note_exit(static_cast<int>(jump.payload.as_int()));
  return {};
}

void Task::land(const Handler& /*handler*/) { error_ = std::exchange(thread_variables().unwind, {}).payload; }

Error Task::budget_error() const {
  const std::string resource = allowance_->spent() == Allowance::Resource::Time ? "time" : "ops";
  const Error::Frame place = backtrace_.empty() ? Error::Frame{} : backtrace_.front();
  const std::string message = "The call has used up its budget of " + resource +
                              (place.line ? " at " + place.file + " line " + std::to_string(place.line) : "") + ".\n";
  Error error(message, message, place.file, place.line, Error::Kind::Budget);
  error.set_backtrace(backtrace_);
  return error;
}

void Task::give_up() {
  if (!completion_) return;
  const bool is_over_budget =
      allowance_ && allowance_->spent() != Allowance::Resource::None && !core_.perl().quotas.is_halted();
  complete(std::make_exception_ptr(is_over_budget ? budget_error() : core_.reason_for_stopping()), {});
}

void Task::fail_with(std::exception_ptr error) {
  const Ref<Task> self = this;
  Thread* const thread = thread_ ? *thread_ : nullptr;
  complete(std::move(error), {});
  if (thread) thread->cancel();
}

void Task::complete(std::exception_ptr error, List results) {
  if (!completion_) return;
  unlink();
  thread_ = nullptr;
  if (allowance_) std::exchange(allowance_, nullptr)->on_spent = nullptr;
  std::exchange(completion_, nullptr)(std::move(error), std::move(results));
}

// A thread that is cancelled before it starts just drops its body.
void Task::dispose() {
  give_up();
  delete this;
}

}  // namespace skein::api::detail
