// This folder is the builtins about processes: children, commands, users and System V objects. It implements
// runtime/os/process.hpp.
//
// Which child processes are this program's, and who may reap each.
//
// The kernel knows only the process, in which another runtime may have children, and another thread may be inside
// `system` or have a pipe open. So each runtime lists its own children, and `wait` reaps them by pid.
#pragma once

#include <map>
#include <vector>

#include "vm/base/heap.hpp"

namespace skein {

class ChildTable final : public Object {
 public:
  // Whose `wait` may take a child: one of these, or the id of a thread.
  static constexpr std::uint64_t anybody = ~std::uint64_t{0}, nobody = anybody - 1;

  ChildTable();
  ~ChildTable() override;

  void add(int pid, std::uint64_t taker);
  void remove(int pid) { takers_.erase(pid); }
  // Has it reaped, unseen, as soon as it ends.
  void disown(int pid);
  void clear();

  bool has_changed_child() const;
  // Those that the running thread's `wait` may take.
  std::vector<int> available();
  // Whether the kernel's "any child" stands for no child that is kept from the running thread or is another program's.
  bool withholds_nothing();

 private:
  void add_inherited();
  void drop_reaped();

  std::map<int, std::uint64_t> takers_;  // By pid, for those that have not been reaped.
  std::vector<int> disowned_;
  bool is_process_shared_ = false;
};

}  // namespace skein
