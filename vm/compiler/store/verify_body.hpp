// Checks the ops and tables of one stored body.
#pragma once

#include "vm/compiler/store/entries.hpp"

namespace skein::skc {

// The entries before it have been verified. Throws BadStoredFile.
void verify_body(const Entries& entries, const CompiledBody& body);

inline void require(bool holds, std::string_view fault) {
  if (!holds) reject_as_damaged(fault);
}

bool are_pattern_flags(std::uint64_t bits);
const CompiledBody* body_of(const Entries& entries, const Sub& sub);  // Null if it has no ops.

}  // namespace skein::skc
