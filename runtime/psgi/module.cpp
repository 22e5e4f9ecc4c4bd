// The natives of Skein::Server.
#include "runtime/modules/registry.hpp"
#include "runtime/modules/skein/objects.hpp"
#include "runtime/psgi/connection.hpp"
#include "runtime/psgi/responder.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/value/containers.hpp"

namespace skein {
namespace {

using psgi::Server;

psgi::Limits limits_from(Hash& settings) {
  return {.header_size = to_uint(fetch(settings, "max_header_size")),
          .body_size = to_uint(fetch(settings, "max_body_size")),
          .connections = to_uint(fetch(settings, "max_connections")),
          .idle_time = to_double(fetch(settings, "idle_timeout")),
          .read_time = to_double(fetch(settings, "read_timeout")),
          .write_time = to_double(fetch(settings, "write_timeout")),
          .shutdown_time = to_double(fetch(settings, "shutdown_timeout"))};
}

Value make_server(const Value& invocant, psgi::Seat seat, Hash& settings, Values addresses) {
  std::vector<std::string> names;
  for (const Value& address : addresses) names.emplace_back(to_bytes(address)->view());
  const Ref<Server> server = make<Server>(seat, limits_from(settings));
  if (seat.index == 0) seat.pool->open(names);
  return new_object(server, invocant);
}

const psgi::Endpoint& first_endpoint(Call& call) {
  const std::vector<psgi::Endpoint>& endpoints = self<Server>(call).pool().endpoints();
  if (endpoints.empty()) fail("This server has no address");
  return endpoints.front();
}

}  // namespace

void boot_skein_server() {
  psgi::define_writer();
  Package server("Skein::Server");
  server.define("_alone", [](const Value& invocant, Hash& settings, Values addresses) {
    return make_server(invocant, {std::make_shared<psgi::Pool>(1)}, settings, addresses);
  });
  server.define("_as_worker", [](const Value& invocant, Hash& settings, Values addresses) {
    psgi::Seat seat = std::move(machine().state<psgi::ReservedSeat>().seat);
    if (!seat.pool) fail("This program was not started by skein --serve");
    return make_server(invocant, std::move(seat), settings, addresses);
  });
  server.define("_accept", [](Call& call, const Value& /*server*/, Code& application, Hash& constants) {
    delegate(call, self<Server>(call, 2, 2).run(application, constants));
  });
  server.define("_arrive", [](Call& call) { return self<Server>(call).pool().arrive(); });
  server.define("workers", [](Call& call) { return self<Server>(call).pool().size(); });
  server.define("stop", [](Call& call) { self<Server>(call).pool().stop(); });
  server.define("host", [](Call& call) { return first_endpoint(call).host; });
  server.define("port", [](Call& call) { return first_endpoint(call).port; });
  server.define("urls", [](Call& call) {
    List urls;
    for (const psgi::Endpoint& endpoint : self<Server>(call).pool().endpoints()) urls.push(endpoint.url());
    return urls;
  });
}

}  // namespace skein
