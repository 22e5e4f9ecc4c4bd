// A bit for each number. There is no lock, which another OS thread could be holding at a fork.
#include "scheduler/reactor/private_descriptors.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>

namespace skein {
namespace {

constexpr int number_limit = 1 << 20, word_size = 64;  // Linux gives no higher number unless fs.nr_open is raised.

std::array<std::atomic<std::uint64_t>, number_limit / word_size> words;

bool is_in_range(int number) { return number >= 0 && number < number_limit; }
std::uint64_t bit_of(int number) { return std::uint64_t{1} << (number % word_size); }

}  // namespace

int make_private(int number) {
  if (number >= 0 && number <= highest_low_descriptor) {
    if (const int higher = ::fcntl(number, F_DUPFD_CLOEXEC, highest_low_descriptor + 1); higher >= 0) {
      ::close(number);
      number = higher;
    }
  }
  mark_private(number);
  return number;
}

void close_private(int number) {
  unmark_private(number);
  if (number >= 0) ::close(number);
}

void mark_private(int number) {
  if (is_in_range(number)) words[number / word_size] |= bit_of(number);
}

void unmark_private(int number) {
  if (is_private(number)) words[number / word_size] &= ~bit_of(number);
}

bool is_private(int number) { return is_in_range(number) && (words[number / word_size] & bit_of(number)); }

std::vector<int> private_descriptors() {
  std::vector<int> numbers;
  for (int first = 0; first < number_limit; first += word_size)
    for (std::uint64_t bits = words[first / word_size]; bits; bits &= bits - 1)
      numbers.push_back(first + std::countr_zero(bits));
  return numbers;
}

}  // namespace skein
