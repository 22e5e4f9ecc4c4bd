// Reads, writes and compares version numbers.
#include "runtime/modules/core/version_number.hpp"

#include <algorithm>

#include "vm/base/ascii.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

[[noreturn]] void refuse(const std::string& reason) { fail("Invalid version format (" + reason + ")"); }

// Checks the syntax of a version, and finds where it ends.
class Scanner {
 public:
  Scanner(std::string_view text, VersionNumber::Reading reading) : text_(text) {
    if (next() == 'v' || (reading == VersionNumber::Reading::Dotted && is_digit(next()))) scan_dotted();
    else scan_decimal();
    end = at_;
    while (is_space(next())) ++at_;
    if (!is_digit(next()) && !is_at_boundary()) refuse("non-numeric data");
    if (dots > 1 && text_[end - 1] == '.') refuse("trailing decimal");
  }

  std::size_t end = 0;
  unsigned dots = 0;
  bool is_dotted = false;
  bool has_underscore = false;

 private:
  char next(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  bool is_at_boundary() const { return !next() || is_space(next()) || next() == ';' || next() == '{' || next() == '}'; }
  void skip_digits() {
    while (is_digit(next())) ++at_;
  }
  void take_dot() {
    if (has_underscore) refuse("underscores before decimal");
    ++dots;
    ++at_;
  }
  void take_underscore() {
    if (has_underscore) refuse("multiple underscores");
    has_underscore = true;
    ++at_;
  }

  void scan_dotted() {
    is_dotted = true;
    if (next() == 'v') {
      ++at_;
      if (!is_digit(next())) refuse("dotted-decimal versions require at least three parts");
    }
    skip_digits();
    if (next() != '.') return;
    take_dot();
    while (is_digit(next())) {
      skip_digits();
      if (next() == '_') take_underscore();
      else if (next() == '.') take_dot();
    }
  }

  void scan_decimal() {
    if (next() == '-') refuse("negative version number");
    skip_digits();
    if (is_at_boundary()) {
      if (at_ == 0) refuse("version required");
      return;
    }
    if (next() == '_' && at_ > 0) refuse(is_digit(next(1)) ? "alpha without decimal" : "misplaced underscore");
    if (next() != '.') refuse("non-numeric data");
    take_dot();
    if (!is_digit(next()) && !is_at_boundary()) refuse("fractional part required");
    while (is_digit(next())) {
      skip_digits();
      if (next() == '_') {
        take_underscore();
        if (!is_digit(next())) refuse("misplaced underscore");
      } else if (next() == '.') {
        if (has_underscore) refuse("underscores before decimal");
        at_ = dots = 0;
        return scan_dotted();
      }
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

void add_part(VersionNumber& version, std::string_view digits) {
  std::int64_t part = 0;
  for (const char digit : digits) part = std::min(part * 10 + (digit - '0'), VersionNumber::largest_part + 1);
  version.overflowed = part > VersionNumber::largest_part;
  version.parts.push_back(std::min(part, VersionNumber::largest_part));
  if (version.overflowed) warn(Warning::Overflow, "Integer overflow in version");
}

void read_dotted(VersionNumber& version, std::string_view digits) {
  while (!digits.empty() && !version.overflowed) {
    const std::size_t dot = std::min(digits.find('.'), digits.size());
    add_part(version, digits.substr(0, dot));
    digits.remove_prefix(std::min(dot + 1, digits.size()));
  }
  if (version.parts.size() < 3) version.parts.resize(3);
}

void read_decimal(VersionNumber& version, std::string_view digits) {
  const std::size_t dot = digits.find('.');
  add_part(version, digits.substr(0, dot));
  if (dot == std::string_view::npos || version.overflowed) return;
  std::string fraction(digits.substr(dot + 1));
  while (fraction.empty() || fraction.size() % 3 != 0) fraction += '0';
  for (std::size_t at = 0; at < fraction.size(); at += 3) add_part(version, std::string_view(fraction).substr(at, 3));
}

}  // namespace

VersionNumber VersionNumber::parse(std::string_view text, Reading reading) {
  const std::string_view whole = text;
  while (!text.empty() && is_space(text[0])) text.remove_prefix(1);
  if (text == "undef") text = "0";
  const Scanner scanner(text, reading);
  const std::string written(text.substr(0, scanner.end));

  VersionNumber version;
  version.is_dotted = scanner.is_dotted || reading == Reading::Dotted;
  version.is_alpha = scanner.has_underscore;
  std::string digits = written;
  std::erase_if(digits, [](char character) { return character == 'v' || character == '_'; });
  if (version.is_dotted) read_dotted(version, digits);
  else read_decimal(version, digits);

  // Without the "v", it would read back as a decimal version.
  const bool needs_prefix = version.is_dotted && scanner.dots == 1 && !written.starts_with('v');
  version.original = version.overflowed ? "v.Inf" : needs_prefix ? "v" + written : written;
  if (scanner.end < text.size())
    warn(Warning::Misc, "Version string '" + std::string(whole) + "' contains invalid data; ignoring: '" +
                            std::string(text.substr(scanner.end)) + "'");
  return version;
}

std::string VersionNumber::decimal() const {
  if (parts.empty()) return "0";
  std::string text = std::to_string(parts[0]) + (parts.size() == 1 ? ".000" : ".");
  for (std::size_t index = 1; index < parts.size(); ++index) {
    const std::string digits = std::to_string(parts[index]);
    text.append(3 - std::min<std::size_t>(3, digits.size()), '0').append(digits);
  }
  return text;
}

std::string VersionNumber::dotted() const {
  if (parts.empty()) return "";
  std::string text;
  for (std::size_t index = 0; index < std::max<std::size_t>(parts.size(), 3); ++index)
    text += (index == 0 ? "v" : ".") + std::to_string(index < parts.size() ? parts[index] : 0);
  return text;
}

int VersionNumber::compare(const VersionNumber& other) const {
  for (std::size_t index = 0; index < std::max(parts.size(), other.parts.size()); ++index) {
    const std::int64_t left = index < parts.size() ? parts[index] : 0;
    const std::int64_t right = index < other.parts.size() ? other.parts[index] : 0;
    if (left != right) return left < right ? -1 : 1;
  }
  return 0;
}

}  // namespace skein
