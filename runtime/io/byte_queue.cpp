// The slow paths of ByteQueue: growing, and putting bytes back.
#include "runtime/io/byte_queue.hpp"

#include <algorithm>
#include <cstring>

#include "vm/base/heap.hpp"

namespace skein {
namespace {

constexpr std::size_t smallest_block = 256;
constexpr std::size_t largest_kept_block = std::size_t{512} << 10;

}  // namespace

ByteQueue::~ByteQueue() {
  if (block_ && !heap().is_tearing_down()) heap().free(block_, capacity());
}

void ByteQueue::grow(std::size_t count) {
  const std::size_t kept = size();
  // Sliding down is linear overall only if it frees at least as much as it moves.
  if (kept + count <= capacity() && kept <= static_cast<std::size_t>(front_ - block_)) {
    std::memmove(block_, front_, kept);
  } else {
    const std::size_t wanted = Heap::rounded(std::max(2 * kept + count, smallest_block));
    char* fresh = static_cast<char*>(heap().allocate(wanted));
    if (block_) {
      std::memcpy(fresh, front_, kept);
      heap().free(block_, capacity());
    }
    block_ = fresh;
    limit_ = fresh + wanted;
  }
  front_ = block_;
  back_ = block_ + kept;
}

void ByteQueue::prepend(std::string_view bytes) {
  if (bytes.empty()) return;
  ++consumed_;
  if (bytes.size() > static_cast<std::size_t>(front_ - block_)) {
    room(bytes.size());
    std::memmove(front_ + bytes.size(), front_, size());
    back_ += bytes.size();
  } else {
    front_ -= bytes.size();
  }
  std::memcpy(front_, bytes.data(), bytes.size());
}

void ByteQueue::clear() {
  consumed_ += size();
  front_ = back_ = block_;
  if (capacity() > largest_kept_block) release();
}

void ByteQueue::release() {
  if (!block_ || !empty()) return;
  heap().free(block_, capacity());
  front_ = back_ = block_ = limit_ = nullptr;
}

}  // namespace skein
