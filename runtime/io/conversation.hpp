// Notices when two threads use one connected socket for requests and replies at once, so that each could be given the
// other's reply: both have written to it, and one comes for input while the other is waiting for it.
#pragma once

#include <vector>

#include "vm/object/value.hpp"

namespace skein {

class Thread;

class Conversation final : public Object {
 public:
  // These are for the running thread. If conversations have crossed, the first three shut the socket down and fail.
  void note_write(int socket);
  // Before it waits for input.
  void check_turn(int socket);
  // It has taken input. A client may clear the socket into its own buffer before it writes, and then find there, with
  // no wait, the reply that another thread is waiting for.
  void note_input(int socket);
  // After `check_turn`, as it begins to wait. It counts as waiting until `stop_listening`, even once it is woken.
  void listen();
  static void stop_listening();

  bool is_cut_off() const { return is_cut_off_; }

  bool is_shared = false;  // By Skein::share: anything goes.

 private:
  // Threads that have written, as a bit for each of 64 consecutive ids.
  struct Block {
    std::uint64_t index, bits;
  };

  void add_writer(std::uint64_t id);
  bool has_written(std::uint64_t id) const;
  void forget_ended_writers();
  const Thread* listening_thread() const;
  void refuse_if_another_listens(int socket);
  void cut_off(int socket);

  static constexpr std::uint64_t nobody = ~std::uint64_t{0};
  std::uint64_t last_writer_ = nobody;
  std::vector<Block> earlier_writers_;  // By index.
  std::size_t most_blocks_ = 64;
  std::uint64_t listener_ = nobody;  // The writer that last began to wait.
  std::int64_t ticket_ = 0;          // That thread has this as its mail for as long as the wait lasts.
  std::uint64_t taker_ = nobody, taken_from_ = nobody;  // Who last took input while who else was waiting.
  bool is_cut_off_ = false;
};

// Skein::share.
void share_socket(const Value& handle);

}  // namespace skein
