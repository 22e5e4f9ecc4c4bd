// The compiled half of Unicode::Normalize. The data is ICU's; the three steps of Unicode's Annex 15 are done here,
// since the module offers each by itself and must pass on code points that ICU cannot hold.
#define U_SHOW_CPLUSPLUS_API 0
#define U_SHOW_CPLUSPLUS_HEADER_API 0
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/utf16.h>

#include <algorithm>

#include "runtime/modules/registry.hpp"
#include "vm/base/merge_sort.hpp"
#include "vm/base/safepoint.hpp"
#include "vm/base/shared_library.hpp"
#include "vm/base/unicode.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/text/next_character.hpp"

namespace skein {
namespace {

using Character = std::uint64_t;
using Characters = std::vector<Character>;

enum class Equivalence : std::uint8_t { Canonical, Compatible };
enum class Composition : std::uint8_t { None, Full, Contiguous };

class NormalizationData : public Object {
 public:
  unsigned combining_class(Character character) const {
    return is_known(character) ? unorm2_getCombiningClass(canonical_, static_cast<UChar32>(character)) : 0;
  }

  // Both are empty if the character has no such mapping.
  Characters decomposition(Character character, Equivalence equivalence) const {
    return mapping(unorm2_getDecomposition, equivalence == Equivalence::Canonical ? canonical_ : compatible_,
                   character);
  }
  Characters first_step(Character character) const {
    return mapping(unorm2_getRawDecomposition, canonical_, character);
  }

  std::optional<Character> composite(Character first, Character second) const {
    if (first > unicode::last_code_point || !is_known(second)) return std::nullopt;
    const UChar32 composed = unorm2_composePair(canonical_, static_cast<UChar32>(first), static_cast<UChar32>(second));
    return composed < 0 ? std::nullopt : std::optional<Character>(composed);
  }

  // The same, even if the result is excluded from composition.
  std::optional<Character> any_composite(Character first, Character second) {
    if (const auto composed = composite(first, second)) return composed;
    if (excluded_pairs_.empty())
      for (Character character = 0; character <= unicode::last_code_point; ++character)
        if (is_never_composed(character) && first_step(character).size() == 2) excluded_pairs_.push_back(character);
    for (const Character character : excluded_pairs_)
      if (first_step(character) == Characters{first, second}) return character;
    return std::nullopt;
  }

  // `property` is one of the quick checks.
  UNormalizationCheckResult quick_check(Character character, UProperty property) const {
    if (!is_known(character)) return UNORM_YES;
    return static_cast<UNormalizationCheckResult>(u_getIntPropertyValue(static_cast<UChar32>(character), property));
  }
  bool is_never_composed(Character character) const {
    return quick_check(character, UCHAR_NFC_QUICK_CHECK) == UNORM_NO;
  }
  bool is_singleton(Character character) const { return first_step(character).size() == 1; }
  bool decomposes_to_non_starter(Character character) const {
    const Characters parts = first_step(character);
    return parts.size() > 1 && combining_class(parts.front()) != 0;
  }

 private:
  // Below this range no character decomposes or combines with the one before it.
  static bool is_known(Character character) { return character >= 0xA0 && character <= unicode::last_code_point; }

  static Characters mapping(decltype(&::unorm2_getDecomposition) look_up, const UNormalizer2* normalizer,
                            Character character) {
    if (!is_known(character)) return {};
    std::array<UChar, 32> units;
    UErrorCode status = U_ZERO_ERROR;
    const std::int32_t size = look_up(normalizer, static_cast<UChar32>(character), units.data(), units.size(), &status);
    Characters characters;
    for (std::int32_t at = 0; U_SUCCESS(status) && at < size;) {
      UChar32 next = 0;
      U16_NEXT_UNSAFE(units, at, next);
      characters.push_back(static_cast<Character>(next));
    }
    return characters;
  }

  static const UNormalizer2* instance(const UNormalizer2* (*get)(UErrorCode*)) {
    UErrorCode status = U_ZERO_ERROR;
    const UNormalizer2* normalizer = get(&status);
    if (U_FAILURE(status)) fail("Can't load ICU's normalization data");
    return normalizer;
  }

  SharedLibrary library_{"libicuuc.so." U_ICU_VERSION_SHORT};
  SKEIN_IMPORT(library_, u_getIntPropertyValue);
  SKEIN_IMPORT(library_, unorm2_composePair);
  SKEIN_IMPORT(library_, unorm2_getCombiningClass);
  SKEIN_IMPORT(library_, unorm2_getDecomposition);
  SKEIN_IMPORT(library_, unorm2_getNFCInstance);
  SKEIN_IMPORT(library_, unorm2_getNFKCInstance);
  SKEIN_IMPORT(library_, unorm2_getRawDecomposition);
  const UNormalizer2* canonical_ = instance(unorm2_getNFCInstance);
  const UNormalizer2* compatible_ = instance(unorm2_getNFKCInstance);
  Characters excluded_pairs_;  // Found on first use.
};

NormalizationData& tables() { return machine().state<NormalizationData>(); }

Characters characters_of(TextView text) {
  Characters characters;
  characters.reserve(text.bytes.size());
  Pace pace;
  for (std::size_t at = 0; at < text.bytes.size(); pace.step()) characters.push_back(next_character(text, at));
  return characters;
}

Value string_of(std::span<const Character> characters) {
  StringBuilder out(characters.size(), Encoding::Utf8);
  for (const Character character : paced(characters)) out.append_character(character);
  return out.finish();
}

Characters decomposed(const Characters& characters, Equivalence equivalence) {
  const NormalizationData& data = tables();
  Characters result;
  for (const Character character : paced(characters)) {
    const Characters parts = data.decomposition(character, equivalence);
    if (parts.empty()) result.push_back(character);
    result.insert(result.end(), parts.begin(), parts.end());
  }
  return result;
}

Characters reordered(Characters characters) {
  const NormalizationData& data = tables();
  const auto is_starter = [&](Character character) { return data.combining_class(character) == 0; };
  for (auto marks = characters.begin(); marks != characters.end();) {
    marks = std::find_if_not(marks, characters.end(), is_starter);
    const auto end = std::find_if(marks, characters.end(), is_starter);
    if (const auto count = static_cast<std::size_t>(end - marks); count > 1) {
      std::vector<Character> spare(count / 2);
      merge_sort(&*marks, spare.data(), count, [&](Character left, Character right) {
        return data.combining_class(left) > data.combining_class(right);
      });
    }
    marks = end;
  }
  return characters;
}

Characters composed(const Characters& characters, Composition composition) {
  if (composition == Composition::None) return characters;
  const NormalizationData& data = tables();
  Characters result;
  std::optional<std::size_t> starter;
  unsigned previous_class = 0;
  for (const Character character : paced(characters)) {
    const unsigned combining_class = data.combining_class(character);
    const bool can_reach_starter = starter && (*starter + 1 == result.size() ||
                                               (composition == Composition::Full && previous_class < combining_class));
    if (const auto composite = can_reach_starter ? data.composite(result[*starter], character) : std::nullopt) {
      result[*starter] = *composite;
      continue;
    }
    if (combining_class == 0) starter = result.size();
    previous_class = combining_class;
    result.push_back(character);
  }
  return result;
}

template <Equivalence Decomposing, Composition Composing>
void define_form(Package& package, std::string_view name) {
  package.define(name, "$", [](TextView text) -> Value {
    if (utf8::is_ascii(text.bytes)) return TextView{text.bytes, Encoding::Utf8};
    return string_of(composed(reordered(decomposed(characters_of(text), Decomposing)), Composing));
  });
}

enum class Ordering : std::uint8_t { AsWritten, OnceDecomposed };

// True, false, or undef for "maybe". With no property, only the order of the marks matters.
Value check_form(TextView text, std::optional<UProperty> property, Ordering ordering) {
  const NormalizationData& data = tables();
  bool is_certain = true;
  unsigned previous_class = 0;
  for (const Character character : characters_of(text)) {
    const Characters parts =
        ordering == Ordering::OnceDecomposed ? data.decomposition(character, Equivalence::Canonical) : Characters();
    const unsigned leading_class = data.combining_class(parts.empty() ? character : parts.front());
    const auto answer = property ? data.quick_check(character, *property) : UNORM_YES;
    if ((leading_class && leading_class < previous_class) || answer == UNORM_NO) return false;
    is_certain &= answer == UNORM_YES;
    previous_class = data.combining_class(parts.empty() ? character : parts.back());
  }
  return is_certain ? Value(true) : Value();
}

template <UProperty Property>
void define_checks(Package& package, const std::string& form) {
  package.define("check" + form, "$", [](TextView text) { return check_form(text, Property, Ordering::AsWritten); });
  package.define("is" + form + "_NO", "$",
                 [](Character character) { return tables().quick_check(character, Property) == UNORM_NO; });
}

Value decomposition_or_undef(Character character, Equivalence equivalence) {
  const Characters parts = tables().decomposition(character, equivalence);
  return parts.empty() ? Value() : string_of(parts);
}

void define_character_queries(Package& package) {
  package.define("getCombinClass", "$", [](Character character) { return tables().combining_class(character); });
  package.define("getCanon", "$",
                 [](Character character) { return decomposition_or_undef(character, Equivalence::Canonical); });
  package.define("getCompat", "$",
                 [](Character character) { return decomposition_or_undef(character, Equivalence::Compatible); });
  package.define("getComposite", "$$",
                 [](Character first, Character second) { return tables().any_composite(first, second); });
  package.define("isComp_Ex", "$", [](Character character) { return tables().is_never_composed(character); });
  package.define("isSingleton", "$", [](Character character) { return tables().is_singleton(character); });
  package.define("isNonStDecomp", "$",
                 [](Character character) { return tables().decomposes_to_non_starter(character); });
  package.define("isExclusion", "$", [](Character character) {
    const NormalizationData& data = tables();
    return data.is_never_composed(character) && !data.is_singleton(character) &&
           !data.decomposes_to_non_starter(character);
  });
  for (const char* name : {"isComp2nd", "isNFC_MAYBE", "isNFKC_MAYBE"})
    package.define(name, "$", [](Character character) {
      return tables().quick_check(character, UCHAR_NFC_QUICK_CHECK) == UNORM_MAYBE;
    });
}

}  // namespace

void boot_unicode_normalize() {
  Package package("Unicode::Normalize");
  define_form<Equivalence::Canonical, Composition::None>(package, "NFD");
  define_form<Equivalence::Canonical, Composition::Full>(package, "NFC");
  define_form<Equivalence::Canonical, Composition::Contiguous>(package, "FCC");
  define_form<Equivalence::Compatible, Composition::None>(package, "NFKD");
  define_form<Equivalence::Compatible, Composition::Full>(package, "NFKC");
  define_checks<UCHAR_NFD_QUICK_CHECK>(package, "NFD");
  define_checks<UCHAR_NFC_QUICK_CHECK>(package, "NFC");
  define_checks<UCHAR_NFKD_QUICK_CHECK>(package, "NFKD");
  define_checks<UCHAR_NFKC_QUICK_CHECK>(package, "NFKC");
  package.define("checkFCD", "$",
                 [](TextView text) { return check_form(text, std::nullopt, Ordering::OnceDecomposed); });
  package.define("checkFCC", "$",
                 [](TextView text) { return check_form(text, UCHAR_NFC_QUICK_CHECK, Ordering::OnceDecomposed); });
  define_character_queries(package);

  package.define("decompose", "$;$", [](TextView text, std::optional<bool> is_compatible) {
    return string_of(decomposed(characters_of(text),
                                is_compatible.value_or(false) ? Equivalence::Compatible : Equivalence::Canonical));
  });
  package.define("reorder", "$", [](TextView text) { return string_of(reordered(characters_of(text))); });
  package.define("compose", "$",
                 [](TextView text) { return string_of(composed(characters_of(text), Composition::Full)); });
  package.define("composeContiguous", "$",
                 [](TextView text) { return string_of(composed(characters_of(text), Composition::Contiguous)); });
  package.define("splitOnLastStarter", [](TextView text) {
    const Characters characters = characters_of(text);
    std::size_t split = characters.size();
    while (split > 0 && tables().combining_class(characters[--split]) != 0) continue;
    return List{string_of(std::span(characters).first(split)), string_of(std::span(characters).subspan(split))};
  });
}

}  // namespace skein
