// Reads a time by a format. Fields that the format leaves out are those of the defaults, or of 1 January 1970.
#include "runtime/modules/bundled/time_piece/time_parser.hpp"

#include <strings.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdlib>

#include "runtime/os/calendar.hpp"
#include "vm/base/ascii.hpp"

namespace skein {
namespace {

class TimeParser {
 public:
  TimeParser(std::string_view& text, const CalendarNames& names, TimeBasis basis,
             const std::optional<std::tm>& defaults)
      : text_(text), names_(names), basis_(basis), is_newer_(defaults), time_(defaults.value_or(start_of_1970())) {}

  bool read(std::string_view format) {
    for (std::size_t at = 0; at < format.size() && !text_.empty(); ++at) {
      if (format[at] != '%') {
        if (!read_literal(format[at])) return false;
        continue;
      }
      at = format.find_first_not_of("EO", at + 1);  // A locale's alternative forms are read as the usual ones.
      if (at == std::string_view::npos) break;
      const char letter = format[at];
      if (sees_space() && is_one_of(letter, "MSyY")) continue;  // These may be left out.
      if (!read_conversion(letter)) return false;
      // A space after a number ends the word of the format that it is in.
      if (sees_space() && is_one_of(letter, "deHIklmMSuUVwWyY"))
        at = std::min(format.find_first_of(space_characters, at), format.size()) - 1;
    }
    return true;
  }

  std::tm finish() {
    if (time_.tm_mday == 0 && time_.tm_mon == 0) time_.tm_mday = time_.tm_yday + 1;
    time_.tm_min -= minutes_east_.value_or(0);
    normalize_calendar(time_);
    if (is_newer_ && minutes_east_ && basis_ == TimeBasis::Local) {
      const std::time_t seconds = ::timegm(&time_);
      ::localtime_r(&seconds, &time_);
    }
    return time_;
  }

 private:
  static bool is_one_of(char letter, std::string_view letters) { return letters.find(letter) != letters.npos; }
  bool sees_space() const { return !text_.empty() && is_space(text_[0]); }

  bool read_conversion(char letter) {
    int unused = 0;
    switch (letter) {
      case '%': return read_literal('%');
      case 'n':
      case 't': return sees_space() && read_literal(' ');
      case '+': return read("%a %b %e %H:%M:%S %Z %Y");
      case 'D': return read("%m/%d/%y");
      case 'F': return read("%Y-%m-%d");
      case 'R': return read("%H:%M");
      case 'T': return read("%H:%M:%S");
      case 'x': return read("%a %d %b %Y");
      case 'S': return read_number(time_.tm_sec, 2, 0, 60);
      case 'M': return read_number(time_.tm_min, 2, 0, 59);
      case 'H':
      case 'k': return read_number(time_.tm_hour, 2, 0, 23);
      case 'I':
      case 'l': return read_number(time_.tm_hour, 2, 0, 12);
      case 'p':
      case 'P': return read_half_day();
      case 'd':
      case 'e': return read_number(time_.tm_mday, 2, 0, 31);
      case 'j': time_.tm_mday = 0; return read_ordinal(time_.tm_yday, 3, 1, 366);
      case 'm': return read_ordinal(time_.tm_mon, 2, 1, 12);
      case 'B': return read_month(names_.months);
      case 'b':
      case 'h': return read_month(names_.short_months);
      case 'Y': return read_year();
      case 'r': return !is_newer_ || read("%I:%M:%S %p");
      case 'y': return read_short_year();
      case 'C': return read_century();
      case 'A': return read_name(unused, names_.days);
      case 'a': return read_name(unused, names_.short_days);
      case 'w': return read_number(unused, 1, 0, 6);
      case 'u': return read_number(unused, 1, 0, 7);
      case 'U':
      case 'V':
      case 'W': return read_number(unused, 2, 0, 53);
      case 'f': return !is_newer_ || !take_all_of("0123456789", 6).empty();
      case 's': return read_epoch();
      case 'z': return read_offset();
      case 'Z': return read_zone();
      default: return true;
    }
  }

  std::string_view take_all_of(std::string_view set, std::size_t most = std::string_view::npos) {
    const std::string_view taken = text_.substr(0, std::min(text_.find_first_not_of(set), most));
    text_.remove_prefix(taken.size());
    return taken;
  }

  // White space in the format stands for any amount of it.
  bool read_literal(char wanted) {
    if (!is_space(wanted)) return !take_all_of({&wanted, 1}, 1).empty();
    take_all_of(space_characters);
    return true;
  }

  bool read_number(int& field, std::size_t most_digits, int least, int most) {
    const std::string_view digits = take_all_of("0123456789", most_digits);
    std::from_chars(digits.begin(), digits.end(), field);
    return !digits.empty() && field >= least && field <= most;
  }

  // For a field that counts from zero where the text counts from `first`.
  bool read_ordinal(int& field, std::size_t most_digits, int first, int last) {
    if (!read_number(field, most_digits, first, last)) return false;
    field -= first;
    return true;
  }

  bool read_name(int& field, const std::vector<std::string>& names) {
    const auto found = std::ranges::find_if(names, [&](const std::string& name) {
      return name.size() <= text_.size() && ::strncasecmp(name.data(), text_.data(), name.size()) == 0;
    });
    if (found == names.end()) return false;
    text_.remove_prefix(found->size());
    field = static_cast<int>(found - names.begin());
    return true;
  }

  bool read_month(const std::vector<std::string>& names) {
    if (!is_newer_) return read_name(time_.tm_mon, names);
    return read_name(time_.tm_mon, names_.months) || read_name(time_.tm_mon, names_.short_months);
  }

  bool read_year() {
    constexpr int base = 1900;
    if (!read_number(time_.tm_year, 4, is_newer_ ? 0 : base, 9999)) return false;
    time_.tm_year -= base;
    return true;
  }

  bool read_half_day() {
    int half = 0;
    if (!read_name(half, names_.half_days) || time_.tm_hour > 12) return false;
    time_.tm_hour = time_.tm_hour % 12 + half * 12;
    return true;
  }

  bool read_short_year() {
    constexpr int first_in_last_century = 69;
    if (!read_number(time_.tm_year, 2, 0, 99)) return false;
    if (time_.tm_year < first_in_last_century) time_.tm_year += 100;
    return true;
  }

  bool read_century() {
    if (!read_ordinal(time_.tm_year, 2, 19, 99)) return false;
    time_.tm_year *= 100;
    return true;
  }

  bool read_epoch() {
    const std::string rest(text_);
    char* end = nullptr;
    errno = 0;
    const std::time_t seconds = std::strtoll(rest.c_str(), &end, 10);  // Zero if there is no number.
    text_.remove_prefix(end - rest.c_str());
    return errno != ERANGE && (basis_ == TimeBasis::Local ? ::localtime_r : ::gmtime_r)(&seconds, &time_);
  }

  bool read_offset() {
    const std::string_view sign = take_all_of("+-", 1);
    const auto read_pair = [this](int& field) {
      const std::size_t size = text_.size();
      return read_number(field, 2, 0, 99) && size - text_.size() == 2;
    };
    int hours = 0, minutes = 0;
    if (sign.empty() || !read_pair(hours)) return false;
    if (is_newer_) take_all_of(":", 1);
    const bool has_minutes = !is_newer_ || (!text_.empty() && is_digit(text_[0]));
    if (has_minutes && !read_pair(minutes)) return false;
    minutes_east_ = (sign == "-" ? -1 : 1) * (hours * 60 + minutes);
    return true;
  }

  // A name does not tell the offset, so it is taken to be that of the time's own zone.
  bool read_zone() {
    const std::string_view name = take_all_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (name == "GMT" || name == "UTC") minutes_east_ = minutes_east_.value_or(0);
    return is_newer_ || basis_ == TimeBasis::Local || name.empty() || name == "GMT";
  }

  std::string_view& text_;
  const CalendarNames& names_;
  const TimeBasis basis_;
  const bool is_newer_;
  std::tm time_;
  std::optional<int> minutes_east_;  // If the text has said.
};

}  // namespace

std::tm start_of_1970() {
  std::tm time{};
  time.tm_mday = 1;
  time.tm_year = 70;
  time.tm_isdst = -1;
  return time;
}

std::optional<std::tm> parse_time(std::string_view& text, std::string_view format, const CalendarNames& names,
                                  TimeBasis basis, const std::optional<std::tm>& defaults) {
  TimeParser parser(text, names, basis, defaults);
  return parser.read(format) ? std::optional(parser.finish()) : std::nullopt;
}

}  // namespace skein
