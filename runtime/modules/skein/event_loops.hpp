// Fits the event loops of CPAN for use beside threads, in a program that has loaded both.
#pragma once

#include <string_view>

namespace skein {

void adapt_event_loops(std::string_view loaded_file);

}  // namespace skein
