#include "runtime/psgi/client.hpp"

#include <poll.h>

#include <array>

#include "runtime/os/world.hpp"
#include "scheduler/core/thread.hpp"
#include "scheduler/reactor/private_descriptors.hpp"

namespace skein::psgi {
namespace {

constexpr int send_flags = MSG_DONTWAIT | MSG_NOSIGNAL;

}  // namespace

Client::Client(int socket, Endpoint from, double write_time, const std::shared_ptr<SpoolSpace>& space)
    : local(Endpoint::local_end_of(socket)),
      peer(std::move(from)),
      output(space),
      socket_(socket),
      write_time_(write_time) {
  mark_private(socket_);
}

Client::~Client() { close_after_fork(); }

// Reading through the stack keeps the buffer of each connection as small as its requests.
Transfer Client::receive() {
  std::array<char, 65536> block;
  const ssize_t count = world::recv(socket_, block.data(), block.size(), MSG_DONTWAIT);
  if (count < 0) return errno == EAGAIN ? Transfer::WouldBlock : end();
  input.append({block.data(), static_cast<std::size_t>(count)});
  return count > 0 ? Transfer::Done : Transfer::Ended;
}

// What the socket takes at once need not be spooled.
void Client::write(std::string_view bytes) {
  constexpr std::size_t large = 262144;
  if (output.size() + bytes.size() > large && write_deadline_ == never && !was_probed() && send() == Transfer::Done) {
    const auto count = std::max<ssize_t>(world::send(socket_, bytes.data(), bytes.size(), send_flags), 0);
    bytes.remove_prefix(static_cast<std::size_t>(count));
    bytes_sent_ += static_cast<std::size_t>(count);
  }
  if (!is_gone()) output.append(bytes);
}

Transfer Client::send() {
  if (is_gone()) return end();
  while (!output.empty()) {
    const std::string_view bytes = output.front();
    if (bytes.empty()) return end();
    const ssize_t count = was_probed() ? static_cast<ssize_t>(std::exchange(bytes_sent_early_, 0))
                                       : world::send(socket_, bytes.data(), bytes.size(), send_flags);
    if (count < 0) {
      if (errno != EAGAIN || scheduler_time() >= write_deadline_) return end();
      if (write_deadline_ == never) write_deadline_ = scheduler_time() + write_time_;
      return Transfer::WouldBlock;
    }
    output.consume(static_cast<std::size_t>(count));
    bytes_sent_ += static_cast<std::size_t>(count);
    write_deadline_ = never;
  }
  return Transfer::Done;
}

Transfer Client::end() {
  give_up();
  return Transfer::Ended;
}

void Client::give_up() {
  is_gone_ = true;
  output.truncate(0);
}

void Client::watch_input(double deadline) const {
  if (deadline != never) Thread::current().wake_at(deadline);
  watch({socket_, Direction::Read});
}

void Client::watch_output() const {
  Thread::current().wake_at(write_deadline_);
  watch({socket_, Direction::Write});
}

bool Client::has_stopped_sending() {
  pollfd request{socket_, POLLRDHUP, 0};
  if (world::poll(&request, 1, 0) <= 0) return false;
  if (request.revents & (POLLERR | POLLHUP)) give_up();
  return true;
}

void Client::probe() {
  if (!was_probed() && output.empty() && world::send(socket_, "H", 1, send_flags) == 1) bytes_sent_early_ = 1;
}

void Client::stop_sending() const { world::shutdown(socket_, SHUT_WR); }

void Client::close() {
  if (socket_ >= 0) forget_descriptor(socket_);
  close_after_fork();
  give_up();
}

void Client::close_after_fork() { close_private(std::exchange(socket_, -1)); }

}  // namespace skein::psgi
