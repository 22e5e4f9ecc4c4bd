// What is wrong with a malformed UTF-8 sequence, in perl's words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace skein::utf8 {

struct Diagnosis {
  std::size_t size = 1;               // The lead byte, and those of its continuation bytes that are there.
  std::vector<std::string> problems;  // Each is a whole message. None if the sequence is well formed.
};

// Of the sequence that `bytes` starts with.
Diagnosis diagnose(std::string_view bytes);

// Unless all of `bytes` is well formed, warns of the first bad sequence, adding `context` (" in pack"), and fails.
void require_valid(std::string_view bytes, std::string_view context = "");

}  // namespace skein::utf8
