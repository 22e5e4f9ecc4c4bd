#include "runtime/psgi/address.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <cstring>
#include <memory>

#include "runtime/os/system_call.hpp"
#include "runtime/os/world.hpp"
#include "scheduler/reactor/private_descriptors.hpp"
#include "vm/object/errors.hpp"

namespace skein::psgi {
namespace {

constexpr int socket_type = SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC;
constexpr int longest_queue = 65535;  // The kernel lowers it to its own limit.

[[noreturn]] void fail_to_listen(const std::string& address, const char* reason) {
  fail("Can't listen on " + address + ": " + reason + "\n");
}

// Connections inherit the options.
int listen_at(const std::string& name, const sockaddr* address, socklen_t size) {
  ScopedDescriptor socket(::socket(address->sa_family, socket_type, 0));
  if (socket && address->sa_family != AF_UNIX) {
    const int on = 1;
    ::setsockopt(socket.number(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    ::setsockopt(socket.number(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  }
  if (!socket || world::bind(socket.number(), address, size) != 0 || world::listen(socket.number(), longest_queue) != 0)
    fail_to_listen(name, std::strerror(errno));
  return socket.release();
}

bool is_port(std::string_view text) {
  std::uint16_t port = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), port);
  return error == std::errc() && end == text.data() + text.size();
}

int listen_on_port(const std::string& name) {
  const std::size_t colon = name.rfind(':');
  const std::string port = name.substr(colon + 1);
  std::string host = colon == std::string::npos || colon == 0 ? Endpoint().host : name.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (!is_port(port)) fail_to_listen(name, "an address is HOST:PORT, or the path of a socket with a / in it");

  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error = ::getaddrinfo(host.c_str(), port.c_str(), &hints, &found))
    fail_to_listen(name, ::gai_strerror(error));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owned(found, ::freeaddrinfo);
  return listen_at(name, found->ai_addr, found->ai_addrlen);
}

// Whether it is a socket that a server which has ended left behind.
bool is_stale(const sockaddr_un& address) {
  struct stat status;
  if (::lstat(address.sun_path, &status) != 0 || !S_ISSOCK(status.st_mode)) return false;
  const ScopedDescriptor probe(::socket(AF_UNIX, socket_type, 0));
  return ::connect(probe.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
         errno == ECONNREFUSED;
}

int listen_on_path(const std::string& path) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  if (path.size() >= sizeof address.sun_path) fail_to_listen(path, std::strerror(ENAMETOOLONG));
  path.copy(address.sun_path, path.size());
  if (is_stale(address)) ::unlink(address.sun_path);
  return listen_at(path, reinterpret_cast<const sockaddr*>(&address), sizeof address);
}

Endpoint internet_endpoint(int family, const void* host, in_port_t port) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  ::inet_ntop(family, host, text.data(), text.size());
  return {.host = text.data(), .port = ntohs(port)};
}

}  // namespace

Endpoint Endpoint::of(const sockaddr_storage& address) {
  if (address.ss_family == AF_INET) {
    const auto& internet = reinterpret_cast<const sockaddr_in&>(address);
    return internet_endpoint(AF_INET, &internet.sin_addr, internet.sin_port);
  }
  if (address.ss_family == AF_INET6) {
    const auto& internet = reinterpret_cast<const sockaddr_in6&>(address);
    return internet_endpoint(AF_INET6, &internet.sin6_addr, internet.sin6_port);
  }
  return {.path = reinterpret_cast<const sockaddr_un&>(address).sun_path};
}

Endpoint Endpoint::local_end_of(int socket) {
  sockaddr_storage address{};
  socklen_t size = sizeof address;
  world::getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size);
  return of(address);
}

std::string Endpoint::url() const {
  if (!path.empty()) return "unix:" + path;
  return "http://" + (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + std::to_string(port) + "/";
}

Listener::Listener(const std::string& address) : path_(address.find('/') == std::string::npos ? "" : address) {
  socket_ = make_private(path_.empty() ? listen_on_port(address) : listen_on_path(path_));
  maker_ = ::getpid();
}

Listener::Listener(int inherited_socket) : socket_(inherited_socket) {
  int is_listening = 0;
  socklen_t size = sizeof is_listening;
  if (::getsockopt(socket_, SOL_SOCKET, SO_ACCEPTCONN, &is_listening, &size) != 0 || !is_listening)
    fail_to_listen("descriptor " + std::to_string(socket_), "it is not a listening socket");
  const int on = 1;
  ::setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  ::fcntl(socket_, F_SETFL, ::fcntl(socket_, F_GETFL) | O_NONBLOCK);
  ::fcntl(socket_, F_SETFD, FD_CLOEXEC);
  mark_private(socket_);
}

Listener::~Listener() {
  if (!path_.empty() && maker_ == ::getpid()) ::unlink(path_.c_str());
  close_private(socket_);
}

}  // namespace skein::psgi
