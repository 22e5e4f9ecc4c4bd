// Path arguments and owned descriptors.
#include "runtime/os/system_call.hpp"

#include "runtime/core/permissions.hpp"
#include "scheduler/core/waiting.hpp"
#include "scheduler/reactor/private_descriptors.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {

Ref<String> to_path(const Value& name, std::string_view operation) {
  require_permission(Act::UsePath, operation);
  Ref<String> path = to_string(name);
  const std::size_t nul = path->view().find('\0');
  // A NUL at the very end is harmless, and old programs add one to protect trailing spaces.
  if (nul == std::string_view::npos || nul + 1 == path->size()) return path;
  warn(Warning::Syscalls, "Invalid \\0 character in pathname for " + std::string(operation) + ": " + path->data() +
                              "\\0" + (path->data() + nul + 1));
  failed_with(ENOENT);
  return nullptr;
}

ScopedDescriptor::~ScopedDescriptor() {
  if (number_ < 0) return;
  forget_descriptor(number_);
  close_private(number_);
}

}  // namespace skein
