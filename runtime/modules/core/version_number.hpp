// Version numbers as the `version` module reads them: decimal ("1.002003") or dotted ("v1.2.3"), in the lax syntax.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace skein {

struct VersionNumber {
  // Whether "1.2" means v1.200 or v1.2. A leading "v" or a second dot makes a version dotted anyway.
  enum class Reading : std::uint8_t { AsWritten, Dotted };
  static constexpr std::int64_t largest_part = 0x7FFFFFFF;

  // Fails with "Invalid version format (...)". It warns of overflow, and of text after the number.
  static VersionNumber parse(std::string_view text, Reading reading);

  std::string decimal() const;  // "1.002003"
  std::string dotted() const;   // "v1.2.3"
  std::string to_string() const { return original ? *original : is_dotted ? dotted() : decimal(); }
  int compare(const VersionNumber& other) const;

  std::vector<std::int64_t> parts;      // A decimal version has one for each three digits of its fraction.
  std::optional<std::string> original;  // As it was written.
  bool is_dotted = false;
  bool is_alpha = false;  // It has an underscore.
  bool overflowed = false;
};

}  // namespace skein
