// The builtins that move no data: close, binmode, seek, tell, fileno, flock, fcntl and ioctl.
#include <fcntl.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cstring>

#include "runtime/io/builtins/builtins.hpp"
#include "runtime/io/directories.hpp"
#include "runtime/io/file_locks.hpp"
#include "runtime/io/scripted_layer.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

// Null, after a warning, if the handle is not open.
Ref<FileHandle> require_open(const HandleArgument& handle, std::string_view operation) {
  if (handle.open_file()) return handle.file();
  report_not_open(handle, operation);
  return nullptr;
}

Value close_handle(Values arguments) {
  const HandleArgument handle = arguments.empty() ? HandleArgument(selected_output()) : to_handle(arguments[0]);
  if (handle.is_tied()) return call_tied(handle, "CLOSE");
  const Ref<FileHandle> file = handle.file();
  if (!file || !file->was_opened) {
    if (!handle.io) report_not_open(handle, "close()");
    return failed_with(EBADF);
  }
  file->line_number = 0;
  if (file->page) {
    file->page->number = 0;
    file->page->lines_left = file->page->length;
  }
  return file->close();
}

Value set_layers(Values arguments) {
  const HandleArgument handle = to_handle(arguments[0]);
  if (handle.is_tied()) return call_tied(handle, "BINMODE", arguments.subspan(1));
  const std::string layers = arguments.size() > 1 ? to_utf8(arguments[1]) : ":raw";
  const Ref<FileHandle> file = require_open(handle, "binmode()");
  return file && apply_layers(*file, layers) ? Value(true) : Value();
}

Value seek(const Value& argument, std::int64_t offset, int whence) {
  const HandleArgument handle = to_handle(argument);
  set_last_read(handle.glob.get());
  if (handle.is_tied()) return call_tied(handle, "SEEK", List{offset, whence});
  const Ref<FileHandle> file = require_open(handle, "seek()");
  return file && Ref<Layer>(file->top)->seek(offset, whence);
}

Value tell(Values arguments) {
  Glob* last = last_read_glob(thread_variables());
  if (arguments.empty() && !last) {
    failed_with(EBADF);
    return -1;
  }
  const HandleArgument handle = arguments.empty() ? HandleArgument(*last) : to_handle(arguments[0]);
  set_last_read(handle.glob.get());
  if (handle.is_tied()) return call_tied(handle, "TELL");
  const Ref<FileHandle> file = require_open(handle, "tell()");
  return file ? Ref<Layer>(file->top)->tell() : -1;
}

Value file_number(const Value& argument) {
  const HandleArgument handle = to_handle(argument);
  if (handle.is_tied()) return call_tied(handle, "FILENO");
  const Ref<FileHandle> file = handle.file();
  if (file && file->directory) return directory_descriptor(*file->directory);
  if (const std::optional<Value> number = file ? ask_layers(*file, "FILENO") : std::nullopt) return to_int(*number);
  return file && file->is_open() ? Value(file->descriptor_number()) : Value();
}

int lock_file(const Value& argument, int operation) {
  const Ref<FileHandle> file = require_open(to_handle(argument), "flock()");
  if (!file) return 0;
  file->flush();
  return lock_whole_file(*file, operation);
}

enum class Control : std::uint8_t { Fcntl, Ioctl };

// Gives -1 with $! set if it fails.
int send_request(Control control, FileHandle& file, unsigned request, void* operand) {
  ++io_state().flags_epoch;
  const auto command = static_cast<int>(request);
  const int number = file.descriptor_number();
  const int result = control == Control::Fcntl ? ::fcntl(number, command, operand) : ::ioctl(number, request, operand);
  return succeeded(result) ? result : -1;
}

// The same. The buffer is large enough for any request.
int send_request(Control control, FileHandle& file, unsigned request, std::string& buffer) {
  if (control != Control::Fcntl || !is_record_lock_command(static_cast<int>(request)))
    return send_request(control, file, request, buffer.data());
  struct flock range;
  std::memcpy(&range, buffer.data(), sizeof range);
  const bool worked = control_record_lock(file, static_cast<int>(request), range);
  std::memcpy(buffer.data(), &range, sizeof range);
  return worked ? 0 : -1;
}

// A number is passed as it is; anything else is a buffer that the system may write to.
Value control_file(Control control, const Value& argument, unsigned request, const Value& reference) {
  const Ref<FileHandle> file = require_open(to_handle(argument), control == Control::Fcntl ? "fcntl()" : "ioctl()");
  if (!file) return {};
  Scalar* const variable = reference.is(Tag::ScalarRef) ? &reference.as<Scalar>() : nullptr;
  const Value operand = variable ? variable->get() : reference;
  int result;
  if (operand.is_number() || operand.is(Tag::Bool)) {
    result = send_request(control, *file, request, std::bit_cast<void*>(to_int(operand)));
  } else {
    if (!variable || variable->has(Referent::ReadOnly)) fail_read_only();
    std::string buffer(operand.is_defined() ? to_bytes(operand)->view() : "");
    const std::size_t needed = std::max<std::size_t>(256, control == Control::Ioctl ? _IOC_SIZE(request) : 0);
    buffer.resize(std::max(buffer.size(), needed));
    result = send_request(control, *file, request, buffer);
    variable->set(buffer);
  }
  if (result < 0) return {};
  return result ? Value(result) : Value("0 but true");
}

}  // namespace

void install_control_builtins() {
  Package builtins = Package::builtins();
  builtins.define("close", [](Values arguments) { return close_handle(arguments); });
  builtins.define("binmode", [](Values arguments) { return set_layers(arguments); });
  builtins.define("seek",
                  [](const Value& handle, std::int64_t offset, int whence) { return seek(handle, offset, whence); });
  builtins.define("tell", [](Values arguments) { return tell(arguments); });
  builtins.define("fileno", [](const Value& handle) { return file_number(handle); });
  builtins.define("flock", [](const Value& handle, int operation) { return lock_file(handle, operation); });
  builtins.define("fcntl", [](const Value& handle, unsigned request, const Value& operand) {
    return control_file(Control::Fcntl, handle, request, operand);
  });
  builtins.define("ioctl", [](const Value& handle, unsigned request, const Value& operand) {
    return control_file(Control::Ioctl, handle, request, operand);
  });
}

}  // namespace skein
