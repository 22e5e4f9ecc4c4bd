// tr///. The lists become a table for the first 256 characters and sorted rules for the rest.
#include <algorithm>
#include <array>

#include "vm/base/utf8.hpp"
#include "vm/matching/matching.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/regex/syntax/code_set.hpp"
#include "vm/text/long_text.hpp"
#include "vm/text/next_character.hpp"

namespace skein {

using namespace regex;

namespace {

// What becomes of a character, besides turning into another.
constexpr CodePoint untouched = ~CodePoint{0};
constexpr CodePoint removed = untouched - 1;

struct Rule {
  enum class Target : std::uint8_t { Range, Single };

  CodePoint apply(CodePoint character) const { return target == Target::Range ? to + (character - first) : to; }

  CodePoint first, last, to;
  Target target;
};

class Transliterator : public Transliteration {
 public:
  Transliterator(std::span<const Range> search, std::span<const Range> replacement, Mode mode) : mode_(mode) {
    pair_up(search, replacement);
    std::sort(rules_.begin(), rules_.end(),
              [](const Rule& left, const Rule& right) { return left.first < right.first; });
    only_counts_ = !mode.squeeze && std::all_of(rules_.begin(), rules_.end(), [](const Rule& rule) {
      return rule.apply(rule.first) == rule.first && rule.apply(rule.last) == rule.last;
    });
    for (CodePoint character = 0; character <= last_latin1; ++character) {
      const CodePoint to = table_[character] = look_up(character);
      is_listed_[character] = to != untouched;
      if (to >= removed) continue;
      keeps_bytes_ &= to <= last_latin1;
      keeps_ascii_ &= character >= 0x80 || to < 0x80;
    }
  }

  bool changes_subject() const override { return !only_counts_ && !mode_.returns_copy; }

  Value apply(Value& subject) override {
    if (changes_subject() && subject.is_box() && subject.as<Scalar>().has(Referent::ReadOnly)) fail_read_only();
    Ref<String> text = to_string(subject);
    if (text->is_utf8() && current_site().pragmas.has(hint::bytes)) text = String::make(text->view());
    if (only_counts_) return mode_.returns_copy ? Value(std::move(text)) : Value(count_in(*text));
    if (text->size() == 0) return mode_.returns_copy ? Value(std::move(text)) : Value(0);

    std::size_t count = 0;
    if (text->is_utf8() ? keeps_ascii_ && text->is_ascii() : keeps_bytes_) {
      const Value& held = peek(subject);
      const bool is_the_variables = !mode_.returns_copy && held.is_string() && &held.as_string() == text.get();
      // Nobody may see a string that is half changed.
      if (text->refs > (is_the_variables && text->size() <= undivided_work * 4 ? 2 : 1)) text = copy_long(text->text());
      count = change_in_place(*text);
    } else {
      text = changed_copy(*text, count);
    }
    if (mode_.returns_copy) return text;
    assign(subject, std::move(text));
    return count;
  }

 private:
  void pair_up(std::span<const Range> search, std::span<const Range> replacement) {
    if (replacement.empty() && !mode_.remove) replacement = search;
    CodeSet seen;
    auto source = replacement.begin();
    CodePoint used = 0;  // Of *source.
    for (const Range& range : search) {
      for (CodePoint first = range.first; first <= range.last;) {
        if (source == replacement.end()) {
          add({first, range.last, mode_.remove ? removed : replacement.back().last, Rule::Target::Single}, seen);
          break;
        }
        const CodePoint further = std::min(range.last - first, source->last - source->first - used);
        add({first, first + further, source->first + used, Rule::Target::Range}, seen);
        first += further + 1;
        used += further + 1;
        if (source->first + used > source->last) {
          ++source;
          used = 0;
        }
      }
    }
  }

  // Only the first mention of a character counts.
  void add(const Rule& rule, CodeSet& seen) {
    for (const CodeSet fresh = CodeSet::between(rule.first, rule.last).without(seen);
         const auto& range : fresh.ranges())
      rules_.push_back({range.first, range.last, rule.apply(range.first), rule.target});
    seen.add(rule.first, rule.last);
  }

  CodePoint look_up(CodePoint character) const {
    const auto rule = std::partition_point(rules_.begin(), rules_.end(),
                                           [&](const Rule& candidate) { return candidate.last < character; });
    return rule != rules_.end() && rule->first <= character ? rule->apply(character) : untouched;
  }
  CodePoint result_for(CodePoint character) const {
    return character <= last_latin1 ? table_[character] : look_up(character);
  }

  std::size_t count_in(const String& text) const {
    std::size_t count = 0;
    if (!text.is_utf8()) {
      in_pieces<8>(text.view(), [&](std::string_view piece) {
        for (const char byte : piece) count += is_listed_[static_cast<unsigned char>(byte)];
      });
      return count;
    }
    Pace pace;
    for (std::size_t at = 0; at < text.size(); pace.step())
      count += result_for(utf8::decode(text.view(), at)) != untouched;
    return count;
  }

  // Gives what to write for a character, or `removed`. `run` is what the characters just before were changed to.
  [[gnu::always_inline]] CodePoint step(CodePoint character, CodePoint& run, std::size_t& count) const {
    const CodePoint to = result_for(character);
    if (to == untouched) {
      run = untouched;
      return character;
    }
    ++count;
    if (to == removed || (mode_.squeeze && to == run)) return removed;
    return run = to;
  }

  std::size_t change_in_place(String& text) const {
    char* out = text.writable_data();
    std::size_t count = 0;
    CodePoint run = untouched;
    in_pieces<4>(text.view(), [&](std::string_view piece) {
      for (const char byte : piece)
        if (const CodePoint to = step(static_cast<unsigned char>(byte), run, count); to != removed)
          *out++ = static_cast<char>(to);
    });
    text.set_size(out - text.data());
    return count;
  }

  Ref<String> changed_copy(const String& text, std::size_t& count) const {
    StringBuilder result(text.size(), text.encoding());
    CodePoint run = untouched;
    Pace pace;
    for (std::size_t at = 0; at < text.size(); pace.step()) {
      const CodePoint character = next_character(text.text(), at);
      if (const CodePoint to = step(character, run, count); to != removed) result.append_character(to);
    }
    return result.finish();
  }

  const Mode mode_;
  std::vector<Rule> rules_;
  std::array<CodePoint, 256> table_;
  std::array<bool, 256> is_listed_;
  bool only_counts_ = false;
  bool keeps_bytes_ = true;  // No byte turns into a wide character.
  bool keeps_ascii_ = true;
};

}  // namespace

Ref<Transliteration> Transliteration::compile(std::span<const Range> search, std::span<const Range> replacement,
                                              Mode mode) {
  if (!mode.complement) return make<Transliterator>(search, replacement, mode);
  CodeSet listed;
  for (const Range& range : search) listed.add(range.first, range.last);
  std::vector<Range> others;
  for (const CodeSet complement = listed.complement(); const CodeSet::Range& range : complement.ranges())
    others.push_back({range.first, range.last});
  return make<Transliterator>(others, replacement, mode);
}

}  // namespace skein
