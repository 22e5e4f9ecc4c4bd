// Signals by the names that %SIG and `kill` use: "INT", "NUM35", "RTMAX".
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace skein {

constexpr int signal_limit = 65;  // One more than the highest.

std::string signal_name(int signal);
// "ZERO" is 0.
std::optional<int> signal_number(std::string_view name);
// The keys of %SIG: every signal but 0, and then the synonyms.
std::vector<std::string> all_signal_names();

}  // namespace skein
