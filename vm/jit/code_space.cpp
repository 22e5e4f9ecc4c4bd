#include "vm/jit/code_space.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "vm/base/heap.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): libgcc's unwinder has no header for them.
extern "C" void __register_frame(void* table);
extern "C" void __deregister_frame(void* table);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace skein::jit {
namespace {

constexpr std::size_t page_size = 4096;

// Within 2 GB of the handlers, a call of one is direct. The kernel chooses another place if this is taken.
void* place_near_handlers(std::size_t size) {
  constexpr std::size_t places = 32, clearance = 8;
  static std::atomic<std::size_t> next;
  const std::uintptr_t own = reinterpret_cast<std::uintptr_t>(&place_near_handlers) / size;
  return own > places + clearance ? reinterpret_cast<void*>((own - clearance - next++ % places) * size) : nullptr;
}

void tell_perf(const void* start, std::size_t size, std::string_view name) {
  const char* setting = ::secure_getenv("SKEIN_PERF_MAP");
  if (!setting || std::string_view(setting) != "1") return;
  const std::string path = "/tmp/perf-" + std::to_string(::getpid()) + ".map";
  const int map = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
  if (map < 0) return;
  std::string line(name);
  std::ranges::replace(line, '\n', ' ');
  ::dprintf(map, "%zx %zx %s\n", reinterpret_cast<std::uintptr_t>(start), size, line.c_str());
  ::close(map);
}

}  // namespace

CodeSpace::CodeSpace() {
  void* memory = ::mmap(place_near_handlers(capacity), capacity, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return;
  start_ = static_cast<std::byte*>(memory);
  is_open_ = true;
  describe_frames();
}

CodeSpace::~CodeSpace() {
  if (!start_) return;
  __deregister_frame(unwind_table_.data());
  ::munmap(start_, capacity);
}

// A handler may throw. All native code runs in the one C++ frame that Gates::enter makes, so one entry describes it.
void CodeSpace::describe_frames() {
  constexpr std::uint8_t def_cfa = 0x0C, saved = 0x80;
  constexpr std::uint8_t rbx = 3, rbp = 6, rsp = 7, r12 = 12, r13 = 13, r14 = 14, r15 = 15, rip = 16;
  // clang-format off
  constexpr std::array<std::uint8_t, 40> headers{
      28, 0, 0, 0,  0, 0, 0, 0,  // The common entry's length and id.
      1, 0, 1, 0x78, rip,        // Its version, no augmentation, the units 1 and -8, and the return address.
      def_cfa, rsp, 64,
      saved | rip, 1, saved | rbx, 2, saved | rbp, 3, saved | r12, 4, saved | r13, 5, saved | r14, 6, saved | r15, 7, 0, 0,
      20, 0, 0, 0,  36, 0, 0, 0};  // The frame's entry: its length, and the way back to the common one.
  // clang-format on
  const std::array<std::uintptr_t, 2> range{reinterpret_cast<std::uintptr_t>(start_), capacity};
  std::memcpy(unwind_table_.data(), headers.data(), sizeof headers);
  std::memcpy(unwind_table_.data() + sizeof headers, range.data(), sizeof range);
  __register_frame(unwind_table_.data());
}

// If every body began at the start of a page, they would compete for the same few sets of the instruction cache.
std::size_t CodeSpace::stagger() const {
  constexpr std::size_t line = 64, lines = 47;
  return used_ / page_size * 13 % lines * line;
}

void CodeSpace::begin(asmjit::CodeHolder& code) const {
  code.init(asmjit::Environment::host(), reinterpret_cast<std::uintptr_t>(start_ + used_ + stagger()));
}

bool CodeSpace::install(asmjit::CodeHolder& code, std::string_view name) {
  if (code.flatten() || code.resolveUnresolvedLinks() || code.relocateToBase(code.baseAddress())) return false;
  std::byte *const pages = start_ + used_, *const first = pages + stagger();
  const std::size_t size = (stagger() + code.codeSize() + page_size - 1) / page_size * page_size;
  is_open_ = size <= capacity - used_ && heap().count_if_allowed(size) &&
             ::mprotect(pages, size, PROT_READ | PROT_WRITE) == 0 &&
             code.copyFlattenedData(first, code.codeSize()) == asmjit::kErrorOk &&
             ::mprotect(pages, size, PROT_READ | PROT_EXEC) == 0;
  if (!is_open_) return false;
  used_ += size;
  tell_perf(first, code.codeSize(), name);
  return true;
}

}  // namespace skein::jit
