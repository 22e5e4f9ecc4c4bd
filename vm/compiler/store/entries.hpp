// The entries of a stored program's journal, as plain data. One either makes something or does something, and refers
// only to entries before it, so nothing that reads a journal needs to recurse.
//
// Each is stored field by field. They can change freely: a journal is read only by a Skein with the same fingerprint.
#pragma once

#include <variant>
#include <vector>

#include "vm/bytecode/body.hpp"
#include "vm/semantics/journal.hpp"

namespace skein::skc {

using EntryNumber = std::uint32_t;  // Counted from 1. Zero is none.
enum class Presence : std::uint8_t { Required, Optional };

// An earlier entry of one of these kinds. The decoder sees to that.
template <Presence, class... Kinds>
struct BasicLink {
  EntryNumber number = 0;
};
template <class... Kinds>
using Link = BasicLink<Presence::Required, Kinds...>;
template <class... Kinds>
using MaybeLink = BasicLink<Presence::Optional, Kinds...>;

// Entries that make something.

struct Number {  // Or undef, or another value that has no more than a tag and bits.
  Tag tag;
  std::uint64_t bits;
};
struct Characters {
  std::string bytes;
  bool is_utf8, was_used_as_number;
};
struct DualValue {
  Link<Characters> string;
  Link<Number> number;
  MaybeLink<Characters> literal;
};
struct PackageName {
  Link<Characters> name;
};
struct Symbol {  // A glob, and the variables in it that the parser has made.
  enum Part : std::uint8_t { HasArray = 1, HasHash = 2, HasIo = 4 };
  Link<PackageName> package;
  Link<Characters> name;
  std::uint8_t parts;
};
struct SymbolReference {
  Link<Symbol> symbol;
};
struct HintTable {  // %^H
  struct Pair {
    Link<Characters> key;
    Link<Number, Characters, DualValue> value;
  };
  std::vector<Pair> pairs;
};
struct Setting {  // A Site. It is a part of other entries.
  std::uint32_t hints;
  std::uint8_t version;
  MaybeLink<Characters> warnings;
  MaybeLink<HintTable> table;
  Link<Characters> file;
  Link<PackageName> package;
  std::uint32_t line, region, declared_slots;
};
struct LateConstant {  // See Journal::late_constant.
  Link<Symbol> sub;
  Setting setting;
};
struct SignatureLimits {
  std::int64_t least, most, slurpy;
};
struct PatternText {
  Link<Characters> source;
  std::uint64_t flags;  // The bits of a PatternFlags.
  Setting setting;
};
struct CharacterMap {  // tr///
  std::vector<Transliteration::Range> search, replacement;
  Transliteration::Mode mode;
};
struct ListMarker {};
struct LocalKeeper {};
struct BuiltinName {
  Link<Characters> name;
};
struct ForeignSub {  // One that the program's own text does not define.
  Link<Symbol> symbol;
  bool is_twin;  // The sub that the glob's native wraps, as those of `builtin` do.
};
struct Lexical {  // A Variable, less its `code`.
  std::string name;
  Variable::Storage storage;
  std::uint32_t index;
  MaybeLink<Lexical> declaration, source, previous;
  MaybeLink<Symbol> glob;
};

struct Literal;
struct Sub;
using ValueLink =
    Link<Number, Characters, DualValue, Symbol, SymbolReference, LateConstant, SignatureLimits, PatternText,
         CharacterMap, ListMarker, LocalKeeper, BuiltinName, ForeignSub, Lexical, Literal, Sub>;

struct Literal {  // A read-only box.
  ValueLink value;
};
struct ConstantBody {
  ValueLink value;
};
struct CompiledBody {  // A Body, with no caches, and before any frame has adopted its variables.
  struct LabelledRegion {
    Region region;  // Its own `label` is null.
    MaybeLink<Characters> label;
  };
  struct Label {
    Link<Characters> name;
    std::uint32_t op, first_temporary;
    Operand mark;
  };
  std::vector<Op> ops;
  std::vector<ValueLink> constants;
  std::vector<Setting> sites;
  std::vector<LabelledRegion> regions;
  std::vector<Operand> operand_lists;
  std::vector<Label> labels;
  std::uint32_t slot_count;
  std::vector<Link<Lexical>> slots, captures;
  std::vector<std::uint32_t> unnamed_captures;  // Their indices. A Lexical may be entered before that is settled.
  Body::Arguments arguments;
  Body::Role role;
  bool is_lvalue;
  MaybeLink<Characters> source;
};
struct Sub {  // A Code, with nothing captured yet.
  MaybeLink<CompiledBody, ConstantBody> routine;
  MaybeLink<PackageName> package;
  MaybeLink<Characters> name, prototype;
  bool is_lvalue, is_method, is_lexical;
};

// Entries that do something.

struct ApplySwitches {
  std::string switches;
};
struct RequireModule {  // One that the parser loads for itself, such as `attributes`.
  std::string name;
};
struct AllowDynamicVariables {};
struct EmitWarning {
  Link<Characters> text;
  Setting setting;
};
struct SetLexicalSub {
  Link<Lexical> variable;
  Link<Sub, ForeignSub> sub;
};
struct BindSub {
  Link<Sub> sub;
};
struct DefineSub {
  Link<Symbol> symbol;
  Link<Sub> sub;
};
struct DefineFormat {
  Link<Symbol> symbol;
  Link<Sub> sub;
  FormatPlace place;
};
struct SetVersion {
  Link<PackageName> package;
  Link<Characters> version;
};
struct OpenData {
  Link<Symbol> symbol;
  std::uint64_t offset;  // In the source.
  bool is_utf8;
};
struct SpecialBlock {
  std::string name;
  Link<Sub> sub;
  Setting setting;
};
struct MainCode {
  Link<Sub> sub;
  Setting setting;
};

using Entry = std::variant<Number, Characters, DualValue, PackageName, Symbol, SymbolReference, HintTable, LateConstant,
                           SignatureLimits, PatternText, CharacterMap, ListMarker, LocalKeeper, BuiltinName, ForeignSub,
                           Lexical, Literal, ConstantBody, CompiledBody, Sub, ApplySwitches, RequireModule,
                           AllowDynamicVariables, EmitWarning, SetLexicalSub, BindSub, DefineSub, DefineFormat,
                           SetVersion, OpenData, SpecialBlock, MainCode>;

struct Entries {
  // Null if there is none, or it is of another kind.
  template <class Kind>
  const Kind* find(EntryNumber number) const {
    return number == 0 || number > list.size() ? nullptr : std::get_if<Kind>(&list[number - 1]);
  }
  template <class Kind>
  const Kind& operator[](Link<Kind> link) const {
    return std::get<Kind>(list[link.number - 1]);
  }

  std::vector<Entry> list;
};

// Both throw BadStoredFile. `verify` takes entries whose links are sound, as those of `decode` are.
Entries decode(std::string_view bytes);
void verify(const Entries& entries, std::size_t source_size);
std::string encode(const Entries& entries);

[[noreturn]] void reject_as_damaged(std::string_view fault);

}  // namespace skein::skc
