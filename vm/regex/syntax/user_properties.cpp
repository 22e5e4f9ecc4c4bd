// Calls the sub behind a user-defined property, once for each casing, and reads the lines that it returns.
#include "vm/regex/syntax/user_properties.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/realm.hpp"

namespace skein::regex {

namespace {

using Outcome = PropertyResult::Outcome;
constexpr std::size_t npos = std::string_view::npos;

struct Definitions : Object {
  std::map<std::pair<std::string, Casing>, std::string> texts;
};

PropertyResult wrong(std::string message) { return {Outcome::Wrong, {}, std::move(message)}; }
std::string in_quotes(std::string_view text) { return '"' + std::string(text) + '"'; }

bool could_name_a_sub(std::string_view name) {
  const auto is_allowed = [](char byte) {
    return byte < 0 || byte == '_' || byte == ':' || (byte >= '0' && byte <= '9') ||
           ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
  };
  const std::size_t colons = name.rfind("::");
  const std::string_view last = colons == npos ? name : name.substr(colons + 2);
  return (last.starts_with("In") || last.starts_with("Is")) && last.find(':') == npos &&
         std::all_of(name.begin(), name.end(), is_allowed);
}

std::string_view without_blanks(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r");
  return first == npos ? std::string_view() : text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

class Expander {
 public:
  Expander(Casing casing, Stash* package) : casing_(casing), package_(package ? package : realm().main_stash) {}

  PropertyResult find(std::string_view name) {
    const bool is_qualified = name.find("::") != npos;
    const bool may_be_users = could_name_a_sub(name);
    const std::string full_name = (is_qualified ? "" : package_->name->to_utf8() + "::") + std::string(name);
    if (may_be_users) {
      Glob* glob = realm().find_glob(full_name);
      if (!glob || !glob->code()) glob = realm().find_glob(name);
      if (glob && glob->code()) return expand(full_name, *glob->code());
    }
    if (std::optional<CodeSet> members = standard_property(name, casing_))
      return {Outcome::Found, std::move(*members), {}};
    if (may_be_users) return {Outcome::NotYetDefined, {}, "Unknown user-defined property name \\p{" + full_name + "}"};
    if (const std::size_t equals = name.find_first_of("=:");
        equals != npos && !is_qualified && name.find_first_of("/:|!#(", equals + 1) == equals + 1)
      return wrong("Unicode property wildcards are not supported");
    return wrong((is_qualified ? "Illegal user-defined property name " : "Can't find Unicode property definition ") +
                 in_quotes(name));
  }

 private:
  PropertyResult expand(const std::string& name, Ref<Code> code) {
    if (std::find(expanding_.begin(), expanding_.end(), name) != expanding_.end())
      return wrong("Infinite recursion in user-defined property " + in_quotes(name));
    auto& texts = realm().state<Definitions>().texts;
    PropertyResult result;
    if (!texts.contains({name, casing_})) {
      const Attempt call = attempt([&] {
        const Value text = call_scalar(*code, {Value(casing_ == Casing::Ignored ? 1 : 0)});
        texts[{name, casing_}] = text.is_defined() ? to_utf8(text) : "";
      });
      if (call.failed) result = wrong(to_utf8(call.error));
    }
    expanding_.push_back(name);
    if (result.outcome == Outcome::Found) result = read_lines(std::string(texts[{name, casing_}]));
    // While the program is being compiled, the sub may not have its data yet.
    if (result.members.empty()) texts.erase({name, casing_});
    expanding_.pop_back();
    if (result.outcome != Outcome::Found) result.message += " in expansion of " + name;
    return result;
  }

  PropertyResult read_lines(std::string_view text) {
    CodeSet members;
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      std::string_view item = without_blanks(line.substr(0, line.find('#')));
      if (item.empty()) continue;
      const char operation = item.find_first_of("+-!&") == 0 ? item[0] : '\0';
      PropertyResult part = read_item(item.substr(operation ? 1 : 0), line);
      if (part.outcome != Outcome::Found) return part;
      if (operation == '-') members = members.without(part.members);
      else if (operation == '&') members = members.intersection(part.members);
      else members.add(operation == '!' ? part.members.complement() : part.members);
    }
    return {Outcome::Found, std::move(members), {}};
  }

  // A code point, two of them for a range, or the name of another property.
  PropertyResult read_item(std::string_view item, std::string_view line) {
    if (item.empty() || item.find_first_not_of("0123456789abcdefABCDEF \t") != npos) return find(item);
    const std::size_t blank = item.find_first_of(" \t");
    const auto first = code_point(item.substr(0, blank));
    const auto last = blank == npos ? first : code_point(without_blanks(item.substr(blank)));
    if (!first || !last) return wrong("Code point too large in " + in_quotes(line));
    if (*last < *first) return wrong("Illegal range in " + in_quotes(line));
    return {Outcome::Found, CodeSet::between(*first, *last), {}};
  }

  static std::optional<CodePoint> code_point(std::string_view digits) {
    CodePoint number = 0;
    const bool fits = std::from_chars(digits.data(), digits.data() + digits.size(), number, 16).ec == std::errc();
    return fits && number <= largest_code_point ? std::optional(number) : std::nullopt;
  }

  Casing casing_;
  Stash* package_;
  std::vector<std::string> expanding_;
};

}  // namespace

PropertyResult find_any_property(std::string_view name, Casing casing, Stash* package) {
  return Expander(casing, package).find(name);
}

}  // namespace skein::regex
