// A buffer that is filled at the back and emptied at the front. It takes no memory until it is first used.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "vm/base/short_bytes.hpp"

namespace skein {

class ByteQueue {
 public:
  ByteQueue() = default;
  ~ByteQueue();
  ByteQueue(const ByteQueue&) = delete;
  ByteQueue& operator=(const ByteQueue&) = delete;

  std::size_t size() const { return static_cast<std::size_t>(back_ - front_); }
  bool empty() const { return back_ == front_; }
  std::string_view view() const { return {front_, size()}; }  // Good until the queue next grows.

  // Makes room for `count` more bytes. Write them at the result, then `commit` as many as were written.
  char* room(std::size_t count) {
    if (count > static_cast<std::size_t>(limit_ - back_)) [[unlikely]]
      grow(count);
    return back_;
  }
  void commit(std::size_t count) { back_ += count; }
  void append(std::string_view bytes) {
    if (bytes.empty()) return;
    copy_bytes(room(bytes.size()), bytes.data(), bytes.size());
    commit(bytes.size());
  }
  void prepend(std::string_view bytes);

  void consume(std::size_t count) {
    front_ += count;
    consumed_ += count;
  }
  void drop_back(std::size_t count) { back_ -= count; }
  void clear();    // Also gives back the memory of a buffer that had grown large.
  void release();  // Gives back the memory of a buffer that is empty.
  // Changes whenever the front does, so that a reader can tell whether another one got in while it waited.
  std::uint64_t front_stamp() const { return consumed_; }

 private:
  void grow(std::size_t count);
  std::size_t capacity() const { return static_cast<std::size_t>(limit_ - block_); }

  char* front_ = nullptr;
  char* back_ = nullptr;
  char* limit_ = nullptr;
  char* block_ = nullptr;
  std::uint64_t consumed_ = 0;
};

}  // namespace skein
