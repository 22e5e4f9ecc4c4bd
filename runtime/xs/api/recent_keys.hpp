// Modules name a few keys and methods again and again. This saves making and hashing them, and lets hashes share them.
#pragma once

#include "runtime/xs/values.hpp"
#include "vm/exec/machine.hpp"

namespace skein::xs {

struct RecentKeys : Object {
  std::array<Ref<String>, 256> all;
};

inline Ref<String> recent_key(const char* bytes, I32 size) {
  constexpr I32 longest = 64;
  if (size <= 0 || size > longest) return key_from(bytes, size);
  const auto mixed = static_cast<U8>(size * 29 + bytes[0] * 7 + bytes[size / 2] * 3 + bytes[size - 1]);
  Ref<String>& recent = machine().state<RecentKeys>().all[mixed];
  if (!recent || !same_bytes(recent->view(), {bytes, static_cast<std::size_t>(size)})) recent = key_from(bytes, size);
  return recent;
}

}  // namespace skein::xs
