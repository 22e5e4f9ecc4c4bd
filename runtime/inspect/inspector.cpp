#include "runtime/inspect/inspector.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <list>

#include "runtime/inspect/commands.hpp"
#include "runtime/inspect/private_socket.hpp"

namespace skein::inspect {
namespace {

constexpr std::size_t largest_request = 1 << 20, most_connections = 32;

std::atomic<unsigned> listeners = 0;

class Connection {
 public:
  explicit Connection(int descriptor) : descriptor_(descriptor) {}
  ~Connection() { ::close(descriptor_); }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  // False once it is over.
  bool advance(Scheduler& scheduler) {
    if (pollfd state{descriptor_, 0, 0}; ::poll(&state, 1, 0) > 0) return false;
    if (!command_ && !reply_ && receive()) command_ = start_command(scheduler, request_);
    if (command_ && (reply_ = command_->reply())) command_ = nullptr;
    return reply_ ? send() : true;
  }

 private:
  // True when it is all there.
  bool receive() {
    std::array<char, 4096> buffer{};
    ssize_t size = 0;
    while (request_.size() <= largest_request && (size = ::recv(descriptor_, buffer.data(), buffer.size(), 0)) > 0)
      request_.append(buffer.data(), size);
    if (request_.size() > largest_request) reply_ = std::string(refusal) + "The request is over 1 MiB\n";
    return size == 0;
  }

  // True if there is more.
  bool send() {
    for (ssize_t size = 0; sent_ < reply_->size(); sent_ += size)
      if ((size = ::send(descriptor_, reply_->data() + sent_, reply_->size() - sent_, MSG_NOSIGNAL)) < 0)
        return errno == EAGAIN;
    return false;
  }

  const int descriptor_;
  std::string request_;
  std::unique_ptr<Command> command_;
  std::optional<std::string> reply_;
  std::size_t sent_ = 0;
};

class Inspector final : public Chore {
 public:
  Inspector(Scheduler& scheduler, std::string suffix) : socket(std::move(suffix)), scheduler_(scheduler) {}

  PrivateSocket socket;

 private:
  double attend() override {
    constexpr double unattended_interval = 0.05, attended_interval = 0.001;
    if (!socket.is_open() && !socket.open().empty()) return never;
    for (int accepted = 0; connections_.size() < most_connections && (accepted = socket.accept()) >= 0;)
      connections_.emplace_back(accepted);
    for (auto each = connections_.begin(); each != connections_.end();)
      each = each->advance(scheduler_) ? std::next(each) : connections_.erase(each);
    return connections_.empty() ? unattended_interval : attended_interval;
  }
  void stop() override {
    connections_.clear();
    socket.close();
  }

  Scheduler& scheduler_;
  std::list<Connection> connections_;
};

}  // namespace

std::string listen(Scheduler& scheduler) {
  const unsigned number = listeners++;
  auto inspector = std::make_unique<Inspector>(scheduler, number ? "." + std::to_string(number) : "");
  std::string fault = inspector->socket.open();
  if (fault.empty()) scheduler.add_chore(std::move(inspector));
  return fault;
}

void listen_too(Scheduler& scheduler) {
  if (listeners > 0) listen(scheduler);
}

}  // namespace skein::inspect
