// stat and lstat.
#include "runtime/files/file_status.hpp"

#include "runtime/core/permissions.hpp"
#include "runtime/core/runtime.hpp"
#include "runtime/io/directories.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/system_call.hpp"
#include "runtime/os/world.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

const struct stat* examine(const Value& operand, Links links) {
  const std::optional<HandleArgument> handle = handle_if_any(operand);
  if (!handle) return examine_path(operand, links, links == Links::Follow ? "stat" : "lstat");
  if (links == Links::Follow) return examine_handle(*handle, "stat()");

  if (!is_last_status_handle(*handle)) {
    const std::string name = handle->glob ? " " + handle->name() : "";
    warn(Warning::Io, "lstat() on filehandle" + name);
  } else if (last_file_status().links != Links::Examine) {
    fail("The stat preceding lstat() wasn't an lstat");
  }
  return examine_handle(*handle, "lstat()");
}

}  // namespace

FileStatus& last_file_status() { return thread_state().own<FileStatus>(); }

bool is_last_status_handle(const HandleArgument& handle) {
  return handle.glob && handle.glob->body == machine().topic->body;
}

int descriptor_of(const HandleArgument& handle) {
  const FileHandle* file = handle.file();
  return file && file->directory ? directory_descriptor(*file->directory) : handle.descriptor_number();
}

void warn_if_unchomped(const String& path, std::string_view action) {
  if (std::string_view(path.data()).ends_with('\n'))
    warn(Warning::Newline, "Unsuccessful " + std::string(action) + " on filename containing newline");
}

const struct stat* examine_path(const Value& name, Links links, std::string_view operation) {
  // Some modules look for files as they load, and manage without them.
  const bool is_hidden = !is_permitted(Act::UsePath) && Runtime::current().is_in_library();
  if (is_hidden) failed_with(EACCES);
  const Ref<String> path = is_hidden ? nullptr : to_path(name, operation);
  FileStatus& status = last_file_status();
  status.links = links;
  status.path = path;
  status.glob = nullptr;
  status.is_valid =
      path && succeeded((links == Links::Follow ? world::stat : world::lstat)(path->data(), &status.fields));
  if (status.is_valid) return &status.fields;
  if (path) warn_if_unchomped(*path, "stat");
  return nullptr;
}

const struct stat* examine_handle(const HandleArgument& handle, std::string_view operation) {
  FileStatus& status = last_file_status();
  if (is_last_status_handle(handle)) {
    if (!status.is_valid) failed_with(EBADF);
    return status.is_valid ? &status.fields : nullptr;
  }
  status.links = Links::Follow;
  status.path = nullptr;
  status.glob = Scalar::make(handle.glob ? Value::reference(*handle.glob)
                             : handle.io ? Value::reference(*handle.io)
                                         : Value());
  status.glob->weaken();
  const int descriptor = descriptor_of(handle);
  status.is_valid = succeeded(world::fstat(descriptor, &status.fields));
  if (status.is_valid) return &status.fields;
  if (descriptor >= 0) return nullptr;
  if (!handle.open_file()) report_not_open(handle, operation);
  else if (operation.ends_with("()"))  // A file test on a handle in memory fails quietly.
    warn(Warning::Unopened, std::string(operation) + " on unopened filehandle " + handle.name());
  return nullptr;
}

void give_file_status(Call& call, Links links) {
  const struct stat* file = examine(call.size() ? call[0] : load(topic_slot()), links);
  if (!call.wants_list()) return call.give(file != nullptr);
  if (!file) return;
  call.results = {file->st_dev,   file->st_ino,     file->st_mode,  file->st_nlink, file->st_uid,
                  file->st_gid,   file->st_rdev,    file->st_size,  file->st_atime, file->st_mtime,
                  file->st_ctime, file->st_blksize, file->st_blocks};
}

void install_file_status() {
  Package builtins = Package::builtins();
  builtins.define("stat", [](Call& call) { give_file_status(call, Links::Follow); });
  builtins.define("lstat", [](Call& call) { give_file_status(call, Links::Examine); });
}

}  // namespace skein
