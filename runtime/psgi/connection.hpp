// A connection is the first continuation of its green thread. Each `eval` is one step of reading a request, calling
// the application or sending the response, and the application's frames return to it. So whatever the thread waits
// for, the next request or the application's `sleep`, it holds no C++ stack.
#pragma once

#include <optional>

#include "runtime/psgi/response.hpp"
#include "runtime/psgi/server.hpp"

namespace skein::psgi {

class Connection final : public Continuation, public Link<Connection> {
 public:
  enum class Welcome : std::uint8_t { Served, Refused };

  Connection(Server& server, int socket, const Endpoint& peer, Welcome given);

  bool has_sent_all() const { return stage_ >= Stage::Lingering; }

  const Welcome welcome;
  Thread* thread = nullptr;  // It lives for as long as the server lists this.

 private:
  enum class Stage : std::uint8_t {
    New,
    Reading,
    Called,  // The application has been, and `result_` is what it returned.
    Failed,  // `result_` is the error.
    Sending,
    Lingering,
    Ending,
  };

  bool eval(Interpreter& interpreter) override;
  void setr(Values results) override;
  Handler catcher() override { return {.exists = true}; }
  void land(const Handler& handler) override;
  void abandon() override { close(); }
  bool is_barrier() const override { return true; }
  void dispose() override;

  void await_request();
  void read_request(Interpreter& interpreter);
  void await_input(Transfer received);
  void refuse(Status status);
  void call_application(Interpreter& interpreter);
  void use_result(Interpreter& interpreter);
  void recover();
  void log(const Value& error);
  void send_response();
  void settle_unfinished_response();
  void end_response();
  void linger();
  void close();

  const Ref<Server> server_;
  const Ref<Client> client_;
  Value server_name_, server_port_, remote_address_, remote_port_;
  Stage stage_ = Stage::New;
  bool has_served_ = false;
  bool has_unparsed_input_ = false;
  bool may_send_more_ = false;  // The client has no reason to stop where this response's request ended.
  double deadline_ = never;     // Of reading, or of lingering.
  std::uint64_t progress_ = 0;  // The parser's, when the deadline was set.
  std::optional<Parser> parser_;
  Ref<Hash> environment_;   // While the application is running.
  Ref<Response> response_;  // Null while a request is being read.
  Value result_;
};

}  // namespace skein::psgi
