#include "runtime/psgi/balance.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <memory>

#include "vm/object/errors.hpp"

namespace skein::psgi {

Balance::Balance(std::size_t workers) {
  using Load = std::atomic<std::size_t>;
  void* memory = ::mmap(nullptr, workers * sizeof(Load), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) fail("Can't start a server: out of memory\n");
  loads_ = {static_cast<Load*>(memory), workers};
  std::ranges::uninitialized_value_construct(loads_);
}

Balance::~Balance() { ::munmap(loads_.data(), loads_.size_bytes()); }

void Balance::take_seat(std::size_t worker) {
  if (worker >= workers()) fail("The server has no such worker");
  seat_ = worker;
  note_load(0);
}

std::size_t Balance::least_load() const { return *std::ranges::min_element(loads_); }

}  // namespace skein::psgi
