// The default table of collation elements. Perl compiles it into the module, and also installs its text,
// Unicode/Collate/allkeys.txt, which is what is read here.
#pragma once

#include <array>
#include <string>
#include <unordered_map>
#include <vector>

#include "vm/object/value.hpp"

namespace skein::collation {

struct Element {
  // Perl code has them packed as "Cn4".
  static Element unpacked(std::string_view bytes);
  std::string packed() const;

  bool is_variable = false;
  std::array<std::uint16_t, 4> weights{};
};

class Table : public Object {
 public:
  Table();  // Fails if the file is not in @INC.

  // Empty for a character that is ignored, and null for one that is not listed.
  const std::vector<Element>* find(std::uint64_t character) const;

  std::vector<std::string> other_lines;  // Contractions and settings, which the module parses itself.

 private:
  void add(std::string_view line);

  std::unordered_map<std::uint64_t, std::vector<Element>> characters_;
};

// Each run of hexadecimal digits.
std::vector<std::uint64_t> hexadecimal_numbers(std::string_view text);

}  // namespace skein::collation
