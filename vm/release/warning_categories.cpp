#include "vm/release/warning_categories.hpp"

#include <algorithm>
#include <array>

#include "library_version.hpp"
#include "vm/release/release.hpp"

namespace skein {
namespace {

using release_table::never;

enum class Default : std::uint8_t { Off, On };

struct Row {
  Warning category;
  std::string_view name;
  Warning parent;
  Default unless_told;
  unsigned since, until;

  constexpr bool is_to_come() const { return since > LIBRARY_MINOR; }
};
constexpr auto rows = std::to_array<Row>({
#define WARNING(category, name, parent, unless_told, since, until) \
  {Warning::category, name, Warning::parent, Default::unless_told, since, until},
#include "vm/release/releases.def"
});

constexpr struct Layout {
  static constexpr std::uint8_t nowhere = 255;

  constexpr Layout() {
    positions.fill(nowhere);
    for (const Row& row : rows)
      if (!row.is_to_come() && row.until > LIBRARY_MINOR) add(row);
    for (const Row& row : rows)
      if (row.is_to_come() && row.parent == Warning::Experimental) add(row);
      else if (row.is_to_come()) position(row.category) = position(row.parent);
  }
  constexpr std::uint8_t& position(Warning category) { return positions[static_cast<std::size_t>(category)]; }
  constexpr void add(const Row& row) {
    position(row.category) = count;
    categories[count++] = {row.name, position(row.parent), row.unless_told == Default::On};
  }

  std::array<std::uint8_t, rows.size()> positions{};  // By Warning.
  std::array<WarningCategory, rows.size()> categories{};
  std::uint8_t count = 0;
} layout;

}  // namespace

const std::size_t warning_bytes = (layout.count + 3) / 4;

std::span<const WarningCategory> warning_categories() { return std::span(layout.categories).first(layout.count); }

std::optional<std::size_t> position_of(Warning category) {
  const std::uint8_t position = layout.positions[static_cast<std::size_t>(category)];
  return position == Layout::nowhere ? std::nullopt : std::optional<std::size_t>(position);
}

bool is_warning_name(std::string_view name) { return std::ranges::count(rows, name, &Row::name) > 0; }

}  // namespace skein
