// gethostbyname, getnetbyname, getprotobyname, getservbyname and their kind.
#include <arpa/inet.h>
#include <netdb.h>

#include <memory>

#include "runtime/os/background.hpp"
#include "runtime/os/database_position.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/resolver.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

void give_host(Call& call, SearchedBy key, const hostent* host) {
  if (!host) return;
  if (!call.wants_list() && key == SearchedBy::Other) return call.give(host->h_name);
  if (call.wants_list())
    call.results = {host->h_name, space_separated(host->h_aliases), host->h_addrtype, host->h_length};
  for (char** address = host->h_addr_list; *address; ++address) {
    call.results.push(std::string_view(*address, host->h_length));
    if (!call.wants_list()) break;
  }
}

// A host may have to be asked for over the network, so `look_up` runs in the background and must own its key.
// Its last argument receives the resolver's error, which becomes $?.
template <class LookUp>
void look_up_host(Call& call, SearchedBy key, LookUp look_up) {
  struct Answer {
    DatabaseRecord<hostent> record;
    int error = 0;
  };
  const auto answer = std::make_shared<Answer>();
  run_in_background(
      [answer, look_up] { answer->record.read([&](auto... out) { return look_up(out..., &answer->error); }); });

  if (!answer->record.get()) thread_variables().child_status = answer->error;
  give_host(call, key, answer->record.get());
}

// The resolver's error means nothing to the look-ups that only read a file.
template <class LookUp>
auto without_error(LookUp look_up) {
  return [look_up](auto... out) {
    int error = 0;
    return look_up(out..., &error);
  };
}

void give_network(Call& call, SearchedBy key, const netent* network) {
  if (!network) return;
  if (!call.wants_list()) return call.give(key == SearchedBy::Name ? Value(network->n_net) : Value(network->n_name));
  call.results = {network->n_name, space_separated(network->n_aliases), network->n_addrtype, network->n_net};
}

void give_protocol(Call& call, SearchedBy key, const protoent* protocol) {
  if (!protocol) return;
  if (!call.wants_list())
    return call.give(key == SearchedBy::Name ? Value(protocol->p_proto) : Value(protocol->p_name));
  call.results = {protocol->p_name, space_separated(protocol->p_aliases), protocol->p_proto};
}

void give_service(Call& call, SearchedBy key, const servent* service) {
  if (!service) return;
  const int port = ntohs(static_cast<std::uint16_t>(service->s_port));
  if (!call.wants_list()) return call.give(key == SearchedBy::Name ? Value(port) : Value(service->s_name));
  call.results = {service->s_name, space_separated(service->s_aliases), port, service->s_proto};
}

const char* any_if_empty(const String& protocol) { return protocol.size() ? protocol.data() : nullptr; }

void define_hosts(Package& builtins) {
  builtins.define("gethostbyname", [](Call& call, const Value& name) {
    look_up_host(call, SearchedBy::Name, [key = std::string(to_bytes(name)->view()), source = resolver()](auto... out) {
      return source->host_by_name(key.c_str(), out...);
    });
  });
  builtins.define("gethostbyaddr", [](Call& call, const Value& address, int family) {
    look_up_host(call, SearchedBy::Other,
                 [key = std::string(to_bytes(address)->view()), family, source = resolver()](auto... out) {
                   return source->host_by_address(key.data(), static_cast<socklen_t>(key.size()), family, out...);
                 });
  });
  builtins.define("gethostent", [](Call& call) {
    give_host(call, SearchedBy::Other, DatabasePosition<hostent>::next(::endhostent, without_error(::gethostent_r)));
  });
  builtins.define_native("sethostent", DatabasePosition<hostent>::rewind);
  builtins.define_native("endhostent", DatabasePosition<hostent>::rewind);
}

void define_networks(Package& builtins) {
  builtins.define("getnetbyname", [](Call& call, const Ref<String>& name) {
    give_network(call, SearchedBy::Name, DatabaseRecord<netent>(without_error([&](auto... out) {
                                           return ::getnetbyname_r(name->data(), out...);
                                         })).get());
  });
  builtins.define("getnetbyaddr", [](Call& call, std::uint32_t number, int family) {
    give_network(call, SearchedBy::Other, DatabaseRecord<netent>(without_error([&](auto... out) {
                                            return ::getnetbyaddr_r(number, family, out...);
                                          })).get());
  });
  builtins.define("getnetent", [](Call& call) {
    give_network(call, SearchedBy::Other, DatabasePosition<netent>::next(::endnetent, without_error(::getnetent_r)));
  });
  builtins.define_native("setnetent", DatabasePosition<netent>::rewind);
  builtins.define_native("endnetent", DatabasePosition<netent>::rewind);
}

void define_protocols(Package& builtins) {
  builtins.define("getprotobyname", [](Call& call, const Ref<String>& name) {
    give_protocol(call, SearchedBy::Name, DatabaseRecord<protoent>([&](auto... out) {
                                            return ::getprotobyname_r(name->data(), out...);
                                          }).get());
  });
  builtins.define("getprotobynumber", [](Call& call, int number) {
    give_protocol(call, SearchedBy::Other,
                  DatabaseRecord<protoent>([&](auto... out) { return ::getprotobynumber_r(number, out...); }).get());
  });
  builtins.define("getprotoent", [](Call& call) {
    give_protocol(call, SearchedBy::Other, DatabasePosition<protoent>::next(::endprotoent, ::getprotoent_r));
  });
  builtins.define_native("setprotoent", DatabasePosition<protoent>::rewind);
  builtins.define_native("endprotoent", DatabasePosition<protoent>::rewind);
}

void define_services(Package& builtins) {
  builtins.define("getservbyname", [](Call& call, const Ref<String>& name, const Ref<String>& protocol) {
    give_service(call, SearchedBy::Name, DatabaseRecord<servent>([&](auto... out) {
                                           return ::getservbyname_r(name->data(), any_if_empty(*protocol), out...);
                                         }).get());
  });
  builtins.define("getservbyport", [](Call& call, std::uint16_t port, const Ref<String>& protocol) {
    give_service(call, SearchedBy::Other, DatabaseRecord<servent>([&](auto... out) {
                                            return ::getservbyport_r(htons(port), any_if_empty(*protocol), out...);
                                          }).get());
  });
  builtins.define("getservent", [](Call& call) {
    give_service(call, SearchedBy::Other, DatabasePosition<servent>::next(::endservent, ::getservent_r));
  });
  builtins.define_native("setservent", DatabasePosition<servent>::rewind);
  builtins.define_native("endservent", DatabasePosition<servent>::rewind);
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
