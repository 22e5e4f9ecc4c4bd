#include "runtime/psgi/connection.hpp"

#include <cstring>

#include "runtime/psgi/loan.hpp"

namespace skein::psgi {
namespace {

using Progress = Job::Progress;

constexpr Awaited a_request{"io", "a request", Awaited::Source::World};
constexpr Awaited a_response{"io", "a response to be written and sent", Awaited::Source::World};
constexpr Awaited a_hangup{"io", "a client to close its connection", Awaited::Source::World};

// In seconds.
constexpr double lingering_time = 1;
constexpr double time_before_suspicion = 0.1;  // That a client may have gone. Most responses come sooner.
constexpr double time_to_send_next = 0.25;     // A client that has just been answered may have its next on the way.

// So that a client that is always ready does not keep the others waiting.
void give_way() { thread_state().must_stop = true; }

}  // namespace

Connection::Connection(Server& server, int socket, const Endpoint& peer, Welcome given)
    : welcome(given),
      server_(server),
      client_(std::make_shared<Client>(socket, peer, server.limits.write_time, server.spool_space)) {}

bool Connection::eval(Interpreter& interpreter) {
  take_wake();
  switch (stage_) {
    case Stage::New:
      await_request();
      if (welcome == Welcome::Refused) refuse(Status::Unavailable);
      break;
    case Stage::Reading: read_request(); break;
    case Stage::Answering: see_response_out(); break;
    case Stage::Lingering: linger(); break;
    case Stage::Ending:
      close();
      interpreter.go_to(back_);
      break;
  }
  return true;
}

void Connection::await_request() {
  job_ = std::make_shared<Job>(client_, server_->spool_space);
  parser_.emplace(server_->limits, job_->request);
  progress_ = 0;
  since_ = scheduler_time();
  deadline_ = since_ + server_->limits.idle_time;
  has_unparsed_input_ = !client_->input.empty();
  stage_ = Stage::Reading;
}

void Connection::read_request() {
  const Transfer received = std::exchange(has_unparsed_input_, false) ? Transfer::Done : client_->receive();
  switch (parser_->parse(client_->input)) {
    case Parser::Outcome::NeedsMore: return await_input(received);
    case Parser::Outcome::Refused: return refuse(parser_->refusal());
    case Parser::Outcome::Complete:
      begin_answering();
      may_send_more_ = job_->request.traits.keeps_alive;
      if (server_->is_stopping()) job_->response.make_last();
      return server_->dispatcher->submit(*job_);
    case Parser::Outcome::AwaitsContinue:
      client_->write("HTTP/1.1 100 Continue\r\n\r\n");
      client_->send();
      return;
  }
}

// An idle connection that has served is closed without a word: the client would take a 408 for its next response.
void Connection::await_input(Transfer received) {
  const double now = scheduler_time();
  if (std::exchange(progress_, parser_->progress()) != parser_->progress()) deadline_ = now + server_->limits.read_time;
  const bool is_idle = progress_ == 0;
  if (is_idle && server_->is_stopping()) deadline_ = std::min(deadline_, since_ + time_to_send_next);
  const bool is_late = now >= deadline_;
  if (is_idle && (received == Transfer::Ended || (is_late && (has_served_ || server_->is_stopping())))) {
    stage_ = Stage::Ending;
    return;
  }
  if (received == Transfer::Ended) return refuse(Status::BadRequest);
  if (is_late) return refuse(Status::RequestTimeout);
  if (received == Transfer::Done) return give_way();
  client_->watch_input(deadline_);
  thread->park(a_request);
}

void Connection::begin_answering() {
  stage_ = Stage::Answering;
  since_ = deadline_ = never;
}

void Connection::refuse(Status status) {
  if (const int error = job_->request.body.overflow_error())
    log_error(job_->request, "Can't keep the request body in a temporary file: " + std::string(std::strerror(error)));
  begin_answering();
  job_->request.body.truncate(0);
  job_->progress = Progress::Returned;
  job_->response.make_last();
  job_->response.replace_with(status);
  may_send_more_ = true;
}

void Connection::see_response_out() {
  Response& response = job_->response;
  const Progress progress = job_->progress;
  if (progress >= Progress::Returned && response.is_open()) settle_unfinished_response();
  if (stage_ != Stage::Answering) return;
  const bool is_running = progress == Progress::Running;
  const bool may_be_forsaken = !is_running && response.is_open() && client_->output.empty() && !client_->loan;
  const double next_look = may_be_forsaken ? look_for_departure() : never;
  const Transfer sent = client_->send();
  if (!is_running && (sent == Transfer::Ended || (sent == Transfer::Done && !response.is_open())))
    return end_response();
  if (sent == Transfer::WouldBlock) client_->watch_output();
  else if (may_be_forsaken) client_->watch_input(next_look);
  else if (!is_running && response.is_open() && !client_->loan) return;  // Its output has only now gone.
  thread->wait_in(response.attendant);
  thread->park(a_response);
}

// If nothing can finish it any more, either the application has taken the socket over or it has made a mistake.
void Connection::settle_unfinished_response() {
  Response& response = job_->response;
  if (job_->progress == Progress::Failed) return response.replace_with(Status::InternalError);
  const bool has_started = response.stage() != Response::Stage::Unstarted;
  const bool is_taken_over = client_->loan && (!has_started || response.switches_protocols());
  const bool is_held = has_started ? response.has_writer : response.has_responder;
  if (job_->progress == Progress::Dropped || (client_->loan && client_->loan->was_closed()) ||
      (is_taken_over && !is_held)) {
    Loan::end(*client_, Loan::Ending::GivenAway);
    stage_ = Stage::Ending;
    return;
  }
  if (is_held) return;
  response.replace_with(Status::InternalError);
  if (client_->is_gone()) return;
  log_error(job_->request, has_started ? "The writer was dropped without being closed"
                                       : "The responder was dropped without being called");
}

// While a request waits for an instance, or the application keeps its response for later. A client that has stopped
// sending, and is still there, gets the write time for each piece of that. Gives when to look again.
double Connection::look_for_departure() {
  const double now = scheduler_time();
  since_ = std::min(since_, now);
  if (now < since_ + time_before_suspicion) return since_ + time_before_suspicion;
  if (!client_->has_stopped_sending()) return never;
  if (job_->response.stage() == Response::Stage::Unstarted) client_->probe();
  if (job_->progress == Progress::Waiting) return never;
  if (std::exchange(progress_, client_->bytes_sent()) != client_->bytes_sent() || deadline_ == never)
    deadline_ = now + server_->limits.write_time;
  if (now >= deadline_) client_->give_up();
  return deadline_;
}

// Closing with input unread resets the connection, and the client may then lose the response. So it is left to close
// first if it could still be sending.
void Connection::end_response() {
  const std::shared_ptr<Job> job = std::move(job_);
  Response& response = job->response;
  job->unlink();
  response.retire();
  const bool is_taken_over = client_->loan && (response.switches_protocols() || client_->loan->was_closed());
  Loan::end(*client_, is_taken_over ? Loan::Ending::GivenAway : Loan::Ending::TakenBack);
  has_served_ = true;
  if (is_taken_over || client_->is_gone()) {
    stage_ = Stage::Ending;
  } else if (response.keeps_alive()) {
    await_request();
  } else {
    client_->stop_sending();
    deadline_ = scheduler_time() + lingering_time;
    stage_ = may_send_more_ || !client_->input.empty() ? Stage::Lingering : Stage::Ending;
  }
}

void Connection::linger() {
  const Transfer received = client_->receive();
  client_->input.clear();
  if (received == Transfer::Ended || scheduler_time() >= deadline_) {
    stage_ = Stage::Ending;
  } else if (received == Transfer::Done) {
    give_way();
  } else {
    client_->watch_input(deadline_);
    thread->park(a_hangup);
  }
}

void Connection::on_stopping() {
  if (stage_ == Stage::Answering) job_->response.make_last();
  if (stage_ == Stage::Reading && thread->awaited() == &a_request) thread->wake(Wake::Ready);
}

// An instance's main thread is left to the supervisor.
void Connection::cut_off() {
  client_->give_up();
  if (job_) job_->unlink();
  if (job_ && job_->thread && job_->thread->is_spawned) job_->thread->cancel();
  thread->cancel();
}

// A child may answer the request that has forked it, with no connection's thread to send what it leaves behind.
void Connection::on_fork(const Thread& forker) {
  if (job_ && job_->thread == &forker) job_->allowance = 0;
  else client_->close_after_fork();
}

void Connection::close() {
  parser_.reset();
  if (const std::shared_ptr<Job> job = std::move(job_)) {
    job->unlink();
    job->response.retire();
  }
  server_->remove(*this);
  Loan::end(*client_, Loan::Ending::TakenBack);
  client_->close();
}

// A thread that is cancelled before it starts is not unwound.
void Connection::dispose() {
  if (!heap().is_tearing_down()) close();
  delete this;
}

}  // namespace skein::psgi
