#include "runtime/os/whole_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace skein {

std::optional<std::string> read_to_end(int descriptor) {
  std::string text;
  std::array<char, 16384> block;
  for (;;) {
    const ssize_t count = ::read(descriptor, block.data(), block.size());
    if (count < 0) return std::nullopt;
    if (count == 0) return text;
    text.append(block.data(), count);
  }
}

std::optional<std::string> read_whole_file(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  struct Closer {
    int descriptor;
    ~Closer() {
      const int error = errno;
      ::close(descriptor);
      errno = error;
    }
  } const closer{descriptor};
  return read_to_end(closer.descriptor);
}

}  // namespace skein
