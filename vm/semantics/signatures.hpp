// What a sub with a signature says of arguments that do not fit it. It blames its caller.
#pragma once

#include "vm/exec/native.hpp"

namespace skein {

class Frame;

[[noreturn]] void blame_caller(const std::string& message);
// Fails unless `count` arguments are within `limits`, which is what a Signature node holds.
void check_argument_count(const Frame& frame, std::int64_t count, const Array& limits);
// The native ":$" (has a slurpy parameter, \@pairs, \%named, name, is required, name, ...).
// It moves the pairs that have those names to %named.
void sort_named_arguments(Call& call);

}  // namespace skein
