#include "vm/text/edited_string.hpp"

#include <cstring>

#include "vm/text/position_keeper.hpp"

namespace skein {
namespace {

// Both leave the bytes of the range to be filled in.

Ref<String> widened(Ref<String> string, ByteRange range, std::size_t added) {
  const std::size_t tail = string->size() - range.end();
  StringBuilder longer(std::move(string));
  if (range.start < tail) {
    char* bytes = longer.extend_front(added);
    std::memmove(bytes, bytes + added, range.start);
  } else {
    char* old_end = longer.extend(added);
    std::memmove(old_end - tail + added, old_end - tail, tail);
  }
  return longer.finish();
}

void narrow(String& string, ByteRange range, std::size_t removed) {
  const std::size_t tail = string.size() - range.end();
  char* bytes = string.writable_data();
  if (range.start < tail) {
    std::memmove(bytes + removed, bytes, range.start);
    string.drop_front(removed);
  } else {
    std::memmove(bytes + range.end() - removed, bytes + range.end(), tail);
    string.set_size(string.size() - removed);
  }
}

}  // namespace

Ref<String> edited(Ref<String> string, ByteRange range, std::string_view replacement) {
  const std::size_t size = string->size() - range.size + replacement.size();
  if (string->is_shared() || (size < string->size() && string->is_too_large_for(size))) {
    StringBuilder copy(size, string->encoding());
    copy.append_raw(string->view().substr(0, range.start));
    copy.append_raw(replacement);
    copy.append_raw(string->view().substr(range.end()));
    return copy.finish();
  }
  const PositionKeeper positions(*string, range.start, range.size);
  if (replacement.size() > range.size) string = widened(std::move(string), range, replacement.size() - range.size);
  else if (replacement.size() < range.size) narrow(*string, range, range.size - replacement.size());
  replacement.copy(string->writable_data() + range.start, replacement.size());
  positions.restore(*string, replacement);
  return string;
}

Ref<String> prepended(Ref<String> string, Ref<String> prefix) {
  if (prefix->is_utf8() && !string->is_utf8()) string = upgraded(*string);
  if (string->is_utf8()) prefix = upgraded(*prefix);
  return edited(std::move(string), {}, prefix->view());
}

}  // namespace skein
