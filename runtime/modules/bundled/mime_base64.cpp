// The compiled half of MIME::Base64, which is also that of MIME::QuotedPrint. RFC 2045 defines both encodings.
#include "runtime/modules/bundled/mime_base64.hpp"

#include <algorithm>
#include <charconv>

#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"
#include "vm/text/long_text.hpp"

namespace skein {
namespace {

constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::size_t longest_line = 76;

constexpr std::array<std::int8_t, 256> digit_values = [] {
  std::array<std::int8_t, 256> values{};
  values.fill(-1);
  for (std::size_t index = 0; index < alphabet.size(); ++index)
    values[alphabet[index]] = static_cast<std::int8_t>(index);
  return values;
}();

std::string line_ending(const std::optional<Value>& argument) {
  return argument && argument->is_defined() ? std::string(Text(*argument).bytes()) : "\n";
}

Ref<String> to_base64_lines(std::string_view bytes, std::string_view ending) {
  constexpr std::size_t bytes_in_a_line = longest_line / 4 * 3;
  StringBuilder lines;
  Pace pace;
  for (std::size_t at = 0; at < bytes.size(); at += bytes_in_a_line, pace.step(16)) {
    lines.append(to_base64(bytes.substr(at, bytes_in_a_line)));
    lines.append(ending);
  }
  return lines.finish();
}

// Anything outside the alphabet is skipped, and the first padding ends the data.
std::string from_base64(std::string_view text) {
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3);
  unsigned bits = 0, count = 0;
  for (const unsigned char letter : paced(text)) {
    if (letter == '=') break;
    if (digit_values[letter] < 0) continue;
    bits = bits << 6 | static_cast<unsigned>(digit_values[letter]);
    if ((count += 6) >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

enum class Newlines : std::uint8_t { AreLineBreaks, AreData };

std::string to_quoted_printable(std::string_view bytes, std::string_view ending, Newlines newlines) {
  std::string text;
  std::size_t column = 0;
  std::size_t blanks_end = 0;  // Of the run of blanks that was last met.
  const auto is_break = [&](std::size_t at) {
    return at < bytes.size() && bytes[at] == '\n' && newlines == Newlines::AreLineBreaks;
  };
  Pace pace;
  for (std::size_t at = 0; at < bytes.size(); ++at, pace.step()) {
    if (is_break(at)) {
      text += ending;
      column = 0;
      continue;
    }
    const auto byte = static_cast<unsigned char>(bytes[at]);
    bool is_plain = byte > ' ' && byte <= '~' && byte != '=';
    if (byte == ' ' || byte == '\t') {
      if (at >= blanks_end) blanks_end = std::min(bytes.find_first_not_of(" \t", at), bytes.size());
      is_plain = blanks_end < bytes.size() && bytes[blanks_end] != '\n';
    }
    // Unless the line ends here anyway, there must be room for the = of a soft break.
    const std::size_t width = is_plain ? 1 : 3;
    if (!ending.empty() && column + width > longest_line - (is_break(at + 1) ? 0 : 1)) {
      text.append("=").append(ending);
      column = 0;
    }
    constexpr std::string_view digits = "0123456789ABCDEF";
    if (is_plain) text += bytes[at];
    else text += {'=', digits[byte >> 4], digits[byte & 15]};
    column += width;
  }
  if (column && !ending.empty()) text.append("=").append(ending);
  return text;
}

std::string from_quoted_printable(std::string_view text) {
  std::string bytes;
  for (Pace pace; !text.empty(); pace.step(16)) {
    const std::size_t end = text.find('\n');
    std::string_view line = text.substr(0, end);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    bool has_newline = end != text.npos;
    if (has_newline) {
      line.remove_suffix(line.ends_with('\r'));
      line = line.substr(0, line.find_last_not_of(" \t") + 1);
      has_newline = !line.ends_with('=');
      line.remove_suffix(!has_newline);
    }
    for (std::size_t at = 0; at < line.size(); ++at) {
      unsigned char byte = 0;
      const bool is_escape =
          line[at] == '=' && line.size() - at > 2 &&
          std::from_chars(line.data() + at + 1, line.data() + at + 3, byte, 16).ptr == line.data() + at + 3;
      bytes += is_escape ? static_cast<char>(byte) : line[at];
      if (is_escape) at += 2;
    }
    if (has_newline) bytes += '\n';
  }
  return bytes;
}

}  // namespace

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  char* out = text.data();
  unsigned bits = 0, count = 0;
  for (const unsigned char byte : bytes) {
    bits = bits << 8 | byte;
    for (count += 8; count >= 6;) *out++ = alphabet[bits >> (count -= 6) & 63];
  }
  if (count) *out = alphabet[bits << (6 - count) & 63];
  return text;
}

void boot_mime_base64() {
  Package base64("MIME::Base64");
  base64.define("encode_base64", "$;$", [](const Value& bytes, const std::optional<Value>& ending) {
    const Ref<String> plain = to_bytes(bytes);
    return to_base64_lines(plain->view(), line_ending(ending));
  });
  base64.define("encoded_base64_length", "$;$", [](const Value& bytes, const std::optional<Value>& ending) {
    const std::size_t size = (to_bytes(bytes)->size() + 2) / 3 * 4;
    return size + (size + longest_line - 1) / longest_line * line_ending(ending).size();
  });
  base64.define("decode_base64", "$", [](TextView text) { return copy_long({from_base64(text.bytes)}); });
  base64.define("decoded_base64_length", "$", [](TextView text) { return from_base64(text.bytes).size(); });

  Package quoted("MIME::QuotedPrint");
  quoted.define("encode_qp", "$;$$",
                [](const Value& bytes, const std::optional<Value>& ending, std::optional<bool> is_binary) {
                  const std::string line_break = line_ending(ending);
                  const bool has_lines = !is_binary.value_or(false) && !line_break.empty();
                  return to_quoted_printable(to_bytes(bytes)->view(), line_break,
                                             has_lines ? Newlines::AreLineBreaks : Newlines::AreData);
                });
  quoted.define("decode_qp", "$", [](TextView text) { return from_quoted_printable(text.bytes); });
}

}  // namespace skein
