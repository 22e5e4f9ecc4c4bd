// Asio opens descriptors of its own, and neither says which nor takes advice on their numbers.
#pragma once

#include <vector>

namespace skein {

// While one exists, new descriptors are kept off the low numbers, if enough others are free.
class DescriptorClaim {
 public:
  DescriptorClaim();
  ~DescriptorClaim();
  DescriptorClaim(const DescriptorClaim&) = delete;
  DescriptorClaim& operator=(const DescriptorClaim&) = delete;

  // Marks as private the pipes and event descriptors that have been opened since. `owned` lists those of earlier
  // claims, some of which may have been replaced meanwhile, and is brought up to date.
  void settle(std::vector<int>& owned) const;

 private:
  std::vector<int> held_;
  std::vector<int> next_;  // The numbers that the kernel will give out next.
};

}  // namespace skein
