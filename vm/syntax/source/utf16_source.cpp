#include "vm/syntax/source/utf16_source.hpp"

#include <iconv.h>

#include <cstdint>

#include "vm/object/errors.hpp"

namespace skein {

namespace {

// Null if it is not UTF-16.
const char* encoding_of(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return "UTF-16";
  if (text.size() < 4) return nullptr;
  if (!text[0] && text[1] && !text[2] && text[3]) return "UTF-16BE";
  return text[0] && !text[1] && text[2] && !text[3] ? "UTF-16LE" : nullptr;
}

}  // namespace

std::optional<std::string> decode_utf16_source(std::string_view text) {
  const char* encoding = encoding_of(text);
  if (!encoding) return std::nullopt;
  std::string decoded(text.size() / 2 * 3, '\0');
  char *from = const_cast<char*>(text.data()), *to = decoded.data();
  std::size_t unread = text.size(), room = decoded.size();
  const iconv_t converter = ::iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) fail("This system cannot convert source in UTF-16");
  ::iconv(converter, &from, &unread, &to, &room);
  ::iconv_close(converter);
  if (unread > 1) fail("Malformed UTF-16 surrogate");  // An odd byte at the end is ignored.
  decoded.resize(decoded.size() - room);
  return decoded;
}

}  // namespace skein
