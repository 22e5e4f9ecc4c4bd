// The compiled half of I18N::Langinfo.
#include <langinfo.h>

#include <algorithm>

#include "runtime/modules/constants.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/os/locale.hpp"
#include "runtime/os/system_call.hpp"

namespace skein {
namespace {

constexpr SystemConstant items[] = {
    SYSTEM_CONSTANT(ABDAY_1),  SYSTEM_CONSTANT(ABDAY_2),   SYSTEM_CONSTANT(ABDAY_3),     SYSTEM_CONSTANT(ABDAY_4),
    SYSTEM_CONSTANT(ABDAY_5),  SYSTEM_CONSTANT(ABDAY_6),   SYSTEM_CONSTANT(ABDAY_7),     SYSTEM_CONSTANT(ABMON_1),
    SYSTEM_CONSTANT(ABMON_10), SYSTEM_CONSTANT(ABMON_11),  SYSTEM_CONSTANT(ABMON_12),    SYSTEM_CONSTANT(ABMON_2),
    SYSTEM_CONSTANT(ABMON_3),  SYSTEM_CONSTANT(ABMON_4),   SYSTEM_CONSTANT(ABMON_5),     SYSTEM_CONSTANT(ABMON_6),
    SYSTEM_CONSTANT(ABMON_7),  SYSTEM_CONSTANT(ABMON_8),   SYSTEM_CONSTANT(ABMON_9),     SYSTEM_CONSTANT(ALT_DIGITS),
    SYSTEM_CONSTANT(AM_STR),   SYSTEM_CONSTANT(CODESET),   SYSTEM_CONSTANT(CRNCYSTR),    SYSTEM_CONSTANT(DAY_1),
    SYSTEM_CONSTANT(DAY_2),    SYSTEM_CONSTANT(DAY_3),     SYSTEM_CONSTANT(DAY_4),       SYSTEM_CONSTANT(DAY_5),
    SYSTEM_CONSTANT(DAY_6),    SYSTEM_CONSTANT(DAY_7),     SYSTEM_CONSTANT(D_FMT),       SYSTEM_CONSTANT(D_T_FMT),
    SYSTEM_CONSTANT(ERA),      SYSTEM_CONSTANT(ERA_D_FMT), SYSTEM_CONSTANT(ERA_D_T_FMT), SYSTEM_CONSTANT(ERA_T_FMT),
    SYSTEM_CONSTANT(MON_1),    SYSTEM_CONSTANT(MON_10),    SYSTEM_CONSTANT(MON_11),      SYSTEM_CONSTANT(MON_12),
    SYSTEM_CONSTANT(MON_2),    SYSTEM_CONSTANT(MON_3),     SYSTEM_CONSTANT(MON_4),       SYSTEM_CONSTANT(MON_5),
    SYSTEM_CONSTANT(MON_6),    SYSTEM_CONSTANT(MON_7),     SYSTEM_CONSTANT(MON_8),       SYSTEM_CONSTANT(MON_9),
    SYSTEM_CONSTANT(NOEXPR),   SYSTEM_CONSTANT(NOSTR),     SYSTEM_CONSTANT(PM_STR),      SYSTEM_CONSTANT(RADIXCHAR),
    SYSTEM_CONSTANT(THOUSEP),  SYSTEM_CONSTANT(T_FMT),     SYSTEM_CONSTANT(T_FMT_AMPM),  SYSTEM_CONSTANT(YESEXPR),
    SYSTEM_CONSTANT(YESSTR),
};

// Some of the C library's other items are numbers rather than strings.
Value look_up(nl_item item) {
  if (std::ranges::count(items, item, &SystemConstant::value))
    return locale_text(::nl_langinfo_l(item, current_locale()));
  failed_with(EINVAL);
  return "";
}

}  // namespace

void boot_i18n_langinfo() {
  Package module("I18N::Langinfo");
  define_system_constants(module, items, "");
  module.define("langinfo", "_", [](nl_item item) { return look_up(item); });
}

}  // namespace skein
