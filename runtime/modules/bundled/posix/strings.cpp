// Numbers from text, collation, and multibyte characters, all in the runtime's locale.
#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <cwchar>

#include "runtime/modules/bundled/posix/posix.hpp"
#include "runtime/os/locale.hpp"
#include "runtime/os/system_call.hpp"

namespace skein::posix {
namespace {

// Gives the number and, in list context, how many bytes were left over.
template <class Parse>
void give_parsed(Call& call, const String& text, Parse parse) {
  char* end = const_cast<char*>(text.data());
  locale_t locale = current_locale();
  errno = 0;
  call.results.push(parse(text.data(), &end, locale));
  if (errno) failed_with(errno);
  if (call.wants_list()) call.results.push(std::strlen(end));
}

template <class Integer>
void give_integer(Call& call, const String& text, int base, Integer parse(const char*, char**, int, locale_t)) {
  give_parsed(call, text, [&](const char* start, char** end, locale_t locale) {
    const Integer number = parse(start, end, base, locale);
    return errno == EINVAL ? Value() : Value(number);
  });
  if (call.wants_list() && !call.results[0].is_defined()) call.results[1] = Value();
}

Value collation_key(const String& text) {
  std::string key(::strxfrm_l(nullptr, text.data(), 0, current_locale()), '\0');
  ::strxfrm_l(key.data(), text.data(), key.size() + 1, current_locale());
  return key;
}

struct ShiftStates : Object {
  std::mbstate_t measuring{}, decoding{}, encoding{};
};

ShiftStates& shift_states() { return thread_state().own<ShiftStates>(); }

// Gives the length of the first character, as mbrtowc(3) does. Undef starts the state afresh.
int decode_character(const Value& source, std::optional<std::size_t> most, std::mbstate_t& state, wchar_t& character) {
  if (!source.is_defined()) {
    state = {};
    return 0;
  }
  const Ref<String> bytes = downgraded(*to_string(source));
  if (!bytes) {
    failed_with(EINVAL);
    return -1;
  }
  const std::size_t size = std::min(most.value_or(bytes->size()), bytes->size());
  if (size == 0) return 0;
  const LocaleInUse locale;
  const auto length = static_cast<int>(std::mbrtowc(&character, bytes->data(), size, &state));
  if (length == -1) failed_with(errno);
  return length;
}

// Gives the length of the character's bytes. Undef as the target starts the state afresh.
int encode_character(Scalar& target, wchar_t character) {
  std::mbstate_t& state = shift_states().encoding;
  if (target.has(Referent::ReadOnly) && !target.value.is_defined()) {
    state = {};
    return 0;
  }
  std::array<char, MB_LEN_MAX> bytes;
  const int length = [&] {
    const LocaleInUse locale;
    return static_cast<int>(std::wcrtomb(bytes.data(), character, &state));
  }();
  if (length < 0) failed_with(EILSEQ);
  else target.set(std::string_view(bytes.data(), length));
  return length;
}

void define_multibyte_characters(Package& module) {
  module.define("MB_CUR_MAX", "", [] {
    const LocaleInUse locale;
    return MB_CUR_MAX;
  });
  module.define("mblen", [](const Value& source, std::optional<std::size_t> most) {
    wchar_t character = 0;
    return decode_character(source, most, shift_states().measuring, character);
  });
  module.define("mbtowc", [](Scalar& target, const Value& source, std::optional<std::size_t> most) {
    wchar_t character = 0;
    const int length = decode_character(source, most, shift_states().decoding, character);
    if (length >= 0 && source.is_defined() && !target.has(Referent::ReadOnly)) target.set(Value(character));
    return length;
  });
  module.define("wctomb", [](Scalar& target, int character) { return encode_character(target, character); });
}

}  // namespace

void define_strings(Package& module) {
  module.define("strtod", [](Call& call, const Ref<String>& text) { give_parsed(call, *text, ::strtod_l); });
  module.define("strtold", [](Call& call, const Ref<String>& text) {
    give_parsed(call, *text, [](auto... arguments) { return static_cast<double>(::strtold_l(arguments...)); });
  });
  module.define("strtol", [](Call& call, const Ref<String>& text, std::optional<int> base) {
    give_integer(call, *text, base.value_or(0), ::strtol_l);
  });
  module.define("strtoul", [](Call& call, const Ref<String>& text, std::optional<int> base) {
    give_integer(call, *text, base.value_or(0), ::strtoul_l);
  });
  module.define("strcoll", [](const Ref<String>& left, const Ref<String>& right) {
    return ::strcoll_l(left->data(), right->data(), current_locale());
  });
  module.define("strxfrm", [](const Ref<String>& text) { return collation_key(*text); });
  define_multibyte_characters(module);
}

}  // namespace skein::posix
