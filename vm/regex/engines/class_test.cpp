// Unicode's tables for the large named classes are loaded only when a character beyond Latin-1 is tested.
#include "vm/regex/engines/class_test.hpp"

#include "vm/base/utf8.hpp"

namespace skein::regex {

namespace {

constexpr CodePoint last_ascii = 0x7F;

ByteSet member_bytes(const CharacterClass& characters, Encoding subject) {
  const CodeSet& listed = characters.listed;
  if (subject == Encoding::Bytes) return characters.negated ? ByteSet(listed.complement()) : ByteSet(listed);
  const bool has_all_wide =
      characters.negated ? characters.unlisted.empty() && !listed.exceeds(last_ascii)
                         : listed.exceeds(largest_code_point - 1) && listed.ranges().back().first <= last_ascii + 1;
  CodeSet bytes =
      characters.negated ? CodeSet::between(0, last_ascii).without(listed.up_to(last_ascii)) : listed.up_to(last_ascii);
  if (has_all_wide) bytes.add(last_ascii + 1, last_latin1);
  return ByteSet(bytes);
}

}  // namespace

ClassTest::ClassTest(CharacterClass characters, Encoding subject)
    : characters_(std::move(characters)),
      last_single_byte_(subject == Encoding::Utf8 ? last_ascii : last_latin1),
      bytes_(member_bytes(characters_, subject)) {}

bool ClassTest::contains_wide(CodePoint character) const {
  const auto has_it = [&](NamedClass name) { return unicode_members(name).contains(character); };
  const bool is_named = characters_.listed.contains(character) ||
                        (character > last_latin1 && std::ranges::any_of(characters_.unlisted, has_it));
  return is_named != characters_.negated;
}

std::size_t ClassTest::end_of_wide_run(std::string_view subject, std::size_t start) const {
  while (start < subject.size() && static_cast<unsigned char>(subject[start]) > last_ascii) {
    std::size_t next = start;
    if (!contains_wide(utf8::decode(subject, next))) break;
    start = bytes_.end_of_run(subject, next);
  }
  return start;
}

}  // namespace skein::regex
