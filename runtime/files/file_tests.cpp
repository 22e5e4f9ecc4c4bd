// The file test operators, -e, -f and the rest. Each gives undef if the file cannot be examined.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <ctime>

#include "runtime/files/file_status.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/system_call.hpp"
#include "runtime/os/world.hpp"
#include "scheduler/core/waiting.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/binding.hpp"
#include "vm/object/overload.hpp"

namespace skein {
namespace {

constexpr std::size_t sample_size = 512;  // What -T and -B look at.

// What perl calls a test in the warning about a NUL.
std::string_view operation_name(char letter) {
  constexpr std::string_view letters = "RWXrwxesMACOozScbdfpugklTB";
  constexpr std::array<std::string_view, letters.size()> names{
      "ftrread", "ftrwrite", "ftrexec",  "fteread",  "ftewrite", "fteexec", "ftis",   "ftsize",  "ftmtime",
      "ftatime", "ftctime",  "ftrowned", "fteowned", "ftzero",   "ftsock",  "ftchr",  "ftblk",   "ftdir",
      "ftfile",  "ftpipe",   "ftsuid",   "ftsgid",   "ftsvtx",   "ftlink",  "fttext", "ftbinary"};
  return names.at(letters.find(letter));
}

// The permission tests: lower case for the effective user, upper case for the real one.
struct Permission {
  static std::optional<Permission> for_letter(char letter) {
    switch (letter) {
      case 'r': return Permission{R_OK, AT_EACCESS};
      case 'w': return Permission{W_OK, AT_EACCESS};
      case 'x': return Permission{X_OK, AT_EACCESS};
      case 'R': return Permission{R_OK, 0};
      case 'W': return Permission{W_OK, 0};
      case 'X': return Permission{X_OK, 0};
      default: return std::nullopt;
    }
  }

  bool is_granted_by(const struct stat& file) const {
    const uid_t user = whose == AT_EACCESS ? ::geteuid() : ::getuid();
    if (user == 0) return mode != X_OK || S_ISDIR(file.st_mode) || (file.st_mode & 0111);
    if (user == file.st_uid) return (file.st_mode >> 6) & mode;
    const gid_t group = whose == AT_EACCESS ? ::getegid() : ::getgid();
    return (group == file.st_gid || ::group_member(file.st_gid) ? file.st_mode >> 3 : file.st_mode) & mode;
  }

  // Under `use filetest 'access'` the kernel decides, and so ACLs and read-only mounts count.
  Value ask_kernel(const String& path) const {
    if (succeeded(::faccessat(AT_FDCWD, path.data(), mode, whose))) return true;
    return {};
  }

  int mode;
  int whose;
};

Value days_before_start(std::time_t time) {
  return (to_double(machine().glob("\024").body->scalar) - static_cast<double>(time)) / 86400;  // $^T
}

Value test_status(char letter, const struct stat& file) {
  switch (letter) {
    case 'e': return true;
    case 'f': return S_ISREG(file.st_mode);
    case 'd': return S_ISDIR(file.st_mode);
    case 'l': return S_ISLNK(file.st_mode);
    case 'p': return S_ISFIFO(file.st_mode);
    case 'S': return S_ISSOCK(file.st_mode);
    case 'b': return S_ISBLK(file.st_mode);
    case 'c': return S_ISCHR(file.st_mode);
    case 'u': return (file.st_mode & S_ISUID) != 0;
    case 'g': return (file.st_mode & S_ISGID) != 0;
    case 'k': return (file.st_mode & S_ISVTX) != 0;
    case 'o': return file.st_uid == ::geteuid();
    case 'O': return file.st_uid == ::getuid();
    case 'z': return file.st_size == 0;
    case 's': return file.st_size;
    case 'M': return days_before_start(file.st_mtime);
    case 'A': return days_before_start(file.st_atime);
    case 'C': return days_before_start(file.st_ctime);
    default: return Permission::for_letter(letter).value().is_granted_by(file);
  }
}

// The sample may end in the middle of a character.
bool is_wide_text(std::string_view sample) {
  if (utf8::is_ascii(sample)) return false;
  std::size_t last = sample.size() - 1;
  while (last > 0 && utf8::is_continuation(sample[last])) --last;
  const bool is_cut = sample.size() == sample_size && last + utf8::sequence_size(sample[last]) > sample.size();
  return utf8::is_valid(is_cut ? sample.substr(0, last) : sample);
}

// Text is UTF-8, or has no NUL and at most a third of odd bytes.
bool looks_like_text(std::string_view sample) {
  if (is_wide_text(sample)) return true;
  if (sample.find('\0') != std::string_view::npos) return false;
  const std::size_t odd = std::count_if(sample.begin(), sample.end(), [](unsigned char byte) {
    return byte < ' ' ? std::string_view("\t\n\f\r\b\033").find(static_cast<char>(byte)) == std::string_view::npos
                      : byte > '~';
  });
  return odd * 3 <= sample.size();
}

// An empty file passes both -T and -B.
Value judge_sample(char letter, std::string_view sample) {
  return sample.empty() || looks_like_text(sample) == (letter == 'T');
}

enum class Examined : bool { NotYet, Already };

Value test_contents(char letter, const Ref<String>& path, Examined examined = Examined::NotYet) {
  const ScopedDescriptor file(::open(path->data(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  const bool is_open = succeeded(file.number());
  if (!is_open && examined == Examined::Already) return {};
  FileStatus& status = last_file_status();
  status.links = Links::Follow;
  status.path = path;
  status.glob = nullptr;
  status.is_valid = is_open && succeeded(::fstat(file.number(), &status.fields));
  if (!status.is_valid) {
    warn_if_unchomped(*path, "open");
    return {};
  }
  if (S_ISDIR(status.fields.st_mode)) return letter == 'B';
  std::array<char, sample_size> sample;
  const ssize_t size = ::read(file.number(), sample.data(), sample.size());
  return judge_sample(letter, {sample.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))});
}

// Looks at what the handle would read next, and leaves it there.
Value test_contents(char letter, const HandleArgument& handle) {
  const FileStatus& last = last_file_status();
  if (is_last_status_handle(handle)) {
    if (last.path) return test_contents(letter, Ref<String>(last.path), Examined::Already);
    const std::optional<HandleArgument> examined = last.glob ? handle_if_any(last.glob->get()) : std::nullopt;
    if (examined) return test_contents(letter, *examined);
    failed_with(EBADF);
    return {};
  }
  const struct stat* file = examine_handle(handle, std::string{'-', letter});
  if (!file) return {};
  if (S_ISDIR(file->st_mode)) return letter == 'B';
  if (!handle.file()->can_read()) return true;
  const Ref<Layer> layer = handle.file()->top;
  layer->begin_read();
  while (layer->input.empty() && layer->fill(1) == Fill::WouldBlock)
    if (wait_for({handle.descriptor_number(), Direction::Read}) == Wake::Closed) return {};
  return judge_sample(letter, layer->input.view().substr(0, sample_size));
}

// -t takes a handle, its name, or a descriptor's number.
Value test_terminal(const Value& operand) {
  std::optional<HandleArgument> handle = handle_if_any(operand);
  int descriptor = -1;
  if (!handle) {
    const std::string name = to_utf8(operand);
    if (Glob* glob = machine().find_glob(name, current_site().package); glob && glob->body->io) handle.emplace(*glob);
    else if (!name.empty() && std::isdigit(static_cast<unsigned char>(name.front())))
      descriptor = std::atoi(name.c_str());
  }
  if (handle) descriptor = handle->descriptor_number();
  if (descriptor >= 0) return world::isatty(descriptor) || failed_with(errno);
  failed_with(EBADF);
  return {};
}

Value test_handle(char letter, const HandleArgument& handle) {
  if (letter == 'T' || letter == 'B') return test_contents(letter, handle);
  if (letter == 'l' && !is_last_status_handle(handle)) {
    warn(Warning::Io, "Use of -l on filehandle" + (handle.glob ? " " + handle.name() : ""));
    failed_with(EBADF);
    return {};
  }
  if (letter == 'l' && last_file_status().links != Links::Examine) fail("The stat preceding -l _ wasn't an lstat");
  const struct stat* file = examine_handle(handle, std::string{'-', letter});
  return file ? test_status(letter, *file) : Value();
}

Value test_path(char letter, const Value& name) {
  const std::string_view operation = operation_name(letter);
  if (letter == 'T' || letter == 'B') {
    const Ref<String> path = to_path(name, operation);
    return path ? test_contents(letter, path) : Value();
  }
  if (const auto permission = Permission::for_letter(letter);
      permission && current_site().pragmas.has(hint::filetest_access)) {
    const Ref<String> path = to_path(name, operation);
    return path ? permission->ask_kernel(*path) : Value();
  }
  const struct stat* file = examine_path(name, letter == 'l' ? Links::Examine : Links::Follow, operation);
  return file ? test_status(letter, *file) : Value();
}

// In `-f -w $file`, the -f asks the object that answered the -w, or else the handle `_`.
Value previous_operand() {
  const Ref<Scalar>& overloaded = last_file_status().overloaded;
  return overloaded ? overloaded->get() : Value::reference(*machine().topic);
}

Value test_file(const Value& test, const Value& operand) {
  const char letter = test.as_string().view().front();
  if (operand.blessed()) {
    if (std::optional<Value> result = overloaded_unary(Overload::FileTest, operand, test)) {
      (last_file_status().overloaded = Scalar::make(operand))->weaken();
      return *result;
    }
  }
  last_file_status().overloaded = nullptr;
  if (letter == 't') return test_terminal(operand);
  if (const std::optional<HandleArgument> handle = handle_if_any(operand)) return test_handle(letter, *handle);
  return test_path(letter, operand);
}

}  // namespace

void install_file_tests() {
  Package::builtins().define(
      "-X", [](Call& call) { return test_file(call[0], call.size() > 1 ? call[1] : previous_operand()); });
}

}  // namespace skein
