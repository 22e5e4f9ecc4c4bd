// The `glob` operator, in parts that File::Glob shares.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vm/exec/native.hpp"

namespace skein {

// $File::Glob::DEFAULT_FLAGS, or what it would be if that module were loaded.
int default_glob_flags();

// A pattern's bytes. Nothing, after a warning, if it holds a NUL.
std::optional<std::string> to_glob_pattern(const Value& pattern);

// What `glob` gives in list context: the names of each of the patterns in one string.
std::vector<std::string> expand_pattern_list(const Value& patterns);

// Gives all the names in list context. In scalar context it gives one at each call and then undef, keeping the rest
// in `iterator` meanwhile; `pattern` is expanded only when none are left over.
using PatternExpander = std::vector<std::string> (*)(const Value& pattern);
void give_names(Call& call, const Value& pattern, PatternExpander expand, Scalar& iterator);

}  // namespace skein
