#include "scheduler/observers/observers.hpp"

#include <cerrno>
#include <cstring>

#include "scheduler/core/tenant.hpp"

namespace skein {

bool FileObserver::finish() {
  const bool had_error = std::ferror(file_);
  if (std::fclose(file_) == 0 && !had_error) return true;
  std::fprintf(stderr, "Can't write %s: %s\n", path_.c_str(), std::strerror(errno));
  return false;
}

std::string thread_name(Thread& thread) {
  const ThreadDetails* details = thread.details_if_any();
  if (details && details->name.is_string()) return details->name.as_string().to_utf8();
  return &thread == &thread.tenant.main_thread() ? "main" : "";
}

}  // namespace skein
