// Reading, describing and writing .skc files.
#include "runtime/cli/stored_script.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "vm/exec/machine.hpp"
#include "vm/object/errors.hpp"

namespace skein {

bool is_stored_script(std::string_view path, std::string_view bytes) {
  return path.ends_with(".skc") || starts_like_stored_program(bytes);
}

Script open_stored_script(const std::string& path, std::string_view bytes) {
  try {
    StoredProgram program = read_stored_program(bytes);
    return {path, program.source, std::move(program)};
  } catch (const BadStoredFile& bad) {
    throw UsageError{path + " " + bad.complaint, ENOEXEC};
  }
}

std::string describe_stored_script(const Script& script) {
  if (!script.stored) throw UsageError{script.name + " is not a stored Skein program", ENOEXEC};
  const StoredProgram& program = *script.stored;
  std::string text = "script: " + program.name + "\nswitches:";
  for (const std::string& word : program.switches) text += " " + word;
  return text + "\nholds: " + (program.journal ? "ops" : "source alone, since " + program.why_source_alone) + "\n";
}

void add_stored_switches(Switches& switches, const StoredProgram& program) {
  const Switches::Action action = switches.action;
  switches.parse_arguments(program.switches);
  switches.action = action;
}

void settle_compile_path(Switches& switches) {
  if (switches.concurrent) throw UsageError{"--compile takes one script, and so cannot go with --concurrent"};
  std::error_code ignored;
  if (const auto path = std::filesystem::absolute(switches.compile_path, ignored); !path.empty())
    switches.compile_path = path;
}

void save_stored_script(const std::string& path, const StoredProgram& program) {
  const std::string bytes = write_stored_program(program);
  std::FILE* file = std::fopen(path.c_str(), "wbe");
  const bool is_written = file && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (file && std::fclose(file) == 0 && is_written) return;
  const int error = thread_state().os_error = errno;
  thread_variables().die_hook.clear();  // This is no failure of the program's.
  fail("Can't write " + path + ": " + std::strerror(error) + "\n");
}

}  // namespace skein
