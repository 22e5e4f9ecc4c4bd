// Debian's asmjit is compiled for executables, so it reaches `stderr` in a way that a shared object cannot. The shared
// library is linked with --wrap=stderr, which gives it this copy instead.
#include <cstdio>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker chooses these names.
extern "C" {
extern std::FILE* __real_stderr;
[[gnu::visibility("hidden")]] std::FILE* __wrap_stderr = __real_stderr;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
