// The legacy encodings. Each is converted a character at a time, so that Encode's rules for bad input apply; one with
// a byte to a character asks the library for its whole table at the start.
#include "runtime/modules/bundled/encode/charsets.hpp"

#define U_SHOW_CPLUSPLUS_API 0
#define U_SHOW_CPLUSPLUS_HEADER_API 0
#include <iconv.h>
#include <unicode/ucnv.h>

#include <cerrno>
#include <memory>
#include <unordered_map>

#include "runtime/files/file_system.hpp"
#include "runtime/modules/bundled/encode/corrections.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/base/shared_library.hpp"
#include "vm/base/unicode.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/text/next_character.hpp"

namespace skein {
namespace encode {
namespace {

enum class Form : std::uint8_t {
  Empty,
  Controls,
  Ascii,
  Latin1,
  SingleByte,
  IcuSingleByte,
  MultiByte,    // ASCII, and longer sequences that start with a high byte.
  EucJapanese,  // The same, but it also reads what JIS X 0213 has added.
  IcuMultiByte,
  HongKong,       // The same, but it also writes the characters that later editions moved out of the private-use area.
  RawDoubleByte,  // The two-byte sequences of an EUC encoding, with their high bits cleared.
  RawThirdSet,    // The same for those that follow the byte 0x8F.
  RawIsoIr165,    // The pairs that follow that set's escape sequence in ISO 2022.
  Missing,
};

struct Charset {
  CharsetModule module;
  const char* name;
  Form form;
  const char* library_name;
};

constexpr Charset charsets[] = {
#define CHARSET(module, name, form, library_name) {CharsetModule::module, name, Form::form, library_name},
#include "runtime/modules/bundled/encode/charsets.def"
#undef CHARSET
};

struct TableRow {
  std::string_view name;
  unsigned first_byte;
  std::u16string_view characters;
};

constexpr TableRow table_rows[] = {
#define CHARACTERS(name, first_byte, characters) {name, first_byte, characters},
#include "runtime/modules/bundled/encode/charset_tables.def"
#undef CHARACTERS
};

[[noreturn]] void fail_missing(const Charset& charset) {
  fail(std::string("The encoding ") + charset.name + " is not supported, as no library on this system has it");
}

struct IcuConverters : Object {
  SharedLibrary library{"libicuuc.so." U_ICU_VERSION_SHORT};
  SKEIN_IMPORT(library, UCNV_FROM_U_CALLBACK_STOP);
  SKEIN_IMPORT(library, UCNV_TO_U_CALLBACK_STOP);
  SKEIN_IMPORT(library, ucnv_close);
  SKEIN_IMPORT(library, ucnv_convert);
  SKEIN_IMPORT(library, ucnv_fromAlgorithmic);
  SKEIN_IMPORT(library, ucnv_open);
  SKEIN_IMPORT(library, ucnv_setFallback);
  SKEIN_IMPORT(library, ucnv_setFromUCallBack);
  SKEIN_IMPORT(library, ucnv_setToUCallBack);
  SKEIN_IMPORT(library, ucnv_toAlgorithmic);
};

// In UTF-8; empty if the byte has no meaning.
std::string decoded_by_icu(const Charset& charset, char byte) {
  std::array<char, 8> buffer;
  UErrorCode status = U_ZERO_ERROR;
  const std::int32_t size = machine().state<IcuConverters>().ucnv_convert("UTF-8", charset.library_name, buffer.data(),
                                                                          buffer.size(), &byte, 1, &status);
  if (U_FAILURE(status)) fail_missing(charset);
  const std::string character(buffer.data(), static_cast<std::size_t>(size));
  return character == "\uFFFD" || (character == "\x1A" && byte != '\x1A') ? "" : character;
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
  explicit CharsetCodec(const Charset& charset) : corrections_(charset.name), name_(charset.name) {
    has_ascii_ = !corrections_.touches_ascii();
  }

  std::size_t encode(const String& text, Conversion& conversion) final {
    std::size_t at = 0;
    while (has_ascii_ ? conversion.copy_ascii(text.view(), at) : at < text.size()) {
      const std::size_t start = at;
      const std::uint64_t character = next_character(text.text(), at);
      if (encode_corrected(character, conversion.out)) continue;
      std::string substitute;
      if (!encode_one('?', substitute)) substitute = "?";
      if (conversion.unmappable(character, name_, substitute) == Conversion::Next::Stop) return start;
    }
    return at;
  }

  std::size_t decode(std::string_view bytes, Conversion& conversion) final {
    std::size_t at = 0;
    while (has_ascii_ ? conversion.copy_ascii(bytes, at) : at < bytes.size()) {
      std::size_t size = 0;
      Outcome outcome = Outcome::Incomplete;
      while (outcome == Outcome::Incomplete) {
        if (at + ++size > bytes.size()) return at;
        outcome = decode_corrected(bytes.substr(at, size), conversion.out);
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
  bool encode_corrected(std::uint64_t character, std::string& out) {
    const auto found = corrections_.encoded.find(character);
    if (found == corrections_.encoded.end()) return encode_one(character, out);
    out += found->second;
    return !found->second.empty();
  }

  Outcome decode_corrected(std::string_view sequence, std::string& out) {
    const auto found = corrections_.decoded.find(std::string(sequence));
    if (found == corrections_.decoded.end()) return decode_one(sequence, out);
    out += found->second;
    return found->second.empty() ? Outcome::Invalid : Outcome::Converted;
  }

  const Corrections corrections_;
  std::string_view name_;
};

class SingleByteCodec final : public CharsetCodec {
 public:
  explicit SingleByteCodec(const Charset& charset) : CharsetCodec(charset) {
    std::optional<Iconv> decoder;
    if (charset.form == Form::SingleByte) decoder.emplace("UTF-8", charset.library_name, charset);
    const unsigned own_limit = charset.form == Form::Latin1     ? 0x100
                               : charset.form == Form::Ascii    ? 0x80
                               : charset.form == Form::Controls ? 0x20
                                                                : 0;
    for (unsigned code = 0; code < characters_.size(); ++code) {
      const auto byte = static_cast<char>(code);
      std::string& character = characters_[code];
      if (decoder) decoder->convert({&byte, 1}, character);
      else if (charset.form == Form::IcuSingleByte) character = decoded_by_icu(charset, byte);
      else if (code < own_limit) utf8::append(character, code);
    }
    apply_rows(charset.library_name);
    apply_rows(charset.name);
    index_characters();
  }

 private:
  void apply_rows(std::string_view name) {
    for (const TableRow& row : table_rows) {
      if (row.name != name) continue;
      unsigned code = row.first_byte;
      for (const char16_t character : row.characters) utf8::append(characters_[code++] = "", character);
    }
  }

  void index_characters() {
    for (unsigned code = 0; code < characters_.size(); ++code) {
      const auto byte = static_cast<char>(code);
      const std::string& character = characters_[code];
      std::size_t at = 0;
      if (!character.empty()) bytes_.emplace(utf8::decode(character, at), byte);
      if (code < 0x80 && character != std::string_view(&byte, 1)) has_ascii_ = false;
    }
  }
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
        encoder_(charset.library_name, "UTF-8", charset),
        decoder_("UTF-8", charset.library_name, charset) {
    if (charset.form == Form::EucJapanese) second_decoder_.emplace("UTF-8", "EUC-JISX0213", charset);
  }

 private:
  // iconv lets the upper control characters through some of these encodings, which Encode does not.
  static bool is_upper_control(std::uint64_t character) { return character >= 0x80 && character < 0xA0; }

  bool encode_one(std::uint64_t character, std::string& out) override {
    std::string source;
    utf8::append(source, character);
    return !is_upper_control(character) && encoder_.convert(source, out) == Outcome::Converted;
  }

  Outcome decode_one(std::string_view sequence, std::string& out) override {
    std::size_t at = out.size();
    const std::size_t start = at;
    Outcome outcome = decoder_.convert(sequence, out);
    if (outcome == Outcome::Invalid && second_decoder_) outcome = second_decoder_->convert(sequence, out);
    if (outcome != Outcome::Converted || !is_upper_control(utf8::decode(out, at))) return outcome;
    out.resize(start);
    return Outcome::Invalid;
  }

  Iconv encoder_, decoder_;
  std::optional<Iconv> second_decoder_;
};

// ICU has Microsoft's own tables, with their private-use ranges and their nearest matches.
class IcuCodec final : public CharsetCodec {
 public:
  explicit IcuCodec(const Charset& charset) : CharsetCodec(charset) {
    UErrorCode status = U_ZERO_ERROR;
    converter_.reset(icu().ucnv_open(charset.library_name, &status));
    if (U_FAILURE(status)) fail_missing(charset);
    if (charset.form == Form::HongKong) supplementary_encoder_.emplace("BIG5-HKSCS", "UTF-8", charset);
    icu().ucnv_setFallback(converter_.get(), true);
    icu().ucnv_setFromUCallBack(converter_.get(), icu().UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    icu().ucnv_setToUCallBack(converter_.get(), icu().UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  }

 private:
  using Buffer = std::array<char, 16>;
  static const IcuConverters& icu() { return machine().state<IcuConverters>(); }

  bool encode_one(std::uint64_t character, std::string& out) override {
    if (character > unicode::last_code_point || unicode::is_surrogate(character)) return false;
    std::string source;
    utf8::append(source, character);
    if (character > 0xFFFF && supplementary_encoder_)
      return supplementary_encoder_->convert(source, out) == Outcome::Converted;
    Buffer buffer;
    UErrorCode status = U_ZERO_ERROR;
    const std::int32_t size = icu().ucnv_fromAlgorithmic(converter_.get(), UCNV_UTF8, buffer.data(), buffer.size(),
                                                         source.data(), static_cast<int>(source.size()), &status);
    if (U_SUCCESS(status)) out.append(buffer.data(), size);
    return U_SUCCESS(status) && size > 0;
  }

  Outcome decode_one(std::string_view sequence, std::string& out) override {
    Buffer buffer;
    UErrorCode status = U_ZERO_ERROR;
    const std::int32_t size = icu().ucnv_toAlgorithmic(UCNV_UTF8, converter_.get(), buffer.data(), buffer.size(),
                                                       sequence.data(), static_cast<int>(sequence.size()), &status);
    if (U_FAILURE(status)) return status == U_TRUNCATED_CHAR_FOUND ? Outcome::Incomplete : Outcome::Invalid;
    out.append(buffer.data(), size);
    return Outcome::Converted;
  }

  std::unique_ptr<UConverter, void (*)(UConverter*)> converter_{nullptr, icu().ucnv_close};
  std::optional<Iconv> supplementary_encoder_;
};

// A set of 94 by 94 characters by itself, which iconv knows only as a part of some other encoding.
class RawCodec final : public CharsetCodec {
 public:
  explicit RawCodec(const Charset& charset)
      : CharsetCodec(charset), form_(charset.form), decoder_("UTF-8", charset.library_name, charset) {
    has_ascii_ = false;
  }

 private:
  static constexpr char first_byte = '!', last_byte = '~';

  void index_characters() {
    for (char row = first_byte; row <= last_byte; ++row) {
      for (char cell = first_byte; cell <= last_byte; ++cell) {
        const std::string pair{row, cell};
        std::string character;
        std::size_t at = 0;
        if (decode_one(pair, character) == Outcome::Converted) pairs_.emplace(utf8::decode(character, at), pair);
      }
    }
  }

  bool encode_one(std::uint64_t character, std::string& out) override {
    if (pairs_.empty()) index_characters();
    const auto found = pairs_.find(character);
    if (found != pairs_.end()) out += found->second;
    return found != pairs_.end();
  }

  Outcome decode_one(std::string_view sequence, std::string& out) override {
    if (sequence.back() < first_byte || sequence.back() > last_byte) return Outcome::Invalid;
    if (sequence.size() < 2) return Outcome::Incomplete;
    std::string embedded = form_ == Form::RawThirdSet ? "\x8F" : form_ == Form::RawIsoIr165 ? "\x1B$)E\x0E" : "";
    for (const char byte : sequence) embedded += form_ == Form::RawIsoIr165 ? byte : static_cast<char>(byte | 0x80);
    return decoder_.convert(embedded, out) == Outcome::Converted ? Outcome::Converted : Outcome::Invalid;
  }

  Form form_;
  Iconv decoder_;
  std::unordered_map<std::uint64_t, std::string> pairs_;  // Made on first use.
};

class MissingCodec final : public Codec {
 public:
  explicit MissingCodec(const Charset& charset) : charset_(charset) {}

  std::size_t encode(const String& /*text*/, Conversion& /*conversion*/) override { fail_missing(charset_); }
  std::size_t decode(std::string_view /*bytes*/, Conversion& /*conversion*/) override { fail_missing(charset_); }

 private:
  const Charset& charset_;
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
    before_changing_root([index] { attempt([&] { charset_codec(Value::reference(*Scalar::make(index))); }); });
  }
}

std::string_view charset_name(const Value& object) { return charsets[index_of(object)].name; }

Codec& charset_codec(const Value& object) {
  const std::size_t index = index_of(object);
  std::unique_ptr<Codec>& codec = machine().state<OpenCodecs>().by_index[index];
  if (codec) return *codec;
  const Charset& charset = charsets[index];
  if (charset.form == Form::Missing) codec = std::make_unique<MissingCodec>(charset);
  else if (charset.form >= Form::RawDoubleByte) codec = std::make_unique<RawCodec>(charset);
  else if (charset.form >= Form::IcuMultiByte) codec = std::make_unique<IcuCodec>(charset);
  else if (charset.form >= Form::MultiByte) codec = std::make_unique<MultiByteCodec>(charset);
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
