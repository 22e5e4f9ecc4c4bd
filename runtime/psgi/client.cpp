#include "runtime/psgi/client.hpp"

#include <array>

#include "runtime/io/builtin_layers.hpp"
#include "runtime/psgi/address.hpp"
#include "scheduler/thread.hpp"
#include "vm/exec/call.hpp"
#include "vm/value/convert.hpp"

namespace skein::psgi {

Client::Client(int socket, double write_time)
    : descriptor_(Descriptor::adopt(socket, Descriptor::Type::Socket)), write_time_(write_time) {}

// Reading through the stack keeps the queue of each connection as small as its requests.
Transfer Client::receive() {
  std::array<char, 65536> block;
  const ssize_t count = ::recv(socket(), block.data(), block.size(), MSG_DONTWAIT);
  if (count < 0) return errno == EAGAIN ? Transfer::WouldBlock : end();
  input.append({block.data(), static_cast<std::size_t>(count)});
  return count > 0 ? Transfer::Done : Transfer::Ended;
}

Transfer Client::send() {
  if (is_gone()) return end();
  while (!output.empty()) {
    const ssize_t count = ::send(socket(), output.view().data(), output.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0) {
      if (errno != EAGAIN || scheduler_time() >= write_deadline_) return end();
      if (write_deadline_ == never) write_deadline_ = scheduler_time() + write_time_;
      return Transfer::WouldBlock;
    }
    output.consume(static_cast<std::size_t>(count));
    bytes_sent_ += static_cast<std::size_t>(count);
    write_deadline_ = never;
  }
  output.clear();
  return Transfer::Done;
}

Transfer Client::end() {
  is_gone_ = true;
  output.clear();
  return Transfer::Ended;
}

void Client::watch_input(double deadline) {
  Thread::current().wake_at(deadline);
  watch({socket(), Direction::Read});
}

void Client::watch_output() {
  Thread::current().wake_at(write_deadline_);
  watch({socket(), Direction::Write});
}

void Client::check_for_hangup() {
  char byte;
  const ssize_t count = ::recv(socket(), &byte, 1, MSG_DONTWAIT | MSG_PEEK);
  if (count == 0 || (count < 0 && errno != EAGAIN)) end();
}

void Client::stop_sending() { ::shutdown(socket(), SHUT_WR); }

void Client::close() {
  const Ref<FileHandle> file = open_file();
  if (!handle_ && socket() >= 0) descriptor_->close();
  give_away();
  if (!file) return;
  file->top->output.clear();  // Or closing could wait for the client.
  file->close();
}

FileHandle* Client::open_file() const { return handle_ ? HandleArgument(*handle_).open_file() : nullptr; }

void Client::make_handle() {
  const char* class_name = Endpoint::local_end_of(socket()).path.empty() ? "IO::Socket::INET" : "IO::Socket::UNIX";
  require_module(class_name);
  if (handle_ || socket() < 0) return;  // Loading let other threads run.
  handle_ = Glob::make(machine().main_stash, String::make("psgix.io"));
  FileHandle& file = HandleArgument(*handle_).ensure_file();
  file.open(make_descriptor_layers(descriptor_), FileAccess::ReadWrite);
  file.autoflush = true;
  bless(*handle_, machine().stash(class_name));
}

Value Client::lend() {
  if (!handle_ && socket() >= 0) make_handle();
  if (!handle_) return {};
  if (FileHandle* file = open_file(); file && !std::exchange(is_lent_, true)) {
    file->top->input.append(input.view());
    input.clear();
  }
  return Value::reference(*handle_);
}

void Client::take_back() {
  if (FileHandle* file = std::exchange(is_lent_, false) ? open_file() : nullptr) {
    input.append(file->top->input.view());
    file->top->input.clear();
  }
}

void Client::give_away() {
  descriptor_ = nullptr;
  handle_ = nullptr;
}

void Client::dispose() {
  if (!heap().is_tearing_down() && !handle_) close();
  delete this;
}

}  // namespace skein::psgi
