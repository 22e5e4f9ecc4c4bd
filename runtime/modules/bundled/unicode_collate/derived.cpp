#include "runtime/modules/bundled/unicode_collate/derived.hpp"

#include <algorithm>

namespace skein::collation {
namespace {

constexpr std::uint16_t core_ideograph = 0xFB40, other_ideograph = 0xFB80, unassigned = 0xFBC0;
constexpr std::uint16_t tangut = 0xFB00, nushu = 0xFB01, khitan = 0xFB02;

struct Range {
  std::uint32_t first, last;
  int since;  // The revision.
  std::uint16_t base;
};
// clang-format off
constexpr Range ranges[] = {
    {0x4E00, 0x9FA5, 0, core_ideograph}, {0x9FA6, 0x9FBB, 14, core_ideograph}, {0x9FBC, 0x9FC3, 18, core_ideograph},
    {0x9FC4, 0x9FCB, 20, core_ideograph}, {0x9FCC, 0x9FCC, 24, core_ideograph}, {0x9FCD, 0x9FD5, 32, core_ideograph},
    {0x9FD6, 0x9FEA, 36, core_ideograph}, {0x9FEB, 0x9FEF, 38, core_ideograph}, {0x9FF0, 0x9FFC, 43, core_ideograph},
    {0xFA0E, 0xFA0F, 0, core_ideograph}, {0xFA11, 0xFA11, 0, core_ideograph}, {0xFA13, 0xFA14, 0, core_ideograph},
    {0xFA1F, 0xFA1F, 0, core_ideograph}, {0xFA21, 0xFA21, 0, core_ideograph}, {0xFA23, 0xFA24, 0, core_ideograph},
    {0xFA27, 0xFA29, 0, core_ideograph},
    {0x3400, 0x4DB5, 0, other_ideograph}, {0x4DB6, 0x4DBF, 43, other_ideograph}, {0x20000, 0x2A6D6, 8, other_ideograph},
    {0x2A6D7, 0x2A6DD, 43, other_ideograph}, {0x2A700, 0x2B734, 20, other_ideograph},
    {0x2B740, 0x2B81D, 22, other_ideograph}, {0x2B820, 0x2CEA1, 32, other_ideograph},
    {0x2CEB0, 0x2EBE0, 36, other_ideograph}, {0x30000, 0x3134A, 43, other_ideograph},
    {0x17000, 0x187EC, 34, tangut}, {0x187ED, 0x187F1, 38, tangut}, {0x187F2, 0x187F7, 40, tangut},
    {0x18800, 0x18AF2, 34, tangut}, {0x18AF3, 0x18AFF, 43, tangut}, {0x18D00, 0x18D08, 43, tangut},
    {0x1B170, 0x1B2FB, 36, nushu}, {0x18B00, 0x18CD5, 43, khitan}};
// clang-format on

constexpr std::uint64_t first_syllable = 0xAC00, last_syllable = 0xD7A3, vowels = 21, finals = 28;

std::uint16_t base_for(std::uint64_t character, int revision) {
  for (const Range& range : ranges)
    if (character >= range.first && character <= range.last && revision >= range.since) return range.base;
  return unassigned;
}

Element element(std::uint64_t primary, std::uint16_t secondary, std::uint16_t tertiary, std::uint64_t character) {
  return {false, {static_cast<std::uint16_t>(primary), secondary, tertiary, static_cast<std::uint16_t>(character)}};
}

}  // namespace

std::array<Element, 2> derived_elements(std::uint64_t character, int revision) {
  constexpr std::uint16_t top_bit = 0x8000;
  if (revision == 8)
    return {element(0xFF80 + (character >> 15), 2, 1, character), element(character | top_bit, 0, 0, character)};
  const std::uint16_t base = base_for(character, revision);
  const std::uint64_t script_start = base == tangut ? 0x17000 : base == nushu ? 0x1B170 : base == khitan ? 0x18B00 : 0;
  const std::uint64_t offset = character - script_start;
  return {element(base + (offset >> 15), 0x20, 2, character), element(offset | top_bit, 0, 0, character)};
}

bool is_unified_ideograph(std::uint64_t character, int revision) {
  const std::uint16_t base = base_for(character, revision);
  return base == core_ideograph || base == other_ideograph;
}

std::string_view hangul_type(std::uint64_t character, int revision) {
  const auto is_in = [&](std::uint64_t first, std::uint64_t last) { return character >= first && character <= last; };
  if (is_in(first_syllable, last_syllable)) return (character - first_syllable) % finals == 0 ? "LV" : "LVT";
  if (revision < 20)
    return is_in(0x1100, 0x1159) || character == 0x115F ? "L"
           : is_in(0x1160, 0x11A2)                      ? "V"
           : is_in(0x11A8, 0x11F9)                      ? "T"
                                                        : "";
  if (is_in(0x1100, 0x115F) || is_in(0xA960, 0xA97C)) return "L";
  if (is_in(0x1160, 0x11A7) || is_in(0xD7B0, 0xD7C6)) return "V";
  return is_in(0x11A8, 0x11FF) || is_in(0xD7CB, 0xD7FB) ? "T" : "";
}

std::vector<std::uint64_t> jamo_of(std::uint64_t syllable) {
  const std::uint64_t index = syllable - first_syllable;
  std::vector<std::uint64_t> jamo{0x1100 + index / (vowels * finals), 0x1161 + index / finals % vowels};
  if (index % finals != 0) jamo.push_back(0x11A7 + index % finals);
  return jamo;
}

}  // namespace skein::collation
