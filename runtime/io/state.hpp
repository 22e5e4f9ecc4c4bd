// What runtime/io keeps for each machine.
#pragma once

#include "runtime/io/handle.hpp"
#include "runtime/os/system_call.hpp"
#include "vm/exec/machine.hpp"

namespace skein {

struct IoState : Object {
  struct NamedLayer {
    std::string name;
    LayerFactory factory;
    LayerTiming timing;
  };

  Ref<Glob> standard_input, standard_output, standard_error, argv;
  OpenHandles open_handles;
  std::vector<Descriptor*> descriptors;  // By number; null where no handle has it open.
  std::vector<NamedLayer> layers;
  std::int64_t highest_system_descriptor = 2;  // $^F
  Value in_place_suffix;                       // $^I
  Value run_time_layers;                       // What was assigned to ${^OPEN} while nothing was being compiled.
  std::uint32_t flags_epoch = 1;  // Advances whenever the program may have changed an O_NONBLOCK or a socket's timeout.
  std::uint32_t sharing_epoch = 1;  // Advances whenever another process may have been given its descriptors.
  ByteQueue scratch;                // For one system call at a time; never used across a wait.
  Stash* closer_class = nullptr;    // See FileHandle::close_later.
};

inline IoState& io_state() { return machine().state<IoState>(); }

}  // namespace skein
