// One sequence can have several faults at once: it may overflow, be cut short, be interrupted, and be overlong.
#include "vm/characters/utf8_diagnosis.hpp"

#include <algorithm>

#include "vm/base/ascii.hpp"
#include "vm/base/unicode.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/errors.hpp"

namespace skein::utf8 {
namespace {

std::string hexadecimal(char byte) { return hex_digits(static_cast<unsigned char>(byte), 2); }

std::string escaped(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) text += "\\x" + hexadecimal(byte);
  return text;
}

// Only the longest form has room for more than 63 bits.
bool overflows(std::string_view start) { return start > "\xFF\x80\x87\xFF"; }

// Whether every sequence that starts like this could have been shorter.
bool is_overlong(std::string_view start) {
  std::string largest(start);
  largest.resize(sequence_size(start.front()), '\xBF');
  return !overflows(largest) && !is_valid(largest);
}

std::string interruption(std::string_view bytes, std::size_t at) {
  return "unexpected non-continuation byte 0x" + hexadecimal(bytes[at]) + ", " +
         (at == 1 ? "immediately" : std::to_string(at) + " bytes") + " after start byte 0x" + hexadecimal(bytes[0]) +
         "; need " + std::to_string(sequence_size(bytes[0])) + " bytes, got " + std::to_string(at);
}

std::string shorter_form(std::string_view sequence) {
  std::size_t at = 0;
  const std::uint64_t character = decode(sequence, at);
  std::string shortest;
  append(shortest, character);
  return "overlong; instead use " + escaped(shortest) + " to represent " +
         (character > unicode::last_code_point ? "0x" : "U+") +
         unicode::hexadecimal(character).substr(character <= 0xFF ? 2 : 0);
}

}  // namespace

Diagnosis diagnose(std::string_view bytes) {
  Diagnosis diagnosis;
  const auto note = [&](std::string_view shown, const std::string& problem) {
    diagnosis.problems.push_back("Malformed UTF-8 character: " + escaped(shown) + " (" + problem + ")");
  };
  const std::size_t needed = sequence_size(bytes.front());
  bytes = bytes.substr(0, needed);
  if (is_continuation(bytes.front()))
    note(bytes, "unexpected continuation byte 0x" + hexadecimal(bytes.front()) + ", with no preceding start byte");
  if (needed == 1) return diagnosis;

  std::size_t& size = diagnosis.size;
  while (size < bytes.size() && is_continuation(bytes[size])) ++size;
  const std::string_view start = bytes.substr(0, size);
  if (overflows(start)) note(start, "overflows");
  if (bytes.size() < needed)
    note(bytes, "too short; " + std::to_string(bytes.size()) + (bytes.size() == 1 ? " byte" : " bytes") +
                    " available, need " + std::to_string(needed));
  if (size < bytes.size())
    note(bytes.substr(0, std::min(bytes.find('\0'), bytes.size() - 1) + 1), interruption(bytes, size));
  if (is_overlong(start))
    note(bytes, size == needed ? shorter_form(start)
                               : "any UTF-8 sequence that starts with \"" + escaped(start) +
                                     "\" is overlong which can and should be represented with a different, shorter "
                                     "sequence");
  return diagnosis;
}

void require_valid(std::string_view bytes, std::string_view context) {
  if (is_valid(bytes)) return;
  Diagnosis diagnosis;
  for (; diagnosis.problems.empty() && !bytes.empty(); bytes.remove_prefix(diagnosis.size)) diagnosis = diagnose(bytes);
  for (const std::string& problem : diagnosis.problems) warn(problem + std::string(context));
  fail("Malformed UTF-8 character (fatal)");
}

}  // namespace skein::utf8
