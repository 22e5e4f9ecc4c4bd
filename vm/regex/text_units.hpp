// Questions about UTF-8 text that take Unicode's rules of segmentation and scripts.
#pragma once

#include "vm/value/string.hpp"

namespace skein::regex {

// In bytes, of the extended grapheme cluster at the front of `text`, which is not empty.
std::size_t grapheme_size(TextView text);
bool is_script_run(TextView text);

// How many bytes at the front are well formed, and neither surrogates nor beyond Unicode.
std::size_t valid_unicode_size(std::string_view bytes);

}  // namespace skein::regex
