// One request and its response: all that a connection and the application's runtime share.
#pragma once

#include "runtime/psgi/response.hpp"

namespace skein::psgi {

// It is linked while it waits for an instance.
struct Job : Link<Job>, std::enable_shared_from_this<Job> {
  enum class Progress : std::uint8_t {
    Waiting,
    Running,   // An instance has it.
    Returned,  // The application has, though it may have kept the responder or the writer.
    Failed,    // Its instance ended instead.
    Dropped,   // The same, when that ends the server: the connection is closed without a word.
  };

  Job(const std::shared_ptr<Client>& client, const std::shared_ptr<SpoolSpace>& space)
      : request(space), response(client, request.traits) {}

  void advance(Progress now) {
    progress = now;
    wake_all(response.attendant, Wake::Ready);
  }

  Request request;
  Response response;
  Progress progress = Progress::Waiting;
  Thread* thread = nullptr;  // The one that is in the application for it, if any is.
  // How much output the application may leave behind before it has to wait for the client.
  std::uint64_t allowance = 0;
};

}  // namespace skein::psgi
