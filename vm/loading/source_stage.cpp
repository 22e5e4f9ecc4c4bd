#include "vm/loading/source_stage.hpp"

#include <algorithm>

#include "vm/exec/machine.hpp"

namespace skein {

bool SourceStage::refill() {
  if (has_ended_) return false;
  check_stack_headroom();
  std::string piece;
  has_ended_ = !produce(piece);
  buffer_.erase(0, std::exchange(taken_, 0));
  buffer_ += piece;
  return true;
}

bool SourceStage::take(std::size_t size, std::string& out) {
  size = std::min(size, unread_size());
  out.append(buffer_, taken_, size);
  taken_ += size;
  return size > 0;
}

bool SourceStage::read_line(std::string& out) {
  for (std::size_t searched = 0;;) {
    if (const std::size_t newline = buffer_.find('\n', taken_ + searched); newline != std::string::npos)
      return take(newline + 1 - taken_, out);
    searched = unread_size();
    if (!refill()) return take(searched, out);
  }
}

bool SourceStage::read_block(std::size_t most, std::string& out) {
  while (unread_size() == 0 && refill()) {}
  return take(most, out);
}

}  // namespace skein
