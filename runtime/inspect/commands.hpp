// What the inspector can be asked. docs/inspecting.md has the requests and their replies.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "scheduler/core/scheduler.hpp"

namespace skein::inspect {

// To destroy one abandons it.
class Command {
 public:
  virtual ~Command() = default;
  virtual std::optional<std::string> reply() = 0;  // Nothing until it has one. It runs no Perl.
};

// A reply that begins with this is a message for the user.
constexpr std::string_view refusal = "!";

std::unique_ptr<Command> start_command(Scheduler& scheduler, std::string_view request);

}  // namespace skein::inspect
