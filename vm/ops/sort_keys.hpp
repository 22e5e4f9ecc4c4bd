// Sorting without calling the comparator. Nearly all are a chain of `<=>` and `cmp` on the same parts of $a and $b,
// such as `$a->{age} <=> $b->{age} || $name{$b} cmp $name{$a}`. Those parts can be fetched once for each item.
#pragma once

#include "vm/bytecode/op.hpp"

namespace skein::op {

// Both move the sorted values to `out`. They give false, having changed nothing, if the comparator is of another shape,
// or if fetching or comparing some key would do anything that Perl code could notice.
bool sort_by_keys(Code& comparator, const Glob& a, const Glob& b, List& values, List& out);
enum class Order : std::uint8_t { Ascending, Descending };
bool sort_by_values(Overload comparison, Order order, List& values, List& out);

}  // namespace skein::op
