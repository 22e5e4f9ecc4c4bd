// $!, $^E and %!: three views of the running thread's last system error.
#include <array>
#include <cstring>

#include "runtime/os/locale.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/system_call.hpp"
#include "vm/characters/character_locale.hpp"
#include "vm/exec/binding.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

Value get_error() {
  const int error = thread_state().os_error;
  if (error && running_code_follows_locale(LC_MESSAGES))
    return dualvar(error, to_string(locale_text(::strerror_l(error, current_locale()))));
  std::array<char, 64> unknown;
  return dualvar(error, String::make(error ? ::strerror_r(error, unknown.data(), unknown.size()) : ""));
}

void set_error(const Value& error) { failed_with(error.is_defined() ? static_cast<int>(to_int(error)) : 0); }

// Perl ties %! to Errno. This calls the same methods, and loads that module if the parser has not had cause to.
class ErrorNames final : public HashMagic {
  Value fetch(const Value& key) override { return forward("FETCH", key); }
  bool exists(const Value& key) override { return truth(forward("EXISTS", key)); }
  Value first_key() override { return forward("FIRSTKEY"); }
  Value next_key(const Value& last) override { return forward("NEXTKEY", last); }
  void store(const Value& key, const Value& /*value*/) override { forward("STORE", key); }
  Value remove(const Value& key) override { return forward("DELETE", key); }
  void clear() override { forward("CLEAR"); }

  Value forward(std::string_view method, const Value& key = {}) {
    if (!object_.is_defined()) {
      const int error = thread_state().os_error;
      require_module("Errno");
      object_ = call_method("TIEHASH", {"Errno"});
      failed_with(error);
    }
    return call_method(method, {object_, key});
  }

  Value object_;
};

}  // namespace

void install_error_variables() {
  define_special("!", get_error, set_error, OnLocal::Undefine);
  define_special("\005", get_error, set_error, OnLocal::Undefine);  // $^E
  set_magic(machine().glob("!").hash(), make<ErrorNames>());
}

}  // namespace skein
