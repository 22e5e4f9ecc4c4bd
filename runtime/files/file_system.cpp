// unlink, rename, link, symlink, readlink, mkdir, rmdir, chdir, chroot, chmod, chown, utime, umask and truncate.
// The working directory and the umask belong to the process, so all of its runtimes share them.
#include "runtime/files/file_system.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/files/file_status.hpp"
#include "runtime/os/environment.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/surroundings.hpp"
#include "runtime/os/system_call.hpp"
#include "vm/base/shared_library.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

// These give 1 or 0, as the builtins do.
template <class Change>
int change_path(const Value& name, std::string_view operation, Change change) {
  const Ref<String> path = to_path(name, operation);
  return path && succeeded(change(path->data()));
}

int relate_paths(const Value& from, const Value& to, std::string_view operation, int relate(const char*, const char*)) {
  const Ref<String> source = to_path(from, operation);
  return source && change_path(to, operation, [&](const char* target) { return relate(source->data(), target); });
}

// Each file is a name or a handle. Gives how many were changed.
template <class ByPath, class ByDescriptor>
int change_files(Values files, std::string_view operation, ByPath by_path, ByDescriptor by_descriptor) {
  int changed = 0;
  for (const Value& file : files) {
    if (const std::optional<HandleArgument> handle = handle_if_any(file))
      changed += succeeded(by_descriptor(descriptor_of(*handle)));
    else changed += change_path(file, operation, by_path);
  }
  return changed;
}

int change_modes(Values arguments) {
  if (arguments.empty()) return 0;
  const auto mode = static_cast<mode_t>(to_int(arguments[0]));
  return change_files(
      arguments.subspan(1), "chmod", [&](const char* path) { return ::chmod(path, mode); },
      [&](int descriptor) { return ::fchmod(descriptor, mode); });
}

int change_owners(Values arguments) {
  if (arguments.size() < 3) return 0;
  const auto user = static_cast<uid_t>(to_int(arguments[0]));
  const auto group = static_cast<gid_t>(to_int(arguments[1]));
  return change_files(
      arguments.subspan(2), "chown", [&](const char* path) { return ::chown(path, user, group); },
      [&](int descriptor) { return ::fchown(descriptor, user, group); });
}

int change_times(Values arguments) {
  if (arguments.size() < 3) return 0;
  if (!arguments[0].is_defined() && !arguments[1].is_defined()) return set_file_times(nullptr, arguments.subspan(2));
  const std::array times{timespec{to_int(arguments[0]), 0}, timespec{to_int(arguments[1]), 0}};
  return set_file_times(times.data(), arguments.subspan(2));
}

int change_directory(const Call& call) {
  surroundings().claim_directory();
  if (call.size() == 0) {
    std::optional<std::string> home = environment_variable("HOME");
    if (!home) home = environment_variable("LOGDIR");
    return home ? succeeded(::chdir(home->c_str())) : failed_with(EINVAL);
  }
  const std::optional<HandleArgument> handle = handle_if_any(call[0]);
  if (!handle) return change_path(call[0], "chdir", ::chdir);
  if (const int descriptor = descriptor_of(*handle); descriptor >= 0) return succeeded(::fchdir(descriptor));
  report_not_open(*handle, "chdir()");
  return 0;
}

struct JailPreparations : Object {
  std::vector<std::function<void()>> loaders;
};

// What perl has linked in, or has loaded with a module, works in the jail too.
int change_root(const char* path) {
  require_whole_process("chroot");
  SharedLibrary::open_all();
  for (const auto& load : std::exchange(machine().state<JailPreparations>().loaders, {})) load();
  return ::chroot(path);
}

Value read_link(const Value& name) {
  const Ref<String> path = to_path(name, "readlink");
  if (!path) return {};
  std::array<char, PATH_MAX> target;
  const ssize_t size = ::readlink(path->data(), target.data(), target.size());
  return succeeded(size) ? Value(std::string_view(target.data(), size)) : Value();
}

// umask(2) can read the mask only by setting it, which a file that another OS thread is making would see.
std::optional<mode_t> listed_umask() {
  const ScopedDescriptor status(::open("/proc/self/status", O_RDONLY | O_CLOEXEC));
  std::array<char, 256> text{};
  if (!status || ::read(status.number(), text.data(), text.size() - 1) < 0) return std::nullopt;
  const char* field = std::strstr(text.data(), "\nUmask:\t");
  return field ? std::optional<mode_t>(std::strtoul(std::strchr(field, '\t'), nullptr, 8)) : std::nullopt;
}

mode_t exchange_umask(const Value& mask) {
  const bool is_query = !mask.is_defined();
  if (const std::optional<mode_t> listed = is_query ? listed_umask() : std::nullopt) return *listed;
  if (!is_query) surroundings().claim_umask();
  const mode_t old = ::umask(is_query ? 022 : static_cast<mode_t>(to_int(mask)));
  if (is_query) ::umask(old);
  return old;
}

Value truncate_file(const Value& file, off_t size) {
  bool worked = false;
  if (const std::optional<HandleArgument> handle = handle_if_any(file)) {
    if (FileHandle* open = handle->open_file()) open->flush();
    worked = succeeded(::ftruncate(handle->descriptor_number(), size));
  } else {
    worked = change_path(file, "truncate", [&](const char* path) { return ::truncate(path, size); });
  }
  return worked ? Value(true) : Value();
}

}  // namespace

int set_file_times(const timespec* times, Values files) {
  return change_files(
      files, "utime", [&](const char* path) { return ::utimensat(AT_FDCWD, path, times, 0); },
      [&](int descriptor) { return ::futimens(descriptor, times); });
}

void before_changing_root(std::function<void()> load) {
  machine().state<JailPreparations>().loaders.push_back(std::move(load));
}

Value working_directory() {
  std::array<char, PATH_MAX> path;
  return ::getcwd(path.data(), path.size()) || failed_with(errno) ? Value(path.data()) : Value();
}

void install_file_system() {
  Package builtins = Package::builtins();
  builtins.define("unlink", [](Values names) {
    int removed = 0;
    for (const Value& name : names) removed += change_path(name, "unlink", ::unlink);
    return removed;
  });
  builtins.define("rename",
                  [](const Value& from, const Value& to) { return relate_paths(from, to, "rename", ::rename); });
  builtins.define("link", [](const Value& from, const Value& to) { return relate_paths(from, to, "link", ::link); });
  builtins.define("symlink",
                  [](const Value& from, const Value& to) { return relate_paths(from, to, "symlink", ::symlink); });
  builtins.define("readlink", [](const Value& name) { return read_link(name); });
  builtins.define("mkdir", [](const Value& name, std::optional<mode_t> mode) {
    return change_path(name, "mkdir", [&](const char* path) { return ::mkdir(path, mode.value_or(0777)); });
  });
  builtins.define("rmdir", [](const Value& name) { return change_path(name, "rmdir", ::rmdir); });
  builtins.define("chroot", [](const Value& name) { return change_path(name, "chroot", change_root); });
  builtins.define("chdir", [](Call& call) { return change_directory(call); });
  builtins.define("chmod", [](Values arguments) { return change_modes(arguments); });
  builtins.define("chown", [](Values arguments) { return change_owners(arguments); });
  builtins.define("utime", [](Values arguments) { return change_times(arguments); });
  builtins.define("umask", [](Call& call) { return exchange_umask(call[0]); });
  builtins.define("truncate", [](const Value& file, off_t size) { return truncate_file(file, size); });
}

}  // namespace skein
