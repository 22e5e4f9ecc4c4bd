// Memory and C strings. These may be called on any OS thread, so they do not fail: as perl does, they end the process
// when there is no memory.
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "runtime/xs/activation.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

void* or_exit(void* memory) {
  if (memory) return memory;
  std::fputs("Out of memory!\n", stderr);
  ::_exit(1);
}

// A scalar's buffer is not from malloc, though C takes it to be. If `memory` is one, this gives up C's hold on it.
struct DisownedBuffer {
  explicit DisownedBuffer(const void* memory) {
    if (!running_heap || !memory) return;
    Instance& state = instance();
    if (auto taken = state.taken_buffers.empty() ? Node() : state.taken_buffers.extract(memory)) {
      kept = std::move(taken.mapped());
      capacity = kept->capacity() + 1;
      return;
    }
    const Activation* activation = Activation::if_in_c();
    for (U32 at = 0; activation && at < std::min<U32>(activation->fields.count, SKEIN_FIELD_COPIES); ++at) {
      if (activation->fields.field[at] != SKEIN_BUFFER_FIELD ||
          activation->fields.given[at] != reinterpret_cast<UV>(memory))
        continue;
      state.freed_buffer = memory;
      capacity = skein_capacity(activation->fields.owner[at]);
    }
  }

  using Node = decltype(Instance::taken_buffers)::node_type;
  Ref<String> kept;
  std::size_t capacity = 0;  // Zero if it is from malloc after all.
};

}  // namespace

XS_API void* safesysmalloc(size_t size) noexcept { return or_exit(std::malloc(std::max<std::size_t>(size, 1))); }

XS_API void* safesyscalloc(size_t count, size_t size) noexcept {
  return or_exit(std::calloc(std::max<std::size_t>(count, 1), std::max<std::size_t>(size, 1)));
}

XS_API void safesysfree(void* memory) noexcept {
  if (DisownedBuffer(memory).capacity == 0) std::free(memory);
}

XS_API void* safesysrealloc(void* memory, size_t size) noexcept {
  const DisownedBuffer buffer(memory);
  if (buffer.capacity > 0) return std::memcpy(safesysmalloc(size), memory, std::min(size, buffer.capacity));
  if (size > 0) return or_exit(std::realloc(memory, size));
  std::free(memory);
  return nullptr;
}

XS_API char* savepvn(const char* bytes, size_t size) noexcept {
  auto* copy = static_cast<char*>(safesyscalloc(size + 1, 1));
  return bytes ? static_cast<char*>(std::memcpy(copy, bytes, size)) : copy;
}

XS_API char* savepv(const char* text) noexcept { return text ? savepvn(text, std::strlen(text)) : nullptr; }

XS_API char* savesvpv(SV* sv) {
  STRLEN size = 0;
  const char* bytes = sv_2pv_flags(sv, &size, SV_GMAGIC);
  return savepvn(bytes, size);
}

XS_API size_t my_strlcpy(char* to, const char* from, size_t capacity) noexcept {
  const std::string_view text = from;
  if (capacity > 0) to[text.copy(to, capacity - 1)] = '\0';
  return text.size();
}

XS_API size_t my_strlcat(char* to, const char* from, size_t capacity) noexcept {
  const std::size_t size = ::strnlen(to, capacity);
  return size + my_strlcpy(to + size, from, capacity - size);
}

XS_API char* rninstr(const char* text, const char* end, const char* wanted, const char* wanted_end) noexcept {
  const std::size_t found = std::string_view(text, end).rfind(std::string_view(wanted, wanted_end));
  return found == std::string_view::npos ? nullptr : const_cast<char*>(text + found);
}

XS_API void repeatcpy(char* to, const char* from, I32 size, IV count) noexcept {
  for (; count > 0; --count) to = std::copy_n(from, size, to);
}

}  // namespace skein::xs
