// The compiled half of Unicode::Collate: its default table, and the making of sort keys from collation elements.
#include <algorithm>
#include <cstdio>

#include "runtime/modules/bundled/unicode_collate/derived.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace collation {
namespace {

constexpr std::size_t levels = 4;

const std::vector<Element>* listed(std::uint64_t character) { return machine().state<Table>().find(character); }

template <class Elements>
List packed(const Elements& elements) {
  List all;
  for (const Element& element : elements) all.push(element.packed());
  return all;
}

template <class Items>
List list_of(const Items& items) {
  List all;
  for (const auto& item : items) all.push(item);
  return all;
}

std::int64_t number_in(Hash& collator, const char* key) {
  const Value value = fetch(collator, key);
  return value.is_defined() ? to_int(value) : 0;
}

// Applies the collator's `variable` and `ignore_level2`.
Element weighted(Hash& collator, Element element) {
  auto& [primary, secondary, tertiary, last] = element.weights;
  if (!primary && secondary && truth(fetch(collator, "ignore_level2"))) secondary = tertiary = 0;
  const std::string variable = to_utf8(fetch(collator, "variable"));
  if (variable == "non-ignorable") return element;
  if (element.is_variable) {
    element.weights = {0, 0, 0, variable == "blanked" ? last : primary};
  } else if (variable != "blanked") {
    const bool has_weight = secondary || tertiary || (primary && number_in(collator, "UCA_Version") < 36);
    last = variable != "shifted" ? 0 : primary == 1 ? 1 : has_weight ? 0xFFFF : 0;  // 1 is for U+FFFE.
  }
  return element;
}

// The tertiary weights are those of the table in UTS #10, section 7.2.
std::uint16_t with_upper_first(std::uint16_t weight) {
  if (weight >= 2 && weight <= 6) return weight + 6;
  if (weight >= 8 && weight <= 12) return weight - 6;
  return weight == 0x1C ? 0x1D : weight == 0x1D ? 0x1C : weight;
}

std::uint16_t with_katakana_first(std::uint16_t weight) {
  if (weight >= 0x0F && weight <= 0x13) return weight - 2;
  return weight == 0x0D || weight == 0x0E ? weight + 5 : weight;
}

std::string sort_key(Hash& collator, Array& elements) {
  const std::int64_t depth = number_in(collator, "level"), backwards = number_in(collator, "backwardsFlag");
  const bool drops_marks =
      number_in(collator, "UCA_Version") >= 9 && to_utf8(fetch(collator, "variable")) != "non-ignorable";
  std::array<std::vector<std::uint16_t>, levels> weights;
  bool follows_variable = false;
  for (std::size_t index = 0; index < size_of(elements); ++index) {
    const Element element = Element::unpacked(to_bytes(fetch(elements, static_cast<std::int64_t>(index)))->view());
    if (element.is_variable || element.weights[0]) follows_variable = element.is_variable;
    else if (drops_marks && follows_variable) continue;
    for (std::size_t level = 0; level < levels && std::cmp_less(level, depth); ++level)
      if (element.weights[level]) weights[level].push_back(element.weights[level]);
  }
  if (truth(fetch(collator, "upper_before_lower")))
    std::ranges::transform(weights[2], weights[2].begin(), with_upper_first);
  if (truth(fetch(collator, "katakana_before_hiragana")))
    std::ranges::transform(weights[2], weights[2].begin(), with_katakana_first);
  std::string key;
  for (std::size_t level = 0; level < levels; ++level) {
    if (level > 0) key.append(2, '\0');
    if (backwards >> (level + 1) & 1) std::ranges::reverse(weights[level]);
    for (const std::uint16_t weight : weights[level])
      key += {static_cast<char>(weight >> 8), static_cast<char>(weight)};
  }
  return key;
}

std::string visualized(Hash& collator, std::string_view key) {
  const bool pads_bars = number_in(collator, "UCA_Version") >= 9;
  std::string text = "[";
  for (std::size_t at = 0, bars = 0; at + 1 < key.size(); at += 2) {
    const bool is_bar = !key[at] && !key[at + 1] && bars++ < levels;
    if (at > 0 && (pads_bars || (!is_bar && text.back() != '|'))) text += ' ';
    char digits[8];
    std::snprintf(digits, sizeof digits, "%02X%02X", static_cast<unsigned char>(key[at]),
                  static_cast<unsigned char>(key[at + 1]));
    text += is_bar ? "|" : static_cast<const char*>(digits);
  }
  return text + "]";
}

bool is_illegal(std::uint64_t code) {
  return code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) || (code >= 0xFDD0 && code <= 0xFDEF) ||
         (code & 0xFFFE) == 0xFFFE;
}

void define_table_functions(Package& module) {
  module.define("_fetch_rest", [] { return list_of(machine().state<Table>().other_lines); });
  module.define("_fetch_simple", [](std::uint64_t code) { return listed(code) ? packed(*listed(code)) : List(); });
  module.define("_exists_simple", [](std::uint64_t code) { return listed(code) && !listed(code)->empty(); });
  module.define("_ignorable_simple", [](std::uint64_t code) { return listed(code) && listed(code)->empty(); });
  module.define("_getHexArray", [](TextView text) { return list_of(hexadecimal_numbers(text.bytes)); });
}

void define_derivations(Package& module) {
  for (const int revision : {8, 9, 14, 18, 20, 22, 24, 32, 34, 36, 38, 40, 43})
    module.define_native(
        "_derivCE_" + std::to_string(revision),
        [](Call& call) {
          call.results = packed(derived_elements(to_uint(call[0]), static_cast<int>(call.data().as_int())));
        },
        Native::Arguments::Copied, revision);
  module.define("_uideoCE_8", [](std::uint16_t code) { return Element{false, {code, 0x20, 2, code}}.packed(); });
  module.define("_isUIdeo", [](std::uint64_t code, int revision) { return is_unified_ideograph(code, revision); });
  module.define("_isIllegal", [](std::uint64_t code) { return is_illegal(code); });
  module.define("_decompHangul", [](std::uint64_t syllable) { return list_of(jamo_of(syllable)); });
  module.define("getHST", [](std::uint64_t code, std::optional<int> revision) {
    return hangul_type(code, revision.value_or(0));
  });
}

}  // namespace
}  // namespace collation

void boot_unicode_collate() {
  using namespace collation;
  Package module("Unicode::Collate");
  define_table_functions(module);
  define_derivations(module);
  module.define("varCE", [](Hash& collator, const Value& element) {
    return weighted(collator, Element::unpacked(to_bytes(element)->view())).packed();
  });
  module.define("mk_SortKey", [](Hash& collator, Array& elements) { return sort_key(collator, elements); });
  module.define("visualizeSortKey",
                [](Hash& collator, const Value& key) { return visualized(collator, to_bytes(key)->view()); });
}

}  // namespace skein
