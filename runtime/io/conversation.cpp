#include "runtime/io/conversation.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <limits>

#include "runtime/io/descriptor.hpp"
#include "runtime/io/state.hpp"
#include "runtime/os/world.hpp"
#include "scheduler/core/tenant.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

constexpr std::uint64_t block_size = 64;

struct Tickets : Object {
  std::int64_t last = std::numeric_limits<std::int64_t>::min();  // Far from any number that other mail holds.
};

bool holds_ticket(const Thread& thread, std::int64_t ticket) {
  return thread.mail.is(Tag::Int) && thread.mail.as_int() == ticket;
}

bool is_connected(int socket) {
  sockaddr_storage peer;
  socklen_t size = sizeof peer;
  return world::getpeername(socket, reinterpret_cast<sockaddr*>(&peer), &size) == 0;
}

}  // namespace

void Conversation::note_write(int socket) {
  if (taker_ == Thread::current().id && taken_from_ == listener_) refuse_if_another_listens(socket);
  const std::uint64_t earlier = std::exchange(last_writer_, Thread::current().id);
  if (earlier == last_writer_ || earlier == nobody || is_shared) return;
  add_writer(earlier);
  if (earlier_writers_.size() > most_blocks_) forget_ended_writers();
}

void Conversation::add_writer(std::uint64_t id) {
  auto block = std::ranges::lower_bound(earlier_writers_, id / block_size, {}, &Block::index);
  if (block == earlier_writers_.end() || block->index != id / block_size)
    block = earlier_writers_.insert(block, {id / block_size, 0});
  block->bits |= std::uint64_t{1} << (id % block_size);
}

bool Conversation::has_written(std::uint64_t id) const {
  if (id == last_writer_) return true;
  const auto block = std::ranges::lower_bound(earlier_writers_, id / block_size, {}, &Block::index);
  return block != earlier_writers_.end() && block->index == id / block_size && (block->bits >> (id % block_size) & 1);
}

void Conversation::forget_ended_writers() {
  std::vector<std::uint64_t> live;
  std::size_t visited = 0;
  for (const Thread& thread : Tenant::current().live_threads()) {
    if (has_written(thread.id)) live.push_back(thread.id);
    ++visited;
  }
  earlier_writers_.clear();
  for (const std::uint64_t id : live) add_writer(id);
  most_blocks_ = 2 * earlier_writers_.size() + visited / block_size + block_size;
}

const Thread* Conversation::listening_thread() const {
  for (const Thread& thread : Tenant::current().live_threads())
    if (thread.id == listener_) return holds_ticket(thread, ticket_) ? &thread : nullptr;
  return nullptr;
}

void Conversation::check_turn(int socket) {
  if (listener_ != nobody && has_written(Thread::current().id)) refuse_if_another_listens(socket);
}

void Conversation::note_input(int socket) {
  check_turn(socket);
  taker_ = listener_ == nobody ? nobody : Thread::current().id;
  taken_from_ = listener_;
}

void Conversation::refuse_if_another_listens(int socket) {
  const Thread& thread = Thread::current();
  const bool may_cross = listener_ != thread.id && listener_ != nobody && !is_shared && !is_cut_off_;
  const Thread* other = may_cross && is_connected(socket) ? listening_thread() : nullptr;
  listener_ = nobody;
  if (!other) return;
  cut_off(socket);
  fail("Crossed conversations: two threads have written to one socket and wait for its reply, at " + place_of(*other) +
       " and at " + place_of(thread) +
       ". It is now shut down. Use a socket for each thread, a Skein::Pool or a lock\n");
}

// What has arrived already could be anybody's reply too.
void Conversation::cut_off(int socket) {
  is_cut_off_ = true;
  world::shutdown(socket, SHUT_RDWR);
  for (const Ref<FileHandle>& file : io_state().open_handles.all()) {
    const Descriptor* descriptor = file->top ? file->top->descriptor() : nullptr;
    if (!descriptor || descriptor->conversation_if_any() != this) continue;
    for (Layer* layer = file->top.get(); layer; layer = layer->below.get()) layer->input.consume(layer->input.size());
  }
}

// A `select` listens to several sockets on one ticket.
void Conversation::listen() {
  Thread& thread = Thread::current();
  if (is_shared || !has_written(thread.id)) return;
  std::int64_t& last = machine().state<Tickets>().last;
  if (!holds_ticket(thread, last)) thread.mail = ++last;
  listener_ = thread.id;
  ticket_ = last;
}

void Conversation::stop_listening() { Thread::current().mail.clear(); }

void share_socket(const Value& handle) {
  const FileHandle* file = handle.is_defined() ? to_handle(handle).open_file() : nullptr;
  Descriptor* socket = file ? file->top->descriptor() : nullptr;
  if (!socket || socket->type() != Descriptor::Type::Socket) fail("Skein::share needs an open socket");
  socket->conversation().is_shared = true;
}

}  // namespace skein
