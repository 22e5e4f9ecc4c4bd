// The standard handles and DATA, and what happens to all handles at a fork and at the end of a program.
#include "runtime/io/io.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "runtime/core/permissions.hpp"
#include "runtime/io/builtin_layers.hpp"
#include "runtime/io/builtins/builtins.hpp"
#include "runtime/io/file_locks.hpp"
#include "runtime/os/whole_file.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

Ref<Glob> open_standard(std::string_view name, std::string_view lower_case_name, int number, FileAccess access) {
  Glob& glob = machine().glob(name);
  FileHandle& file = ensure_file(glob.io());
  file.name = glob.name;
  file.open(make_descriptor_layers(Descriptor::share(number)), access);
  machine().glob(lower_case_name).body->io = glob.body->io;
  return glob;
}

// The file itself if it is still what was compiled, so that DATA has a descriptor; else a copy of the text.
Ref<Layer> data_layers(const String& path, std::string_view source) {
  struct stat status;
  if (is_permitted(Act::UsePath) && ::stat(path.data(), &status) == 0 && S_ISREG(status.st_mode) &&
      std::cmp_equal(status.st_size, source.size()) && read_whole_file(path.data()) == source) {
    const int number = ::open(path.data(), O_RDONLY | O_CLOEXEC);
    if (number >= 0) return make_descriptor_layers(Descriptor::adopt(number, Descriptor::Type::File));
  }
  return make_scalar_layer(*Scalar::make(source), FileAccess::Read);
}

bool has_stalled_output(const FileHandle& file) {
  const Descriptor* descriptor = file.is_open() ? file.top->descriptor() : nullptr;
  return descriptor && descriptor->is_stalled(Direction::Write);
}

}  // namespace

void install_io() {
  IoState& state = io_state();
  state.standard_error = open_standard("STDERR", "stderr", STDERR_FILENO, FileAccess::Write);
  state.standard_output = open_standard("STDOUT", "stdout", STDOUT_FILENO, FileAccess::Write);
  state.standard_input = open_standard("STDIN", "stdin", STDIN_FILENO, FileAccess::Read);
  state.argv = machine().glob("ARGV");
  state.argv->io();

  install_open_builtins();
  install_output_builtins();
  install_write_builtin();
  install_input_builtins();
  install_unbuffered_builtins();
  install_control_builtins();
  install_select_builtins();
  install_socket_builtins();
  install_layer_functions();
  install_io_variables();
}

void write_standard_error(String& text) {
  const HandleArgument handle(*io_state().standard_error);
  if (handle.is_tied()) {
    call_tied(handle, "PRINT", List{Ref<String>(text)});
    return;
  }
  const int os_error = thread_state().os_error;
  // After `local *STDERR` the glob has no file, but the process still has its descriptor.
  const FileHandle* file = handle.file();
  if (file && file->can_write()) {
    const Ref<Layer> layer = file->top;
    layer->begin_write();
    append_text(*layer, text.text());
    layer->flush();
  } else if (!file || !file->was_opened) {
    succeeded(::write(STDERR_FILENO, text.data(), text.size()));
  }
  thread_state().os_error = os_error;
}

void flush_all_handles() {
  const int os_error = thread_state().os_error;
  for (const Ref<FileHandle>& file : io_state().open_handles.all())
    if (!has_stalled_output(*file)) file->flush();
  ++io_state().sharing_epoch;
  thread_state().os_error = os_error;
}

void flush_stalled_output() {
  for (const Ref<FileHandle>& file : io_state().open_handles.all()) {
    if (!has_stalled_output(*file)) continue;
    const Ref<Descriptor> descriptor = file->top->descriptor();
    descriptor->patience = patience_with_stalled_peer;
    const bool is_delivered = file->flush();
    descriptor->patience.reset();
    if (!is_delivered)
      warn_by_default(Warning::Io,
                      std::string("Unable to flush a handle before exec: ") + std::strerror(thread_state().os_error));
  }
}

// Other threads may have printed to any handle while `flush_all_handles` waited for one.
void leave_files_to_parent() {
  forget_record_locks();
  for (const Ref<FileHandle>& file : io_state().open_handles.all()) {
    Descriptor* descriptor = file->is_open() ? file->top->descriptor() : nullptr;
    if (!descriptor) continue;
    for (Layer* layer = file->top.get(); layer; layer = layer->below.get()) layer->output.clear();
    descriptor->waiting_writers = 0;
  }
}

bool flush_standard_output() {
  FileHandle* file = HandleArgument(*io_state().standard_output).open_file();
  if (!file || file->flush()) return true;
  const std::string reason = std::strerror(thread_state().os_error);
  write_standard_error(*String::make("Unable to flush stdout: " + reason + "\n"));
  return false;
}

void close_all_handles() {
  const std::vector<Ref<FileHandle>> files = io_state().open_handles.all();
  // Pipes go last: their commands may be waiting for the end of some other file. STDERR outlasts even those.
  for (const Ref<FileHandle>& file : files)
    if (file->is_open() && !file->child && file->descriptor_number() > STDERR_FILENO) file->close(Closing::Freed);
  for (const Ref<FileHandle>& file : files)
    if (file->is_open()) file->close(Closing::Freed);
}

void close_descriptors_unflushed() {
  for (const Descriptor* descriptor : io_state().descriptors)
    if (descriptor && descriptor->number() > STDERR_FILENO) ::close(descriptor->number());
}

void open_data_handle(Glob& glob, const String& file, std::string_view source, std::size_t offset, Encoding encoding) {
  const Ref<FileHandle> data(ensure_file(glob.io()));
  if (data->is_open()) data->close(Closing::Implicit);
  data->name = glob.name;
  data->open(data_layers(file, source), FileAccess::Read);
  data->is_source = true;
  data->top->seek(static_cast<std::int64_t>(offset), SEEK_SET);
  data->top->is_utf8 = encoding == Encoding::Utf8;
}

}  // namespace skein
