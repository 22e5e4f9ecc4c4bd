// The template language that pack and unpack share. A template is read as it is used, so nothing is allocated.
//
// Both work in one of two modes. In character mode, each "byte" of a field is a character of the packed string; in
// UTF-8 mode (after U0, or if the template starts with U) it is a byte of that string's UTF-8. C0 goes back to
// character mode, and so does the end of the group in which the mode was changed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace skein::packing {

enum class Direction : std::uint8_t { Pack, Unpack };
enum class ByteOrder : std::uint8_t { Native, Little, Big };

struct Item {
  enum class Repeat : std::uint8_t { Unstated, Counted, Star };

  bool is_star() const { return repeat == Repeat::Star; }
  // C0 and U0.
  bool switches_mode() const { return repeat == Repeat::Counted && count == 0 && (type == 'C' || type == 'U'); }

  char type = 0;        // The letter, or '(' for a group.
  bool shriek = false;  // The ! modifier.
  ByteOrder order = ByteOrder::Native;
  Repeat repeat = Repeat::Unstated;
  std::size_t count = 1;
  std::string_view group;    // What is between the parentheses.
  bool counts_next = false;  // A slash follows it.
};

// How an integer type is laid out.
struct IntegerLayout {
  std::size_t size;
  bool is_signed;
  ByteOrder order;
};
std::optional<IntegerLayout> integer_layout(const Item& item);
// The size of f, d, F or D; zero for any other type.
std::size_t float_size(char type);
// Converts between the machine's byte order and `order`, in place.
void reorder(char* bytes, std::size_t size, ByteOrder order);

class Template {
 public:
  Template(std::string_view text, Direction direction) : rest_(text), direction_(direction) {}

  // False at the end. Fails if the template is malformed.
  bool next(Item& item);
  // The template inside a group that this one has just given.
  Template inside(const Item& group) const;

  bool starts_in_utf8_mode() const;
  bool ever_uses_utf8_mode() const;

  // Add " in pack" or " in unpack".
  [[noreturn]] void fail(const std::string& problem) const;
  void warn(const std::string& problem) const;
  [[noreturn]] void fail_invalid_type(char type) const;

 private:
  bool accept(char wanted);
  void skip_blanks();
  std::string_view take_bracketed(char closer);
  void read_modifiers(Item& item);
  void read_repeat(Item& item);
  std::size_t read_number();
  // The size of what the rest of this template packs, for x[TEMPLATE] and the like.
  std::size_t measure();

  std::string_view rest_;
  Direction direction_;
  ByteOrder inherited_order_ = ByteOrder::Native;
  unsigned depth_ = 0;
  bool has_warned_of_comma_ = false;
};

// Where the groups that are being worked on began, innermost first: @ and . count from these.
struct GroupStart {
  // The start of the group `levels` out, where 1 is this one. Beyond the outermost it is the start of the string.
  std::size_t enclosing(std::size_t levels) const {
    const GroupStart* group = this;
    while (group && --levels) group = group->outer;
    return group ? group->offset : 0;
  }

  std::size_t offset = 0;  // In bytes.
  GroupStart* outer = nullptr;
};

// The type's letter in quotes, for messages.
std::string quoted(char type);

}  // namespace skein::packing
