// sysread, syswrite, sysseek, send and recv: the builtins that pass by a handle's layers.
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "runtime/io/broken_pipe.hpp"
#include "runtime/io/builtins/builtins.hpp"
#include "runtime/io/builtins/read_target.hpp"
#include "runtime/io/descriptor.hpp"
#include "runtime/os/world.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

constexpr std::size_t most_read_at_once = std::size_t{1} << 31;

// Null, with $! set, for a file in memory.
Ref<Descriptor> byte_descriptor(const HandleArgument& handle, std::string_view operation) {
  Layer& top = *handle.file()->top;
  if (top.is_utf8) fail(std::string(operation) + " isn't allowed on :utf8 handles");
  if (!top.descriptor()) failed_with(EBADF);
  return top.descriptor();
}

// Calls `receive` on a buffer until it has input for `target`. Gives the count, or nothing if it parked or failed.
template <class Receive>
std::optional<std::size_t> receive_into(ReadTarget& target, std::size_t length, Descriptor& descriptor, Call& call,
                                        std::uint64_t need, Receive receive) {
  ByteQueue& scratch = io_state().scratch;
  length = std::min(length, most_read_at_once);
  for (;;) {
    char* const buffer = scratch.room(std::max<std::size_t>(length, 1));
    const std::int64_t count = receive(buffer, length);
    if (count >= 0) {
      Ref<String> text = target.joined_with({{buffer, std::min(static_cast<std::size_t>(count), length)}});
      scratch.clear();
      target.store(std::move(text));
      return count;
    }
    scratch.clear();
    if (count == Descriptor::failed || descriptor.wait(Direction::Read, &call, need) != Wake::Ready)
      return std::nullopt;
  }
}

// Like a blocking write(2), it goes on until all is written or something fails.
template <class Send>
Value send_all(std::string_view bytes, Descriptor& descriptor, Send send) {
  std::size_t sent = 0;
  const auto withdraw_rest = [&](Descriptor* left) {
    if (left->transport && sent < bytes.size()) left->transport->withdraw(bytes.substr(sent));
  };
  const std::unique_ptr<Descriptor, decltype(withdraw_rest)> on_leaving(&descriptor, withdraw_rest);
  for (;;) {
    const std::int64_t count = send(bytes.substr(sent));
    if (count >= 0) {
      sent += static_cast<std::size_t>(count);
      if (sent == bytes.size() || descriptor.is_nonblocking()) return sent;
    } else if (count == Descriptor::failed || descriptor.wait(Direction::Write) != Wake::Ready) {
      if (const int error = thread_state().os_error; error == EPIPE) {
        deliver_signals();
        failed_with(error);
      }
      return sent ? Value(sent) : Value();
    }
  }
}

void give_unless_parked(Call& call, Value result) {
  if (call.outcome() == Call::Outcome::Finished) call.give(std::move(result));
}

// Programs mix `readline` and `sysread` on a TLS socket, which has no buffer of its own in perl.
std::int64_t read_past_layers(Layer& top, Descriptor& descriptor, char* into, std::size_t size) {
  if (!descriptor.transport || top.input.empty()) return descriptor.read(into, size);
  const std::size_t count = top.input.view().copy(into, size);
  top.input.consume(count);
  return static_cast<std::int64_t>(count);
}

void system_read(Call& call) {
  if (!resume_system_call()) return call.give({});
  const HandleArgument handle = to_handle(call[0]);
  if (handle.is_tied()) return call.give(call_tied(handle, "READ", tied_read_arguments(call.arguments)));
  const std::size_t length = to_length(call[2]);
  ReadTarget target(call[1], call.size() > 3 ? to_int(call[3]) : 0);
  if (!check_readable(handle, "sysread()")) return call.give({});
  const Ref<Descriptor> descriptor = byte_descriptor(handle, "sysread()");
  if (!descriptor) return call.give({});
  const Ref<Layer> top = handle.file()->top;
  if (descriptor->may_wait()) give_way_if_due();
  const auto count =
      receive_into(target, length, *descriptor, call, Descriptor::any_input,
                   [&](char* buffer, std::size_t size) { return read_past_layers(*top, *descriptor, buffer, size); });
  if (count) failed_with(0);
  give_unless_parked(call, count ? Value(*count) : Value());
}

Value system_write(Values arguments) {
  const HandleArgument handle = to_handle(arguments[0]);
  if (handle.is_tied()) {
    if (arguments.size() > 2) return call_tied(handle, "WRITE", arguments.subspan(1));
    return call_tied(handle, "WRITE", List{arguments[1], to_string(arguments[1])->size()});
  }
  if (!check_writable(handle, "syswrite()")) return {};
  const Ref<Descriptor> descriptor = byte_descriptor(handle, "syswrite()");
  if (!descriptor) return {};
  const Ref<String> text = current_site().pragmas.has(hint::bytes) ? to_string(arguments[1]) : to_bytes(arguments[1]);
  const std::size_t length = arguments.size() > 2 ? to_length(arguments[2]) : text->size();
  const auto size = static_cast<std::int64_t>(text->size());
  const std::int64_t offset = arguments.size() > 3 ? to_int(arguments[3]) : 0;
  if (offset < -size || offset > size) fail("Offset outside string");
  const std::string_view bytes =
      text->view().substr(static_cast<std::size_t>(offset < 0 ? offset + size : offset), length);
  return send_all(bytes, *descriptor, [&](std::string_view rest) { return descriptor->write(rest); });
}

Value system_seek(Values arguments) {
  const HandleArgument handle = to_handle(arguments[0]);
  const std::int64_t offset = to_int(arguments[1]);
  const auto whence = static_cast<int>(to_int(arguments[2]));
  set_last_read(handle.glob.get());
  if (handle.is_tied()) return call_tied(handle, "SEEK", List{offset, whence});
  if (!handle.open_file()) {
    report_not_open(handle, "sysseek()");
    return {};
  }
  const std::int64_t position = world::lseek(handle.descriptor_number(), offset, whence);
  if (!succeeded(position)) return {};
  return position ? Value(position) : Value("0 but true");
}

Ref<Descriptor> byte_socket(const HandleArgument& handle, std::string_view operation) {
  if (handle.open_file()) return byte_descriptor(handle, operation);
  report_not_socket(handle, operation);
  return nullptr;
}

// A program that passes MSG_DONTWAIT itself wants to see the EAGAIN.
std::int64_t message_outcome(Descriptor& socket, std::int64_t result, int flags) {
  const bool is_broken_pipe = result < 0 && errno == EPIPE;
  if (is_broken_pipe ? !(flags & MSG_NOSIGNAL) : !(flags & MSG_DONTWAIT)) return socket.outcome_of(result);
  return succeeded(result) ? result : Descriptor::failed;
}

Value send_message(Values arguments) {
  const Ref<Descriptor> socket = byte_socket(to_handle(arguments[0]), "send()");
  if (!socket) return {};
  const Ref<String> message = to_bytes(arguments[1]);
  auto flags = static_cast<int>(to_int(arguments[2]));
  const Ref<String> peer = arguments.size() > 3 ? to_bytes(arguments[3]) : nullptr;
  const auto* address = peer ? reinterpret_cast<const sockaddr*>(peer->data()) : nullptr;
  const auto address_size = static_cast<socklen_t>(peer ? peer->size() : 0);
  const auto send = [&](std::string_view rest) {
    if (!socket->begin_sending()) return Descriptor::failed;
    if (socket->transport) return message_outcome(*socket, socket->transport->write(rest), flags);
    const auto sent = world::sendto(socket->number(), rest.data(), rest.size(),
                                    flags | MSG_DONTWAIT | quiet_send_flag(), address, address_size);
    if (sent < 0 && errno == EINPROGRESS && !(flags & MSG_DONTWAIT) && !socket->is_nonblocking()) {
      flags &= ~MSG_FASTOPEN;  // It has begun to connect.
      return Descriptor::would_block;
    }
    return message_outcome(*socket, sent, flags);
  };
  if (address_size < sizeof address->sa_family || address->sa_family != AF_UNIX)
    return send_all(message->view(), *socket, send);
  // Nothing announces that there is room at a Unix address to which the socket is not connected.
  std::int64_t sent = send(message->view());
  const auto is_sent = [&] { return (sent = send(message->view())) != Descriptor::would_block; };
  if (sent == Descriptor::would_block) retry_until(is_sent, socket->time_limit(Direction::Write));
  return sent < 0 ? Value() : Value(sent);
}

bool is_stream(const Descriptor& socket) {
  int type = 0;
  socklen_t size = sizeof type;
  return world::getsockopt(socket.number(), SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_STREAM;
}

// Whether a peek that is to wait for all of its bytes may yet get more of them.
bool awaits_more(Descriptor& socket, int flags) {
  pollfd request{socket.number(), POLLRDHUP, 0};
  return (flags & (MSG_PEEK | MSG_WAITALL | MSG_DONTWAIT)) == (MSG_PEEK | MSG_WAITALL) && is_stream(socket) &&
         !socket.is_nonblocking() && world::poll(&request, 1, 0) == 0;
}

// MSG_DONTWAIT overrides MSG_WAITALL, so a stream's pieces are gathered here.
void receive_rest(Descriptor& socket, const Value& buffer, std::size_t received, std::size_t length, int flags) {
  if (!is_stream(socket) || (flags & MSG_PEEK)) return;
  std::string piece(std::min<std::size_t>(length, 65536), '\0');
  while (received > 0 && received < length && !socket.is_cut_off()) {
    const auto wanted = std::min(piece.size(), length - received);
    const auto count =
        message_outcome(socket, world::recv(socket.number(), piece.data(), wanted, flags | MSG_DONTWAIT), flags);
    if (count == Descriptor::would_block && socket.wait(Direction::Read) == Wake::Ready) continue;
    if (count <= 0) return;
    ReadTarget target(buffer, static_cast<std::int64_t>(received));
    target.store(target.joined_with({{piece.data(), static_cast<std::size_t>(count)}}));
    received += static_cast<std::size_t>(count);
  }
}

void receive_message(Call& call) {
  if (!resume_system_call()) return call.give({});
  const HandleArgument handle = to_handle(call[0]);
  const std::size_t length = to_length(call[2]);
  const auto flags = static_cast<int>(to_int(call[3]));
  ReadTarget target(call[1], 0);
  const Ref<Descriptor> socket = byte_socket(handle, "recv()");
  if (!socket) return call.give({});
  give_way_if_due();
  if (socket->transport && !(flags & MSG_PEEK)) fail("recv() isn't allowed on a TLS socket");

  sockaddr_storage peer;
  socklen_t peer_size = 0;
  const std::uint64_t need = flags & MSG_PEEK ? Descriptor::unstated_need : Descriptor::any_input;
  const auto count =
      receive_into(target, length, *socket, call, need, [&](char* buffer, std::size_t size) -> std::int64_t {
        peer_size = 0;
        if (socket->is_cut_off()) return 0;
        peer_size = sizeof peer;
        auto* address = reinterpret_cast<sockaddr*>(&peer);
        const std::int64_t result =
            world::recvfrom(socket->number(), buffer, size, flags | MSG_DONTWAIT, address, &peer_size);
        if (result > 0 && std::cmp_less(result, size) && (flags & MSG_PEEK) && awaits_more(*socket, flags))
          return Descriptor::would_block;
        const bool is_probe = (flags & MSG_PEEK) && (flags & MSG_DONTWAIT);
        if (result > 0 && !is_probe) return socket->outcome_of_receiving(result);
        // Errors and urgent data are never waited for.
        return message_outcome(*socket, result, flags & (MSG_ERRQUEUE | MSG_OOB) ? flags | MSG_DONTWAIT : flags);
      });
  if (!count) return give_unless_parked(call, {});
  if (flags & MSG_WAITALL) receive_rest(*socket, call[1], *count, length, flags);
  call.give(std::string_view(reinterpret_cast<const char*>(&peer), std::min<std::size_t>(peer_size, sizeof peer)));
}

}  // namespace

void install_unbuffered_builtins() {
  Package builtins = Package::builtins();
  builtins.define_native("sysread", system_read);
  builtins.define_native("recv", receive_message);
  builtins.define("syswrite", [](Values arguments) { return system_write(arguments); });
  builtins.define("sysseek", [](Values arguments) { return system_seek(arguments); });
  builtins.define("send", [](Values arguments) { return send_message(arguments); });
}

}  // namespace skein
