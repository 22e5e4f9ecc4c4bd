// Tables of the characters that fold to something else, searched in both directions. Text that is all Latin-1 uses a
// small table that is built in, so that it does not load Unicode's.
#include "vm/regex/syntax/case_folding.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <tuple>

#include "vm/base/unicode.hpp"
#include "vm/characters/character_locale.hpp"
#include "vm/object/realm.hpp"
#include "vm/regex/syntax/unicode_tables.hpp"

namespace skein::regex {

namespace {

using Folded = std::vector<CodePoint>;
using Span = std::span<const CodePoint>;
constexpr std::size_t longest_fold = 3;
constexpr CodePoint sharp_s = 0xDF, capital_sharp_s = 0x1E9E, long_s = 0x17F, long_s_t = 0xFB05, s_t = 0xFB06;

enum class Repertoire : std::uint8_t { Latin1, Unicode };
Repertoire repertoire_for(CodePoint largest) {
  return largest > last_latin1 ? Repertoire::Unicode : Repertoire::Latin1;
}

struct SpanOrder {
  using is_transparent = void;
  bool operator()(Span left, Span right) const { return std::ranges::lexicographical_compare(left, right); }
};

class FoldTable {
 public:
  FoldTable(Folding folding, Repertoire repertoire) : folding_(folding) {
    if (folding == Folding::Locale) add_locale();
    if (repertoire == Repertoire::Latin1 || folding == Folding::Ascii) add_latin1();
    else add_unicode();
  }

  void append_folded(CodePoint character, Folded& out) const {
    const auto found = folds_.find(character);
    if (found == folds_.end()) out.push_back(character);
    else out.insert(out.end(), found->second.begin(), found->second.end());
  }

  // The characters that fold to exactly this.
  CodeSet sources(Span folded) const {
    const auto found = sources_.find(folded);
    CodeSet result = found == sources_.end() ? CodeSet() : found->second;
    if (folded.size() == 1) result.add(folded[0]);
    return result;
  }

  void close(CodeSet& set) const {
    CodeSet others;
    for (const auto& [folded, characters] : sources_) {
      const bool has_fold = folded.size() == 1 && set.contains(folded[0]);
      if (!has_fold && !set.overlaps(characters)) continue;
      others.add(characters);
      if (folded.size() == 1) others.add(folded[0]);
    }
    set.add(others);
  }

 private:
  // What this adds comes before Unicode's rules.
  void add_locale() {
    const locale_t locale = chosen_locale();
    if (is_turkic_utf8_locale()) {
      folding_ = Folding::Unicode;
      record('I', {dotless_i});
      return record(dotted_capital_i, {'i'});
    }
    for (int byte = 0; locale && !is_utf8_locale() && byte <= static_cast<int>(last_latin1); ++byte)
      if (const int lower = ::tolower_l(byte, locale); lower != byte) record(byte, {static_cast<CodePoint>(lower)});
  }

  void add_latin1() {
    for (const CodeSet::Range& range : latin1_members(NamedClass::Upper).ranges())
      for (CodePoint capital = range.first; capital <= range.last; ++capital) add(capital, {capital + ('a' - 'A')});
    add(0xB5, {0x3BC});
    add(0x39C, {0x3BC});
    add(0x178, {0xFF});
    add(0x212A, {'k'});
    add(0x212B, {0xE5});
    add(long_s, {'s'});
    add(sharp_s, {'s', 's'});
    add(capital_sharp_s, {'s', 's'});
    CodePoint ligature = 0xFB00;
    for (const std::string_view letters : {"ff", "fi", "fl", "ffi", "ffl", "st", "st"})
      add(ligature++, Folded(letters.begin(), letters.end()));
  }

  void add_unicode() {
    for (const CodeSet cased = *unicode_table("Changes_When_Casemapped", "Y"); const auto& range : cased.ranges()) {
      for (CodePoint character = range.first; character <= range.last; ++character) {
        const unicode::CaseMapping folded = unicode::map_case(unicode::Case::Fold, character);
        if (folded.size > 1 || folded.characters[0] != character) add(character, Folded(folded.begin(), folded.end()));
      }
    }
  }

  void add(CodePoint character, Folded folded) {
    if (character > 0x7F && folding_ != Folding::Unicode) {
      if (folding_ == Folding::Ascii) return;
      const CodePoint border = folding_ == Folding::Strict ? 0x7F : last_latin1;
      if (character <= border) return;
      if (character == sharp_s || character == capital_sharp_s) folded = {long_s, long_s};
      if (character == long_s_t) folded = {s_t};
      if (*std::min_element(folded.begin(), folded.end()) <= border) return;
    }
    if (!folds_.contains(character)) record(character, std::move(folded));
  }

  void record(CodePoint character, Folded folded) {
    sources_[folded].add(character);
    folds_.emplace(character, std::move(folded));
  }

  Folding folding_;
  std::map<CodePoint, Folded> folds_;
  std::map<Folded, CodeSet, SpanOrder> sources_;
};

struct FoldTables : Object {
  std::map<std::tuple<Folding, Repertoire, std::string>, FoldTable> tables;  // The string names a locale.
};

const FoldTable& table_for(Folding folding, CodePoint largest) {
  const Repertoire repertoire = repertoire_for(largest);
  const std::string locale(folding == Folding::Locale ? character_locale_name() : "");
  auto& tables = realm().state<FoldTables>().tables;
  return tables.try_emplace({folding, repertoire, locale}, folding, repertoire).first->second;
}

// Lists the ways in which a subject can spell folded text.
class Speller {
 public:
  Speller(const FoldTable& table, Encoding subject)
      : table_(table), limit_(subject == Encoding::Utf8 ? largest_code_point : last_latin1) {}

  // How much of the front of `text` has to be spelt together, because single characters can stand for parts of it.
  std::size_t cluster_size(Span text) const {
    // The spellings of a run like "ssss" grow exponentially.
    constexpr std::size_t longest_cluster = 10;
    text = text.first(std::min(text.size(), longest_cluster));
    std::size_t end = 1;
    for (std::size_t at = 0; at < end; ++at)
      for (std::size_t size = 2; size <= longest_fold && at + size <= text.size(); ++size)
        if (!sources(text.subspan(at, size)).empty()) end = std::max(end, at + size);
    return end;
  }

  Node spell(Span text) const {
    if (text.size() == 1) return Node::of_set(sources(text));
    Node spellings(Node::Kind::Alternation);
    for (std::size_t size = 1; size <= std::min(longest_fold, text.size()); ++size) {
      CodeSet first = sources(text.first(size));
      if (first.empty() && size > 1) continue;
      Node spelling(Node::Kind::Sequence, Node::of_set(std::move(first)));
      if (size < text.size()) spelling.children.push_back(spell(text.subspan(size)));
      spellings.children.push_back(std::move(spelling));
    }
    return spellings;
  }

 private:
  CodeSet sources(Span folded) const {
    CodeSet all = table_.sources(folded);
    return all.exceeds(limit_) ? all.up_to(limit_) : std::move(all);
  }

  const FoldTable& table_;
  CodePoint limit_;
};

}  // namespace

void fold_literal(Span literal, Folding folding, Encoding subject, std::vector<Node>& out) {
  const FoldTable& table = table_for(folding, *std::max_element(literal.begin(), literal.end()));
  Folded folded;
  for (const CodePoint character : literal) table.append_folded(character, folded);
  const Speller speller(table, subject);
  for (Span rest = folded; !rest.empty();) {
    const std::size_t size = speller.cluster_size(rest);
    out.push_back(speller.spell(rest.first(size)));
    rest = rest.subspan(size);
  }
}

void add_other_cases(CodeSet& set, Folding folding) {
  if (!set.empty()) table_for(folding, set.ranges().back().last).close(set);
}

void append_folded(CodePoint character, Folding folding, std::vector<CodePoint>& out) {
  table_for(folding, character).append_folded(character, out);
}

}  // namespace skein::regex
