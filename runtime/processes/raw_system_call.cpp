// Perl's `syscall`.
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

#include "runtime/io/descriptor_numbers.hpp"
#include "runtime/io/state.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/system_call.hpp"
#include "vm/base/shared_library.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

// Some calls would take from the runtime what it needs, if they went straight to the kernel.
long dispatch(std::span<const long> words) {
  const auto number = [&](std::size_t index) { return static_cast<int>(words[index]); };
  if (words[0] == SYS_close) return close_number(number(1));
  if (words[0] == SYS_close_range) return close_numbers(number(1), number(2), number(3));
  if (words[0] == SYS_dup3 && number(1) != number(2)) return duplicate_onto(number(1), number(2), number(3));
#ifdef SYS_dup2
  if (words[0] == SYS_dup2) return duplicate_onto(number(1), number(2));
#endif
  ++io_state().sharing_epoch;  // It may change the settings of a descriptor, or send one away.
  if (words[0] == SYS_chroot) SharedLibrary::open_all();
  const long result = ::syscall(words[0], words[1], words[2], words[3], words[4], words[5], words[6]);
  succeeded(result);
  return result;
}

// A number is passed as it is, and a string as the address of a buffer that the kernel may write to.
long make_system_call(Values variables) {
  constexpr std::size_t most_arguments = 16;
  if (variables.size() > most_arguments) fail("Too many args to syscall");
  if (variables.empty()) fail("Too few args to syscall");
  std::array<long, most_arguments> words{};
  std::array<Ref<String>, most_arguments> buffers;
  for (std::size_t index = 0; index < variables.size(); ++index) {
    const Value value = load(variables[index]);
    if (index == 0 || !value.is(Tag::Str)) {
      words[index] = to_int(value);
    } else {
      buffers[index] = String::make(value.as_string().text());
      words[index] = reinterpret_cast<long>(buffers[index]->writable_data());
    }
  }
  const long result = dispatch(words);
  for (std::size_t index = 0; index < variables.size(); ++index)
    if (buffers[index] && !variables[index].as<Scalar>().has(Referent::ReadOnly))
      assign(variables[index], buffers[index]);
  return result;
}

}  // namespace

void install_raw_system_call() {
  Package::builtins().define("syscall", [](Aliases arguments) { return make_system_call(arguments.boxes); });
}

}  // namespace skein
