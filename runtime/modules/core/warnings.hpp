// What the two halves of `warnings` share: warnings.cpp keeps the categories, warnings_checks.cpp asks about them.
#pragma once

#include <optional>

#include "vm/object/pragmas.hpp"

namespace skein {

// The bits that apply under these pragmas, given $^W and the switches -W and -X.
Ref<String> effective_warning_mask(const Pragmas& pragmas);
// The number of a category's first bit, or nothing if there is no such category.
std::optional<std::size_t> warning_offset(const Value& category);

// Defines warnings::enabled, warnings::warnif and their kind.
void define_warning_checks();

}  // namespace skein
