// Tenants share the process's signals. Where they differ over one, it is caught, and each acts as it would alone.
#pragma once

#include "scheduler/core/waiting.hpp"

namespace skein {

class Scheduler;

class SignalRouter {
 public:
  explicit SignalRouter(Scheduler& scheduler) : scheduler_(scheduler) {}

  // Gives the process the disposition that its tenants need between them.
  void update(int signal);
  void update_all();
  Disposition inherited(int signal) const;  // The one that the process came with.
  bool has_changed(int signal) const;
  void distribute(int signal);  // It has arrived.

 private:
  Scheduler& scheduler_;
  std::uint64_t changed_ = 0;
  std::uint64_t formerly_ignored_ = 0;  // Of those that have changed.
};

}  // namespace skein
