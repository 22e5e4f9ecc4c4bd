// A runtime's locale, kept as a locale_t.
#include "runtime/os/locale.hpp"

#include <langinfo.h>

#include <algorithm>
#include <span>
#include <vector>

#include "runtime/os/environment.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

struct Category {
  int number;
  std::string_view name;
};
constexpr Category categories[] = {
    {LC_CTYPE, "LC_CTYPE"},
    {LC_NUMERIC, "LC_NUMERIC"},
    {LC_TIME, "LC_TIME"},
    {LC_COLLATE, "LC_COLLATE"},
    {LC_MONETARY, "LC_MONETARY"},
    {LC_MESSAGES, "LC_MESSAGES"},
    {LC_PAPER, "LC_PAPER"},
    {LC_NAME, "LC_NAME"},
    {LC_ADDRESS, "LC_ADDRESS"},
    {LC_TELEPHONE, "LC_TELEPHONE"},
    {LC_MEASUREMENT, "LC_MEASUREMENT"},
    {LC_IDENTIFICATION, "LC_IDENTIFICATION"},
};

struct Locale : Object {
  Locale() : handle(::newlocale(LC_ALL_MASK, "", nullptr)) {
    if (!handle) handle = ::newlocale(LC_ALL_MASK, "C", nullptr);
  }
  ~Locale() override { replace(nullptr); }
  void replace(locale_t next) {
    ::freelocale(std::exchange(handle, next));
    if (for_modules && *for_modules) ::freelocale(*for_modules);
    for_modules.reset();
  }

  locale_t handle;
  std::optional<locale_t> for_modules;
};

// Empty if the number names no category.
std::span<const Category> categories_in(int number) {
  if (number == LC_ALL) return categories;
  const Category* found = std::ranges::find(categories, number, &Category::number);
  return {found, found != std::end(categories) ? 1U : 0U};
}

std::string name_of(const Category& category) {
  return ::nl_langinfo_l(_NL_LOCALE_NAME(category.number), current_locale());
}

std::string name_from_environment(const Category& category) {
  for (const std::string_view variable : {std::string_view("LC_ALL"), category.name, std::string_view("LANG")})
    if (std::string name = environment_variable(variable).value_or(""); !name.empty()) return name;
  return "C";
}

}  // namespace

locale_t current_locale() { return machine().state<Locale>().handle; }

locale_t locale_for_modules() {
  Locale& locale = machine().state<Locale>();
  if (!locale.for_modules)
    locale.for_modules =
        locale_name(LC_ALL) == "C" ? nullptr : ::newlocale(LC_NUMERIC_MASK, "C", ::duplocale(locale.handle));
  return *locale.for_modules;
}

std::optional<std::string> locale_name(int category) {
  const std::span<const Category> chosen = categories_in(category);
  if (chosen.empty()) return std::nullopt;
  const std::string first = name_of(chosen.front());
  if (std::ranges::all_of(chosen, [&](const Category& other) { return name_of(other) == first; })) return first;
  std::string list;
  for (const Category& part : chosen) list += (list.empty() ? "" : ";") + std::string(part.name) + "=" + name_of(part);
  return list;
}

// It works on a copy, so that a failure half way changes nothing.
std::optional<std::string> select_locale(int category, const std::string& name) {
  std::vector<std::pair<int, std::string>> changes;
  for (const Category& part : categories_in(category))
    changes.emplace_back(1 << part.number, name.empty() ? name_from_environment(part) : name);
  if (category == LC_ALL && !name.empty()) changes = {{LC_ALL_MASK, name}};

  locale_t changed = ::duplocale(current_locale());
  if (!changed) return std::nullopt;
  for (const auto& [mask, wanted] : changes) {
    // Given a base of which nothing is kept, glibc may neither reuse nor free it.
    const bool replaces_all = mask == LC_ALL_MASK;
    locale_t next = ::newlocale(mask, wanted.c_str(), replaces_all ? nullptr : changed);
    if (!next || replaces_all) ::freelocale(changed);
    if (!next) return std::nullopt;
    changed = next;
  }
  machine().state<Locale>().replace(changed);
  return locale_name(category);
}

Value locale_text(std::string_view bytes) {
  const bool is_utf8 = std::string_view(::nl_langinfo_l(CODESET, current_locale())) == "UTF-8";
  return is_utf8 ? String::from_utf8(bytes) : String::make(bytes);
}

}  // namespace skein
