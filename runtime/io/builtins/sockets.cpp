// The builtins that make, connect and configure sockets.
#include <fcntl.h>
#include <sys/socket.h>

#include "runtime/io/blocking_limit.hpp"
#include "runtime/io/builtins/builtins.hpp"
#include "runtime/io/descriptor.hpp"
#include "runtime/os/world.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

Value true_or_undef(bool worked) { return worked ? Value(true) : Value(); }

// Null, with $! set, if the handle has no descriptor.
Ref<Descriptor> socket_of(const Value& argument, std::string_view operation) {
  const HandleArgument handle = to_handle(argument);
  if (!handle.open_file()) report_not_socket(handle, operation);
  else if (Descriptor* descriptor = handle.file()->top->descriptor()) return descriptor;
  failed_with(EBADF);
  return nullptr;
}

HandleArgument closed_handle(const Value& argument) {
  HandleArgument handle = to_new_handle(argument);
  if (handle.open_file()) handle.file()->close(Closing::Implicit);
  return handle;
}

const sockaddr* as_address(const String& packed) { return reinterpret_cast<const sockaddr*>(packed.data()); }

// An address that the system fills in.
struct Address {
  sockaddr* data() { return reinterpret_cast<sockaddr*>(&storage); }
  Value packed() const { return std::string_view(reinterpret_cast<const char*>(&storage), size); }

  sockaddr_storage storage;
  socklen_t size = sizeof storage;
};

Value make_socket(const Value& argument, int domain, int type, int protocol) {
  HandleArgument handle = closed_handle(argument);
  const int number = ::socket(domain, type | SOCK_CLOEXEC, protocol);
  if (!succeeded(number)) return {};
  open_on_descriptor(handle, number, FileAccess::ReadWrite);
  return true;
}

Value make_socket_pair(const Value& left, const Value& right, int domain, int type, int protocol) {
  HandleArgument first = closed_handle(left), second = closed_handle(right);
  int numbers[2];
  if (!succeeded(::socketpair(domain, type | SOCK_CLOEXEC, protocol, numbers))) return {};
  open_on_descriptor(first, numbers[0], FileAccess::ReadWrite);
  open_on_descriptor(second, numbers[1], FileAccess::ReadWrite);
  return true;
}

// connect(2) has no flag for one call, so O_NONBLOCK is set for just as long as that call takes. Gives the errno.
int start_connecting(int number, const String& address) {
  const int flags = ::fcntl(number, F_GETFL);
  ::fcntl(number, F_SETFL, flags | O_NONBLOCK);
  const int error = world::connect(number, as_address(address), address.size()) == 0 ? 0 : errno;
  ::fcntl(number, F_SETFL, flags);
  return error;
}

bool connect_socket(Descriptor& socket, const String& address) {
  if (socket.is_nonblocking()) return succeeded(world::connect(socket.number(), as_address(address), address.size()));
  int error = 0;
  // A Unix socket whose listener has a full queue can only be tried again.
  const bool has_started = retry_until(
      [&] {
        error = start_connecting(socket.number(), address);
        return error != EAGAIN || as_address(address)->sa_family != AF_UNIX;
      },
      socket.time_limit(Direction::Write));
  if (!has_started) return false;
  if (error == EINPROGRESS || error == EALREADY) {
    while (!socket.is_ready(Direction::Write)) {
      const Wake wake = socket.wait(Direction::Write);
      if (wake != Wake::Ready) return wake == Wake::TimedOut && failed_with(EINPROGRESS);
    }
    // Asking again gives the outcome, and leaves the socket as a blocking connect would have.
    error = start_connecting(socket.number(), address);
    if (error == EISCONN) error = 0;
  }
  return error == 0 || failed_with(error);
}

bool is_listening(int number) {
  int listens = 0;
  socklen_t size = sizeof listens;
  return world::getsockopt(number, SOL_SOCKET, SO_ACCEPTCONN, &listens, &size) == 0 && listens;
}

// Another process that shares the listener may take the connection that poll(2) has seen.
std::int64_t try_accepting(Descriptor& listener, Address& peer) {
  std::optional<BlockingLimit> limit;
  if (!listener.is_nonblocking()) {
    if (!listener.is_ready(Direction::Read) && is_listening(listener.number())) return Descriptor::would_block;
    limit.emplace();
  }
  const int number = world::accept4(listener.number(), peer.data(), &peer.size, SOCK_CLOEXEC);
  return number < 0 && errno == EINTR ? Descriptor::would_block : listener.outcome_of(number);
}

void accept_connection(Call& call) {
  if (!resume_system_call()) return call.give({});
  HandleArgument handle = to_new_handle(call[0]);
  const Ref<Descriptor> listener = socket_of(call[1], "accept()");
  if (!listener) return call.give({});
  give_way_if_due();
  Address peer;
  std::int64_t number = 0;
  while ((number = try_accepting(*listener, peer)) == Descriptor::would_block) {
    const Wake wake = listener->wait(Direction::Read, &call, Descriptor::any_input);
    if (wake == Wake::None) return;
    if (wake != Wake::Ready) return call.give({});
  }
  if (number < 0) return call.give({});
  open_on_descriptor(handle, static_cast<int>(number), FileAccess::ReadWrite);
  call.give(peer.packed());
}

Value address_of(const Value& handle, std::string_view operation, int (*query)(int, sockaddr*, socklen_t*)) {
  const Ref<Descriptor> socket = socket_of(handle, operation);
  Address address;
  return socket && succeeded(query(socket->number(), address.data(), &address.size)) ? address.packed() : Value();
}

Value get_option(const Value& handle, int level, int name) {
  const Ref<Descriptor> socket = socket_of(handle, "getsockopt()");
  char bytes[1024];
  socklen_t size = sizeof bytes;
  if (!socket || !succeeded(world::getsockopt(socket->number(), level, name, bytes, &size))) return {};
  return std::string_view(bytes, size);
}

Value set_option(const Value& handle, int level, int name, const Value& value) {
  const Ref<Descriptor> socket = socket_of(handle, "setsockopt()");
  if (!socket) return {};
  const int number = value.is_string() ? 0 : static_cast<int>(to_int(value));
  const Ref<String> bytes =
      value.is_string() ? to_bytes(value)
                        : String::make({reinterpret_cast<const char*>(&number), sizeof number}, Encoding::Bytes);
  ++io_state().flags_epoch;
  return true_or_undef(succeeded(::setsockopt(socket->number(), level, name, bytes->data(), bytes->size())));
}

}  // namespace

void install_socket_builtins() {
  Package builtins = Package::builtins();
  builtins.define("socket", [](const Value& handle, int domain, int type, int protocol) {
    return make_socket(handle, domain, type, protocol);
  });
  builtins.define("socketpair", [](const Value& left, const Value& right, int domain, int type, int protocol) {
    return make_socket_pair(left, right, domain, type, protocol);
  });
  builtins.define("bind", [](const Value& handle, const Value& packed) {
    const Ref<String> address = to_bytes(packed);
    const Ref<Descriptor> socket = socket_of(handle, "bind()");
    return true_or_undef(socket && succeeded(world::bind(socket->number(), as_address(*address), address->size())));
  });
  builtins.define("connect", [](const Value& handle, const Value& packed) {
    const Ref<Descriptor> socket = socket_of(handle, "connect()");
    return true_or_undef(socket && connect_socket(*socket, *to_bytes(packed)));
  });
  builtins.define("listen", [](const Value& handle, int backlog) {
    const Ref<Descriptor> socket = socket_of(handle, "listen()");
    return true_or_undef(socket && succeeded(world::listen(socket->number(), backlog)));
  });
  builtins.define_native("accept", accept_connection);
  builtins.define("shutdown", [](const Value& handle, int how) {
    const Ref<Descriptor> socket = socket_of(handle, "shutdown()");
    return socket ? Value(int{succeeded(world::shutdown(socket->number(), how))}) : Value();
  });
  builtins.define("getsockname",
                  [](const Value& handle) { return address_of(handle, "getsockname()", world::getsockname); });
  builtins.define("getpeername",
                  [](const Value& handle) { return address_of(handle, "getpeername()", world::getpeername); });
  builtins.define("getsockopt",
                  [](const Value& handle, int level, int name) { return get_option(handle, level, name); });
  builtins.define("setsockopt", [](const Value& handle, int level, int name, const Value& value) {
    return set_option(handle, level, name, value);
  });
}

}  // namespace skein
