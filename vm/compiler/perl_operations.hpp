// Perl's own operators. Skein's ops are others, but Opcode and Safe let a program name these.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace skein {

struct PerlOperation {
  std::string_view name, description;
};
std::span<const PerlOperation> perl_operations();

// Positions in that list.
std::optional<std::size_t> operation_named(std::string_view name);
std::optional<std::size_t> operation_described(std::string_view description);  // The first, if there are several.

}  // namespace skein
