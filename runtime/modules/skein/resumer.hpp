// A code reference that resumes a Suspension: an effect handler's $k, or the callback of an `await`.
#pragma once

#include "vm/exec/prompt.hpp"

namespace skein {

class Resumer : public Native {
 public:
  static void prepare();  // Once, before any is made.
  static Resumer& of(const Call& call) { return static_cast<Resumer&>(*call.code.routine); }

  Suspension suspension;
  bool has_resumed = false;  // If it is freed without having done so, the suspension is unwound.

 protected:
  explicit Resumer(Function resume) : Native(resume, Arguments::Copied) { transfers_control = true; }

 private:
  void dispose() override;
};

// Ends a native that `transfers_control`, having got rid of a suspension, if there is one: it gives nothing.
void close_suspension(Call& call, Suspension& suspension);

}  // namespace skein
