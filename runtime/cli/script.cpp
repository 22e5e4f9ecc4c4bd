// Finding and reading the program to run.
#include "runtime/cli/script.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "runtime/os/environment.hpp"

namespace skein {
namespace {

std::string find_on_path(const std::string& name) {
  const char* folders = std::getenv("PATH");
  if (!folders || name.find('/') != std::string::npos) return name;
  for (const std::string& folder : split_search_path(folders)) {
    std::string path = folder.empty() ? name : folder + '/' + name;
    struct stat file;
    if (::stat(path.c_str(), &file) == 0 && S_ISREG(file.st_mode) && ::access(path.c_str(), R_OK | X_OK) == 0)
      return path;
  }
  throw UsageError{"Can't find " + name + " on PATH", ENOENT};
}

std::string read_whole(const std::string& name) {
  const int descriptor = name == "-" ? STDIN_FILENO : ::open(name.c_str(), O_RDONLY | O_CLOEXEC);
  std::string text;
  std::array<char, 1 << 16> block;
  ssize_t size = -1;
  while (descriptor >= 0 && (size = ::read(descriptor, block.data(), block.size())) > 0)
    text.append(block.data(), size);
  if (const int error = errno; size < 0)
    throw UsageError{"Can't open perl script \"" + name + "\": " + std::strerror(error) + '\n', error};
  if (name != "-") ::close(descriptor);
  return text;
}

// -x: the program starts at the first #! line that names the interpreter.
std::string embedded_program(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (line.starts_with("#!") && (line.find("perl") != line.npos || line.find("skein") != line.npos))
      return std::string(text);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  throw UsageError{"No Perl script found in input\n", 255};
}

}  // namespace

std::string program_in(std::string text, const Switches& switches) {
  return switches.embedded_in ? embedded_program(text) : std::move(text);
}

Script load_script(const std::string& name, const Switches& switches) {
  Script script;
  script.name = switches.search_path && name != "-" ? find_on_path(name) : name;
  script.source = program_in(read_whole(script.name), switches);
  return script;
}

}  // namespace skein
