// Names to addresses and back. The resolver blocks the whole process while it works.
#include <netdb.h>

#include <memory>

#include "runtime/modules/socket/socket.hpp"
#include "vm/value/containers.hpp"

namespace skein::socket_module {
namespace {

constexpr int no_host_flag = 1, no_service_flag = 2;  // NIx_NOHOST and NIx_NOSERV.

struct AddressListDeleter {
  void operator()(addrinfo* list) const { ::freeaddrinfo(list); }
};
using AddressList = std::unique_ptr<addrinfo, AddressListDeleter>;

Value resolver_error(int code) { return dualvar(code, String::make(code ? ::gai_strerror(code) : "")); }

Value host_address(const String& host) {
  if (host.size() == 0) return {};
  addrinfo hints{};
  hints.ai_family = AF_INET;
  addrinfo* first = nullptr;
  if (::getaddrinfo(host.data(), nullptr, &hints, &first) != 0) return {};
  const AddressList list(first);
  return packed(reinterpret_cast<const sockaddr_in*>(list->ai_addr)->sin_addr);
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
  const auto unless_empty = [](const String& name) { return name.size() ? name.data() : nullptr; };
  const Ref<String> host = text(call[0]), service = text(call[1]);
  const addrinfo hints = hints_from(call[2]);
  addrinfo* first = nullptr;
  const int code = ::getaddrinfo(unless_empty(*host), unless_empty(*service), &hints, &first);
  const AddressList list(first);
  List results{resolver_error(code)};
  for (const addrinfo* address = first; address; address = address->ai_next) results.push(describe(*address));
  return results;
}

List name_info(const Call& call) {
  if (call.size() < 1 || call.size() > 3) fail("Too few or many arguments");
  if (!call[0].is_string()) fail("addr is not a string");
  const Ref<String> bytes = to_bytes(call[0]);
  const auto flags = static_cast<int>(call[1].is_defined() ? to_int(call[1]) : 0);
  const std::int64_t unwanted = call[2].is_defined() ? to_int(call[2]) : 0;
  const bool wants_host = !(unwanted & no_host_flag), wants_service = !(unwanted & no_service_flag);

  sockaddr_storage address{};
  const auto size = static_cast<socklen_t>(std::min(bytes->size(), sizeof address));
  std::memcpy(&address, bytes->data(), size);
  char host[NI_MAXHOST], service[NI_MAXSERV];
  const int code = ::getnameinfo(reinterpret_cast<const sockaddr*>(&address), size, wants_host ? host : nullptr,
                                 wants_host ? sizeof host : 0, wants_service ? service : nullptr,
                                 wants_service ? sizeof service : 0, flags);
  if (code) return {resolver_error(code)};
  return {resolver_error(0), wants_host ? Value(host) : Value(), wants_service ? Value(service) : Value()};
}

}  // namespace

void define_lookups(Package& module) {
  module.define("inet_aton", [](const Ref<String>& host) { return host_address(*host); });
  module.define("getaddrinfo", [](Call& call) { return address_info(call); });
  module.define("getnameinfo", [](Call& call) { return name_info(call); });
}

}  // namespace skein::socket_module
