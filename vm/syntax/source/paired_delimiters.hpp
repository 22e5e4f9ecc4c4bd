// The characters above ASCII that the feature extra_paired_delimiters makes into brackets, as `perldoc feature` lists.
#pragma once

#include <cstdint>

namespace skein {

std::uint64_t paired_closer_of(std::uint64_t opener);  // Zero if it opens no pair.
bool is_paired_closer(std::uint64_t character);

}  // namespace skein
