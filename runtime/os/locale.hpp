// The locale that POSIX::setlocale chooses. Each runtime has its own; the process's stays "C", so that the C library
// formats and classifies the same for Skein's own code whatever a program selects.
#pragma once

#include <clocale>
#include <optional>
#include <string>

#include "vm/object/value.hpp"

namespace skein {

// At first it is the one that the process's environment names. Good until the next `select_locale`.
locale_t current_locale();
// The same with numbers as in "C", which is what a compiled module expects. Null if all of it is "C".
locale_t locale_for_modules();

// Both give what setlocale(3) would, or nothing. An empty name stands for what %ENV says.
std::optional<std::string> locale_name(int category);
std::optional<std::string> select_locale(int category, const std::string& name);

// Text from the C library, as characters if the locale uses UTF-8.
Value locale_text(std::string_view bytes);

// Lends the runtime's locale to C functions that cannot be passed one. No Perl may run meanwhile.
class LocaleInUse {
 public:
  LocaleInUse() : previous_(::uselocale(current_locale())) {}
  ~LocaleInUse() { ::uselocale(previous_); }
  LocaleInUse(const LocaleInUse&) = delete;
  LocaleInUse& operator=(const LocaleInUse&) = delete;

 private:
  locale_t previous_;
};

}  // namespace skein
