// This folder knows how the releases of Perl differ: releases.def is its one table.
//
// Skein has the language of the newest. Where releases behave differently it follows the one whose library it was
// built with, or a later one that `use VERSION` has asked for.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace skein {

struct PerlVersion {
  std::string text() const;     // "v5.36.0"
  std::string decimal() const;  // "5.036000"
  auto operator<=>(const PerlVersion&) const = default;

  unsigned major = 0, minor = 0, patch = 0;
};

extern const PerlVersion library_version;
extern const unsigned newest_minor;
namespace release_table {
constexpr unsigned never = 255;  // As a minor version.
}

// The versions of Unicode, and of the modules that are built in.
struct Release {
  unsigned minor;
  std::string_view unicode, strict, warnings, feature, builtin, xsloader, dynaloader;
};
const Release& library_release();

enum class Change : std::uint8_t {
#define CHANGE(name, since, until) name,
#include "vm/release/releases.def"
};
// `asked` is the minor version of the `use VERSION` in scope.
bool is_in_force(Change change, unsigned asked = 0);
bool is_experimental_builtin(std::string_view function, unsigned asked = 0);

}  // namespace skein
