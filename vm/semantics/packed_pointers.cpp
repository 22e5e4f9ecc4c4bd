// Strings that nothing else holds any more are dropped whenever the table has doubled, except for the newest.
#include "vm/semantics/packed_pointers.hpp"

#include <map>

#include "vm/exec/machine.hpp"

namespace skein::packing {
namespace {

constexpr std::size_t always_kept = 64;

struct Loans : Object {
  struct Loan {
    Ref<String> string;
    std::size_t serial;
  };

  std::map<const char*, Loan> by_address;
  std::size_t count = 0;
  std::size_t size_for_sweep = 2 * always_kept;
};

}  // namespace

const char* lend_address(String& string) {
  auto& loans = machine().state<Loans>();
  if (loans.by_address.size() >= loans.size_for_sweep) {
    std::erase_if(loans.by_address, [&](const auto& entry) {
      return !entry.second.string->is_shared() && entry.second.serial + always_kept < loans.count;
    });
    loans.size_for_sweep = 2 * (loans.by_address.size() + always_kept);
  }
  loans.by_address[string.data()] = {string, ++loans.count};
  return string.data();
}

std::optional<std::string_view> bytes_at(const char* address) {
  const auto& loans = machine().state<Loans>().by_address;
  const auto after = loans.upper_bound(address);
  if (after == loans.begin()) return std::nullopt;
  const String& string = *std::prev(after)->second.string;
  const std::size_t offset = std::bit_cast<std::uintptr_t>(address) - std::bit_cast<std::uintptr_t>(string.data());
  if (offset > string.size()) return std::nullopt;
  return std::string_view(address, string.size() - offset + 1);
}

}  // namespace skein::packing
