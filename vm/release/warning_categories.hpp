// The categories of warning, and where each is in ${^WARNING_BITS}: as in the library's release, since some modules
// were given their bits when they were built. The experiments of later releases come after that one's own.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace skein {

// Compiled modules know these by their numbers.
enum class Warning : std::uint8_t {
  All,
  Closure,
  Deprecated,
  Exiting,
  Glob,
  Io,
  Closed,
  Exec,
  Layer,
  Newline,
  Pipe,
  Unopened,
  Misc,
  Numeric,
  Once,
  Overflow,
  Pack,
  Portable,
  Recursion,
  Redefine,
  Regexp,
  Severe,
  Debugging,
  Inplace,
  Internal,
  Malloc,
  Signal,
  Substr,
  Syntax,
  Ambiguous,
  Bareword,
  Digit,
  Parenthesis,
  Precedence,
  Printf,
  Prototype,
  Qw,
  Reserved,
  Semicolon,
  Taint,
  Threads,
  Uninitialized,
  Unpack,
  Untie,
  Utf8,
  Void,
  Imprecision,
  Illegalproto,
  NonUnicode,
  Nonchar,
  Surrogate,
  Experimental,
  ExperimentalLexicalSubs,
  ExperimentalRegexSets,
  ExperimentalSmartmatch,
  ExperimentalPostderef,
  ExperimentalSignatures,
  Syscalls,
  ExperimentalBitwise,
  ExperimentalConstAttr,
  ExperimentalReStrict,
  ExperimentalRefaliasing,
  Locale,
  Missing,
  Redundant,
  ExperimentalDeclaredRefs,
  ExperimentalAlphaAssertions,
  ExperimentalScriptRun,
  Shadow,
  ExperimentalPrivateUse,
  ExperimentalUnipropWildcards,
  ExperimentalVlb,
  ExperimentalIsa,
  ExperimentalTry,
  ExperimentalArgsArrayWithSignatures,
  ExperimentalBuiltin,
  ExperimentalDefer,
  ExperimentalExtraPairedDelimiters,
  ExperimentalForList,
  Scalar,
  DeprecatedGotoConstruct,
  DeprecatedUnicodePropertyName,
  DeprecatedDotInInc,
  DeprecatedVersionDowngrade,
  DeprecatedDelimiterWillBePaired,
  ExperimentalClass,
  DeprecatedApostrophe,
  DeprecatedSmartmatch,
  DeprecatedMissingImport,
  DeprecatedSubsequentUseVersion,
  ExperimentalKeywordAll,
  ExperimentalKeywordAny,
  ExperimentalEnhancedXx,
  ExperimentalNamedParameters,
  MissingImport,
};

struct WarningCategory {
  std::string_view name;
  std::uint8_t parent;  // Its position.
  bool is_default;      // It warns where no `use warnings` or `no warnings` is in force.
};
// Position n has two bits: 2n says that it is enabled, 2n + 1 that it is fatal.
std::span<const WarningCategory> warning_categories();
extern const std::size_t warning_bytes;

// For one that the release does not have yet, that of its parent. Nothing for one that it no longer has.
std::optional<std::size_t> position_of(Warning category);
// Whether any release has a category of that name.
bool is_warning_name(std::string_view name);

}  // namespace skein
