// Whether a file's subs keep state between calls: whether any writes, outside `local`, to a variable that outlasts it.
#pragma once

#include <unordered_set>

#include "vm/bytecode/body.hpp"

namespace skein {

class FileState {
 public:
  // Each of its subs, and last the file's own body.
  void add(const Body& body);
  bool is_kept() const { return is_kept_; }

 private:
  void note_writes(const Body& sub);
  void note_write(const Variable& capture);

  std::unordered_set<const void*> written_lexicals_, written_globs_, localized_globs_;  // Only compared.
  bool is_kept_ = false;
};

}  // namespace skein
