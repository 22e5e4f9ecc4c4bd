#include "runtime/psgi/pool.hpp"

#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "vm/exec/errors.hpp"

namespace skein::psgi {
namespace {

// The usual soft limit of 1024 is there for programs that use select(2).
void allow_all_descriptors() {
  rlimit limit;
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

Pool::Pool(std::size_t workers) : loads_(workers), stop_descriptor_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

Pool::~Pool() { ::close(stop_descriptor_); }

void Pool::open(const std::vector<std::string>& addresses) {
  if (stop_descriptor_ < 0) fail("Can't start a server: too many open files\n");
  allow_all_descriptors();
  for (const std::string& address : addresses)
    endpoints_.push_back(Endpoint::local_end_of(listeners_.emplace_back(address).socket()));
  if (on_open) on_open();
}

void Pool::leave() {
  if (++left_ == size()) listeners_.clear();
}

void Pool::stop() {
  if (!is_stopping_.exchange(true)) ::eventfd_write(stop_descriptor_, 1);
}

bool Pool::is_ahead(std::size_t worker) const {
  const std::size_t own = loads_[worker];
  return std::ranges::any_of(loads_, [&](std::size_t other) { return own > other + other / 4 + 1; });
}

}  // namespace skein::psgi
