// Reads property tables out of ICU's sets, and remembers them.
#include "vm/regex/syntax/unicode_tables.hpp"

#include <unicode/uset.h>

#include <map>

#include "vm/base/shared_library.hpp"
#include "vm/object/realm.hpp"
#include "vm/release/release.hpp"

namespace skein::regex {

namespace {

class Tables : public Object {
 public:
  std::optional<CodeSet> find(std::string_view property, std::string_view value) {
    std::string key = std::string(property) + '=' + std::string(value);
    if (const auto known = tables_.find(key); known != tables_.end()) return known->second;
    std::optional<CodeSet> table = read(property, value);
    if (!table) return table;
    // What is unassigned for Perl has the values that any unassigned character has.
    if (table->contains(never_assigned)) table->add(newer_than_perl_);
    else if (property != "blk") table = table->without(newer_than_perl_);
    table->share();
    tables_.emplace(std::move(key), *table);
    return table;
  }

 private:
  static constexpr CodePoint never_assigned = 0x50000;

  std::optional<CodeSet> read(std::string_view property, std::string_view value) const {
    const std::u16string property_name(property.begin(), property.end());
    const std::u16string value_name(value.begin(), value.end());
    UErrorCode status = U_ZERO_ERROR;
    USet* set = uset_openEmpty();
    uset_applyPropertyAlias(set, property_name.c_str(), -1, value_name.c_str(), -1, &status);
    std::optional<CodeSet> result;
    if (U_SUCCESS(status)) {
      result.emplace();
      for (int index = 0, count = uset_getRangeCount(set); index < count; ++index) {
        UChar32 first = 0, last = 0;
        uset_getItem(set, index, &first, &last, nullptr, 0, &status);
        result->add(first, last);
      }
    }
    uset_close(set);
    return result;
  }

  CodeSet find_newer_than_perl() const {
    CodeSet newer = read("Age", "99.0")->without(*read("Age", std::string(library_release().unicode)));
    newer.add(last_unicode + 1, largest_code_point);
    return newer;
  }

  SharedLibrary library_{"libicuuc.so." U_ICU_VERSION_SHORT};
  SKEIN_IMPORT(library_, uset_openEmpty);
  SKEIN_IMPORT(library_, uset_applyPropertyAlias);
  SKEIN_IMPORT(library_, uset_getRangeCount);
  SKEIN_IMPORT(library_, uset_getItem);
  SKEIN_IMPORT(library_, uset_close);
  CodeSet newer_than_perl_ = find_newer_than_perl();
  std::map<std::string, CodeSet> tables_;
};

}  // namespace

std::optional<CodeSet> unicode_table(std::string_view property, std::string_view value) {
  if (property.empty() || value.empty()) return std::nullopt;
  return realm().state<Tables>().find(property, value);
}

}  // namespace skein::regex
