#include "runtime/cli/output.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace skein {

void show(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) return;
  std::fprintf(stderr, "Can't write to standard output: %s\n", std::strerror(errno));
  std::_Exit(EXIT_FAILURE);
}

void check_output_paths(const Switches& switches, std::span<const Script> scripts) {
  for (const Script& script : scripts) {
    const auto keep_from = [&](const std::string& name, const std::string& path) {
      if (std::error_code ignored; std::filesystem::equivalent(path, script.name, ignored))
        throw UsageError{name + " would overwrite " + script.name};
    };
    if (!script.stored) keep_from("--compile", switches.compile_path);  // A stored program can be refreshed.
    keep_from("--record", switches.scheduling.record_path);
    keep_from("--trace", switches.scheduling.trace_path);
    keep_from("--runops", switches.folded_stacks_path);
  }
  if (const std::string& path = switches.folded_stacks_path; !path.empty() && !std::ofstream(path, std::ios::app))
    throw UsageError{"Can't write " + path + ": " + std::strerror(errno), 2};
}

}  // namespace skein
