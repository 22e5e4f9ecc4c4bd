// UTF-8. A malformed sequence is a lead byte and as many of the continuation bytes that it asks for as are there.
#include "runtime/modules/bundled/encode/utf8_codec.hpp"

#include "runtime/io/partial_character.hpp"
#include "vm/base/unicode.hpp"
#include "vm/base/utf8.hpp"

namespace skein::encode {

bool Utf8Codec::allows(std::uint64_t character) const {
  return rules_ == Rules::Lax || character < 0xD800 ||
         (character <= unicode::last_code_point && !unicode::is_surrogate(character) &&
          !unicode::is_noncharacter(character));
}

std::size_t Utf8Codec::encode(const String& text, Conversion& conversion) {
  if (!text.is_utf8() || rules_ == Rules::Lax) {
    in_pieces<4>(text.view(), [&](std::string_view piece) {
      if (text.is_utf8() || utf8::is_ascii(piece)) conversion.out += piece;
      else conversion.out += utf8::from_latin1(piece);
    });
    return text.size();
  }
  std::size_t at = 0;
  while (conversion.copy_ascii(text.view(), at)) {
    const std::size_t start = at;
    const std::uint64_t character = utf8::decode(text.view(), at);
    if (allows(character)) utf8::append(conversion.out, character);
    else if (conversion.unmappable(character, name(), "\xEF\xBF\xBD") == Conversion::Next::Stop) return start;
  }
  return at;
}

std::size_t Utf8Codec::decode(std::string_view bytes, Conversion& conversion) {
  const auto accepts = [this](std::string_view sequence) {
    std::size_t start = 0;
    return utf8::is_valid(sequence) && allows(utf8::decode(sequence, start));
  };
  std::size_t at = 0;
  while (conversion.copy_ascii(bytes, at)) {
    const std::size_t expected = utf8::is_continuation(bytes[at]) ? 1 : utf8::sequence_size(bytes[at]);
    std::size_t size = 1;
    while (size < expected && at + size < bytes.size() && utf8::is_continuation(bytes[at + size])) ++size;
    if (size < expected && at + size == bytes.size() && conversion.has(StopAtPartial) &&
        could_be_completed(bytes.substr(at), accepts))
      break;

    const std::string_view sequence = bytes.substr(at, size);
    if (accepts(sequence)) conversion.out += sequence;
    else if (conversion.malformed(sequence, name()) == Conversion::Next::Stop) break;
    at += size;
  }
  return at;
}

}  // namespace skein::encode
