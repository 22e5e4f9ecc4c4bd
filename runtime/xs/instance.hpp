// What runtime/xs keeps for each machine. It is made when the first module is loaded.
#pragma once

#include <unordered_map>

#include "runtime/xs/annex.hpp"
#include "vm/exec/machine.hpp"

namespace skein::xs {

struct Instance : Object {
  enum Immortal : std::uint8_t { Undef, Yes, No, Zero };

  Instance() {
    revive_immortals();
    machine().side_tables->keep_block = Annex::keep_block;
  }
  // C need not count its references to these.
  void revive_immortals() {
    for (const Ref<Scalar>& immortal : immortals) immortal->refs = 1U << 30;
  }

  const std::array<Ref<Scalar>, 4> immortals{Scalar::make_read_only({}), Scalar::make_read_only(true),
                                             Scalar::make_read_only(false), Scalar::make_read_only(0)};
  skein_scratch scratch{};
  std::array<U32, 2> generations{};  // What HvMROMETA points to.
  std::uint64_t calls = 0;           // Of C code, so far.
  std::size_t claimed_turns = 0;     // See turns.hpp.

  // C takes a scalar's buffer to be from malloc, and may free it, or take it away. See api/buffers.cpp.
  const void* freed_buffer = nullptr;
  std::unordered_map<const void*, Ref<String>> taken_buffers;
};

inline Instance& instance() { return machine().state<Instance>(); }
inline Scalar& immortal(Instance::Immortal which) { return *instance().immortals[which]; }

}  // namespace skein::xs
