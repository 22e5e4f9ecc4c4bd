#include "runtime/psgi/responder.hpp"

#include <algorithm>

#include "runtime/modules/skein/objects.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/object/containers.hpp"

namespace skein::psgi {
namespace {

constexpr std::uint64_t bytes_between_yields = 262144;

class Grip;

struct Writers : Object {
  Stash& package = machine().stash("Skein::Server::Writer");
  Glob& copy_body = machine().glob("Skein::Server::_copy_body");
  Chain<Grip> grips;
};

// What a responder or a writer holds. The connection waits for as long as one of them could still be used.
class Grip final : public Object, public Link<Grip> {
 public:
  Grip(Job& held, bool Response::* role) : job(held.shared_from_this()), role_(role) {
    held.response.*role = true;
    machine().state<Writers>().grips.push_back(*this);
  }
  ~Grip() override {
    job->response.*role_ = false;
    if (job->response.is_open()) wake_all(job->response.attendant, Wake::Ready);
  }

  const std::shared_ptr<Job> job;

 private:
  bool Response::* const role_;
};

Value make_writer(Job& job) {
  return Value::reference(*wrap(make<Grip>(job, &Response::has_writer), machine().state<Writers>().package));
}

// False if the native has parked.
bool deliver(Call& call, Job& job) {
  if (deliver(job)) return true;
  Thread::current().park(call, a_slow_client);
  return false;
}

void answer_with_pieces(Response& response, ResponseHead& head, Array& body) {
  List pieces;
  copy_elements(body, pieces);
  std::uint64_t size = 0;
  for (Value& piece : pieces) {
    piece = bytes_to_send(piece, "body");
    size += piece.as_string().size();
  }
  response.start(head, size);
  for (const Value& piece : pieces) response.write(piece.as_string().view());
  response.finish();
}

void respond(Call& call) {
  Job& job = *call.data().as<Grip>().job;
  Response& response = job.response;
  if (take_wake() == Wake::None) {
    const Value& reply = call[0];
    if (reply.is(Tag::ArrayRef) && size_of(reply.as<Array>()) == 2) {
      const Value status = fetch(reply.as<Array>(), 0);
      ResponseHead head(status, fetch(reply.as<Array>(), 1));
      response.start(head, std::nullopt);
      if (!response.is_retired() && response.client->send() != Transfer::Done)
        wake_all(response.attendant, Wake::Ready);
      return call.give(make_writer(job));
    }
    if (Ref<Continuation> copying = answer(job, reply)) return delegate(call, std::move(copying));
  }
  deliver(call, job);
}

// Once the client has gone, the request's own thread dies here, which ends a loop that would stream for ever.
// Another thread or a later request may be serving other clients too, so it only gets false.
void write(Call& call) {
  Job& job = *self<Grip>(call, 1, 1).job;
  Response& response = job.response;
  Client& client = *response.client;
  const std::uint64_t sent_before = client.bytes_sent();
  if (take_wake() == Wake::None) response.write(bytes_to_send(call[1], "body")->view());
  if (!response.has_body() && !response.is_retired() && client.output.empty() && client.has_stopped_sending())
    client.give_up();
  if (!deliver(call, job)) return;
  const bool is_lost = client.is_gone() || response.stage() == Response::Stage::Broken;
  if (is_lost && &Thread::current() == job.thread && !response.is_retired()) {
    response.was_cut_short = true;
    fail("The client has gone away");
  }
  call.give(!is_lost);
  if (!response.has_body() || client.bytes_sent() / bytes_between_yields != sent_before / bytes_between_yields)
    call.pause();
}

void close(Call& call) {
  Job& job = *self<Grip>(call).job;
  if (take_wake() == Wake::None) job.response.finish();
  deliver(call, job);
}

}  // namespace

bool deliver(Job& job) {
  Response& response = job.response;
  if (response.is_retired()) return true;
  Client& client = *response.client;
  const Transfer sent = client.send();
  // While the application is running, its end will wake the connection.
  if (sent != Transfer::Done || (!response.is_open() && !job.thread)) wake_all(response.attendant, Wake::Ready);
  if (sent != Transfer::WouldBlock || (client.output.size() <= job.allowance && !client.output.overflow_error()))
    return true;
  client.watch_output();
  return false;
}

Ref<Continuation> answer(Job& job, const Value& reply) {
  Response& response = job.response;
  List parts;
  if (reply.is(Tag::ArrayRef)) copy_elements(reply.as<Array>(), parts);
  if (parts.size() != 3) fail("A response must be a reference to an array of a status, headers and a body");
  ResponseHead head(parts[0], parts[1]);
  const Value& body = parts[2];
  if (body.is(Tag::ArrayRef) && !(body.blessed() && body.blessed()->find_method("getline"))) {
    answer_with_pieces(response, head, body.as<Array>());
    return nullptr;
  }
  if (!body.blessed() && !body.is(Tag::GlobRef) && !body.is(Tag::Glob))
    fail("The body of a response must be a reference to an array, or a handle");
  const Ref<Code> copy_body = to_code(Value::reference(machine().state<Writers>().copy_body));
  response.start(head, std::nullopt);
  return pending_call(*copy_body, Want::Scalar, List{body, make_writer(job), response.has_body()});
}

Value make_responder(Job& job) {
  const Ref<Native> native = make<Native>(respond, Native::Arguments::Copied);
  native->data = Value::object(make<Grip>(job, &Response::has_responder));
  const Ref<Code> code = Code::make(native);
  code->package = &machine().state<Writers>().package;
  return Value::reference(*code);
}

bool holds_open_responses() {
  return std::ranges::any_of(machine().state<Writers>().grips,
                             [](const Grip& grip) { return grip.job->response.is_open(); });
}

void define_writer() {
  Package writer("Skein::Server::Writer");
  writer.define_native("write", write);
  writer.define_native("close", close);
}

}  // namespace skein::psgi
