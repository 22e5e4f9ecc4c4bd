// opendir, readdir, seekdir, telldir, rewinddir and closedir.
#include "runtime/io/directories.hpp"

#include <dirent.h>

#include "runtime/io/handle.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/system_call.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

struct DirectoryStream final : Object {
  explicit DirectoryStream(DIR* opened) : stream(opened) {}
  ~DirectoryStream() override { ::closedir(stream); }

  DIR* const stream;
};

// Null, after a warning, unless the handle has a directory open.
DIR* stream_of(const Value& argument, std::string_view operation) {
  if (!argument.is_defined()) fail("Bad symbol for dirhandle");
  const HandleArgument handle = to_handle(argument);
  if (const FileHandle* file = handle.file(); file && file->directory)
    return static_cast<DirectoryStream&>(*file->directory).stream;
  const std::string name = handle.glob || handle.io ? handle.name() : to_utf8(argument);
  warn(Warning::Io, std::string(operation) + "() attempted on invalid dirhandle " + name);
  failed_with(EBADF);
  return nullptr;
}

Value open_directory(const Value& argument, const Value& name) {
  const Ref<String> path = to_path(name, "opendir");
  HandleArgument handle = to_new_handle(argument);
  FileHandle& file = handle.ensure_file();
  if (file.is_open()) fail("Cannot open " + handle.name() + " as a dirhandle: it is already open as a filehandle");
  file.directory = nullptr;
  if (!path) return {};
  DIR* stream = ::opendir(path->data());
  if (!stream) {
    failed_with(errno);
    return {};
  }
  file.directory = make<DirectoryStream>(stream);
  return true;
}

void read_directory(Call& call) {
  DIR* stream = stream_of(call[0], "readdir");
  if (!stream) return;
  while (const dirent* entry = ::readdir(stream)) {
    call.results.push(static_cast<const char*>(entry->d_name));
    if (!call.wants_list()) break;
  }
}

}  // namespace

int directory_descriptor(const Object& stream) { return ::dirfd(static_cast<const DirectoryStream&>(stream).stream); }

void install_directories() {
  Package builtins = Package::builtins();
  builtins.define("opendir", [](const Value& handle, const Value& name) { return open_directory(handle, name); });
  builtins.define_native("readdir", read_directory);
  builtins.define("telldir", [](const Value& handle) {
    DIR* stream = stream_of(handle, "telldir");
    return stream ? Value(::telldir(stream)) : Value();
  });
  builtins.define("seekdir", [](const Value& handle, long position) -> Value {
    DIR* stream = stream_of(handle, "seekdir");
    if (!stream) return {};
    ::seekdir(stream, position);
    return true;
  });
  builtins.define("rewinddir", [](const Value& handle) -> Value {
    DIR* stream = stream_of(handle, "rewinddir");
    if (!stream) return {};
    ::rewinddir(stream);
    return true;
  });
  builtins.define("closedir", [](const Value& handle) -> Value {
    if (!stream_of(handle, "closedir")) return {};
    to_handle(handle).file()->directory = nullptr;
    return true;
  });
}

}  // namespace skein
