// tr/// and y///: their lists, as ranges of characters.
#include <algorithm>

#include "vm/base/unicode.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/errors.hpp"
#include "vm/syntax/grammar/match_parser.hpp"
#include "vm/syntax/grammar/string_parser.hpp"

namespace skein {
namespace {

using Range = Transliteration::Range;

std::string shown(Range range) {
  const auto is_printable = [](std::uint64_t character) { return character >= ' ' && character <= '~'; };
  if (is_printable(range.first) && is_printable(range.last))
    return {static_cast<char>(range.first), '-', static_cast<char>(range.last)};
  return "\\x{" + unicode::hexadecimal(range.first) + "}-\\x{" + unicode::hexadecimal(range.last) + "}";
}

std::uint64_t count_of(std::span<const Range> ranges) {
  std::uint64_t count = 0;
  for (const Range& range : ranges) count += range.last - range.first + 1;
  return count;
}

void check_lengths(std::uint64_t search, std::uint64_t replacement, Transliteration::Mode mode) {
  if (mode.complement || replacement == 0) return;
  if (mode.remove && replacement == search)
    warn(Warning::Misc, "Useless use of /d modifier in transliteration operator");
  else if (replacement > search) warn(Warning::Misc, "Replacement list is longer than search list");
}

}  // namespace

std::vector<Range> MatchParser::read_ranges(const Quoted& quoted) {
  std::vector<Range> ranges;
  const auto next_character = [&] {
    const std::string_view rest = in_->rest();
    StringBuilder one;
    if (in_->at() == '\\' && (quoted.open != '\'' || is_one_of(in_->at(1), "\\'"))) {
      strings_->read_escape(one);
    } else {
      const std::size_t size = in_->is_utf8() ? utf8::sequence_size(in_->at()) : 1;
      one.append(in_->make_string(rest.substr(0, size))->text());
      in_->advance(size);
    }
    if (one.string().length() > 1)
      error_near(std::string(rest.substr(0, rest.size() - in_->rest().size())) +
                 " must not be a named sequence in transliteration operator");
    std::size_t at = 0;
    return one.string().is_utf8() && one.string().size() ? utf8::decode(one.string().view(), at)
                                                         : static_cast<unsigned char>(one.string().data()[0]);
  };
  const auto starts_range = [&] { return in_->at() == '-' && in_->rest().size() > 1 && quoted.open != '\''; };
  parse_text(quoted, [&] {
    while (!in_->at_end()) {
      const std::uint64_t first = next_character();
      Range& range = ranges.emplace_back(Range{first, first});
      if (!starts_range()) continue;
      in_->advance();
      range.last = next_character();
      here();
      if (error_count_) range.last = first;
      if (range.last < first) fail("Invalid range \"" + shown(range) + "\" in transliteration operator");
      if (starts_range()) fail("Ambiguous range in transliteration operator");
    }
    return nullptr;
  });
  return ranges;
}

Node* MatchParser::parse_transliteration() {
  const Quoted search = strings_->read_quote_body("Transliteration pattern not terminated");
  const Quoted replacement = read_second_part(search, "Transliteration replacement not terminated");
  Transliteration::Mode mode;
  for (; is_one_of(in_->at(), "cdsr"); in_->advance()) {
    const char letter = in_->at();
    (letter == 'c'   ? mode.complement
     : letter == 'd' ? mode.remove
     : letter == 's' ? mode.squeeze
                     : mode.returns_copy) = true;
  }
  const auto from = read_ranges(search), to = read_ranges(replacement);
  here();
  check_lengths(count_of(from), count_of(to), mode);
  Ref<Transliteration> table = Transliteration::compile(from, to, mode);
  journal().compiled(*table, from, to, mode);
  Node* node = make(NodeKind::Transliterate, {topic()});
  if (!table->changes_subject()) node->flags |= mode.returns_copy ? Node::ReturnsCopy : Node::Optional;
  node->value = Value::object(std::move(table));
  return node;
}

}  // namespace skein
