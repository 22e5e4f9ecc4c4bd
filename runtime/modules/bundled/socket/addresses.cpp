// Packing and unpacking socket addresses and multicast requests.
#include <arpa/inet.h>
#include <sys/un.h>

#include <algorithm>
#include <cstddef>

#include "runtime/modules/bundled/socket/socket.hpp"

namespace skein::socket_module {
namespace {

std::string name_of(const Call& call) { return "Socket::" + call.code.name->to_utf8(); }

Ref<String> bytes_of(const Call& call, const Value& value, std::string_view role = "address") {
  if (!value.is_defined()) fail("Undefined " + std::string(role) + " for " + name_of(call));
  Ref<String> bytes = downgraded(*to_string(value));
  if (!bytes) fail("Wide character in " + name_of(call));
  return bytes;
}

[[noreturn]] void fail_length(const Call& call, std::string_view what, std::size_t size, const std::string& expected) {
  fail("Bad " + std::string(what) + " length for " + name_of(call) + ", length is " + std::to_string(size) +
       ", should be " + expected);
}

template <class Structure>
Structure unpacked(const Call& call, const Value& value) {
  const Ref<String> bytes = bytes_of(call, value);
  if (bytes->size() != sizeof(Structure)) fail_length(call, "arg", bytes->size(), std::to_string(sizeof(Structure)));
  Structure structure;
  std::memcpy(&structure, bytes->data(), sizeof structure);
  return structure;
}

void check_family(const Call& call, int family, int expected) {
  if (family != expected)
    fail("Bad address family for " + name_of(call) + ", got " + std::to_string(family) + ", should be " +
         std::to_string(expected));
}

in_port_t port_of(const Call& call, const Value& value) {
  const std::uint64_t port = value.is_defined() ? to_uint(value) : 0;
  if (port > 0xFFFF)
    warn("Port number above 0xFFFF, will be truncated to " + std::to_string(port & 0xFFFF) + " for " + name_of(call));
  return htons(static_cast<std::uint16_t>(port));
}

in_addr interface_of(const Call& call, const std::optional<Value>& value) {
  return value && value->is_defined() ? unpacked<in_addr>(call, *value) : in_addr{INADDR_ANY};
}

Value pack_unix(Call& call, const Value& value) {
  const Ref<String> path = bytes_of(call, value, "path");
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  constexpr std::size_t room = sizeof address.sun_path;
  if (path->size() > room)
    warn("Path length (" + std::to_string(path->size()) + ") is longer than maximum supported length (" +
         std::to_string(room) + ") and will be truncated");
  const std::size_t size = std::min(path->size(), room);
  std::memcpy(address.sun_path, path->data(), size);
  if (size < 2 || address.sun_path[0] != '\0') return packed(address);
  return std::string_view(reinterpret_cast<const char*>(&address), offsetof(sockaddr_un, sun_path) + size);
}

// An address may be shorter than the structure. An abstract name starts with a NUL, and ends with the address.
Value unpack_unix(Call& call, const Value& value) {
  const Ref<String> bytes = bytes_of(call, value);
  sockaddr_un address{};
  std::memcpy(&address, bytes->data(), std::min(bytes->size(), sizeof address));
  check_family(call, address.sun_family, AF_UNIX);
  const std::string_view path(address.sun_path, sizeof address.sun_path);
  constexpr std::size_t header = offsetof(sockaddr_un, sun_path);
  return path.substr(0, path[0] == '\0' ? std::max(bytes->size(), header) - header : path.find('\0'));
}

void check_internet_family(const Call& call, int family) {
  if (family != AF_INET && family != AF_INET6)
    fail("Bad address family for " + name_of(call) + ", got " + std::to_string(family) +
         ", should be either AF_INET or AF_INET6");
}

Value address_to_text(Call& call, int family, const Value& value) {
  const Ref<String> bytes = bytes_of(call, value);
  check_internet_family(call, family);
  const std::size_t size = family == AF_INET ? sizeof(in_addr) : sizeof(in6_addr);
  if (bytes->size() != size)
    fail("Bad address length for " + name_of(call) + (family == AF_INET ? " on IPv4; got " : " on IPv6; got ") +
         std::to_string(bytes->size()) + ", should be " + std::to_string(size));
  char text[INET6_ADDRSTRLEN];
  return ::inet_ntop(family, bytes->data(), text, sizeof text);
}

Value text_to_address(Call& call, int family, const String& text) {
  check_internet_family(call, family);
  char bytes[sizeof(in6_addr)];
  if (::inet_pton(family, text.data(), bytes) != 1) return {};
  return std::string_view(bytes, family == AF_INET ? sizeof(in_addr) : sizeof(in6_addr));
}

void define_socket_addresses(Package& module) {
  module.define("sockaddr_family", [](Call& call, const Value& value) {
    const Ref<String> bytes = bytes_of(call, value);
    sa_family_t family;
    if (bytes->size() < sizeof family)
      fail_length(call, "arg", bytes->size(), "at least " + std::to_string(sizeof family));
    std::memcpy(&family, bytes->data(), sizeof family);
    return family;
  });
  module.define("pack_sockaddr_un", [](Call& call, const Value& path) { return pack_unix(call, path); });
  module.define("unpack_sockaddr_un", [](Call& call, const Value& address) { return unpack_unix(call, address); });
  module.define("pack_sockaddr_in", [](Call& call, const Value& port, const Value& host) {
    return packed(sockaddr_in{AF_INET, port_of(call, port), unpacked<in_addr>(call, host), {}});
  });
  module.define("unpack_sockaddr_in", [](Call& call, const Value& value) {
    const auto address = unpacked<sockaddr_in>(call, value);
    check_family(call, address.sin_family, AF_INET);
    return List{ntohs(address.sin_port), packed(address.sin_addr)};
  });
  module.define("pack_sockaddr_in6", [](Call& call, const Value& port, const Value& host,
                                        std::optional<std::uint32_t> scope, std::optional<std::uint32_t> flow) {
    return packed(sockaddr_in6{AF_INET6, port_of(call, port), htonl(flow.value_or(0)), unpacked<in6_addr>(call, host),
                               scope.value_or(0)});
  });
  module.define("unpack_sockaddr_in6", [](Call& call, const Value& value) {
    const auto address = unpacked<sockaddr_in6>(call, value);
    check_family(call, address.sin6_family, AF_INET6);
    if (!call.wants_list()) return List{packed(address.sin6_addr)};
    return List{ntohs(address.sin6_port), packed(address.sin6_addr), address.sin6_scope_id,
                ntohl(address.sin6_flowinfo)};
  });
}

void define_multicast_requests(Package& module) {
  module.define("pack_ip_mreq", [](Call& call, const Value& group, const std::optional<Value>& interface) {
    return packed(ip_mreq{unpacked<in_addr>(call, group), interface_of(call, interface)});
  });
  module.define("unpack_ip_mreq", [](Call& call, const Value& value) {
    const auto request = unpacked<ip_mreq>(call, value);
    return List{packed(request.imr_multiaddr), packed(request.imr_interface)};
  });
  module.define("pack_ip_mreq_source",
                [](Call& call, const Value& group, const Value& source, const std::optional<Value>& interface) {
                  return packed(ip_mreq_source{unpacked<in_addr>(call, group), interface_of(call, interface),
                                               unpacked<in_addr>(call, source)});
                });
  module.define("unpack_ip_mreq_source", [](Call& call, const Value& value) {
    const auto request = unpacked<ip_mreq_source>(call, value);
    return List{packed(request.imr_multiaddr), packed(request.imr_sourceaddr), packed(request.imr_interface)};
  });
  module.define("pack_ipv6_mreq", [](Call& call, const Value& group, unsigned interface) {
    return packed(ipv6_mreq{unpacked<in6_addr>(call, group), interface});
  });
  module.define("unpack_ipv6_mreq", [](Call& call, const Value& value) {
    const auto request = unpacked<ipv6_mreq>(call, value);
    return List{packed(request.ipv6mr_multiaddr), request.ipv6mr_interface};
  });
}

}  // namespace

void define_addresses(Package& module) {
  define_socket_addresses(module);
  define_multicast_requests(module);
  module.define("inet_ntop",
                [](Call& call, int family, const Value& address) { return address_to_text(call, family, address); });
  module.define("inet_pton",
                [](Call& call, int family, const Ref<String>& text) { return text_to_address(call, family, *text); });
  module.define("inet_ntoa", [](Call& call, const Value& value) {
    return address_to_text(call, AF_INET,
                           packed(unpacked<in_addr>(call, value.is_defined() ? value : Value(to_string(value)))));
  });
}

}  // namespace skein::socket_module
