// The process: its identity, its end, and the statuses of its children.
#include <pwd.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "runtime/modules/bundled/posix/posix.hpp"
#include "runtime/os/database_record.hpp"
#include "runtime/os/surroundings.hpp"
#include "runtime/os/system_call.hpp"
#include "scheduler/core/waiting.hpp"

namespace skein::posix {
namespace {

void define_statuses(Package& module) {
  module.define("WIFEXITED", [](int status) -> int { return WIFEXITED(status); });
  module.define("WIFSIGNALED", [](int status) -> int { return WIFSIGNALED(status); });
  module.define("WIFSTOPPED", [](int status) -> int { return WIFSTOPPED(status); });
  module.define("WEXITSTATUS", [](int status) { return WEXITSTATUS(status); });
  module.define("WTERMSIG", [](int status) { return WTERMSIG(status); });
  module.define("WSTOPSIG", [](int status) { return WSTOPSIG(status); });
}

// Gives the new niceness, which may be -1.
Value add_niceness(int increment) {
  errno = 0;
  const int niceness = ::nice(increment);
  return niceness == -1 && errno == 0 ? Value(niceness) : system_result(niceness);
}

Value effective_user_name() {
  const DatabaseRecord<passwd> user([](auto... out) { return ::getpwuid_r(::geteuid(), out...); });
  return user.get() ? Value(user.get()->pw_name) : Value();
}

}  // namespace

void define_processes(Package& module) {
  define_statuses(module);
  module.define("_exit", [](int status) {
    end_program_if_not_alone(status & 0xFF);
    ::_exit(status);
  });
  module.define("abort", [] {
    end_program_if_not_alone(128 + SIGABRT);
    std::abort();
  });
  module.define("nice", [](int increment) { return add_niceness(increment); });
  module.define("setuid", [](uid_t user) {
    if (user != ::getuid() || user != ::geteuid()) require_whole_process("Changing the user or group");
    return system_result(::setuid(user));
  });
  module.define("setgid", [](gid_t group) {
    if (group != ::getgid() || group != ::getegid()) require_whole_process("Changing the user or group");
    return system_result(::setgid(group));
  });
  module.define("setpgid", [](pid_t process, pid_t group) { return system_result(::setpgid(process, group)); });
  module.define("setsid", [] {
    const pid_t session = ::setsid();
    succeeded(session);
    return session;
  });
  module.define("cuserid", [](Values /*buffer*/) { return effective_user_name(); });
  module.define("uname", [] {
    utsname system{};
    ::uname(&system);
    return List{system.sysname, system.nodename, system.release, system.version, system.machine};
  });
}

}  // namespace skein::posix
