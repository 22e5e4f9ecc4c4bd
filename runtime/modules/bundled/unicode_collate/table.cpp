#include "runtime/modules/bundled/unicode_collate/table.hpp"

#include <algorithm>

#include "vm/base/ascii.hpp"
#include "vm/exec/host.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein::collation {
namespace {

constexpr std::size_t packed_size = 9;

std::string table_text() {
  const std::string name = "Unicode/Collate/allkeys.txt";
  List folders;
  copy_elements(machine().glob("INC").array(), folders);
  for (const Value& folder : folders)
    if (folder.is_string())
      if (auto text = machine().host.read_source(std::string(folder.as_string().view()) + "/" + name))
        return std::move(*text);
  fail("Unicode::Collate: Can't locate " + name + " in @INC");
}

}  // namespace

Element Element::unpacked(std::string_view bytes) {
  if (bytes.size() < packed_size) fail("Unicode::Collate: a collation element is too short");
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  Element element{byte(0) != 0};
  for (std::size_t level = 0; level < element.weights.size(); ++level)
    element.weights[level] = static_cast<std::uint16_t>(byte(2 * level + 1) << 8 | byte(2 * level + 2));
  return element;
}

std::string Element::packed() const {
  std::string bytes(1, is_variable ? '\1' : '\0');
  for (const std::uint16_t weight : weights) bytes += {static_cast<char>(weight >> 8), static_cast<char>(weight)};
  return bytes;
}

std::vector<std::uint64_t> hexadecimal_numbers(std::string_view text) {
  std::vector<std::uint64_t> numbers;
  bool is_in_number = false;
  for (const char character : text) {
    const unsigned digit = digit_value(character);
    if (digit < 16 && !is_in_number) numbers.push_back(0);
    is_in_number = digit < 16;
    if (is_in_number) numbers.back() = numbers.back() * 16 + digit;
  }
  return numbers;
}

Table::Table() {
  const std::string text = table_text();
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    add(std::string_view(text).substr(start, end - start));
  }
}

// 00C6 ; [.1FA2.0020.000A][*0000.0118.0004] # NAME
void Table::add(std::string_view line) {
  line = line.substr(0, line.find('#'));
  const std::size_t semicolon = line.find(';');
  const std::vector<std::uint64_t> characters = hexadecimal_numbers(line.substr(0, semicolon));
  if (line.starts_with('@') || characters.size() > 1) other_lines.emplace_back(line);
  if (line.starts_with('@') || characters.size() != 1) return;
  std::vector<Element>& elements = characters_[characters[0]];
  for (std::size_t open = semicolon; (open = line.find('[', open)) != line.npos; ++open) {
    const std::string_view inside = line.substr(open + 1, line.find(']', open) - open);
    const std::vector<std::uint64_t> weights = hexadecimal_numbers(inside);
    elements.push_back({inside.starts_with('*')});
    std::copy_n(weights.begin(), std::min(weights.size(), elements.back().weights.size()),
                elements.back().weights.begin());
  }
  const auto is_ignored = [](const Element& element) {
    return !(element.weights[0] | element.weights[1] | element.weights[2]);
  };
  if (std::ranges::all_of(elements, is_ignored)) elements.clear();
}

const std::vector<Element>* Table::find(std::uint64_t character) const {
  const auto found = characters_.find(character);
  return found == characters_.end() ? nullptr : &found->second;
}

}  // namespace skein::collation
