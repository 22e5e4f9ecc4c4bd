// Changing part of the string in a variable.
#include "vm/builtins/string_edit.hpp"

#include <cstring>

#include "vm/value/position_keeper.hpp"

namespace skein {

void replace_bytes(Scalar& variable, Ref<String> string, ByteRange range, std::string_view replacement) {
  release_for_editing(variable, *string);
  const std::size_t tail = string->size() - range.end();
  if (string->is_shared()) {
    StringBuilder copy(range.start + replacement.size() + tail, string->encoding());
    copy.append_raw(string->view().substr(0, range.start));
    copy.append_raw(replacement);
    copy.append_raw(string->view().substr(range.end()));
    return variable.set(copy.finish());
  }

  const PositionKeeper positions(*string, range.start, range.size);
  if (replacement.size() > range.size) {
    StringBuilder longer(std::move(string));
    longer.extend(replacement.size() - range.size);
    string = longer.finish();
    char* bytes = string->writable_data();
    std::memmove(bytes + range.start + replacement.size(), bytes + range.end(), tail);
  } else if (const std::size_t removed = range.size - replacement.size(); removed > 0) {
    // Whichever side is shorter moves, so that taking from either end is O(1).
    char* bytes = string->writable_data();
    if (range.start < tail) {
      std::memmove(bytes + removed, bytes, range.start);
      string->drop_front(removed);
    } else {
      std::memmove(bytes + range.end() - removed, bytes + range.end(), tail);
      string->set_size(string->size() - removed);
    }
  }
  replacement.copy(string->writable_data() + range.start, replacement.size());
  positions.restore(*string, replacement);
  variable.set(std::move(string));
}

}  // namespace skein
