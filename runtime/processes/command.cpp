// From a command line or a list of words to a running program.
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <cctype>
#include <csignal>
#include <cstring>

#include "runtime/io/io.hpp"
#include "runtime/os/environment.hpp"
#include "runtime/os/process.hpp"
#include "runtime/os/signal_actions.hpp"
#include "runtime/os/signals.hpp"
#include "runtime/os/surroundings.hpp"
#include "runtime/os/system_call.hpp"
#include "runtime/os/world.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"
#include "scheduler/core/waiting.hpp"
#include "vm/base/ascii.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

constexpr const char* shell_path = "/bin/sh";

bool starts_with_word(std::string_view line, std::string_view word) {
  return line.size() > word.size() && line.starts_with(word) && is_space(line[word.size()]);
}

bool starts_with_assignment(std::string_view line) {
  std::size_t end = 0;
  while (end < line.size() && (std::isalnum(static_cast<unsigned char>(line[end])) || line[end] == '_')) ++end;
  return line.substr(end).starts_with('=');
}

bool needs_shell(std::string_view line) {
  return line.find_first_of("$&*(){}[]'\";\\|?<>~`\n") != line.npos || starts_with_word(line, ".") ||
         starts_with_word(line, "exec") || starts_with_assignment(line);
}

// The null-terminated array that exec takes. It points into `strings`.
std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> candidate_paths(const std::string& program) {
  if (program.empty() || program.find('/') != std::string::npos) return {program};
  std::vector<std::string> paths = split_search_path(environment_variable("PATH").value_or("/bin:/usr/bin"));
  for (std::string& path : paths) path += path.empty() ? program : '/' + program;
  return paths;
}

// What execvp does, but with the PATH and the environment of %ENV. `start(path, argv, envp)` gives an errno or zero.
template <class Start>
bool search_and_start(const Command& command, Start start) {
  std::vector<std::string> environment = environment_entries();
  std::vector<std::string> arguments = command.arguments;
  const std::vector<std::string> paths = candidate_paths(command.program);
  flush_all_handles();

  int error = ENOENT;
  for (const std::string& path : paths) {
    // Asking is far cheaper than a process that fails to start.
    int result = ::faccessat(AT_FDCWD, path.c_str(), X_OK, AT_EACCESS) == 0 ? 0 : errno;
    if (result == 0) result = start(path.c_str(), pointers_to(arguments).data(), pointers_to(environment).data());
    if (result == ENOEXEC) {  // A script with no #! line.
      arguments.front() = path;
      arguments.insert(arguments.begin(), shell_path);
      result = start(shell_path, pointers_to(arguments).data(), pointers_to(environment).data());
    }
    if (result == 0) return true;
    if (error != EACCES) error = result;
    if (result != ENOENT && result != ENOTDIR && result != EACCES) break;
  }
  if (!command.arguments.empty())
    warn(Warning::Exec, "Can't exec \"" + command.program + "\": " + std::strerror(error));
  return failed_with(error);
}

class SpawnActions {
 public:
  SpawnActions() { ::posix_spawn_file_actions_init(&actions_); }
  ~SpawnActions() { ::posix_spawn_file_actions_destroy(&actions_); }
  SpawnActions(const SpawnActions&) = delete;
  SpawnActions& operator=(const SpawnActions&) = delete;

  void add(Redirection redirection) {
    ::posix_spawn_file_actions_adddup2(&actions_, redirection.source, redirection.target);
  }
  const posix_spawn_file_actions_t* get() const { return &actions_; }

 private:
  posix_spawn_file_actions_t actions_;
};

// A guest's OS thread may block signals for reasons of its own, which are no reason for a child to.
class SpawnAttributes {
 public:
  SpawnAttributes() {
    ::posix_spawnattr_init(&attributes_);
    const sigset_t mask = is_guest() ? sigset_t{} : signals_.mask();
    ::posix_spawnattr_setsigmask(&attributes_, &mask);
    ::posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETSIGMASK);
  }
  ~SpawnAttributes() { ::posix_spawnattr_destroy(&attributes_); }
  SpawnAttributes(const SpawnAttributes&) = delete;
  SpawnAttributes& operator=(const SpawnAttributes&) = delete;

  const posix_spawnattr_t* get() const { return &attributes_; }

 private:
  const SignalsForCommand signals_;
  posix_spawnattr_t attributes_;
};

}  // namespace

Command Command::from_line(std::string_view line) {
  constexpr std::string_view merge_errors = "2>&1";
  line = line.substr(0, line.find('\0'));
  Command command;
  std::string_view words = trim_space(line);
  if (words.ends_with(" 2>&1") || words.ends_with("\t2>&1")) {
    words.remove_suffix(merge_errors.size());
    command.errors_to_output = true;
  }
  if (needs_shell(words)) return {shell_path, {"sh", "-c", std::string(line)}};

  while (!(words = trim_space(words)).empty()) {
    const std::string_view word = words.substr(0, words.find_first_of(space_characters));
    command.arguments.emplace_back(word);
    words.remove_prefix(word.size());
  }
  if (!command.arguments.empty()) command.program = command.arguments.front();
  return command;
}

Command Command::from_words(Values words) {
  Command command;
  for (const Value& word : words) command.arguments.emplace_back(to_string(word)->view());
  if (!command.arguments.empty()) command.program = command.arguments.front();
  return command;
}

int spawn_process(const Command& command, std::span<const Redirection> redirections) {
  SpawnActions actions;
  for (const Redirection& redirection : redirections) actions.add(redirection);
  if (command.errors_to_output) actions.add({STDOUT_FILENO, STDERR_FILENO});
  pid_t pid = -1;
  const auto spawn = [&](const char* path, char** arguments, char** environment) {
    return ::posix_spawn(&pid, path, actions.get(), SpawnAttributes().get(), arguments, environment);
  };
  prepare_for_child();
  if (!search_and_start(command, spawn)) return -1;
  pid = world::known_id_of(pid);
  adopt_child(pid);
  return pid;
}

void execute_command(const Command& command) {
  if (is_guest()) fail("Can't exec in a worker or an embedded runtime");
  flush_stalled_output();
  if (Tenant::current().scheduler.is_shared()) {
    const int pid = spawn_process(command);
    if (pid < 0) return;
    surroundings().successor = pid;
    end_program_if_not_alone(0);
  }
  search_and_start(command, [&](const char* path, char** arguments, char** environment) {
    const SignalsForCommand signals;
    const SignalMask mask(SIG_SETMASK, signals.mask());
    if (command.errors_to_output) ::dup2(STDOUT_FILENO, STDERR_FILENO);
    ::execve(path, arguments, environment);
    return errno;
  });
}

}  // namespace skein
