// open, sysopen and pipe.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>

#include "runtime/core/permissions.hpp"
#include "runtime/io/builtin_layers.hpp"
#include "runtime/io/builtins/builtins.hpp"
#include "runtime/io/builtins/layer_stack.hpp"
#include "runtime/io/builtins/named_pipe.hpp"
#include "runtime/io/builtins/open_mode.hpp"
#include "runtime/io/descriptor_numbers.hpp"
#include "runtime/io/scripted_layer.hpp"
#include "runtime/os/process.hpp"
#include "runtime/os/world.hpp"
#include "vm/exec/binding.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/element_proxy.hpp"
#include "vm/object/overload.hpp"

namespace skein {
namespace {

// A file that is open, but not yet a handle's. Without layers, it could not be opened.
struct Stream {
  Ref<Layer> layers;
  int child = 0;
  bool is_forked_child = false;  // This process is now the other end of the pipe.
  bool has_own_layers = false;   // Those of `use open` do not apply.
  bool is_borrowed = false;
  Ref<FileHandle> aliased = nullptr;  // The handle whose very descriptor this is.
};

Stream refused(int error) {
  failed_with(error);
  return {};
}

Stream on_new_descriptor(int number, Descriptor::Type type = Descriptor::Type::Unknown) {
  if (!succeeded(number)) return {};
  return {make_descriptor_layers(Descriptor::adopt(number, type))};
}

// Perl asks each new descriptor whether it is a terminal, and for its position. The exit status of a later `die`
// shows what that leaves in $!.
void leave_error_of_probes(int number) { failed_with(world::lseek(number, 0, SEEK_CUR) < 0 ? ESPIPE : ENOTTY); }

int flags_for(const OpenMode& mode) {
  switch (mode.access) {
    case FileAccess::Read: return O_RDONLY;
    case FileAccess::Write: return O_WRONLY | O_CREAT | O_TRUNC;
    case FileAccess::Append: return O_WRONLY | O_CREAT | O_APPEND;
    case FileAccess::ReadAppend: return O_RDWR | O_CREAT | O_APPEND;
    default: return mode.truncates ? O_RDWR | O_CREAT | O_TRUNC : O_RDWR;
  }
}

Stream open_file(const std::string& path, int flags, mode_t permissions, std::string_view operation) {
  require_permission(Act::UsePath, operation);
  if (const std::size_t nul = path.find('\0'); nul != std::string::npos && nul + 1 < path.size()) {
    warn(Warning::Syscalls, "Invalid \\0 character in pathname for " + std::string(operation) + ": " +
                                path.substr(0, nul) + "\\0" + (path.c_str() + nul + 1));
    return refused(ENOENT);
  }
  struct stat status{};
  world::stat(path.c_str(), &status);
  if (waits_for_other_end(status, flags)) {
    const int end = open_named_pipe(path, flags | O_CLOEXEC);
    return end < 0 ? Stream() : on_new_descriptor(end, Descriptor::Type::Pipe);
  }
  const int number = world::open(path.c_str(), flags | O_CLOEXEC, permissions);
  if (number < 0) {
    const int error = errno;
    if (error == EINTR) deliver_signals();
    if ((flags & O_ACCMODE) == O_RDONLY && path.substr(0, path.find('\0')).ends_with('\n'))
      warn(Warning::Newline, "Unsuccessful open on filename containing newline");
    return refused(error);
  }
  if (flags & O_APPEND) world::lseek(number, 0, SEEK_END);
  failed_with(ENOTTY);  // As leave_error_of_probes would, for a file.
  return on_new_descriptor(number, S_ISREG(status.st_mode) ? Descriptor::Type::File : Descriptor::Type::Unknown);
}

Stream open_temporary(const OpenMode& mode) {
  require_permission(Act::UsePath, "Opening a temporary file");
  const Value preferred = fetch(machine().glob("ENV").hash(), "TMPDIR");
  for (const std::string& directory : {preferred.is_defined() ? std::string(to_string(preferred)->view()) : "",
                                       std::string("/tmp"), std::string(".")}) {
    if (directory.empty()) continue;
    std::string path = directory + "/PerlIO_XXXXXX";
    const int number = ::mkostemp(path.data(), O_CLOEXEC | (flags_for(mode) & O_APPEND));
    if (!succeeded(number)) continue;
    ::unlink(path.c_str());
    leave_error_of_probes(number);
    return on_new_descriptor(number, Descriptor::Type::File);
  }
  return {};
}

// With no command, the other end is a fork of this program.
Stream open_pipe(const Command* command, FileAccess access) {
  require_permission(Act::StartProcess, "A piped open");
  int ends[2];
  if (!succeeded(::pipe2(ends, O_CLOEXEC))) return {};
  const bool is_reading = access == FileAccess::Read;
  const int ours = ends[is_reading ? 0 : 1];
  const Redirection theirs{ends[is_reading ? 1 : 0], is_reading ? STDOUT_FILENO : STDIN_FILENO};
  const int child = command ? spawn_process(*command, {&theirs, 1}) : fork_program();
  if (child <= 0) ::close(ours);
  if (child == 0) {
    const Ref<Descriptor> end = make<Descriptor>(theirs.source);
    const Ref<Descriptor> standard = Descriptor::share(theirs.target);
    standard->redirect_to(*end);
    standard->abandon();
    ::fcntl(theirs.target, F_SETFD, 0);
    if (theirs.source != theirs.target) ::close(theirs.source);
    return {.layers = nullptr, .is_forked_child = true};
  }
  ::close(theirs.source);
  if (child < 0) return {};
  reserve_child(child);
  leave_error_of_probes(ours);
  Stream stream = on_new_descriptor(ours, Descriptor::Type::Pipe);
  stream.child = child;
  return stream;
}

Stream open_command_line(std::string_view line, FileAccess access) {
  if (line.empty()) {
    warn(Warning::Pipe, "Missing command in piped open");
    return refused(EPIPE);
  }
  if (line == "-") return open_pipe(nullptr, access);
  const Command command = Command::from_line(line);
  return open_pipe(&command, access);
}

// Null if there is no such descriptor.
Ref<Descriptor> copy_descriptor(int number, OpenMode::Target target) {
  if (!is_open_to_program(number)) return nullptr;
  leave_error_of_probes(number);
  if (target != OpenMode::Target::Duplicate) return Descriptor::share(number);
  const int copy_number = ::fcntl(number, F_DUPFD_CLOEXEC, 0);
  if (!succeeded(copy_number)) return nullptr;
  Ref<Descriptor> copy = Descriptor::adopt(copy_number);
  copy->note_copy_of(Descriptor::find(number));
  return copy;
}

Stream copy_handle(const HandleArgument& source, OpenMode::Target target) {
  if (!source.open_file()) return refused(source.io ? EBADF : EINVAL);
  const Ref<Layer> original = source.file()->top;
  original->flush();
  Ref<Descriptor> descriptor;
  if (original->descriptor()) {
    descriptor = copy_descriptor(original->descriptor()->number(), target);
    if (!descriptor) return {};
  }
  return {.layers = duplicate_layers(*original, std::move(descriptor)),
          .has_own_layers = true,
          .aliased = target == OpenMode::Target::Alias ? source.file() : nullptr};
}

std::optional<int> descriptor_named(std::string_view name) {
  int number = 0;
  const auto [end, error] = std::from_chars(name.begin(), name.end(), number);
  return error == std::errc() && end == name.end() ? std::optional(number) : std::nullopt;
}

enum class UnknownName : std::uint8_t { Fails, Dies };

Stream open_copy(const Value& source, OpenMode::Target target, UnknownName unknown) {
  if (const std::optional<HandleArgument> handle = handle_if_any(source)) {
    if (!handle->io && unknown == UnknownName::Dies) fail("Bad filehandle: " + handle->name());
    return copy_handle(*handle, target);
  }
  if (!source.is_defined() || source.is_reference()) fail("Can't use an undefined value as filehandle reference");
  std::string name = to_utf8(source);
  if (const std::optional<int> number = descriptor_named(name)) {
    require_own_descriptor(*number, "Opening descriptor " + name);
    Ref<Descriptor> descriptor = copy_descriptor(*number, target);
    return {descriptor ? make_descriptor_layers(std::move(descriptor)) : nullptr};
  }
  Glob* glob = machine().find_glob(name.starts_with('*') ? name.substr(1) : name, current_site().package);
  if (glob && glob->body->io) return copy_handle(HandleArgument(*glob), target);
  if (unknown == UnknownName::Dies) fail("Bad filehandle: " + name);
  return refused(EINVAL);
}

Stream open_named(const OpenMode& mode) {
  switch (mode.target) {
    case OpenMode::Target::Path: return open_file(mode.rest, flags_for(mode), 0666, "open");
    case OpenMode::Target::Command: return open_command_line(mode.rest, mode.access);
    case OpenMode::Target::Standard: {
      IoState& state = io_state();
      const HandleArgument standard(mode.access == FileAccess::Read ? *state.standard_input : *state.standard_output);
      if (!standard.open_file()) return refused(EBADF);
      return {.layers = standard.file()->top, .has_own_layers = true, .is_borrowed = true};
    }
    default: return open_copy(String::from_utf8(mode.rest), mode.target, UnknownName::Fails);
  }
}

Stream open_operands(const OpenMode& mode, Values operands) {
  const Value& first = operands[0];
  if (mode.target == OpenMode::Target::Command) {
    if (operands.size() == 1) return open_command_line(to_string(first)->view(), mode.access);
    const Command command = Command::from_words(operands);
    return open_pipe(&command, mode.access);
  }
  if (mode.target != OpenMode::Target::Path) {
    if (operands.size() > 1)
      fail(std::string("More than one argument to '") + (mode.access == FileAccess::Read ? '<' : '>') + "&' open");
    return open_copy(first, mode.target, UnknownName::Dies);
  }
  if (operands.size() > 1) fail("More than one argument to open(,':perlio')");
  if (!first.is_defined()) return open_temporary(mode);
  if (first.is(Tag::ScalarRef) && !is_overloaded(first)) {
    Scalar& contents = first.as<Scalar>();
    if (mode.truncates && mode.access == FileAccess::ReadWrite && !make_scalar_layer(contents, FileAccess::Write))
      return {};
    return {make_scalar_layer(contents, mode.access)};
  }
  return open_file(std::string(to_string(first)->view()), flags_for(mode), 0666, "open");
}

// A layer that opens the file itself takes the place of those before it, and leaves the list with them.
std::optional<Stream> open_through(LayerNames& layers, FileAccess access, std::string_view method,
                                   std::initializer_list<Value> arguments) {
  if (!prepare_layers(layers, access)) return Stream();
  for (std::size_t count = layers.size(); count > 0; --count) {
    const Ref<ScriptedLayer> layer = dynamic_cast<ScriptedLayer*>(layers[count - 1].prepared.get());
    if (!layer) continue;
    const std::optional<bool> is_open =
        method == "OPEN" ? layer->open(*arguments.begin()) : layer->open_by(method, arguments);
    if (!is_open) continue;
    layers.erase(layers.begin(), layers.begin() + static_cast<std::ptrdiff_t>(count));
    return Stream{*is_open ? layer.get() : nullptr};
  }
  return std::nullopt;
}

// Gives a handle its new file. A handle on a system descriptor keeps that descriptor, and stays as it was on failure.
class Reopening {
 public:
  explicit Reopening(HandleArgument& handle) : handle_(handle), file_(handle.ensure_file()) {
    if (file_->directory) fail("Cannot open " + handle.name() + " as a filehandle: it is already open as a dirhandle");
    if (!file_->is_open()) return;
    const int number = file_->descriptor_number();
    if (number >= 0 && number <= io_state().highest_system_descriptor && !file_->is_borrowed) file_->flush();
    else file_->close(Closing::Implicit);
  }

  bool finish(const Stream& stream, FileAccess access, const LayerNames& layers) {
    file_->was_opened = true;
    if (!stream.layers) return false;
    if (file_->is_open()) return redirect(stream, access);
    file_->open(stream.layers, access);
    file_->child = stream.child;
    file_->is_borrowed = stream.is_borrowed;
    if (!layers.empty() && !push_opening_layers(*file_, layers)) {
      const int error = thread_state().os_error;
      file_->close(Closing::Implicit);
      return failed_with(error);
    }
    note_standard_descriptor();
    return true;
  }

 private:
  bool redirect(const Stream& stream, FileAccess access) {
    const Descriptor* source = stream.layers->descriptor();
    Descriptor* kept = file_->top->descriptor();
    const bool redirected = source && kept ? kept->redirect_to(*source) : failed_with(EBADF);
    if (!stream.is_borrowed) stream.layers->close();
    if (!redirected) return false;
    for (Layer* layer = file_->top.get(); layer; layer = layer->below.get()) {
      layer->input.clear();
      layer->drain_size = 0;
    }
    file_->clear_error();
    file_->open(file_->top, access);
    file_->child = stream.aliased ? std::exchange(stream.aliased->child, 0) : stream.child;
    return true;
  }

  void note_standard_descriptor() const {
    const int number = file_->descriptor_number();
    if (number < 0 || number > STDERR_FILENO || file_->is_borrowed) return;
    const IoState& state = io_state();
    const Ref<Glob>& owner = number == 0   ? state.standard_input
                             : number == 1 ? state.standard_output
                                           : state.standard_error;
    const FileHandle* standard = HandleArgument(*owner).open_file();
    if (standard && standard != file_.get()) return;
    if (number == STDIN_FILENO && !file_->can_read())
      warn(Warning::Io, "Filehandle STDIN reopened as " + handle_.name() + " only for output");
    if (number != STDIN_FILENO && !file_->can_write())
      warn(Warning::Io, "Filehandle " + owner->name->to_utf8() + " reopened as " + handle_.name() + " only for input");
  }

  HandleArgument& handle_;
  Ref<FileHandle> file_;
};

LayerNames layers_by_default(FileAccess access) { return parse_layers(default_layers(access)).value_or(LayerNames()); }

// What `open` returns.
Value result_of(const Stream& stream, bool is_open) {
  if (stream.is_forked_child) return 0;
  if (!is_open) return {};
  return stream.child ? stream.child : 1;
}

// With no operands, the mode has the name in it. With no layers, those of `use open` apply.
Value open_as(Reopening& reopening, const OpenMode& mode, Values operands, std::optional<LayerNames> layers) {
  const bool has_layers = layers.has_value();
  if (!has_layers) layers = layers_by_default(mode.access);
  std::optional<Stream> stream;
  if (mode.target == OpenMode::Target::Path && !layers->empty())
    stream = open_through(*layers, mode.access, "OPEN", {operands.empty() ? Value(mode.rest) : operands[0]});
  if (!stream) stream = operands.empty() ? open_named(mode) : open_operands(mode, operands);
  if (stream->has_own_layers && !has_layers) layers->clear();
  return result_of(*stream, reopening.finish(*stream, mode.access, *layers));
}

Value open_specified(HandleArgument& handle, const OpenMode& mode) {
  Reopening reopening(handle);
  return open_as(reopening, mode, {}, std::nullopt);
}

// Only undef itself, or an alias of it, asks for a temporary file. Anything else that has no value is the empty name.
// In perl, reading an element that does not exist gives undef itself, unless a sub has been passed it.
bool is_unset_name(const Value& argument, const Value& value) {
  if (value.is_defined() || !argument.is_box()) return false;
  const Scalar& variable = argument.as<Scalar>();
  const auto* element = dynamic_cast<const ElementProxy*>(variable.magic());
  const bool is_missing_element = element && variable.refs == 1 && !element->container->has(Referent::Magical);
  return !is_missing_element && !variable.has(Referent::ReadOnly);
}

Value open_handle(Values variables) {
  List values;
  for (const Value& variable : variables) values.push(load(variable));
  const Values arguments = values;
  HandleArgument handle = to_new_handle(arguments[0]);
  if (handle.is_tied()) return call_tied(handle, "OPEN", arguments.subspan(1));
  const Ref<String> text = to_string(arguments.size() > 1 ? arguments[1]
                                     : handle.glob        ? load(handle.glob->body->scalar)
                                                          : Value());
  if (arguments.size() < 3) return open_specified(handle, OpenMode::from_specification(text->view()));

  Reopening reopening(handle);
  const OpenMode mode = OpenMode::from_mode(text->view());
  std::optional<LayerNames> layers = parse_layers(mode.rest);
  if (!layers && mode.rest[0] != ':' && !std::isalpha(static_cast<unsigned char>(mode.rest[0])))
    fail_unknown_mode(text->view());
  if (!layers) return result_of({}, reopening.finish({}, mode.access, {}));
  if (mode.rest.empty()) layers.reset();
  if (mode.target == OpenMode::Target::Path && is_unset_name(variables[2], arguments[2])) {
    warn_uninitialized(variables[2]);
    values[2] = "";
  }
  return open_as(reopening, mode, arguments.subspan(2), std::move(layers));
}

Value system_open(const Value& target, const Ref<String>& path, int flags, std::optional<mode_t> permissions) {
  HandleArgument handle = to_new_handle(target);
  const bool appends = flags & O_APPEND;
  FileAccess access = FileAccess::Read;
  if ((flags & O_ACCMODE) == O_WRONLY) access = appends ? FileAccess::Append : FileAccess::Write;
  else if ((flags & O_ACCMODE) != O_RDONLY) access = appends ? FileAccess::ReadAppend : FileAccess::ReadWrite;

  Reopening reopening(handle);
  LayerNames layers = layers_by_default(access);
  std::optional<Stream> stream = open_through(layers, access, "SYSOPEN", {path, flags, permissions.value_or(0666)});
  if (!stream) stream = open_file(std::string(path->view()), flags, permissions.value_or(0666), "sysopen");
  if (!reopening.finish(*stream, access, layers)) return {};
  handle.file()->line_number = 0;
  return true;
}

Value make_pipe(const Value& read_end, const Value& write_end) {
  HandleArgument reader = to_new_handle(read_end), writer = to_new_handle(write_end);
  for (const HandleArgument* handle : {&reader, &writer})
    if (handle->open_file()) handle->file()->close(Closing::Implicit);
  int ends[2];
  if (!succeeded(::pipe2(ends, O_CLOEXEC))) return {};
  open_on_descriptor(reader, ends[0], FileAccess::Read);
  open_on_descriptor(writer, ends[1], FileAccess::Write);
  return true;
}

}  // namespace

bool open_by_specification(HandleArgument& handle, std::string_view specification) {
  return truth(open_specified(handle, OpenMode::from_specification(specification)));
}

bool open_path(HandleArgument& handle, std::string_view path, FileAccess access) {
  return truth(open_specified(handle, {.access = access, .rest = std::string(path)}));
}

bool open_temporary_file(HandleArgument& handle) {
  Reopening reopening(handle);
  return reopening.finish(open_temporary({}), FileAccess::ReadWrite, {});
}

void open_on_descriptor(HandleArgument& handle, int descriptor, FileAccess access) {
  const Ref<FileHandle> file(handle.ensure_file());
  if (file->is_open()) file->close(Closing::Implicit);
  LayerNames layers = layers_by_default(access);
  std::optional<Stream> stream = open_through(layers, access, "FDOPEN", {descriptor});
  if (!stream) stream = on_new_descriptor(descriptor);
  if (!stream->layers) return void(::close(descriptor));
  file->open(stream->layers, access);
  failed_with(ESPIPE);  // As leave_error_of_probes would, for a pipe or a socket.
  push_opening_layers(*file, layers);
}

void install_open_builtins() {
  Package builtins = Package::builtins();
  builtins.define_native(
      "open", [](Call& call) { call.give(open_handle(call.arguments)); }, Native::Arguments::Aliased);
  builtins.define("sysopen",
                  [](const Value& handle, const Ref<String>& path, int flags, std::optional<mode_t> permissions) {
                    return system_open(handle, path, flags, permissions);
                  });
  builtins.define("pipe", [](const Value& reader, const Value& writer) { return make_pipe(reader, writer); });
}

}  // namespace skein
