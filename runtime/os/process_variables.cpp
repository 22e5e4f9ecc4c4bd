// The special variables that describe the process and the interpreter.
#include "runtime/os/process_variables.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <ctime>

#include "runtime/core/permissions.hpp"
#include "runtime/os/installation.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/surroundings.hpp"
#include "runtime/os/system_call.hpp"
#include "runtime/os/time.hpp"
#include "vm/exec/binding.hpp"
#include "vm/object/number.hpp"
#include "vm/release/release.hpp"

namespace skein {
namespace {

struct Identity : Object {
  Value program_name;
  std::span<char> title;
  Value assigned_pid;   // What the program stored in $$...
  int assigned_in = 0;  // ...in this process. A forked child sees its own pid again.
};

Identity& identity() { return machine().state<Identity>(); }

Value get_pid() {
  return identity().assigned_in == ::getpid() ? identity().assigned_pid : Value(surroundings().process_id());
}

void set_pid(const Value& pid) {
  identity().assigned_pid = to_int(pid);
  identity().assigned_in = ::getpid();
}

void rename_program(const Value& name) {
  const Ref<String> characters = name.is_defined() ? to_string(name) : String::make("");
  Ref<String> text = downgraded(*characters);
  if (!text) {
    warn_by_default(Warning::Utf8, "Wide character in $0");
    text = String::make(characters->view());
  }
  const Value old = std::exchange(identity().program_name, characters->is_utf8() ? Value(text) : name);
  const std::span<char> title = identity().title;
  if (title.empty() || !is_permitted(Act::ChangeProcess) || (old.is_string() && old.as_string().view() == text->view()))
    return;
  std::fill(title.begin(), title.end(), '\0');
  text->view().copy(title.data(), title.size() - 1);
  ::prctl(PR_SET_NAME, text->data());
}

void set_variable(std::string_view name, Value value) { assign(machine().glob(name).body->scalar, std::move(value)); }

}  // namespace

void set_program_name(std::string_view name, std::span<char> title) {
  identity().program_name = name;
  identity().title = title;
}

void set_read_only_variable(std::string_view name, Value value) {
  machine().glob(name).body->scalar = alias(*Scalar::make_read_only(std::move(value)));
}

void install_process_variables() {
  define_special("$", get_pid, set_pid);
  define_special("0", [] { return identity().program_name; }, rename_program);

  set_variable("\003", 0);                    // $^C
  set_variable("\004", 0);                    // $^D
  set_variable("\017", "linux");              // $^O
  set_variable("\020", 0);                    // $^P
  set_variable("\024", wall_clock().tv_sec);  // $^T
  set_variable("\030", executable_path());    // $^X
  set_variable("\025TF8CACHE", 1);
  const std::string release = library_version.decimal();
  set_read_only_variable("]", dualvar(parse_number(release).value, String::make(release)));
  set_read_only_variable("\024AINT", 0);
  set_read_only_variable("\025NICODE", 0);
  set_read_only_variable("\025TF8LOCALE", {});
  set_read_only_variable("\023AFE_LOCALES", 1);
}

}  // namespace skein
