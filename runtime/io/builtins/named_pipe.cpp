// The system has no event for the opening of a FIFO's other end, so that is looked for on a timer.
#include "runtime/io/builtins/named_pipe.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "runtime/io/descriptor.hpp"
#include "runtime/os/system_call.hpp"

namespace skein {
namespace {

// Copying a byte from a pipe takes nothing out of it, and gives 0 only if it is empty and has no writer.
bool has_met_writer(int reader) {
  pollfd request{reader, POLLIN, 0};
  int ends[2];
  if (::poll(&request, 1, 0) != 0 || ::pipe2(ends, O_CLOEXEC) != 0) return request.revents != 0;
  const ScopedDescriptor unread(ends[0]), copy(ends[1]);
  return ::tee(reader, copy.number(), 1, SPLICE_F_NONBLOCK) != 0;
}

}  // namespace

bool waits_for_other_end(const struct stat& file, int flags) {
  return S_ISFIFO(file.st_mode) && !(flags & (O_NONBLOCK | O_PATH)) && (flags & O_ACCMODE) != O_RDWR;
}

int open_named_pipe(const std::string& path, int flags) {
  int number = -1;
  const bool is_open = retry_until([&] {
    number = ::open(path.c_str(), flags | O_NONBLOCK, 0666);
    return number >= 0 || errno != ENXIO;  // No reader yet.
  });
  if (!is_open || !succeeded(number)) return -1;
  ScopedDescriptor end(number);
  if ((flags & O_ACCMODE) == O_RDONLY && !retry_until([&] { return has_met_writer(number); })) return -1;
  ::fcntl(number, F_SETFL, flags);
  return end.release();
}

}  // namespace skein
