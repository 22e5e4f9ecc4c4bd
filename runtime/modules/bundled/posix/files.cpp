// Files by name and by descriptor, and the limits of the system. A read or write that has to wait parks only its
// thread.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/files/file_system.hpp"
#include "runtime/io/builtins/named_pipe.hpp"
#include "runtime/io/descriptor.hpp"
#include "runtime/io/descriptor_numbers.hpp"
#include "runtime/modules/bundled/posix/posix.hpp"
#include "runtime/os/system_call.hpp"

namespace skein::posix {
namespace {

// The Descriptor for a number, which a handle may be using too. It stays open.
class Borrowed {
 public:
  explicit Borrowed(int number) : descriptor_(Descriptor::share(number)) {}
  ~Borrowed() { descriptor_->abandon(); }
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;

  Descriptor& operator*() const { return *descriptor_; }
  Descriptor* operator->() const { return descriptor_.get(); }

 private:
  Ref<Descriptor> descriptor_;
};

// For a result whose failure has set $! already.
Value outcome(int result) { return result < 0 ? Value() : system_result(result); }

Value read_bytes(int number, Scalar& target, std::size_t size) {
  if (!is_open_to_program(number)) return {};
  const Borrowed source(number);
  const Ref<String> bytes = String::with_capacity(size);
  std::int64_t count = 0;
  while ((count = source->read(bytes->writable_data(), size)) == Descriptor::would_block)
    if (source->wait(Direction::Read) != Wake::Ready) return {};
  if (count < 0) return {};
  bytes->set_size(count);
  target.set(bytes);
  return system_result(count);
}

Value write_bytes(int number, std::string_view bytes) {
  if (!is_open_to_program(number)) return {};
  const Borrowed target(number);
  std::size_t written = 0;
  do {
    const std::int64_t count = target->write(bytes.substr(written));
    if (count == Descriptor::would_block && target->wait(Direction::Write) == Wake::Ready) continue;
    if (count < 0) return written ? Value(written) : Value();
    written += count;
  } while (written < bytes.size());
  return system_result(static_cast<std::int64_t>(written));
}

Value open_path(const Value& name, int flags, mode_t mode) {
  const Ref<String> path = to_path(name, "open");
  if (!path) return {};
  struct stat file{};
  if (::stat(path->data(), &file) == 0 && waits_for_other_end(file, flags))
    return outcome(open_named_pipe(path->data(), flags));
  return system_result(::open(path->data(), flags, mode));
}

void define_descriptors(Package& module) {
  module.define("close", [](int number) { return outcome(close_number(number)); });
  module.define("dup", [](int number) { return is_open_to_program(number) ? system_result(::dup(number)) : Value(); });
  module.define("dup2", [](int source, int target) { return outcome(duplicate_onto(source, target)); });
  module.define("pipe", [] {
    int ends[2];
    return succeeded(::pipe(ends)) ? List{ends[0], ends[1]} : List();
  });
  module.define("lseek", [](int number, off_t offset, int whence) {
    const off_t position = ::lseek(number, offset, whence);
    succeeded(position);
    return position;
  });
  module.define("read", [](int number, Scalar& target, std::size_t size) { return read_bytes(number, target, size); });
  module.define("write", [](int number, const Ref<String>& bytes, std::optional<std::size_t> size) {
    return write_bytes(number, bytes->view().substr(0, size.value_or(bytes->size())));
  });
}

template <class SystemCall, class... Arguments>
Value on_path(const Call& call, const Value& name, SystemCall system_call, Arguments... arguments) {
  const Ref<String> path = to_path(name, call.code.name->view());
  return path ? system_result(system_call(path->data(), arguments...)) : Value();
}

void define_paths(Package& module) {
  module.define("open", [](const Value& name, std::optional<int> flags, std::optional<mode_t> mode) {
    return open_path(name, flags.value_or(O_RDONLY), mode.value_or(0666));
  });
  module.define("access", [](Call& call, const Value& name, int mode) { return on_path(call, name, ::access, mode); });
  module.define("mkfifo",
                [](Call& call, const Value& name, mode_t mode) { return on_path(call, name, ::mkfifo, mode); });
  module.define("lchown", [](Call& call, uid_t user, gid_t group, const Value& name) {
    return on_path(call, name, ::lchown, user, group);
  });
  module.define("getcwd", [] { return working_directory(); });
}

// Where there is no limit these give -1 and leave errno alone, and so $! must stay as it is.
template <auto Query, class... Arguments>
long query_limit(Arguments... arguments) {
  errno = thread_state().os_error;
  return Query(arguments...);
}

void define_limits(Package& module) {
  module.define("sysconf", [](int limit) { return system_result(query_limit<::sysconf>(limit)); });
  module.define("fpathconf",
                [](int number, int limit) { return system_result(query_limit<::fpathconf>(number, limit)); });
  module.define("pathconf", [](Call& call, const Value& name, int limit) {
    return on_path(call, name, query_limit<::pathconf, const char*, int>, limit);
  });
}

}  // namespace

void define_files(Package& module) {
  define_descriptors(module);
  define_paths(module);
  define_limits(module);
}

}  // namespace skein::posix
