#include "runtime/psgi/exchange.hpp"

#include "runtime/psgi/environment.hpp"
#include "runtime/psgi/instance.hpp"
#include "runtime/psgi/responder.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/object/errors.hpp"

namespace skein::psgi {

void log_error(const Request& request, const Value& error, Hash* environment) {
  attempt([&] {
    call_scalar(*to_code("Skein::Server::_log"),
                {environment ? Value::reference(*environment) : Value(), request.describe(), error});
  });
}

Exchange::Exchange(std::shared_ptr<Instance> instance, Application& application, std::shared_ptr<Job> job)
    : instance_(std::move(instance)), application_(application), job_(std::move(job)) {}

bool Exchange::eval(Interpreter& interpreter) {
  take_wake();
  switch (stage_) {
    case Stage::New: call_application(interpreter); break;
    case Stage::Called: use_result(interpreter); break;
    case Stage::Failed: recover(); break;
    default: finish(interpreter); break;
  }
  return true;
}

void Exchange::setr(Values results) {
  if (stage_ == Stage::Called && !results.empty()) result_ = load(results.back());
}

void Exchange::land(const Handler& /*handler*/) {
  result_ = std::exchange(thread_variables().unwind, {}).payload;
  stage_ = Stage::Failed;
}

void Exchange::call_application(Interpreter& interpreter) {
  job_->thread = &Thread::current();
  environment_ = make_environment(job_, *application_->constants);
  stage_ = Stage::Called;
  Value argument = Value::reference(*environment_);
  enter_chain(interpreter, pending_call(*application_->code, Want::Scalar, {&argument, 1}));
}

void Exchange::use_result(Interpreter& interpreter) {
  const Value reply = std::move(result_);
  stage_ = Stage::Answered;
  Ref<Continuation> rest = reply.is(Tag::CodeRef)
                               ? pending_call(reply.as<Code>(), Want::Void, List{make_responder(*job_)})
                               : answer(*job_, reply);
  if (rest) enter_chain(interpreter, std::move(rest));
}

void Exchange::recover() {
  const Value error = std::move(result_);
  stage_ = Stage::Answered;
  job_->response.replace_with(Status::InternalError);
  if (!job_->response.was_cut_short) log_error(job_->request, error, environment_.get());
}

// The response goes out before the request's destructors run, and the next request comes after them.
void Exchange::finish(Interpreter& interpreter) {
  if (!deliver(*job_)) return Thread::current().park(a_slow_client);
  environment_ = nullptr;
  run_destructors();
  end(Job::Progress::Returned);
  interpreter.go_to(back_);
}

void Exchange::abandon() {
  environment_ = nullptr;
  end(instance_->stops_server_by_ending() ? Job::Progress::Dropped : Job::Progress::Failed);
}

void Exchange::end(Job::Progress progress) {
  if (std::exchange(stage_, Stage::Over) == Stage::Over) return;
  job_->thread = nullptr;
  job_->advance(progress);
  instance_->finish_job(progress == Job::Progress::Returned);
}

// A thread that is cancelled before it starts is not unwound.
void Exchange::dispose() {
  if (!heap().is_tearing_down() && stage_ != Stage::Over) abandon();
  delete this;
}

}  // namespace skein::psgi
