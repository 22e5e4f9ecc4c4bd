// A native that the table lists is wrapped in a check, but only in a machine that denies something.
#include "runtime/core/permissions.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "runtime/core/runtime.hpp"
#include "runtime/io/state.hpp"
#include "vm/exec/native.hpp"
#include "vm/object/array.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

bool is_own_descriptor(std::int64_t number) {
  const std::vector<Descriptor*>& handled = io_state().descriptors;
  return number >= 0 && (number <= STDERR_FILENO || (std::cmp_less(number, handled.size()) && handled[number]));
}

// Anything but a plain integer could read differently the next time, and so exempts nothing.
std::int64_t plain_integer(const Value& argument) {
  const bool is_magical = argument.is(Tag::Box) && argument.as<Scalar>().has(Referent::Magical);
  return !is_magical && peek(argument).is(Tag::Int) ? peek(argument).as_int() : -1;
}

bool takes_own_descriptor(const Call& call) { return is_own_descriptor(plain_integer(call[0])); }
bool is_internet_socket(const Call& call) {
  return plain_integer(call[1]) == AF_INET || plain_integer(call[1]) == AF_INET6;
}
// Other commands can send signals, or write to any address.
bool sets_flags_or_lock(const Call& call) {
  const std::int64_t command = plain_integer(call[1]);
  return (command >= F_GETFD && command <= F_SETFL) || command == F_SETLK || command == F_SETLKW;
}

struct Rule {
  Denied classes;  // To deny any of them denies it.
  std::string_view package;
  std::string_view names;
  bool (*is_exempt)(const Call&) = nullptr;
};

using enum Denied;
constexpr std::string_view builtin = "";

// Whatever takes a file's name is covered by Act::UsePath, and need not be here.
constexpr Rule rules[] = {
    {Files, builtin, "chdir chmod chown chroot glob link rename symlink truncate umask utime"},
    {Files, builtin, "getpwnam getpwuid getpwent setpwent getgrnam getgrgid getgrent setgrent getlogin"},
    {Files, builtin, "socket", is_internet_socket},  // A Unix socket is a file.
    {Files, "File::Glob", "bsd_glob csh_glob bsd_glob_override"},
    {Files, "POSIX", "dup dup2 pipe cuserid"},
    {Files, "POSIX", "read write lseek close fpathconf ttyname", takes_own_descriptor},
    {Files, "IO::Socket::SSL", "_new_context"},  // It reads certificates and keys.
    {Files, "IPC::SysV", "ftok"},
    {Files, "Time::HiRes", "utime"},

    {Network, builtin, "socket socketpair bind connect listen accept"},
    {Network, builtin,
     "gethostbyname gethostbyaddr gethostent sethostent getnetbyname getnetbyaddr getnetent setnetent"},
    {Network, "Socket", "inet_aton getaddrinfo getnameinfo"},
    {Process, "Skein::Server", "_change_identity _start_instances _take_seat"},
    {Files | Network, "Skein::Server", "_create"},  // Its address may be a Unix socket.

    {Process, builtin, "fork exec system readpipe kill wait waitpid dump setpgrp setpriority ioctl chroot"},
    {Process, builtin, "fcntl", sets_flags_or_lock},
    {Process, builtin, "msgget msgctl msgsnd msgrcv semget semctl semop shmget shmctl shmread shmwrite"},
    {Process, "IPC::SysV", "shmat shmdt memread memwrite"},
    {Process, "POSIX", "_exit abort nice setuid setgid setpgid setsid sigaction sigprocmask sigsuspend"},
    {Process, "POSIX", "tcdrain tcflow tcflush tcsendbreak tcsetpgrp"},
    {Process, "POSIX::Termios", "setattr"},
    {Process, "Time::HiRes", "setitimer"},

    {All, builtin, "syscall"},
};

constexpr Denied class_of(Act act) {
  if (act == Act::RunNativeCode) return All;
  return act == Act::UsePath || act == Act::UseForeignDescriptor ? Files : Process;
}

Denied denied() { return Runtime::current().limits().denied; }

void refuse_if_denied(Denied classes, std::string_view operation) {
  const Denied broken = classes & denied();
  if (broken == Nothing) return;
  const char* name = (broken & Files) != Nothing ? "files" : (broken & Network) != Nothing ? "network" : "process";
  fail(std::string(operation) + " is denied by a limit (deny=" + name + ")");
}

template <class Visit>
void for_each_name(const Rule& rule, const Visit& visit) {
  for (std::size_t start = 0, end = 0; start < rule.names.size(); start = end + 1) {
    end = std::min(rule.names.find(' ', start), rule.names.size());
    visit(rule.names.substr(start, end - start));
  }
}

// By look-up and not by name, since a script can make one package an alias of another.
Stash* package_of(const Rule& rule) {
  return rule.package == builtin ? machine().builtins : machine().find_stash(rule.package);
}

class Guarded final : public Native {
 public:
  static void apply(const Rule& rule, std::string_view name, Code& code) {
    if (!code.routine || code.routine->form != Form::Native) return;
    if (!dynamic_cast<Guarded*>(code.routine.get())) code.routine = make<Guarded>(static_cast<Native&>(*code.routine));
    auto& guarded = static_cast<Guarded&>(*code.routine);
    guarded.operation_ = std::string(rule.package) + (rule.package == builtin ? "" : "::") + std::string(name);
    if (std::ranges::count(guarded.rules_, &rule) == 0) guarded.rules_.push_back(&rule);
  }

  explicit Guarded(const Native& original) : Native(check_and_call, original.arguments), original_(original.function) {
    data = original.data;
  }

 private:
  static void check_and_call(Call& call) {
    const auto& self = static_cast<const Guarded&>(*call.code.routine);
    for (const Rule* rule : self.rules_)
      if (!rule->is_exempt || !rule->is_exempt(call)) refuse_if_denied(rule->classes, self.operation_);
    self.original_(call);
  }

  const Function original_;
  std::string operation_;
  std::vector<const Rule*> rules_;
};

struct ModuleFolders : Object {
  std::vector<std::string> prefixes;
};

std::string plain_path(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::absolute(path, ignored).lexically_normal();
}

}  // namespace

void deny(Denied classes) {
  if (classes == Nothing) return;
  for (const Rule& rule : rules) {
    Stash* package = package_of(rule);
    for_each_name(rule, [&](std::string_view name) {
      if (const Glob* glob = package ? package->find_glob(name) : nullptr; glob && glob->code())
        Guarded::apply(rule, name, *glob->code());
    });
  }
  std::vector<std::string>& prefixes = machine().state<ModuleFolders>().prefixes;
  if (!prefixes.empty()) return;  // The script may have added to @INC since.
  for (const Value& slot : machine().glob("INC").array())
    if (const Value& folder = peek(slot); folder.is_string() && folder.as_string().size() > 0)
      prefixes.push_back(plain_path(std::string(folder.as_string().view()) + "/"));
}

void guard_if_listed(Code& native) {
  for (const Rule& rule : rules)
    for_each_name(rule, [&](std::string_view name) {
      if (name == native.name->view() && package_of(rule) == native.package) Guarded::apply(rule, name, native);
    });
}

bool is_permitted(Act act) { return (class_of(act) & denied()) == Nothing; }

void require_permission(Act act, std::string_view operation) { refuse_if_denied(class_of(act), operation); }

void require_own_descriptor(int number, std::string_view operation) {
  if (!is_own_descriptor(number)) require_permission(Act::UseForeignDescriptor, operation);
}

std::string permitted_source(const std::string& path) {
  if (is_permitted(Act::UsePath)) return path;
  std::string plain = plain_path(path);
  const auto holds_it = [&](const std::string& prefix) { return plain.starts_with(prefix); };
  if (std::ranges::none_of(machine().state<ModuleFolders>().prefixes, holds_it))
    require_permission(Act::UsePath, "Loading " + (path.ends_with(".pmc") ? path.substr(0, path.size() - 1) : path));
  return plain;
}

}  // namespace skein
