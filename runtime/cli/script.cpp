// Finding and reading the program to run.
#include "runtime/cli/script.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "runtime/cli/stored_script.hpp"
#include "runtime/os/environment.hpp"
#include "runtime/os/whole_file.hpp"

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
  std::optional<std::string> text = name == "-" ? read_to_end(STDIN_FILENO) : read_whole_file(name);
  if (const int error = errno; !text)
    throw UsageError{"Can't open perl script \"" + name + "\": " + std::strerror(error) + '\n', error};
  return std::move(*text);
}

bool names_perl(std::string_view line) { return line.find("perl") != line.npos || line.find("skein") != line.npos; }

// -x: the program starts at the first #! line that names the interpreter.
std::string embedded_program(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    if (line.starts_with("#!") && names_perl(line)) return std::string(text);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  throw UsageError{"No Perl script found in input\n", 255};
}

// The words of a #! line that names some other interpreter, as the kernel would split them; else none.
std::vector<std::string> other_interpreter(std::string_view text) {
  constexpr std::string_view blank = " \t\r";
  std::string_view line = text.substr(0, text.find('\n'));
  if (!line.starts_with("#!") || names_perl(line) || line.find("indir") != line.npos) return {};
  line.remove_prefix(std::min(line.find_first_not_of(blank, 2), line.size()));
  line = line.substr(0, line.find_last_not_of(blank) + 1);
  if (line.empty()) return {};
  const std::size_t gap = line.find_first_of(blank);
  if (gap == line.npos) return {std::string(line)};
  return {std::string(line.substr(0, gap)), std::string(line.substr(line.find_first_not_of(blank, gap)))};
}

// It is done in Perl so that the limits on what a program may do hold for this too.
std::string code_to_hand_over(const std::vector<std::string>& interpreter) {
  const std::string program = single_quoted(interpreter.front());
  std::string code = "exec { " + program + " } ";
  for (const std::string& word : interpreter) code += single_quoted(word) + ", ";
  return code + "$0, @ARGV or die q{Can't exec }, " + program;
}

}  // namespace

std::string program_in(std::string text, const Switches& switches) {
  return switches.embedded_in ? embedded_program(text) : std::move(text);
}

Script load_script(const std::string& name, const Switches& switches) {
  Script script;
  script.name = switches.search_path && name != "-" ? find_on_path(name) : name;
  std::string bytes = read_whole(script.name);
  if (is_stored_script(script.name, bytes)) return open_stored_script(script.name, bytes);
  script.source = program_in(std::move(bytes), switches);
  const bool may_hand_over = name != "-" && !switches.concurrent && switches.action == Switches::Action::Run;
  if (const auto interpreter = other_interpreter(script.source); may_hand_over && !interpreter.empty())
    script.source = code_to_hand_over(interpreter);
  return script;
}

std::vector<Script> choose_scripts(const Switches& switches, std::span<const std::string>& words) {
  if (switches.concurrent && (switches.inline_program || words.empty()))
    throw UsageError{"--concurrent takes the names of one or more scripts"};
  if (switches.inline_program) return {{"-e", program_in(*switches.inline_program, switches)}};
  if (words.empty()) return {load_script("-", switches)};

  std::vector<Script> scripts;
  for (const std::string& name : switches.concurrent ? words : words.first(1))
    scripts.push_back(load_script(name, switches));
  words = words.subspan(scripts.size());
  return scripts;
}

}  // namespace skein
