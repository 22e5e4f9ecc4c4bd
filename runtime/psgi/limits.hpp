// What a server allows its clients. Skein/Server.pm has the defaults.
#pragma once

#include <cstddef>
#include <cstdint>

namespace skein::psgi {

struct Limits {
  std::size_t header_size;  // Of the request line and the header fields together.
  std::uint64_t body_size;
  // For each worker.
  std::uint64_t spool_size;  // Of all its temporary files together.
  std::size_t connections;
  std::size_t instances;
  // In seconds.
  double idle_time;           // Until the first byte of a request.
  double read_time;           // For the head of a request, and then for each `body_step` of its body.
  double write_time;          // For a client to take any more of a response.
  double shutdown_time;       // For the requests in flight, once the server is stopping.
  double instance_idle_time;  // Until an instance that is not needed is retired.

  static constexpr std::uint64_t body_step = 16384;
};

}  // namespace skein::psgi
