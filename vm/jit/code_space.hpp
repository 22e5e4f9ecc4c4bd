// One runtime's executable memory. A page is written once, before it can be executed, and lasts as long as the runtime.
// So code can always be returned to, even if its body has been compiled again or freed meanwhile.
#pragma once

#include <asmjit/core.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace skein::jit {

class CodeSpace {
 public:
  CodeSpace();
  ~CodeSpace();
  CodeSpace(const CodeSpace&) = delete;
  CodeSpace& operator=(const CodeSpace&) = delete;

  // False once it is full, or if the system forbids executable memory.
  bool is_open() const { return is_open_; }
  // Starts code for the next free address.
  void begin(asmjit::CodeHolder& code) const;
  // Puts it there. `name` is what `perf` calls it.
  bool install(asmjit::CodeHolder& code, std::string_view name);

 private:
  static constexpr std::size_t capacity = std::size_t{32} << 20;

  std::size_t stagger() const;
  void describe_frames();

  std::byte* start_ = nullptr;
  std::size_t used_ = 0;
  bool is_open_ = false;
  alignas(8) std::array<std::uint8_t, 64> unwind_table_{};
};

}  // namespace skein::jit
