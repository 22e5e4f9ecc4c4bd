#include "runtime/psgi/connection.hpp"

#include "runtime/psgi/responder.hpp"
#include "vm/exec/errors.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/value/containers.hpp"

namespace skein::psgi {
namespace {

constexpr Awaited a_request{"a request", Awaited::Source::World};
constexpr Awaited a_response{"a response to be written and sent", Awaited::Source::World};
constexpr Awaited a_hangup{"a client to close its connection", Awaited::Source::World};

constexpr double lingering_time = 1;

// So that a client that is always ready does not keep the others waiting.
void give_way() { thread_state().must_stop = true; }

// psgix.io. Few applications look at it, so the handle is made when one does.
class LentSocket final : public Magic {
 public:
  explicit LentSocket(Response& response) : response_(response) {}

  Value get() override {
    if (value_.is(Tag::Absent) && !response_->is_retired()) value_ = response_->client->lend();
    return value_.is(Tag::Absent) ? Value() : value_;
  }
  void set(const Value& value) override { value_ = value; }

 private:
  const Ref<Response> response_;
  Value value_ = Value::absent();
};

}  // namespace

Connection::Connection(Server& server, int socket, const Endpoint& peer, Welcome given)
    : welcome(given),
      server_(server),
      client_(make<Client>(socket, server.limits.write_time)),
      remote_address_(peer.host),
      remote_port_(peer.port) {
  const Endpoint local = Endpoint::local_end_of(socket);
  server_name_ = local.host;
  server_port_ = local.port;
}

bool Connection::eval(Interpreter& interpreter) {
  take_wake();
  switch (stage_) {
    case Stage::New:
      await_request();
      if (welcome == Welcome::Refused) refuse(Status::Unavailable);
      break;
    case Stage::Reading: read_request(interpreter); break;
    case Stage::Called: use_result(interpreter); break;
    case Stage::Failed: recover(); break;
    case Stage::Sending: send_response(); break;
    case Stage::Lingering: linger(); break;
    case Stage::Ending:
      close();
      interpreter.go_to(back_);
      break;
  }
  return true;
}

void Connection::setr(Values results) {
  if (stage_ == Stage::Called && !results.empty()) result_ = load(results.back());
}

void Connection::land(const Handler& /*handler*/) {
  result_ = std::exchange(thread_variables().unwind, {}).payload;
  stage_ = stage_ >= Stage::Lingering ? Stage::Ending : Stage::Failed;
}

void Connection::await_request() {
  parser_.emplace(server_->limits);
  progress_ = 0;
  deadline_ = scheduler_time() + server_->limits.idle_time;
  has_unparsed_input_ = !client_->input.empty();
  if (!has_unparsed_input_) client_->input.clear();
  stage_ = Stage::Reading;
}

void Connection::read_request(Interpreter& interpreter) {
  const Transfer received = std::exchange(has_unparsed_input_, false) ? Transfer::Done : client_->receive();
  switch (parser_->parse(client_->input)) {
    case Parser::Outcome::NeedsMore: return await_input(received);
    case Parser::Outcome::Complete: return call_application(interpreter);
    case Parser::Outcome::Refused: return refuse(parser_->refusal());
    case Parser::Outcome::AwaitsContinue:
      client_->output.append("HTTP/1.1 100 Continue\r\n\r\n");
      client_->send();
      return;
  }
}

// An idle connection that has served is closed without a word: the client would take a 408 for its next response.
void Connection::await_input(Transfer received) {
  if (std::exchange(progress_, parser_->progress()) != parser_->progress())
    deadline_ = scheduler_time() + server_->limits.read_time;
  const bool is_idle = progress_ == 0;
  const bool is_late = scheduler_time() >= deadline_;
  if (is_idle && (received == Transfer::Ended || (is_late && has_served_) || server_->pool().is_stopping())) {
    stage_ = Stage::Ending;
    return;
  }
  if (received == Transfer::Ended) return refuse(Status::BadRequest);
  if (is_late) return refuse(Status::RequestTimeout);
  if (received == Transfer::Done) return give_way();
  if (is_idle) thread->wait_in(server_->idle);
  client_->watch_input(deadline_);
  thread->park(a_request);
}

void Connection::refuse(Status status) {
  response_ = make<Response>(*client_, RequestTraits{.is_head = parser_->request().traits.is_head}, server_->pool());
  response_->replace_with(status);
  may_send_more_ = true;
  stage_ = Stage::Sending;
}

void Connection::call_application(Interpreter& interpreter) {
  Request& request = parser_->request();
  environment_ = request.finish();
  response_ = make<Response>(*client_, request.traits, server_->pool());
  may_send_more_ = request.traits.keeps_alive;

  const Keys& keys = machine().state<Keys>();
  environment_->slot(*keys.server_name) = server_name_;
  environment_->slot(*keys.server_port) = server_port_;
  environment_->slot(*keys.remote_address) = remote_address_;
  environment_->slot(*keys.remote_port) = remote_port_;
  environment_->slot(*keys.io) = alias(*Scalar::make_magical(make<LentSocket>(*response_)));
  for (const Hash::Entry& constant : server_->environment->entries())
    if (constant.exists()) environment_->slot(*constant.key) = load(constant.slot);

  stage_ = Stage::Called;
  Value argument = Value::reference(*environment_);
  enter_chain(interpreter, pending_call(*server_->application, Want::Scalar, {&argument, 1}));
}

void Connection::use_result(Interpreter& interpreter) {
  const Value reply = std::move(result_);
  stage_ = Stage::Sending;
  Ref<Continuation> rest = reply.is(Tag::CodeRef)
                               ? pending_call(reply.as<Code>(), Want::Void, List{make_responder(*response_)})
                               : answer(*response_, reply);
  if (rest) enter_chain(interpreter, std::move(rest));
}

void Connection::recover() {
  const Value error = std::move(result_);
  const bool is_expected = response_ && response_->was_cut_short;
  stage_ = Stage::Sending;
  if (response_) response_->replace_with(Status::InternalError);
  else refuse(Status::InternalError);
  if (!is_expected) log(error);
}

void Connection::log(const Value& error) {
  attempt([&] {
    const Value environment = environment_ ? Value::reference(*environment_) : Value();
    call_scalar(*to_code("Skein::Server::_log"), {environment, parser_->request().describe(), error});
  });
}

void Connection::send_response() {
  Response& response = *response_;
  if (response.is_open()) {
    // The environment may be all that still holds the responder or the writer.
    environment_ = nullptr;
    run_destructors();
    settle_unfinished_response();
    if (stage_ != Stage::Sending) return;
  }
  response.is_attended = true;
  const Transfer sent = client_->send();
  if (sent == Transfer::Ended || (sent == Transfer::Done && !response.is_open())) return end_response();
  if (sent == Transfer::WouldBlock) client_->watch_output();
  thread->wait_in(response.attendant);
  thread->park(a_response);
}

// If nothing can finish it any more, either the application has taken the socket over or it has made a mistake.
void Connection::settle_unfinished_response() {
  const bool has_started = response_->stage() != Response::Stage::Unstarted;
  if (!response_->is_open() || (has_started ? response_->has_writer : response_->has_responder)) return;
  if (client_->is_lent() && (!has_started || response_->switches_protocols())) {
    client_->give_away();
    stage_ = Stage::Ending;
    return;
  }
  response_->replace_with(Status::InternalError);
  if (client_->is_gone()) return;
  log(has_started ? "The writer was dropped without being closed" : "The responder was dropped without being called");
}

// Closing with input unread resets the connection, and the client may then lose the response. So it is left to close
// first if it could still be sending.
void Connection::end_response() {
  const Ref<Response> response = std::move(response_);
  response->retire();
  if (response->switches_protocols() && client_->is_lent()) client_->give_away();
  client_->take_back();
  has_served_ = true;
  if (client_->is_gone()) {
    stage_ = Stage::Ending;
  } else if (response->keeps_alive()) {
    await_request();
  } else {
    client_->stop_sending();
    deadline_ = scheduler_time() + lingering_time;
    stage_ = may_send_more_ || !client_->input.empty() ? Stage::Lingering : Stage::Ending;
  }
  environment_ = nullptr;
  run_destructors();
  give_way();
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

// It sends nothing, since a child that the application has forked comes here too when it exits.
void Connection::close() {
  if (const Ref<Response> response = std::move(response_)) response->retire();
  environment_ = nullptr;
  parser_.reset();
  server_->remove(*this);
  client_->close();
}

// A thread that is cancelled before it starts is not unwound.
void Connection::dispose() {
  if (!heap().is_tearing_down()) server_->remove(*this);
  delete this;
}

}  // namespace skein::psgi
