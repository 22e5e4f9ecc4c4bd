// The policies that --policy can name.
#include "scheduler/core/policy.hpp"

#include <array>

namespace skein {
namespace {

struct NamedPolicy {
  std::string_view name;
  std::unique_ptr<Policy> (*make)(std::uint64_t seed);
};

constexpr std::array policies{
    NamedPolicy{"fifo", [](std::uint64_t) { return make_fifo_policy(); }},
    NamedPolicy{"priority", [](std::uint64_t) { return make_priority_policy(); }},
    NamedPolicy{"fair", [](std::uint64_t) { return make_fair_policy(); }},
    NamedPolicy{"edf", [](std::uint64_t) { return make_edf_policy(); }},
    NamedPolicy{"mlfq", [](std::uint64_t) { return make_mlfq_policy(); }},
    NamedPolicy{"stride", [](std::uint64_t) { return make_stride_policy(); }},
    NamedPolicy{"eevdf", [](std::uint64_t) { return make_eevdf_policy(); }},
    NamedPolicy{"lottery", make_lottery_policy},
    NamedPolicy{"random", make_random_policy},
};

}  // namespace

std::unique_ptr<Policy> make_policy(std::string_view name, std::uint64_t seed) {
  for (const NamedPolicy& policy : policies)
    if (policy.name == name) return policy.make(seed);
  return nullptr;
}

std::string policy_names() {
  std::string names;
  for (const NamedPolicy& policy : policies) names += (names.empty() ? "" : ", ") + std::string(policy.name);
  return names;
}

}  // namespace skein
