// Whether AddressSanitizer is compiled in. It has to be told of what it cannot see: the heap's pools, and fibers.
#pragma once

#if defined(__SANITIZE_ADDRESS__)
#define SKEIN_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SKEIN_ADDRESS_SANITIZER
#endif
#endif

namespace skein {

#ifdef SKEIN_ADDRESS_SANITIZER
constexpr bool has_address_sanitizer = true;
#else
constexpr bool has_address_sanitizer = false;
#endif

}  // namespace skein
