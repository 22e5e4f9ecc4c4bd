// The compiled half of Time::Piece.
#include <langinfo.h>

#include "runtime/modules/bundled/time_piece/time_parser.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/os/calendar.hpp"
#include "runtime/os/environment.hpp"
#include "runtime/os/locale.hpp"
#include "runtime/os/time.hpp"
#include "vm/exec/binding.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

std::tm split_time(std::time_t seconds, TimeBasis basis) {
  const TimeZoneInUse zone;
  std::tm time{};
  (basis == TimeBasis::Local ? ::localtime_r : ::gmtime_r)(&seconds, &time);
  return time;
}

// The fields of an object: those of `localtime`, and then places for the epoch and for whether it is local.
List object_fields(const std::tm& time) {
  List fields = calendar_fields(time);
  fields.push(0);
  fields.push(0);
  return fields;
}

std::vector<std::string> names_under(Hash& locale, const char* key) {
  const Value entry = fetch(locale, key);
  List values;
  if (entry.is(Tag::ArrayRef)) copy_elements(entry.as<Array>(), values);
  std::vector<std::string> names;
  for (const Value& name : values) names.emplace_back(to_string(name)->view());
  return names;
}

std::optional<std::tm> defaults_in(const Value& list) {
  if (!list.is(Tag::ArrayRef)) return std::nullopt;
  std::tm time = start_of_1970();
  std::int64_t index = 0;
  for (int* field : {&time.tm_sec, &time.tm_min, &time.tm_hour, &time.tm_mday, &time.tm_mon, &time.tm_year})
    if (const Value given = fetch(list.as<Array>(), index++); given.is_defined())
      *field = static_cast<int>(to_int(given));
  return time;
}

List read_time(const String& text, const String& format, TimeBasis basis, Hash& locale,
               const std::optional<std::tm>& defaults) {
  const CalendarNames names{names_under(locale, "month"),
                            names_under(locale, "mon"),
                            names_under(locale, "weekday"),
                            names_under(locale, "wday"),
                            {to_string(fetch(locale, "AM"))->data(), to_string(fetch(locale, "PM"))->data()}};
  std::string_view rest = text.view();
  const std::optional<std::tm> time = [&] {
    const TimeZoneInUse zone;
    return parse_time(rest, format.view(), names, basis, defaults);
  }();
  if (!time) fail("Error parsing time");
  if (!rest.empty()) {
    warn("Garbage at end of string in strptime: " + std::string(rest));
    warn("Perhaps a format flag did not match the actual input?");
  }
  return object_fields(*time);
}

Value locale_names(nl_item first, int count) {
  const Ref<Array> names = Array::make();
  for (int index = 0; index < count; ++index) names->push(::nl_langinfo_l(first + index, current_locale()));
  return Value::reference(*names);
}

Value describe_locale() {
  const Ref<Hash> locale = Hash::make();
  locale->slot("wday") = locale_names(ABDAY_1, 7);
  locale->slot("weekday") = locale_names(DAY_1, 7);
  locale->slot("mon") = locale_names(ABMON_1, 12);
  locale->slot("month") = locale_names(MON_1, 12);
  locale->slot("alt_month") = locale_names(MON_1, 12);
  locale->slot("AM") = ::nl_langinfo_l(AM_STR, current_locale());
  locale->slot("PM") = ::nl_langinfo_l(PM_STR, current_locale());
  return Value::reference(*locale);
}

}  // namespace

void boot_time_piece() {
  Package module("Time::Piece");
  module.define("_tzset", "", [] { const TimeZoneInUse zone; });
  module.define("_crt_localtime", "$",
                [](std::time_t seconds) { return calendar_fields(split_time(seconds, TimeBasis::Local)); });
  module.define("_crt_gmtime", "$",
                [](std::time_t seconds) { return calendar_fields(split_time(seconds, TimeBasis::Universal)); });
  module.define("_mini_mktime", "$$$$$$", [](Values fields) {
    std::tm time = to_calendar(fields);
    time.tm_isdst = 0;
    normalize_calendar(time);
    return object_fields(time);
  });
  module.define("_strftime", "$$;$", [](const Ref<String>& format, std::time_t seconds, std::optional<bool> is_local) {
    const std::tm time = split_time(seconds, TimeBasis{is_local.value_or(true)});
    return Value(format_calendar(format->text(), time).as_string().view());  // This module gives bytes.
  });
  module.define("_strptime", "$$$$;$",
                [](const Ref<String>& text, const Ref<String>& format, bool is_local, Hash& locale,
                   std::optional<Value> defaults) {
                  return read_time(*text, *format, TimeBasis{is_local}, locale,
                                   defaults_in(defaults.value_or(Value())));
                });
  module.define("_get_localization", "", [] { return describe_locale(); });
}

}  // namespace skein
