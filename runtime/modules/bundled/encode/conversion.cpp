// What all encodings share: the handling of the source variable and of bad input.
#include "runtime/modules/bundled/encode/conversion.hpp"

#include <algorithm>

#include "vm/base/ascii.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/text/long_text.hpp"

namespace skein::encode {
namespace {

Ref<String> octets_of(const Value& value) {
  Ref<String> string = to_string(value);
  if (string->is_utf8() && !(string = downgraded(*string))) fail("Wide character");
  return string;
}

std::string escaped(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string text;
  for (const unsigned char byte : bytes) text += {'\\', 'x', digits[byte >> 4], digits[byte & 15]};
  return text;
}

}  // namespace

bool Conversion::copy_ascii(std::string_view bytes, std::size_t& at) {
  constexpr std::size_t longest_run = 4096;
  for (;;) {
    const std::size_t start = at, end = std::min(bytes.size(), at + longest_run);
    while (at < end && !(bytes[at] & 0x80)) ++at;
    out += bytes.substr(start, at - start);
    pace.step(2 + (at - start) / 8);
    if (at < end || at == bytes.size()) return at < bytes.size();
  }
}

Conversion::Conversion(const Value& check) {
  if (check.is_reference()) {
    handler_ = to_code(check);
    flags_ = PerlEscapes | LeaveSource;
  } else if (truth(check)) {
    flags_ = static_cast<unsigned>(to_int(check));
  }
}

void Conversion::report(const std::string& problem) const {
  if (has(DieOnError)) fail(problem);
  if (has(WarnOnError) && has(OnlyPragmaWarnings)) warn(Warning::Utf8, problem);
  else if (has(WarnOnError)) warn(problem);
}

Conversion::Next Conversion::unmappable(std::uint64_t character, std::string_view encoding,
                                        std::string_view substitute) {
  const std::string escape = "\\x{" + hex_digits(character, 4) + "}";
  report('"' + escape + "\" does not map to " + std::string(encoding));
  if (has(ReturnOnError)) return Next::Stop;
  if (handler_) out += octets_of(call_scalar(*handler_, {character}))->view();
  else if (has(PerlEscapes)) out += escape;
  else if (has(HtmlEscapes)) out += "&#" + std::to_string(character) + ";";
  else if (has(XmlEscapes)) out += "&#x" + hex_digits(character) + ";";
  else out += substitute;
  return Next::GoOn;
}

Conversion::Next Conversion::malformed(std::string_view bytes, std::string_view encoding) {
  report(std::string(encoding) + " \"" + escaped(bytes) + "\" does not map to Unicode");
  if (has(ReturnOnError)) return Next::Stop;
  if (handler_) {
    List numbers;
    for (const unsigned char byte : bytes) numbers.push(byte);
    out += to_utf8(call_scalar(*handler_, numbers));
  } else if (has(PerlEscapes | HtmlEscapes | XmlEscapes)) {
    out += escaped(bytes);
  } else {
    utf8::append(out, replacement_character);
  }
  return Next::GoOn;
}

Value encode_with(Codec& codec, Scalar& source, const Value& check) {
  const Value value = source.get();
  if (!value.is_defined()) return {};
  Conversion conversion(check);
  const Ref<String> text = to_string(value);
  conversion.out.reserve(text->size());
  const std::size_t used = codec.encode(*text, conversion);
  if (conversion.consumes_source()) source.set(TextView{text->view().substr(used), text->encoding()});
  return copy_long({conversion.out});
}

Value decode_with(Codec& codec, Scalar& source, const Value& check) {
  const Value value = source.get();
  if (!value.is_defined()) return {};
  Conversion conversion(check);
  const Ref<String> bytes = octets_of(value);
  conversion.out.reserve(bytes->size());
  const std::size_t used = codec.decode(bytes->view(), conversion);
  if (conversion.consumes_source()) source.set(bytes->view().substr(used));
  return copy_long({conversion.out, Encoding::Utf8});
}

}  // namespace skein::encode
