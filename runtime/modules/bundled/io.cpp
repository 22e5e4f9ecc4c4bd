// The compiled half of IO::Handle, IO::File, IO::Seekable, IO::Poll and IO::Socket.
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "runtime/io/builtins/builtins.hpp"
#include "runtime/io/descriptor.hpp"
#include "runtime/io/scripted_layer.hpp"
#include "runtime/modules/constants.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/base/utf8.hpp"

namespace skein {
namespace {

// The way that these modules return the result of a system call.
Value status(bool worked) { return worked ? Value("0 but true") : Value(); }

// Null, with $! set, if the handle is not open.
Ref<FileHandle> open_file(const Value& argument) {
  if (!argument.is_defined()) fail("Can't use an undefined value as filehandle reference");
  const HandleArgument handle = to_handle(argument);
  if (!handle.io) fail("Bad filehandle: " + handle.name());
  if (!handle.open_file()) failed_with(EINVAL);
  return handle.open_file();
}

Value blocking(const Value& handle, std::optional<std::int64_t> wanted) {
  const Ref<FileHandle> file = open_file(handle);
  const int number = file ? file->descriptor_number() : -1;
  const int flags = ::fcntl(number, F_GETFL);
  if (!succeeded(flags)) return {};
  if (wanted) {
    const int new_flags = *wanted ? flags & ~O_NONBLOCK : flags | O_NONBLOCK;
    if (new_flags != flags && !succeeded(::fcntl(number, F_SETFL, new_flags))) return {};
    ++io_state().flags_epoch;
  }
  return flags & O_NONBLOCK ? 0 : 1;
}

Value unget_character(const Value& handle, std::int64_t character) {
  const Ref<FileHandle> file = open_file(handle);
  if (!file) return -1;
  if (character < 0) fail("Negative character number in ungetc");
  if (character > 0xFF && !file->top->is_utf8) fail("Wide character number in ungetc");
  std::string bytes;
  if (file->top->is_utf8) utf8::append(bytes, static_cast<std::uint64_t>(character));
  else bytes = static_cast<char>(character);
  if (const std::optional<Value> count = ask_layers(*file, "UNREAD", {bytes})) return truth(*count) ? character : -1;
  file->top->begin_read();
  file->top->input.prepend(bytes);
  return character;
}

Value synchronize(const Value& handle) {
  const Ref<FileHandle> file = open_file(handle);
  return status(file && succeeded(::fsync(file->descriptor_number())));
}

// Runs the builtin, so that it parks as that does.
void read_with(Call& call, Want want) {
  if (call.size() != 1) fail("usage: $io->" + call.code.name->to_utf8() + "()");
  if (want == Want::List && !call.wants_list()) fail("Can't call $io->getlines in a scalar context, use $io->getline");
  if (want == call.want) return readline(call);
  Call reading(call.code, call.arguments, want);
  readline(reading);
  call.end_as(reading);
  if (call.outcome() == Call::Outcome::Finished)
    call.give(reading.results.empty() ? std::move(reading.result) : reading.results.pop());
}

void define_handle() {
  Package handle("IO::Handle");
  constexpr SystemConstant constants[] = {SYSTEM_CONSTANT(SEEK_SET), SYSTEM_CONSTANT(SEEK_CUR),
                                          SYSTEM_CONSTANT(SEEK_END), SYSTEM_CONSTANT(_IOFBF),
                                          SYSTEM_CONSTANT(_IOLBF),   SYSTEM_CONSTANT(_IONBF)};
  for (const SystemConstant& constant : constants) handle.constant(constant.name, constant.value);

  handle.define("blocking", "$;$",
                [](const Value& io, std::optional<std::int64_t> wanted) { return blocking(io, wanted); });
  handle.define("ungetc", [](const Value& io, std::int64_t character) { return unget_character(io, character); });
  handle.define("sync", [](const Value& io) { return synchronize(io); });
  handle.define("error", [](const Value& io) {
    const Ref<FileHandle> file = open_file(io);
    if (const std::optional<Value> answer = file ? ask_layers(*file, "ERROR") : std::nullopt)
      return static_cast<int>(to_int(*answer));
    return !file || file->error() ? 1 : 0;
  });
  handle.define("clearerr", [](const Value& io) {
    const Ref<FileHandle> file = open_file(io);
    if (file) ask_layers(*file, "CLEARERR");
    if (file) file->clear_error();
    return file ? 0 : -1;
  });
  // There is no taint mode, so all input is untainted already.
  handle.define("untaint", [](const Value& io) { return to_handle(io).io ? 0 : -1; });
  handle.define("flush", [](const Value& io) {
    const Ref<FileHandle> file = open_file(io);
    return status(file && (file->can_write() || failed_with(EINVAL)) && file->flush());
  });
  handle.define("setbuf", [](Values /*ignored*/) { fail("IO::Handle::setbuf not implemented on this architecture"); });
  handle.define("setvbuf",
                [](Values /*ignored*/) { fail("IO::Handle::setvbuf not implemented on this architecture"); });
  for (const char* name : {"getline", "gets"}) handle.define(name, [](Call& call) { read_with(call, Want::Scalar); });
  handle.define("getlines", [](Call& call) { read_with(call, Want::List); });
}

void define_seekable() {
  Package seekable("IO::Seekable");
  seekable.define("getpos", [](const Value& io) -> Value {
    const Ref<FileHandle> file = open_file(io);
    const std::int64_t position = file ? Ref<Layer>(file->top)->tell() : -1;
    if (position < 0) return {};
    return std::string_view(reinterpret_cast<const char*>(&position), sizeof position);
  });
  seekable.define("setpos", [](const Value& io, const Value& packed) {
    std::int64_t position;
    const Ref<String> bytes = packed.is_defined() ? to_bytes(packed) : String::make("");
    const Ref<FileHandle> file = open_file(io);
    if (!file || bytes->size() != sizeof position) return status(failed_with(EINVAL));
    std::memcpy(&position, bytes->data(), sizeof position);
    return status(Ref<Layer>(file->top)->seek(position, SEEK_SET));
  });
}

Value new_temporary_file(const std::optional<Ref<String>>& class_name) {
  Stash& package = machine().stash(class_name ? (*class_name)->to_utf8() : "IO::File");
  HandleArgument handle(*Glob::make(&package, String::make("_GEN_0")));
  if (!open_temporary_file(handle)) return {};
  bless(*handle.glob, package);
  return Value::reference(*handle.glob);
}

// Takes pairs of a descriptor and the events to wait for, and overwrites those with the events that came.
int poll_pairs(std::int64_t milliseconds, Values pairs) {
  std::vector<pollfd> requests;
  for (std::size_t index = 0; index + 1 < pairs.size(); index += 2)
    requests.push_back({static_cast<int>(to_int(pairs[index])), static_cast<short>(to_int(pairs[index + 1])), 0});
  double seconds = static_cast<double>(milliseconds) / 1000;
  const int ready = poll_descriptors(requests, seconds);
  if (ready < 0) return ready;
  for (std::size_t index = 0; index < requests.size(); ++index) assign(pairs[2 * index + 1], requests[index].revents);
  return ready;
}

void define_poll() {
  Package poll("IO::Poll");
  constexpr SystemConstant constants[] = {
      SYSTEM_CONSTANT(POLLERR),    SYSTEM_CONSTANT(POLLHUP),   SYSTEM_CONSTANT(POLLIN),     SYSTEM_CONSTANT(POLLNVAL),
      SYSTEM_CONSTANT(POLLOUT),    SYSTEM_CONSTANT(POLLPRI),   SYSTEM_CONSTANT(POLLRDBAND), SYSTEM_CONSTANT(POLLRDNORM),
      SYSTEM_CONSTANT(POLLWRBAND), SYSTEM_CONSTANT(POLLWRNORM)};
  for (const SystemConstant& constant : constants) poll.constant(constant.name, constant.value);
  poll.define("_poll", [](std::int64_t milliseconds, Aliases pairs) { return poll_pairs(milliseconds, pairs.boxes); });
}

}  // namespace

void boot_io() {
  define_handle();
  define_seekable();
  define_poll();
  Package("IO::File").define("new_tmpfile", [](const std::optional<Ref<String>>& name) {
    return new_temporary_file(name);
  });
  Package("IO::Socket").define("sockatmark", "$", [](const Value& io) {
    const int mark = ::sockatmark(to_handle(io).descriptor_number());
    return succeeded(mark) && mark ? Value(mark) : status(mark == 0);
  });
}

}  // namespace skein
