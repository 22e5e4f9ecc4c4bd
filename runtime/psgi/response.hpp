// One response on its way into a client's output: its framing, and how far the application has got with it.
// Any thread may add to it, and it can outlive its turn on the connection.
#pragma once

#include "runtime/psgi/client.hpp"
#include "runtime/psgi/response_head.hpp"
#include "scheduler/core/thread.hpp"

namespace skein::psgi {

class Response {
 public:
  enum class Stage : std::uint8_t {
    Unstarted,
    Streaming,
    Complete,
    Broken,  // Part of it has been sent, and the rest never will be.
  };

  Response(std::shared_ptr<Client> to, const RequestTraits& request) : client(std::move(to)), request_(request) {}

  Stage stage() const { return stage_; }
  bool is_open() const { return stage_ <= Stage::Streaming; }
  bool has_body() const { return framing_ != Framing::NoBody; }
  bool keeps_alive() const { return request_.keeps_alive && !is_last_; }
  void make_last() { is_last_ |= stage_ == Stage::Unstarted; }  // On its connection, if the client can still be told.
  bool switches_protocols() const { return switches_protocols_; }

  // These fail if the application breaks a rule. `body_size` is given if it is known.
  void start(ResponseHead& head, std::optional<std::uint64_t> body_size);
  void write(std::string_view bytes);
  void finish();

  // Sends an error in its place if none of it has gone out yet, and else breaks it off.
  void replace_with(Status status);
  // Its turn is over, and the output is no longer its own.
  void retire();
  bool is_retired() const { return is_retired_; }

  const std::shared_ptr<Client> client;
  WaitQueue attendant;         // Where the connection's thread waits, to send what the socket would not take at once.
  bool has_responder = false;  // The application still holds the means to start it,
  bool has_writer = false;     // or to go on with it.
  bool was_cut_short = false;  // The application was made to die, because the client had gone.

 private:
  enum class Framing : std::uint8_t { NoBody, Length, Chunks, UntilClose };

  Framing choose_framing(const ResponseHead& head, std::optional<std::uint64_t> body_size) const;

  const RequestTraits& request_;
  std::uint64_t first_byte_ = 0;      // Once it has started: its place among all the bytes that the client is sent.
  std::uint64_t bytes_promised_ = 0;  // What is left of the Content-Length.
  Stage stage_ = Stage::Unstarted;
  Framing framing_ = Framing::NoBody;
  bool is_last_ = false;
  bool switches_protocols_ = false;
  bool is_retired_ = false;
};

}  // namespace skein::psgi
