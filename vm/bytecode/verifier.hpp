// Checks that every count, operand, jump and index of a body is in range, that each op has only the flags of its row,
// and that each constant is of the kind that its role promises. It does not follow values through the slots.
// Every body that is loaded from a file goes through it, and in a debug build every body that is compiled.
#pragma once

#include "vm/bytecode/body.hpp"

namespace skein {

// As much of a body as is checked. It needs no machine, so a file can be checked before anything runs.
struct Outline {
  enum class Constant : std::uint8_t {
    Other,
    Undef,
    Zero,
    Integer,
    String,
    Glob,
    Sub,
    Builtin,
    Pattern,
    Map,
    Class,
    Limits
  };
  struct Landing {
    std::uint32_t op, first_temporary;
    Operand mark;
  };

  std::span<const Op> ops;
  std::span<const Operand> operand_lists;
  std::uint32_t slot_count = 0;
  std::size_t variable_count = 0, capture_count = 0, field_count = 0;
  std::vector<Constant> constants{};
  std::vector<std::uint32_t> site_regions{};
  std::vector<Region> regions{};
  std::vector<Landing> labels{};
};

Outline outline_of(const Body& fresh);  // It has not run yet.
// The first thing that is wrong, such as "a jump is out of range". Empty if all is well.
std::string_view find_fault(const Outline& body);

}  // namespace skein
