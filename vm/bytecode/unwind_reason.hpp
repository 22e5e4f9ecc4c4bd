// Why control leaves by another way than the next op or a return.
#pragma once

#include <cstdint>
#include <string_view>

namespace skein {

enum class UnwindReason : std::uint8_t { None, Failure, Exit, Cancel, Next, Last, Redo, Goto, Break, Continue };

// The keyword for a reason from Next on.
constexpr std::string_view jump_name(UnwindReason reason) {
  constexpr std::string_view names[] = {"next", "last", "redo", "goto", "break", "continue"};
  return names[static_cast<int>(reason) - static_cast<int>(UnwindReason::Next)];
}

}  // namespace skein
