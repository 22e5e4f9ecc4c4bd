// How Data::Dumper spells scalars, keys and names as Perl source. All results are in UTF-8.
#pragma once

#include <string>

#include "vm/object/value.hpp"

namespace skein::dumper {

enum class Quotes : std::uint8_t {
  Single,  // Unless the text has wide characters.
  Double,  // Useqq: nothing unprintable is left as it is.
};

std::string quoted(TextView text, Quotes quotes);
// For a plain value that is neither a reference nor a glob.
std::string scalar_literal(const Value& value, Quotes quotes);
// Whether a hash key means the same without quotes.
bool can_be_bare(std::string_view key);
std::string regex_literal(const Value& regex_reference);
// What follows the * of a glob.
std::string glob_literal(const Value& glob, Quotes quotes);

}  // namespace skein::dumper
