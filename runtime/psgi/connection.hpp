// A connection is the first continuation of its green thread, in the server's own runtime. Each `eval` is one step of
// reading a request, or of seeing its response out while an instance makes it. So it never holds a C++ stack.
#pragma once

#include <optional>

#include "runtime/psgi/job.hpp"
#include "runtime/psgi/server.hpp"

namespace skein::psgi {

class Connection final : public Continuation, public Link<Connection> {
 public:
  enum class Welcome : std::uint8_t { Served, Refused };

  Connection(Server& server, int socket, const Endpoint& peer, Welcome given);

  bool has_request_in_flight() const { return stage_ == Stage::Answering || (stage_ == Stage::Reading && progress_); }
  void on_stopping();
  void cut_off();
  void on_fork(const Thread& forker);  // In the child.

  const Welcome welcome;
  Thread* thread = nullptr;  // It lives for as long as the server lists this.

 private:
  enum class Stage : std::uint8_t { New, Reading, Answering, Lingering, Ending };

  bool eval(Interpreter& interpreter) override;
  void setr(Values /*results*/) override {}
  void abandon() override { close(); }
  bool is_barrier() const override { return true; }
  void dispose() override;

  void await_request();
  void read_request();
  void await_input(Transfer received);
  void begin_answering();
  void refuse(Status status);
  void see_response_out();
  void settle_unfinished_response();
  double look_for_departure();
  void end_response();
  void linger();
  void close();

  const Ref<Server> server_;
  const std::shared_ptr<Client> client_;
  Stage stage_ = Stage::New;
  bool has_served_ = false;
  bool has_unparsed_input_ = false;
  bool may_send_more_ = false;  // The client has no reason to stop where this response's request ended.
  double since_ = 0;            // When the stage began, if that is known yet.
  double deadline_ = never;     // Of reading; of a response whose client has stopped sending; or of lingering.
  std::uint64_t progress_ = 0;  // When the deadline was set: the parser's, or the bytes sent.
  std::shared_ptr<Job> job_;    // Null between a response's end and the next request.
  std::optional<Parser> parser_;
};

}  // namespace skein::psgi
