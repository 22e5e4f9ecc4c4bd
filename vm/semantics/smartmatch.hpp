// The ~~ operator, which `when` uses too.
#pragma once

#include "vm/object/value.hpp"

namespace skein {

// Takes plain values; arrays and hashes come as references. A pattern's captures are not kept.
Value smartmatch(const Value& left, const Value& right);

}  // namespace skein
