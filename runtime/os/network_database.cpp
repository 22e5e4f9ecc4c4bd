// gethostbyname, getnetbyname, getprotobyname, getservbyname and their kind.
#include <arpa/inet.h>
#include <netdb.h>

#include <memory>

#include "runtime/os/background.hpp"
#include "runtime/os/database_record.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/resolver.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

// A host may have to be asked for over the network, so `look_up` runs in the background and must own its key.
// Its last argument receives the resolver's error, which becomes $?.
template <class LookUp>
void give_host(Call& call, SearchedBy key, LookUp look_up) {
  struct Answer {
    DatabaseRecord<hostent> record;
    int error = 0;
  };
  const auto answer = std::make_shared<Answer>();
  run_in_background(
      [answer, look_up] { answer->record.read([&](auto... out) { return look_up(out..., &answer->error); }); });

  const hostent* host = answer->record.get();
  if (!host) {
    thread_variables().child_status = answer->error;
    return;
  }
  if (!call.wants_list() && key == SearchedBy::Other) return call.give(host->h_name);
  if (call.wants_list())
    call.results = {host->h_name, space_separated(host->h_aliases), host->h_addrtype, host->h_length};
  for (char** address = host->h_addr_list; *address; ++address) {
    call.results.push(std::string_view(*address, host->h_length));
    if (!call.wants_list()) break;
  }
}

template <class LookUp>
void give_network(Call& call, SearchedBy key, LookUp look_up) {
  int error = 0;
  const DatabaseRecord<netent> record([&](auto... out) { return look_up(out..., &error); });
  const netent* network = record.get();
  if (!network) return;
  if (!call.wants_list()) return call.give(key == SearchedBy::Name ? Value(network->n_net) : Value(network->n_name));
  call.results = {network->n_name, space_separated(network->n_aliases), network->n_addrtype, network->n_net};
}

template <class LookUp>
void give_protocol(Call& call, SearchedBy key, LookUp look_up) {
  const DatabaseRecord<protoent> record(look_up);
  const protoent* protocol = record.get();
  if (!protocol) return;
  if (!call.wants_list())
    return call.give(key == SearchedBy::Name ? Value(protocol->p_proto) : Value(protocol->p_name));
  call.results = {protocol->p_name, space_separated(protocol->p_aliases), protocol->p_proto};
}

template <class LookUp>
void give_service(Call& call, SearchedBy key, LookUp look_up) {
  const DatabaseRecord<servent> record(look_up);
  const servent* service = record.get();
  if (!service) return;
  const int port = ntohs(static_cast<std::uint16_t>(service->s_port));
  if (!call.wants_list()) return call.give(key == SearchedBy::Name ? Value(port) : Value(service->s_name));
  call.results = {service->s_name, space_separated(service->s_aliases), port, service->s_proto};
}

const char* any_if_empty(const String& protocol) { return protocol.size() ? protocol.data() : nullptr; }

template <void (*Rewind)(int)>
void rewind_database(Call& call) {
  Rewind(static_cast<int>(to_int(call[0])));
  call.give(true);
}

template <void (*Close)()>
void close_database(Call& call) {
  Close();
  call.give(true);
}

void define_hosts(Package& builtins) {
  builtins.define("gethostbyname", [](Call& call, const Value& name) {
    give_host(call, SearchedBy::Name, [key = std::string(to_bytes(name)->view()), source = resolver()](auto... out) {
      return source->host_by_name(key.c_str(), out...);
    });
  });
  builtins.define("gethostbyaddr", [](Call& call, const Value& address, int family) {
    give_host(call, SearchedBy::Other,
              [key = std::string(to_bytes(address)->view()), family, source = resolver()](auto... out) {
                return source->host_by_address(key.data(), static_cast<socklen_t>(key.size()), family, out...);
              });
  });
  builtins.define("gethostent", [](Call& call) { give_host(call, SearchedBy::Other, ::gethostent_r); });
  builtins.define_native("sethostent", rewind_database<::sethostent>);
  builtins.define_native("endhostent", close_database<::endhostent>);
}

void define_networks(Package& builtins) {
  builtins.define("getnetbyname", [](Call& call, const Ref<String>& name) {
    give_network(call, SearchedBy::Name, [&](auto... out) { return ::getnetbyname_r(name->data(), out...); });
  });
  builtins.define("getnetbyaddr", [](Call& call, std::uint32_t number, int family) {
    give_network(call, SearchedBy::Other, [&](auto... out) { return ::getnetbyaddr_r(number, family, out...); });
  });
  builtins.define("getnetent", [](Call& call) { give_network(call, SearchedBy::Other, ::getnetent_r); });
  builtins.define_native("setnetent", rewind_database<::setnetent>);
  builtins.define_native("endnetent", close_database<::endnetent>);
}

void define_protocols(Package& builtins) {
  builtins.define("getprotobyname", [](Call& call, const Ref<String>& name) {
    give_protocol(call, SearchedBy::Name, [&](auto... out) { return ::getprotobyname_r(name->data(), out...); });
  });
  builtins.define("getprotobynumber", [](Call& call, int number) {
    give_protocol(call, SearchedBy::Other, [&](auto... out) { return ::getprotobynumber_r(number, out...); });
  });
  builtins.define("getprotoent", [](Call& call) { give_protocol(call, SearchedBy::Other, ::getprotoent_r); });
  builtins.define_native("setprotoent", rewind_database<::setprotoent>);
  builtins.define_native("endprotoent", close_database<::endprotoent>);
}

void define_services(Package& builtins) {
  builtins.define("getservbyname", [](Call& call, const Ref<String>& name, const Ref<String>& protocol) {
    give_service(call, SearchedBy::Name,
                 [&](auto... out) { return ::getservbyname_r(name->data(), any_if_empty(*protocol), out...); });
  });
  builtins.define("getservbyport", [](Call& call, std::uint16_t port, const Ref<String>& protocol) {
    give_service(call, SearchedBy::Other,
                 [&](auto... out) { return ::getservbyport_r(htons(port), any_if_empty(*protocol), out...); });
  });
  builtins.define("getservent", [](Call& call) { give_service(call, SearchedBy::Other, ::getservent_r); });
  builtins.define_native("setservent", rewind_database<::setservent>);
  builtins.define_native("endservent", close_database<::endservent>);
}

}  // namespace

void install_network_database() {
  Package builtins = Package::builtins();
  define_hosts(builtins);
  define_networks(builtins);
  define_protocols(builtins);
  define_services(builtins);
}

}  // namespace skein
