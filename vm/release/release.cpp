#include "vm/release/release.hpp"

#include <algorithm>
#include <array>

#include "library_version.hpp"

namespace skein {
namespace {

using release_table::never;

constexpr auto releases = std::to_array<Release>({
#define RELEASE(...) {__VA_ARGS__},
#include "vm/release/releases.def"
});
static_assert(LIBRARY_MINOR >= releases.front().minor && LIBRARY_MINOR <= releases.back().minor);

// 5.39 led up to 5.40.
unsigned release_for(unsigned asked) { return std::max<unsigned>(LIBRARY_MINOR, asked + asked % 2); }

}  // namespace

const PerlVersion library_version{5, LIBRARY_MINOR, LIBRARY_PATCH};
const unsigned newest_minor = releases.back().minor;

std::string PerlVersion::text() const {
  return "v" + std::to_string(major) + "." + std::to_string(minor) + "." + std::to_string(patch);
}

std::string PerlVersion::decimal() const {
  return std::to_string(major) + "." + std::to_string(1'000'000 + minor * 1000 + patch).substr(1);
}

const Release& library_release() { return *std::ranges::lower_bound(releases, LIBRARY_MINOR, {}, &Release::minor); }

bool is_in_force(Change change, unsigned asked) {
  struct Span {
    unsigned since, until;
  };
  static constexpr Span spans[] = {
#define CHANGE(name, since, until) {since, until},
#include "vm/release/releases.def"
  };
  const unsigned minor = release_for(asked);
  const Span span = spans[static_cast<std::size_t>(change)];
  return minor >= span.since && minor < span.until;
}

bool is_experimental_builtin(std::string_view function, unsigned asked) {
#define BUILTIN_FUNCTION(name, stable_since) \
  if (function == #name) return release_for(asked) < (stable_since);
#include "vm/release/releases.def"
  return false;
}

}  // namespace skein
