#include "scheduler/observers/observers.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "scheduler/core/tenant.hpp"

namespace skein {

FileObserver::FileObserver(const std::string& path, std::string_view last_text)
    : ending(last_text),
      descriptor_(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)),
      path_(path) {}

void FileObserver::add(std::string_view entry) {
  constexpr std::size_t buffer_size = 64 << 10;
  unwritten_ += entry;
  if (unwritten_.size() >= buffer_size) flush();
}

void FileObserver::write(std::string_view text) {
  while (!text.empty() && !error_) {
    const ssize_t size = ::write(descriptor_, text.data(), text.size());
    if (size >= 0) text.remove_prefix(size);
    else if (errno != EINTR) error_ = errno;
  }
}

void FileObserver::flush() {
  if (path_.empty() || unwritten_.empty()) return;
  const int error = errno;
  const bool can_seek = ::lseek(descriptor_, 0, SEEK_CUR) >= 0;
  write(can_seek ? unwritten_ += ending : unwritten_);
  if (can_seek) ::lseek(descriptor_, -static_cast<off_t>(ending.size()), SEEK_CUR);
  unwritten_.clear();
  errno = error;
}

bool FileObserver::finish() {
  write(unwritten_ += ending);
  if (::close(descriptor_) != 0 && !error_) error_ = errno;
  if (error_) std::fprintf(stderr, "Can't write %s: %s\n", path_.c_str(), std::strerror(error_));
  return !error_;
}

std::string thread_name(Thread& thread) {
  const ThreadDetails* details = thread.details_if_any();
  if (details && details->name.is_string()) return details->name.as_string().to_utf8();
  return &thread == &thread.tenant.main_thread() ? "main" : "";
}

}  // namespace skein
