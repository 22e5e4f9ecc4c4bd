// What the collation algorithm (UTS #10) says of characters that its table does not list. `revision` is of that report.
#pragma once

#include "runtime/modules/bundled/unicode_collate/table.hpp"

namespace skein::collation {

std::array<Element, 2> derived_elements(std::uint64_t character, int revision);
bool is_unified_ideograph(std::uint64_t character, int revision);

// "L", "V", "T", "LV", "LVT" or "".
std::string_view hangul_type(std::uint64_t character, int revision);
std::vector<std::uint64_t> jamo_of(std::uint64_t syllable);

}  // namespace skein::collation
