// File name expansion in the manner of the C shell: braces, then ~, then * ? and [...].
#pragma once

#include <string>
#include <vector>

namespace skein {

// File::Glob's GLOB_ flags.
namespace wildcard {
constexpr int stop_on_error = 0x4;
constexpr int mark_directories = 0x8;
constexpr int keep_unmatched = 0x10;
constexpr int unsorted = 0x20;
constexpr int braces = 0x80;
constexpr int keep_unmatched_literal = 0x200;
constexpr int backslash_quotes = 0x400;
constexpr int tilde = 0x800;
constexpr int ignore_case = 0x1000;
constexpr int alphabetical = 0x2000;
constexpr int like_c_shell = keep_unmatched_literal | backslash_quotes | tilde | braces | alphabetical;
}  // namespace wildcard

// Appends the names that one pattern stands for. False, with $! set, if `stop_on_error` met an unreadable directory.
bool expand_wildcards(std::string_view pattern, int flags, std::vector<std::string>& names);

// Splits a list of patterns at white space that is not quoted or escaped, and drops the quotes.
std::vector<std::string> split_patterns(std::string_view patterns);

}  // namespace skein
