#include "runtime/psgi/spool.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "runtime/os/environment.hpp"
#include "scheduler/reactor/private_descriptors.hpp"

namespace skein::psgi {
namespace {

constexpr std::size_t small_size = 16384;  // So much is always kept in memory.
constexpr std::size_t most_in_memory = std::size_t{1} << 20;

int open_nameless_file() {
  const std::string folder = environment_variable("TMPDIR").value_or("");
  std::string path = (folder.empty() ? "/tmp" : folder) + "/skein-XXXXXX";
  const int file = ::mkostemp(path.data(), O_CLOEXEC);
  if (file >= 0) ::unlink(path.c_str());
  return make_private(file);
}

}  // namespace

void Buffer::append(std::string_view bytes) {
  if (front_ > size()) bytes_.erase(0, std::exchange(front_, 0));
  bytes_.append(bytes);
}

void Buffer::consume(std::size_t count) {
  front_ += count;
  if (!empty()) return;
  front_ = 0;
  bytes_.clear();
  if (bytes_.capacity() > small_size / 4) bytes_.shrink_to_fit();
}

Spool::~Spool() {
  close_private(file_);
  space_->memory_left += memory_counted_;
  space_->disk_left += disk_counted_;
}

void Spool::settle_accounts() {
  const auto memory = static_cast<std::int64_t>(head_.size() + overflow_.size());
  const auto disk = static_cast<std::int64_t>(in_file());
  space_->memory_left -= memory - std::exchange(memory_counted_, memory);
  space_->disk_left -= disk - std::exchange(disk_counted_, disk);
  if (disk > 0 || file_ < 0) return;
  close_private(std::exchange(file_, -1));
  file_start_ = file_end_ = 0;
}

bool Spool::fits_in_memory(std::size_t more) const {
  const std::size_t total = head_.size() + more;
  return total <= small_size || (total <= most_in_memory && std::cmp_less_equal(more, space_->memory_left));
}

bool Spool::write_to_file(std::string_view bytes) {
  error_ = ENOSPC;
  if (std::cmp_greater(in_file() + bytes.size(), space_->disk_left + disk_counted_)) return false;
  if (file_ < 0) file_ = open_nameless_file();
  for (std::size_t written = 0; written < bytes.size();) {
    const ssize_t count = file_ < 0 ? -1
                                    : ::pwrite(file_, bytes.data() + written, bytes.size() - written,
                                               static_cast<off_t>(file_end_ + written));
    if (count < 0) error_ = errno;
    if (count <= 0) return false;
    written += static_cast<std::size_t>(count);
  }
  file_end_ += bytes.size();
  return true;
}

void Spool::append(std::string_view bytes) {
  const bool is_in_memory = in_file() == 0 && overflow_.empty();
  if (is_in_memory && fits_in_memory(bytes.size())) {
    head_.append(bytes);
  } else {
    const bool has_room = is_in_memory ? write_to_file(head_.view()) : overflow_.empty();
    if (is_in_memory && has_room) head_.clear();
    if (!has_room || !write_to_file(bytes)) overflow_.append(bytes);
  }
  settle_accounts();
}

std::string_view Spool::front() {
  if (!head_.empty()) return head_.view();
  if (in_file() == 0) {
    std::swap(head_, overflow_);
    return head_.view();
  }
  std::array<char, 65536> block;
  const auto start = static_cast<off_t>(file_start_);
  const ssize_t count = ::pread(file_, block.data(), std::min<std::uint64_t>(block.size(), in_file()), start);
  if (count <= 0) return {};
  head_.append({block.data(), static_cast<std::size_t>(count)});
  file_start_ += static_cast<std::size_t>(count);
  // A stream that never catches up must not fill the disk with what has been sent.
  if (const off_t step = most_in_memory, end = (start + count) / step * step; end > start)
    ::fallocate(file_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, end - step, step);
  return head_.view();
}

void Spool::consume(std::size_t count) {
  head_.consume(count);
  settle_accounts();
}

void Spool::truncate(std::uint64_t new_size) {
  overflow_.drop_back(std::min<std::uint64_t>(size() - new_size, overflow_.size()));
  file_end_ -= std::min(size() - new_size, in_file());
  head_.drop_back(size() - new_size);
  for (Buffer* buffer : {&head_, &overflow_}) buffer->consume(0);
  settle_accounts();
}

int Spool::release_file() { return std::exchange(file_, -1); }

}  // namespace skein::psgi
