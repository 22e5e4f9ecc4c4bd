// Questions about UTF-8 text that take Unicode's rules of segmentation and scripts.
#pragma once

#include "vm/text/string.hpp"

namespace skein::regex {

// In bytes, of the extended grapheme cluster at the front of `text`, which is not empty.
std::size_t grapheme_size(TextView text);
bool is_script_run(TextView text);

}  // namespace skein::regex
