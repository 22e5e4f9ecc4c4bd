// %{^HOOK}, whose subs hear of each `require`.
#pragma once

#include "vm/object/glob.hpp"
#include "vm/object/list.hpp"

namespace skein {

void attach_hook_table(Glob& glob);  // If it is that one's.

// What is to be called when one file has loaded, or has failed to.
class RequireHooks {
 public:
  bool begin(Value& name);  // Calls require__before. True if there is one, which may have changed the name.
  void finish();

 private:
  Value name_;
  List pending_;  // The last is called first.
};

}  // namespace skein
