// setlocale and localeconv.
#include "runtime/os/locale.hpp"

#include <langinfo.h>

#include <climits>

#include "runtime/modules/bundled/posix/posix.hpp"
#include "vm/object/hash.hpp"

namespace skein::posix {
namespace {

struct Convention {
  std::string_view name;
  nl_item item;
};

constexpr Convention texts[] = {
    {"decimal_point", DECIMAL_POINT},
    {"thousands_sep", THOUSANDS_SEP},
    {"grouping", GROUPING},
    {"int_curr_symbol", INT_CURR_SYMBOL},
    {"currency_symbol", CURRENCY_SYMBOL},
    {"mon_decimal_point", MON_DECIMAL_POINT},
    {"mon_thousands_sep", MON_THOUSANDS_SEP},
    {"mon_grouping", MON_GROUPING},
    {"positive_sign", POSITIVE_SIGN},
    {"negative_sign", NEGATIVE_SIGN},
};

constexpr Convention numbers[] = {
    {"int_frac_digits", INT_FRAC_DIGITS},
    {"frac_digits", FRAC_DIGITS},
    {"p_cs_precedes", P_CS_PRECEDES},
    {"p_sep_by_space", P_SEP_BY_SPACE},
    {"n_cs_precedes", N_CS_PRECEDES},
    {"n_sep_by_space", N_SEP_BY_SPACE},
    {"p_sign_posn", P_SIGN_POSN},
    {"n_sign_posn", N_SIGN_POSN},
    {"int_p_cs_precedes", INT_P_CS_PRECEDES},
    {"int_p_sep_by_space", INT_P_SEP_BY_SPACE},
    {"int_n_cs_precedes", INT_N_CS_PRECEDES},
    {"int_n_sep_by_space", INT_N_SEP_BY_SPACE},
    {"int_p_sign_posn", INT_P_SIGN_POSN},
    {"int_n_sign_posn", INT_N_SIGN_POSN},
};

// The C library has two ways to say that a locale leaves a number open.
bool is_specified(char number) { return number != CHAR_MAX && number != '\377'; }

// Only those that the locale specifies.
Value conventions() {
  const Ref<Hash> table = Hash::make();
  for (const auto& [name, item] : texts)
    if (const char* text = ::nl_langinfo_l(item, current_locale()); *text && is_specified(*text))
      table->slot(name) = locale_text(text);
  for (const auto& [name, item] : numbers)
    if (const char number = *::nl_langinfo_l(item, current_locale()); is_specified(number))
      table->slot(name) = static_cast<int>(number);
  return Value::reference(*table);
}

}  // namespace

void define_locale(Package& module) {
  module.define("setlocale", [](int category, std::optional<Ref<String>> name) {
    return name ? select_locale(category, (*name)->data()) : locale_name(category);
  });
  module.define("localeconv", [] { return conventions(); });
}

}  // namespace skein::posix
