// Denying classes of operation to the running machine. permissions.cpp has the one table of what is in each class.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/core/limits.hpp"

namespace skein {

class Code;

// What only some calls of a native do, and so is checked by the code that does it.
enum class Act : std::uint8_t { UsePath, StartProcess, UseForeignDescriptor, ChangeProcess, RunNativeCode };

// From now on. Modules can still be loaded from the folders that are in @INC at this moment.
void deny(Denied classes);
// Puts a check in front of a native that has just been defined, if the table lists it.
void guard_if_listed(Code& native);

bool is_permitted(Act act);
// Fails unless it is, with a message that names `operation` and the limit.
void require_permission(Act act, std::string_view operation);
// The script's own descriptors are the standard three and those of its handles; others may be the host's.
void require_own_descriptor(int number, std::string_view operation);
// The path by which `require` or `do` may read a file. Fails if it may not.
std::string permitted_source(const std::string& path);

}  // namespace skein
