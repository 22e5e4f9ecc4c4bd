// The legacy encodings. Each is converted a character at a time, so that Encode's rules for bad input apply; one with
// a byte to a character asks iconv for its whole table at the start.
#include "runtime/modules/encode/charsets.hpp"

#include <iconv.h>

#include <cerrno>
#include <memory>
#include <unordered_map>

#include "runtime/modules/registry.hpp"
#include "vm/exec/call.hpp"
#include "vm/exec/errors.hpp"
#include "vm/exec/machine.hpp"
#include "vm/value/convert.hpp"
#include "vm/value/unicode.hpp"
#include "vm/value/utf8.hpp"

namespace skein {
namespace encode {
namespace {

enum class Form : std::uint8_t {
  Empty,
  Controls,
  Ascii,
  Latin1,
  SingleByte,
  MultiByte,      // ASCII, and longer sequences that start with a high byte.
  RawDoubleByte,  // The two-byte sequences of an EUC encoding, with their high bits cleared.
  Missing,
};

struct Charset {
  CharsetModule module;
  const char* name;
  Form form;
  const char* iconv_name;
};

constexpr Charset charsets[] = {
#define CHARSET(module, name, form, iconv_name) {CharsetModule::module, name, Form::form, iconv_name},
#include "runtime/modules/encode/charsets.def"
#undef CHARSET
};

[[noreturn]] void fail_missing(const Charset& charset) {
  fail(std::string("The encoding ") + charset.name + " is not supported, as this system's iconv does not have it");
}

enum class Outcome : std::uint8_t { Converted, Invalid, Incomplete };

class Iconv {
 public:
  Iconv(const char* to, const char* from, const Charset& charset) : handle_(iconv_open(to, from)) {
    if (std::bit_cast<std::intptr_t>(handle_) == -1) fail_missing(charset);
  }
  ~Iconv() { iconv_close(handle_); }
  Iconv(const Iconv&) = delete;
  Iconv& operator=(const Iconv&) = delete;

  // Converts one character, and appends it if that works.
  Outcome convert(std::string_view character, std::string& out) {
    std::array<char, 16> buffer;
    char *source = const_cast<char*>(character.data()), *target = buffer.data();
    std::size_t source_left = character.size(), target_left = buffer.size();
    const bool failed = iconv(handle_, &source, &source_left, &target, &target_left) != 0;
    const bool is_incomplete = failed && errno == EINVAL;
    iconv(handle_, nullptr, nullptr, &target, &target_left);  // Some hold a letter back, in case an accent follows.
    if (failed || target == buffer.data()) return is_incomplete ? Outcome::Incomplete : Outcome::Invalid;
    out.append(buffer.data(), target);
    return Outcome::Converted;
  }

 private:
  iconv_t handle_;
};

class CharsetCodec : public Codec {
 public:
  explicit CharsetCodec(const Charset& charset) : name_(charset.name) {}

  std::size_t encode(const String& text, Conversion& conversion) final {
    std::size_t at = 0;
    while (has_ascii_ ? copy_ascii(text.view(), at, conversion.out) : at < text.size()) {
      const std::size_t start = at;
      const std::uint64_t character = next_character(text, at);
      if (encode_one(character, conversion.out)) continue;
      std::string substitute;
      if (!encode_one('?', substitute)) substitute = "?";
      if (conversion.unmappable(character, name_, substitute) == Conversion::Next::Stop) return start;
    }
    return at;
  }

  std::size_t decode(std::string_view bytes, Conversion& conversion) final {
    std::size_t at = 0;
    while (has_ascii_ ? copy_ascii(bytes, at, conversion.out) : at < bytes.size()) {
      std::size_t size = 0;
      Outcome outcome = Outcome::Incomplete;
      while (outcome == Outcome::Incomplete) {
        if (at + ++size > bytes.size()) return at;
        outcome = decode_one(bytes.substr(at, size), conversion.out);
      }
      if (outcome == Outcome::Invalid && conversion.malformed(bytes.substr(at, 1), name_) == Conversion::Next::Stop)
        break;
      at += outcome == Outcome::Invalid ? 1 : size;
    }
    return at;
  }

 protected:
  virtual bool encode_one(std::uint64_t character, std::string& out) = 0;
  virtual Outcome decode_one(std::string_view sequence, std::string& out) = 0;

  bool has_ascii_ = true;  // ASCII stands for itself.

 private:
  std::string_view name_;
};

class SingleByteCodec final : public CharsetCodec {
 public:
  explicit SingleByteCodec(const Charset& charset) : CharsetCodec(charset) {
    std::optional<Iconv> decoder;
    if (charset.form == Form::SingleByte) decoder.emplace("UTF-8", charset.iconv_name, charset);
    const unsigned own_limit = charset.form == Form::Latin1     ? 0x100
                               : charset.form == Form::Ascii    ? 0x80
                               : charset.form == Form::Controls ? 0x20
                                                                : 0;
    for (unsigned code = 0; code < characters_.size(); ++code) {
      const auto byte = static_cast<char>(code);
      std::string& character = characters_[code];
      if (decoder) decoder->convert({&byte, 1}, character);
      else if (code < own_limit) utf8::append(character, code);
      std::size_t at = 0;
      if (!character.empty()) bytes_.emplace(utf8::decode(character, at), byte);
      if (code < 0x80 && character != std::string_view(&byte, 1)) has_ascii_ = false;
    }
  }

 private:
  bool encode_one(std::uint64_t character, std::string& out) override {
    const auto found = bytes_.find(character);
    if (found != bytes_.end()) out += found->second;
    return found != bytes_.end();
  }

  Outcome decode_one(std::string_view sequence, std::string& out) override {
    const std::string& character = characters_[static_cast<unsigned char>(sequence.front())];
    out += character;
    return character.empty() ? Outcome::Invalid : Outcome::Converted;
  }

  std::array<std::string, 256> characters_;  // In UTF-8. Empty for a byte that has no meaning.
  std::unordered_map<std::uint64_t, char> bytes_;
};

class MultiByteCodec final : public CharsetCodec {
 public:
  explicit MultiByteCodec(const Charset& charset)
      : CharsetCodec(charset),
        is_raw_(charset.form == Form::RawDoubleByte),
        encoder_(charset.iconv_name, "UTF-8", charset),
        decoder_("UTF-8", charset.iconv_name, charset) {
    has_ascii_ = !is_raw_;
  }

 private:
  static std::string with_high_bits_flipped(std::string_view pair) {
    return {static_cast<char>(pair[0] ^ 0x80), static_cast<char>(pair[1] ^ 0x80)};
  }
  static bool is_raw_pair(std::string_view pair) {
    return pair[0] > ' ' && pair[0] <= '~' && pair[1] > ' ' && pair[1] <= '~';
  }

  bool encode_one(std::uint64_t character, std::string& out) override {
    std::string source, bytes;
    utf8::append(source, character);
    if (encoder_.convert(source, bytes) != Outcome::Converted) return false;
    if (is_raw_ && (bytes.size() != 2 || !is_raw_pair(bytes = with_high_bits_flipped(bytes)))) return false;
    out += bytes;
    return true;
  }

  Outcome decode_one(std::string_view sequence, std::string& out) override {
    if (!is_raw_) return decoder_.convert(sequence, out);
    if (sequence.size() < 2) return Outcome::Incomplete;
    return is_raw_pair(sequence) ? decoder_.convert(with_high_bits_flipped(sequence), out) : Outcome::Invalid;
  }

  bool is_raw_;
  Iconv encoder_, decoder_;
};

struct OpenCodecs : Object {
  std::array<std::unique_ptr<Codec>, std::size(charsets)> by_index;
};

// An object is a reference to its index in the table, which survives being copied by Storable.
std::size_t index_of(const Value& object) {
  const std::uint64_t index = object.is(Tag::ScalarRef) ? to_uint(object.as<Scalar>().get()) : std::size(charsets);
  if (index >= std::size(charsets)) fail("Not an XS version of Encode");
  return index;
}

}  // namespace

void define_charsets(CharsetModule module) {
  for (std::size_t index = 0; index < std::size(charsets); ++index) {
    if (charsets[index].module != module) continue;
    const Ref<Scalar> object = Scalar::make(index);
    bless(*object, machine().stash("Encode::XS"));
    call_scalar(*to_code("Encode::define_encoding"), {Value::reference(*object), charsets[index].name});
  }
}

std::string_view charset_name(const Value& object) { return charsets[index_of(object)].name; }

Codec& charset_codec(const Value& object) {
  const std::size_t index = index_of(object);
  std::unique_ptr<Codec>& codec = machine().state<OpenCodecs>().by_index[index];
  if (codec) return *codec;
  const Charset& charset = charsets[index];
  if (charset.form == Form::Missing) fail_missing(charset);
  if (charset.form >= Form::MultiByte) codec = std::make_unique<MultiByteCodec>(charset);
  else codec = std::make_unique<SingleByteCodec>(charset);
  return *codec;
}

}  // namespace encode

void boot_encode_byte() { define_charsets(encode::CharsetModule::Byte); }
void boot_encode_cn() { define_charsets(encode::CharsetModule::CN); }
void boot_encode_ebcdic() { define_charsets(encode::CharsetModule::EBCDIC); }
void boot_encode_jp() { define_charsets(encode::CharsetModule::JP); }
void boot_encode_kr() { define_charsets(encode::CharsetModule::KR); }
void boot_encode_symbol() { define_charsets(encode::CharsetModule::Symbol); }
void boot_encode_tw() { define_charsets(encode::CharsetModule::TW); }

}  // namespace skein
