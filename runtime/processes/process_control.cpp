// system, exec, backticks, process groups and priorities.
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>

#include "runtime/io/handle.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/process.hpp"
#include "runtime/os/signals.hpp"
#include "runtime/os/surroundings.hpp"
#include "runtime/os/system_call.hpp"
#include "scheduler/core/waiting.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

// The arguments of `system` and `exec`: the program of `system { $program } LIST` or Absent, and then the list.
Command command_from(const Call& call) {
  const Values words = call.arguments.subspan(1);
  if (call[0].is(Tag::Absent))
    return words.size() == 1 ? Command::from_line(to_string(words[0])->view()) : Command::from_words(words);
  Command command = Command::from_words(words);
  if (const Ref<String> program = to_string(call[0]); program->size()) command.program = program->view();
  if (command.arguments.empty()) command.arguments.push_back(command.program);
  return command;
}

void run_and_wait(Call& call) {
  const Command command = command_from(call);
  const TerminalSignalsMuted muted;
  const int pid = spawn_process(command);
  const int status = pid < 0 ? -1 : wait_for_process(pid);
  deliver_signals();  // An interrupt that ended the child is dropped now, while it is still muted.
  set_child_status(status);
  call.give(thread_variables().child_status);
}

// Reading through a handle gives the output the layers of `use open`, and splits it by $/.
List read_output(int descriptor, Want want) {
  const Ref<Glob> glob = Glob::make(machine().main_stash, String::make("__ANONIO__"));
  HandleArgument handle = to_new_handle(Value::reference(*glob));
  open_on_descriptor(handle, descriptor, FileAccess::Read);
  const Ref<Layer> layer = handle.file()->top;

  for (Fill filled = Fill::More; filled != Fill::End && filled != Fill::Failed; filled = layer->fill(1))
    if (filled == Fill::WouldBlock) wait_for({descriptor, Direction::Read});

  List output;
  if (want == Want::List) {
    const Ref<Scalar> last_read = std::exchange(thread_variables().last_read, nullptr);  // $. is not to change.
    if (!layer->input.empty())
      for (Value line; (line = read_line(handle)).is_defined();) output.push(line);
    thread_variables().last_read = last_read;
  } else {
    output.push(TextView{layer->input.view(), layer->is_utf8 ? Encoding::Utf8 : Encoding::Bytes});
  }
  handle.file()->close();
  return output;
}

void capture_output(Call& call) {
  const Command command = Command::from_line(to_string(call[0])->view());
  std::array<int, 2> ends;
  if (!succeeded(::pipe2(ends.data(), O_CLOEXEC))) return set_child_status(-1);
  ScopedDescriptor reading(ends[0]);
  int pid = -1;
  {
    const ScopedDescriptor writing(ends[1]);
    const std::array to_pipe{Redirection{writing.number(), STDOUT_FILENO}};
    pid = spawn_process(command, to_pipe);
  }
  if (pid < 0) return set_child_status(-1);
  claim_child(pid);
  struct Disowner {
    int pid;
    ~Disowner() {
      if (pid) disown_child(pid);
    }
  } if_unwound{pid};
  call.results = read_output(reading.release(), call.want);
  failed_with(0);
  if_unwound.pid = 0;
  set_child_status(wait_for_process(pid));
}

int priority_of(int which, id_t who) {
  errno = 0;  // -1 is also a priority.
  const int priority = ::getpriority(static_cast<__priority_which_t>(which), who);
  if (errno) failed_with(errno);
  return priority;
}

}  // namespace

void install_process_control() {
  Package builtins = Package::builtins();
  builtins.define_native("system", run_and_wait);
  builtins.define_native("readpipe", capture_output);
  builtins.define("exec", [](Call& call) {
    execute_command(command_from(call));
    return 0;
  });

  builtins.define("getppid", [] { return surroundings().parent_process_id(); });
  builtins.define("getpgrp", [](std::optional<int> pid) {
    const int group = ::getpgid(pid.value_or(0));
    succeeded(group);
    return group;
  });
  builtins.define("setpgrp", [](std::optional<int> pid, std::optional<int> group) -> int {
    return succeeded(::setpgid(pid.value_or(0), group.value_or(0)));
  });
  builtins.define("getpriority", [](int which, id_t who) { return priority_of(which, who); });
  builtins.define("setpriority", [](int which, id_t who, int priority) -> int {
    return succeeded(::setpriority(static_cast<__priority_which_t>(which), who, priority));
  });
}

}  // namespace skein
