// The builtins that turn values into strings and back: chr, ord, sprintf, pack, unpack and crypt.
#include "vm/builtins/text_builtins.hpp"

#include <crypt.h>

#include "vm/base/shared_library.hpp"
#include "vm/base/utf8.hpp"
#include "vm/builtins/collation.hpp"
#include "vm/characters/characters.hpp"
#include "vm/characters/common_strings.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/semantics/pack.hpp"
#include "vm/semantics/sprintf.hpp"

namespace skein {
namespace {

constexpr std::uint64_t replacement_character = 0xFFFD;

Ref<String> character_for(const Value& value) {
  if (value.is_int() && value.as_uint() <= 0xFF) return CommonStrings::get().byte(static_cast<char>(value.as_int()));
  const Value number = to_number(value);
  if (!is_finite(number)) fail("Cannot chr " + to_utf8(number));
  std::uint64_t character = number.is_int() ? number.as_uint() : number_to_uint(number);
  const bool is_negative = number_to_double(number) < 0;
  std::array<char, utf8::max_sequence> bytes{static_cast<char>(character)};
  if ((character <= 0xFF && !is_negative) || uses_bytes()) return String::make({bytes.data(), 1});
  if (is_negative) {
    warn(Warning::Utf8, "Invalid negative number (" + to_utf8(value.is_reference() ? number : value) + ") in chr");
    character = replacement_character;
  }
  return String::make({bytes.data(), utf8::encode(checked_code_point(character), bytes.data())}, Encoding::Utf8);
}

std::uint64_t first_character(TextView text) {
  if (text.bytes.empty()) return 0;
  const auto first = static_cast<unsigned char>(text.bytes.front());
  std::size_t at = 0;
  return first < 0x80 || visible_encoding(text.encoding) == Encoding::Bytes ? first : utf8::decode(text.bytes, at);
}

struct Libcrypt : Object {
  SharedLibrary library{"libcrypt.so.1", "libcrypt.so.2"};
  SKEIN_IMPORT(library, crypt_r);
  crypt_data scratch{};
};

Value hash_password(const Value& password, const Value& salt) {
  const Ref<String> password_bytes = to_bytes(password), salt_bytes = to_string(salt);
  auto& libcrypt = machine().state<Libcrypt>();
  const char* hash = libcrypt.crypt_r(password_bytes->data(), salt_bytes->data(), &libcrypt.scratch);
  return hash ? Value(hash) : Value();
}

void format_arguments(Call& call) {
  constexpr std::size_t usual_size = 35;
  StringBuilder out(usual_size);
  format_into(out, call.arguments);
  call.give(out.finish());
}

}  // namespace

void install_text_builtins() {
  install_case_builtins();
  install_collation_builtins();
  install_formline();
  install_substring_builtins();
  install_vec_builtins();

  Package builtins = Package::builtins();
  builtins.define_native("chr", [](Call& call) { call.give(character_for(call[0])); });
  builtins.define_native("ord", [](Call& call) { call.give(first_character(Text(call[0]))); });
  builtins.define_native("crypt", [](Call& call) { call.give(hash_password(call[0], call[1])); });
  // As in perl, it prepares nothing and only says whether there is anything to study.
  builtins.define_native("study", [](Call& call) { call.give(!Text(call[0]).bytes().empty()); });
  builtins.define_native("sprintf", format_arguments);
  builtins.define_native("sprintf%n", format_arguments, Native::Arguments::Aliased);
  builtins.define_native("pack", [](Call& call) { call.give(pack(*to_string(call[0]), call.arguments.subspan(1))); });
  builtins.define_native("unpack", [](Call& call) {
    const Ref<String> pack_template = to_string(call[0]);
    call.results =
        unpack(*pack_template, *to_string(call[1]), call.want == Want::Scalar ? Unpacked::FirstOnly : Unpacked::All);
  });
}

}  // namespace skein
