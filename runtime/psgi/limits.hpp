// What a server allows its clients. Skein/Server.pm has the defaults.
#pragma once

#include <cstddef>
#include <cstdint>

namespace skein::psgi {

struct Limits {
  std::size_t header_size;  // Of the request line and the header fields together.
  std::uint64_t body_size;
  std::size_t connections;  // For each worker.
  // In seconds.
  double idle_time;      // Until the first byte of a request.
  double read_time;      // For the head of a request, and then for each `body_step` of its body.
  double write_time;     // For a client to take any more of a response.
  double shutdown_time;  // For the requests in flight, once the server is stopping.

  static constexpr std::uint64_t body_step = 16384;
};

}  // namespace skein::psgi
