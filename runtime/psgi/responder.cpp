#include "runtime/psgi/responder.hpp"

#include "runtime/modules/skein/objects.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/value/containers.hpp"

namespace skein::psgi {
namespace {

constexpr Awaited a_slow_client{"a client to read its response", Awaited::Source::World};
// While the connection's thread is free to send it, this much may be left to that. So a thread that writes to many
// clients is not held up by one.
constexpr std::size_t most_left_behind = 65536;
constexpr std::uint64_t bytes_between_yields = 262144;

// What a responder or a writer holds. The connection waits for as long as one of them could still be used.
class Grip final : public Object {
 public:
  Grip(Response& held, bool Response::* role) : response(held), role_(role) { held.*role = true; }

  const Ref<Response> response;

 private:
  void dispose() override {
    if (!heap().is_tearing_down()) {
      (*response).*role_ = false;
      wake_all(response->attendant, Wake::Ready);
    }
    delete this;
  }

  bool Response::* const role_;
};

struct WriterClass : Object {
  Stash& package = machine().stash("Skein::Server::Writer");
  Glob& copy_body = machine().glob("Skein::Server::_copy_body");
};

Value make_writer(Response& response) {
  return Value::reference(*wrap(make<Grip>(response, &Response::has_writer), machine().state<WriterClass>().package));
}

// False if the native has parked until the client takes more.
bool deliver(Call& call, Response& response) {
  if (response.is_retired()) return true;
  Client& client = *response.client;
  const Transfer sent = client.send();
  if (sent != Transfer::Done || !response.is_open()) wake_all(response.attendant, Wake::Ready);
  if (sent != Transfer::WouldBlock || (response.is_attended && client.output.size() <= most_left_behind)) return true;
  client.watch_output();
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
  Response& response = *call.data().as<Grip>().response;
  if (take_wake() == Wake::None) {
    const Value& reply = call[0];
    if (reply.is(Tag::ArrayRef) && size_of(reply.as<Array>()) == 2) {
      const Value status = fetch(reply.as<Array>(), 0);
      ResponseHead head(status, fetch(reply.as<Array>(), 1));
      response.start(head, std::nullopt);
      if (!response.is_retired() && response.client->send() != Transfer::Done)
        wake_all(response.attendant, Wake::Ready);
      return call.give(make_writer(response));
    }
    if (Ref<Continuation> copying = answer(response, reply)) return delegate(call, std::move(copying));
  }
  deliver(call, response);
}

// Once the client has gone, the connection's own thread dies here, which ends a loop that would stream for ever.
// Another thread may be serving other clients too, so it only gets false.
void write(Call& call) {
  Response& response = *self<Grip>(call, 1, 1).response;
  Client& client = *response.client;
  const std::uint64_t sent_before = client.bytes_sent();
  if (take_wake() == Wake::None) response.write(bytes_to_send(call[1], "body")->view());
  if (!response.has_body() && !response.is_retired() && client.output.empty()) client.check_for_hangup();
  if (!deliver(call, response)) return;
  const bool is_lost = client.is_gone() || response.stage() == Response::Stage::Broken;
  if (is_lost && Thread::current().id == response.thread_id && !response.is_retired()) {
    response.was_cut_short = true;
    fail("The client has gone away");
  }
  call.give(!is_lost);
  if (!response.has_body() || client.bytes_sent() / bytes_between_yields != sent_before / bytes_between_yields)
    call.outcome = Call::Outcome::Pause;
}

void close(Call& call) {
  Response& response = *self<Grip>(call).response;
  if (take_wake() == Wake::None) response.finish();
  deliver(call, response);
}

}  // namespace

Ref<Continuation> answer(Response& response, const Value& reply) {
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
  const Ref<Code> copy_body = to_code(Value::reference(machine().state<WriterClass>().copy_body));
  response.start(head, std::nullopt);
  return pending_call(*copy_body, Want::Scalar, List{body, make_writer(response), response.has_body()});
}

Value make_responder(Response& response) {
  const Ref<Native> native = make<Native>(respond, Native::Arguments::Copied);
  native->data = Value::object(make<Grip>(response, &Response::has_responder));
  const Ref<Code> code = Code::make(native);
  code->package = &machine().state<WriterClass>().package;
  return Value::reference(*code);
}

void define_writer() {
  Package writer("Skein::Server::Writer");
  writer.define_native("write", write);
  writer.define_native("close", close);
}

}  // namespace skein::psgi
