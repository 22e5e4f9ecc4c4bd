#include "vm/compiler/perl_operations.hpp"

#include <unordered_map>

#include "vm/release/release.hpp"

namespace skein {
namespace {

constexpr PerlOperation row(std::string_view name, std::string_view description) {
  return {name, description.empty() ? name : description};
}

constexpr PerlOperation operations[] = {
#define OPERATION(name, description) row(name, description),
#include "vm/compiler/perl_operations.def"
#undef OPERATION
#define LATER_OPERATION(name, description, since) row(name, description),
#include "vm/release/releases.def"
};

template <std::string_view PerlOperation::* Key>
std::optional<std::size_t> look_up(std::string_view wanted) {
  static const auto positions = [] {
    std::unordered_map<std::string_view, std::size_t> index;
    for (std::size_t position = 0; position < perl_operations().size(); ++position)
      index.emplace(operations[position].*Key, position);
    return index;
  }();
  const auto found = positions.find(wanted);
  return found == positions.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

std::span<const PerlOperation> perl_operations() {
  std::size_t count = std::size(operations);
#define LATER_OPERATION(name, description, since) count -= (since) > library_version.minor;
#include "vm/release/releases.def"
  return std::span(operations).first(count);
}

std::optional<std::size_t> operation_named(std::string_view name) { return look_up<&PerlOperation::name>(name); }

std::optional<std::size_t> operation_described(std::string_view description) {
  return look_up<&PerlOperation::description>(description);
}

}  // namespace skein
