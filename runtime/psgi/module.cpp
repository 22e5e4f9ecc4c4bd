// The natives of Skein::Server.
#include <grp.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

#include "runtime/modules/registry.hpp"
#include "runtime/modules/skein/objects.hpp"
#include "runtime/os/system_call.hpp"
#include "runtime/psgi/launcher.hpp"
#include "runtime/psgi/responder.hpp"
#include "runtime/psgi/server.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

using psgi::Server;
using psgi::Sharing;

constexpr Awaited an_application{"thread", "the application to load", Awaited::Source::World};

psgi::Limits limits_from(Hash& settings) {
  return {.header_size = to_uint(fetch(settings, "max_header_size")),
          .body_size = to_uint(fetch(settings, "max_body_size")),
          .spool_size = to_uint(fetch(settings, "max_spool_size")),
          .connections = to_uint(fetch(settings, "max_connections")),
          .instances = to_uint(fetch(settings, "max_instances")),
          .idle_time = to_double(fetch(settings, "idle_timeout")),
          .read_time = to_double(fetch(settings, "read_timeout")),
          .write_time = to_double(fetch(settings, "write_timeout")),
          .shutdown_time = to_double(fetch(settings, "shutdown_timeout")),
          .instance_idle_time = to_double(fetch(settings, "instance_idle_timeout"))};
}

const psgi::Endpoint& first_endpoint(Call& call) {
  const std::vector<psgi::Endpoint>& endpoints = self<Server>(call).endpoints();
  if (endpoints.empty()) fail("This server has no address");
  return endpoints.front();
}

// Gives whether the first instance has loaded the application.
bool start_instances(Server& server, const String& source, Values words) {
  std::vector<std::string> arguments;
  for (const Value& word : words) arguments.emplace_back(to_string(word)->view());
  if (!machine().state<psgi::Launcher>().launch) fail("Can't start instances in this runtime");
  psgi::Supervisor& supervisor = server.supervise(std::string(source.view()), std::move(arguments));
  for (Thread& thread = Thread::current(); supervisor.is_starting(); thread.wait(an_application))
    thread.wait_in(supervisor.on_start);
  return supervisor.has_started();
}

void attend(Call& call, Code& application, Hash& constants) {
  const std::shared_ptr<psgi::Instance> instance = std::move(machine().state<psgi::Posting>().instance);
  if (!instance) fail("This program is not an instance of a server");
  Runtime::current().pinned_sources = nullptr;
  delegate(call, instance->attend(*make<psgi::Application>(application, constants)));
}

// With no name, only the groups change.
bool change_identity(const Value& user_name, uid_t user, gid_t group) {
  const bool has_groups =
      ::geteuid() != 0 ||
      succeeded(user_name.is_defined() ? ::initgroups(to_bytes(user_name)->data(), group) : ::setgroups(1, &group));
  return has_groups && succeeded(::setresgid(group, group, group)) && succeeded(::setresuid(user, user, user));
}

void define_methods(Package& server) {
  server.define("_create", [](const Value& invocant, Hash& settings, bool is_shared, std::size_t workers) {
    const Sharing sharing = is_shared ? Sharing::Shared : Sharing::Exclusive;
    return new_object(make<Server>(limits_from(settings), sharing, workers), invocant);
  });
  server.define("_listen", [](Call& call, const Value& /*server*/, const Value& address) {
    self<Server>(call, 1, 1).listen_on(std::string(to_bytes(address)->view()));
  });
  server.define("_inherit",
                [](Call& call, const Value& /*server*/, int socket) { self<Server>(call, 1, 1).listen_on(socket); });
  server.define("_close_listeners", [](Call& call) { self<Server>(call).close_listeners(); });
  // For a worker that has just been forked. It is told to stop when its parent has gone.
  server.define("_take_seat", [](Call& call, const Value& /*server*/, std::size_t worker) {
    self<Server>(call, 1, 1).balance.take_seat(worker);
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  });
  server.define("_serve_here", [](Call& call, const Value& /*server*/, Code& application, Hash& constants) {
    self<Server>(call, 2, 2).serve_here(*make<psgi::Application>(application, constants));
  });
  server.define("_start_instances", [](Call& call, const Value& /*server*/, const Ref<String>& source, Values words) {
    return start_instances(self<Server>(call, 1, binding::unlimited - 1), *source, words);
  });
  server.define("_reload", [](Call& call) {
    if (psgi::Supervisor* supervisor = self<Server>(call).supervisor()) supervisor->reload();
  });
  server.define("_accept", [](Call& call) { delegate(call, self<Server>(call).run()); });
  server.define("_exit_status", [](Call& call) { return self<Server>(call).exit_status(); });
  server.define("_is_shared", [](Call& call) { return self<Server>(call).dispatcher->sharing == Sharing::Shared; });
  server.define("_is_stopping", [](Call& call) { return self<Server>(call).is_stopping(); });
  server.define("workers", [](Call& call) { return self<Server>(call).balance.workers(); });
  server.define("stop", [](Call& call) { self<Server>(call).stop(); });
  server.define("host", [](Call& call) { return first_endpoint(call).host; });
  server.define("port", [](Call& call) { return first_endpoint(call).port; });
  server.define("urls", [](Call& call) {
    List urls;
    for (const psgi::Endpoint& endpoint : self<Server>(call).endpoints()) urls.push(endpoint.url());
    return urls;
  });
}

}  // namespace

void boot_skein_server() {
  psgi::define_writer();
  Package server("Skein::Server");
  define_methods(server);
  server.define("_change_identity",
                [](const Value& name, uid_t user, gid_t group) { return change_identity(name, user, group); });
  server.define("_can_launch", [] { return static_cast<bool>(machine().state<psgi::Launcher>().launch); });
  server.define("_starting_directory", [] { return machine().state<psgi::Launcher>().starting_directory; });
  server.define("_is_instance", [] { return static_cast<bool>(machine().state<psgi::Posting>().instance); });
  server.define("_attend",
                [](Call& call, Code& application, Hash& constants) { attend(call, application, constants); });
}

}  // namespace skein
