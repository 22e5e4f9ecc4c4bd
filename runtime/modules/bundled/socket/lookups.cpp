// Names to addresses and back. Whatever is not just a number goes to the Resolver, while only the calling thread waits.
#include <netdb.h>

#include <memory>

#include "runtime/modules/bundled/socket/socket.hpp"
#include "runtime/os/background.hpp"
#include "runtime/os/resolver.hpp"
#include "vm/object/containers.hpp"

namespace skein::socket_module {
namespace {

constexpr int no_host_flag = 1, no_service_flag = 2;  // NIx_NOHOST and NIx_NOSERV.

// A question and its answer. It belongs to both OS threads, as the one that asked may be unwound.
struct AddressQuery {
  AddressQuery(std::string_view host_name, std::string_view service_name, const addrinfo& wanted)
      : host(host_name), service(service_name), hints(wanted) {}
  AddressQuery(const AddressQuery&) = delete;
  AddressQuery& operator=(const AddressQuery&) = delete;
  ~AddressQuery() {
    if (first) ::freeaddrinfo(first);
  }

  std::string host, service;
  addrinfo hints;
  addrinfo* first = nullptr;
  int code = 0;
};

struct NameQuery {
  sockaddr_storage address{};
  char host[NI_MAXHOST], service[NI_MAXSERV];
  int code = 0;
};

const char* unless_empty(const std::string& name) { return name.empty() ? nullptr : name.c_str(); }

std::shared_ptr<AddressQuery> find_addresses(const String& host, const String& service, const addrinfo& hints) {
  const auto query = std::make_shared<AddressQuery>(host.view(), service.view(), hints);
  addrinfo numeric = hints;
  numeric.ai_flags |= AI_NUMERICHOST;
  query->code = ::getaddrinfo(unless_empty(query->host), unless_empty(query->service), &numeric, &query->first);
  if (query->code != EAI_NONAME || query->host.empty() || (hints.ai_flags & AI_NUMERICHOST)) return query;
  run_in_background([query, source = resolver()] {
    query->code = source->addresses(query->host.c_str(), unless_empty(query->service), &query->hints, &query->first);
  });
  return query;
}

Value resolver_error(int code) { return dualvar(code, String::make(code ? ::gai_strerror(code) : "")); }

Value host_address(const String& host) {
  if (host.size() == 0) return {};
  addrinfo hints{};
  hints.ai_family = AF_INET;
  const auto query = find_addresses(host, *String::make(""), hints);
  return query->code ? Value() : packed(reinterpret_cast<const sockaddr_in*>(query->first->ai_addr)->sin_addr);
}

addrinfo hints_from(const Value& reference) {
  addrinfo hints{};
  if (!reference.is_defined()) return hints;
  if (!reference.is(Tag::HashRef)) fail("hints is not a HASH reference");
  const auto field = [&](const char* key) {
    const Value value = fetch(reference.as<Hash>(), key);
    return value.is_defined() ? static_cast<int>(to_int(value)) : 0;
  };
  hints.ai_flags = field("flags");
  hints.ai_family = field("family");
  hints.ai_socktype = field("socktype");
  hints.ai_protocol = field("protocol");
  return hints;
}

Value describe(const addrinfo& address) {
  const Ref<Hash> fields = Hash::make();
  fields->slot("family") = address.ai_family;
  fields->slot("socktype") = address.ai_socktype;
  fields->slot("protocol") = address.ai_protocol;
  fields->slot("addr") = std::string_view(reinterpret_cast<const char*>(address.ai_addr), address.ai_addrlen);
  fields->slot("canonname") = address.ai_canonname ? Value(address.ai_canonname) : Value();
  return Value::reference(*fields);
}

List address_info(const Call& call) {
  const auto text = [](const Value& value) { return value.is_defined() ? to_string(value) : String::make(""); };

  const Ref<String> host = text(call[0]), service = text(call[1]);
  const auto query = find_addresses(*host, *service, hints_from(call[2]));
  List results{resolver_error(query->code)};
  for (const addrinfo* address = query->first; address; address = address->ai_next) results.push(describe(*address));
  return results;
}

List name_info(const Call& call) {
  if (call.size() < 1 || call.size() > 3) fail("Too few or many arguments");
  if (!call[0].is_string()) fail("addr is not a string");
  const Ref<String> bytes = to_bytes(call[0]);
  const auto flags = static_cast<int>(call[1].is_defined() ? to_int(call[1]) : 0);
  const std::int64_t unwanted = call[2].is_defined() ? to_int(call[2]) : 0;
  const bool wants_host = !(unwanted & no_host_flag), wants_service = !(unwanted & no_service_flag);

  const auto query = std::make_shared<NameQuery>();
  const auto size = static_cast<socklen_t>(std::min(bytes->size(), sizeof query->address));
  std::memcpy(&query->address, bytes->data(), size);
  const auto look_up = [=, source = resolver()] {
    query->code =
        source->names(reinterpret_cast<const sockaddr*>(&query->address), size, wants_host ? query->host : nullptr,
                      wants_host ? sizeof query->host : 0, wants_service ? query->service : nullptr,
                      wants_service ? sizeof query->service : 0, flags);
  };
  if (wants_host && !(flags & NI_NUMERICHOST)) run_in_background(look_up);
  else look_up();
  if (query->code) return {resolver_error(query->code)};
  return {resolver_error(0), wants_host ? Value(query->host) : Value(),
          wants_service ? Value(query->service) : Value()};
}

}  // namespace

void define_lookups(Package& module) {
  module.define("inet_aton", [](const Ref<String>& host) { return host_address(*host); });
  module.define("getaddrinfo", [](Call& call) { return address_info(call); });
  module.define("getnameinfo", [](Call& call) { return name_info(call); });
}

}  // namespace skein::socket_module
