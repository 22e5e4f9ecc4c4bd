// Properties that a program defines with subs named In... or Is...: "User-Defined Character Properties" in perlunicode.
#pragma once

#include <string>

#include "vm/regex/syntax/properties.hpp"

namespace skein {
class Stash;
}

namespace skein::regex {

struct PropertyResult {
  enum class Outcome : std::uint8_t { Found, NotYetDefined, Wrong };

  Outcome outcome = Outcome::Found;
  CodeSet members;
  std::string message;  // Unless it was found.
};

// Looks for a sub in `package` first, and then among the standard properties. It may run Perl.
PropertyResult find_any_property(std::string_view name, Casing casing, Stash* package);

}  // namespace skein::regex
