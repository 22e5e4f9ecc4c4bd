#include "scheduler/reactor/descriptor_claim.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scheduler/reactor/private_descriptors.hpp"

namespace skein {
namespace {

constexpr std::size_t most_opened = 6;  // Two epoll sets, an eventfd, a timerfd and the pipe for signals.

void close_all(const std::vector<int>& numbers) {
  for (const int number : numbers) ::close(number);
}

// Another OS thread may have opened a file meanwhile.
bool is_for_events(int number) {
  struct stat file;
  return ::fcntl(number, F_GETFD) == FD_CLOEXEC && ::fstat(number, &file) == 0 &&
         (S_ISFIFO(file.st_mode) || (file.st_mode & S_IFMT) == 0);
}

}  // namespace

DescriptorClaim::DescriptorClaim() {
  for (int number = ::open("/", O_PATH | O_CLOEXEC); number >= 0; number = ::fcntl(number, F_DUPFD_CLOEXEC, 0)) {
    (number <= highest_low_descriptor ? held_ : next_).push_back(number);
    if (next_.size() == most_opened) break;
  }
  for (; next_.size() < most_opened && !held_.empty(); held_.pop_back()) next_.push_back(held_.back());
  close_all(next_);
}

DescriptorClaim::~DescriptorClaim() { close_all(held_); }

void DescriptorClaim::settle(std::vector<int>& owned) const {
  for (const int number : owned) unmark_private(number);
  owned.insert(owned.end(), next_.begin(), next_.end());
  std::erase_if(owned, [](int number) { return !is_for_events(number) || is_private(number); });
  for (const int number : owned) mark_private(number);
}

}  // namespace skein
