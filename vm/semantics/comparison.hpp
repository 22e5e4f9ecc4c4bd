// How the twelve comparison operators follow from <=> and cmp, whether Perl's own or overloaded.
#pragma once

#include "vm/object/overload.hpp"

namespace skein {

inline bool order_satisfies(Overload comparison, std::int64_t order) {
  using enum Overload;
  switch (comparison) {
    case Less:
    case StringLess: return order < 0;
    case LessEqual:
    case StringLessEqual: return order <= 0;
    case Greater:
    case StringGreater: return order > 0;
    case GreaterEqual:
    case StringGreaterEqual: return order >= 0;
    case Equal:
    case StringEqual: return order == 0;
    default: return order != 0;
  }
}

}  // namespace skein
