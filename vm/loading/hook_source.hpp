// The text that an @INC hook gives, read a line at a time.
#pragma once

#include "vm/loading/source_stage.hpp"

namespace skein {

class HookSource final : public SourceStage {
 public:
  // The handle and the filter may be undef. The filter edits each line in $_, or makes it if there is no handle.
  HookSource(std::string prefix, Value handle, Value filter, Value state)
      : SourceStage(std::move(prefix)),
        handle_(std::move(handle)),
        filter_(std::move(filter)),
        state_(std::move(state)) {}

  // Enough to tell the encoding by: a line, or everything if that looks like UTF-16.
  std::string read_start();
  bool open_rest(Glob& data, Encoding encoding) override;

 private:
  bool produce(std::string& out) override;
  Io* io() const;
  Value next_line();

  const Value handle_, filter_, state_;
};

}  // namespace skein
