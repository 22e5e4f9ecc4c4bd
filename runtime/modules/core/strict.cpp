// `use strict`.
#include "runtime/modules/core/core_packages.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/release/release.hpp"

namespace skein {
namespace {

constexpr std::uint32_t all_strictures = hint::strict_refs | hint::strict_subs | hint::strict_vars;
constexpr std::uint32_t all_explicit = hint::explicit_refs | hint::explicit_subs | hint::explicit_vars;

// The bits of $^H for these tags. It also records that they were chosen, so that `use VERSION` leaves them alone.
std::uint32_t choose(Values tags) {
  std::uint32_t bits = 0;
  std::string unknown;
  for (const Value& value : tags) {
    const std::string tag = to_utf8(value);
    if (tag == "refs") bits |= hint::strict_refs | hint::explicit_refs;
    else if (tag == "subs") bits |= hint::strict_subs | hint::explicit_subs;
    else if (tag == "vars") bits |= hint::strict_vars | hint::explicit_vars;
    else unknown += " " + tag;
  }
  if (!unknown.empty()) fail("Unknown 'strict' tag(s) '" + unknown.substr(1) + "'");
  pragmas_being_compiled().hints |= bits & all_explicit;
  return bits & all_strictures;
}

std::uint32_t choose_or_all(Values tags) {
  if (!tags.empty()) return choose(tags);
  pragmas_being_compiled().hints |= all_explicit;
  return all_strictures;
}

}  // namespace

void boot_strict() {
  machine().glob("strict::VERSION").scalar().set(library_release().strict);
  Package strict("strict");
  strict.define("import", [](Values arguments) {
    const std::uint32_t bits = choose_or_all(after_invocant(arguments));
    return pragmas_being_compiled().hints |= bits;
  });
  strict.define("unimport", [](Values arguments) {
    const std::uint32_t bits = choose_or_all(after_invocant(arguments));
    return pragmas_being_compiled().hints &= ~bits;
  });
  strict.define("bits", [](Values tags) { return choose(tags); });
  strict.constant("all_bits", all_strictures);
  strict.constant("all_explicit_bits", all_explicit);
}

}  // namespace skein
