// Checks a whole journal before any of it is replayed, since a file with the right checksum can still be wrong.
#include <algorithm>
#include <unordered_set>

#include "vm/compiler/store/verify_body.hpp"

namespace skein::skc {
namespace {

bool is_sound(const Transliteration::Range& range) {
  return range.first <= range.last && range.last <= std::uint64_t{INT64_MAX};
}

class Verifier {
 public:
  Verifier(const Entries& entries, std::size_t source_size) : entries_(entries), source_size_(source_size) {}

  void run() {
    for (const Entry& entry : entries_.list) std::visit([this](const auto& each) { check(each); }, entry);
    require(has_main_code_, "it has no main code");
  }

 private:
  // Installing a sub may move its ops to another, and running one may undefine it.
  const CompiledBody* use_up(Link<Sub> sub) {
    require(used_subs_.insert(sub.number).second, "a sub is defined twice");
    return body_of(entries_, entries_[sub]);
  }

  // The rest have nothing but links and fields that may hold anything.
  template <class Kind>
  void check(const Kind& /*entry*/) {}

  void check(const Number& number) { require(number.tag <= Tag::Num, "a number has an unknown tag"); }
  void check(const DualValue& dual) {
    require(dual.literal.number || entries_[dual.number].tag >= Tag::Bool, "a dualvar has no number");
  }
  void check(const PatternText& pattern) { require(are_pattern_flags(pattern.flags), "a pattern has unknown flags"); }
  void check(const CharacterMap& map) {
    require(std::ranges::all_of(map.search, is_sound) && std::ranges::all_of(map.replacement, is_sound),
            "a transliteration has a bad range");
  }
  void check(const Lexical& variable) {
    using enum Variable::Storage;
    require(variable.name.find_first_of("$@%&") == 0, "a variable has no sigil");
    require(variable.storage <= Fixed && (variable.storage == Package) == (variable.glob.number != 0),
            "a variable has nowhere to live");
    for (const EntryNumber outer : {variable.declaration.number, variable.source.number})
      if (const Lexical* same = entries_.find<Lexical>(outer))
        require(same->name == variable.name && same->storage <= Capture, "a capture is of another variable");
  }
  void check(const Literal& literal) { require(!entries_.find<Literal>(literal.value.number), "a box is in a box"); }
  void check(const CompiledBody& body) { verify_body(entries_, body); }
  void check(const DefineSub& definition) { use_up(definition.sub); }
  void check(const DefineFormat& format) {
    require(use_up(format.sub) && format.place <= FormatPlace::InSub, "a format has no code");
  }
  void check(const OpenData& data) { require(data.offset <= source_size_, "DATA starts past the end of the source"); }
  void check(const SpecialBlock& block) {
    constexpr std::string_view names[] = {"BEGIN", "UNITCHECK", "CHECK", "INIT", "END"};
    require(std::ranges::count(names, block.name) > 0 && use_up(block.sub), "a special block has no name or no code");
  }
  void check(const MainCode& main) {
    const CompiledBody* body = use_up(main.sub);
    require(body && body->role == Body::Role::Program && !std::exchange(has_main_code_, true),
            "its main code is not one program");
  }

  const Entries& entries_;
  const std::size_t source_size_;
  std::unordered_set<EntryNumber> used_subs_;
  bool has_main_code_ = false;
};

}  // namespace

void verify(const Entries& entries, std::size_t source_size) { Verifier(entries, source_size).run(); }

}  // namespace skein::skc
