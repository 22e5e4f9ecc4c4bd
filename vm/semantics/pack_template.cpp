// Reads the templates of pack and unpack, one item at a time.
#include "vm/semantics/pack_template.hpp"

#include <algorithm>
#include <bit>

#include "vm/base/ascii.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/errors.hpp"

namespace skein::packing {
namespace {

constexpr std::string_view types_with_shriek = "sSiIlLxXnNvV@.";
constexpr std::string_view types_with_order = "sSiIlLqQjJfFdDpP(";
constexpr unsigned deepest_group = 100;
constexpr std::size_t largest_count = INT64_MAX;

}  // namespace

std::string quoted(char type) { return "'" + utf8::from_latin1({&type, 1}) + "'"; }

std::optional<IntegerLayout> integer_layout(const Item& item) {
  const bool is_lower_case = item.type >= 'a';
  switch (item.type) {
    case 'c':
    case 'C': return IntegerLayout{1, is_lower_case, item.order};
    case 's':
    case 'S': return IntegerLayout{2, is_lower_case, item.order};
    case 'i':
    case 'I': return IntegerLayout{sizeof(int), is_lower_case, item.order};
    case 'l':
    case 'L': return IntegerLayout{item.shriek ? sizeof(long) : 4, is_lower_case, item.order};
    case 'q':
    case 'Q':
    case 'j':
    case 'J': return IntegerLayout{8, is_lower_case, item.order};
    case 'n': return IntegerLayout{2, item.shriek, ByteOrder::Big};
    case 'N': return IntegerLayout{4, item.shriek, ByteOrder::Big};
    case 'v': return IntegerLayout{2, item.shriek, ByteOrder::Little};
    case 'V': return IntegerLayout{4, item.shriek, ByteOrder::Little};
    default: return std::nullopt;
  }
}

std::size_t float_size(char type) {
  if (type == 'f') return sizeof(float);
  if (type == 'd' || type == 'F') return sizeof(double);
  return type == 'D' ? sizeof(long double) : 0;
}

void reorder(char* bytes, std::size_t size, ByteOrder order) {
  constexpr ByteOrder foreign = std::endian::native == std::endian::little ? ByteOrder::Big : ByteOrder::Little;
  if (order == foreign) std::reverse(bytes, bytes + size);
}

void Template::fail(const std::string& problem) const {
  skein::fail(problem + (direction_ == Direction::Pack ? " in pack" : " in unpack"));
}

void Template::fail_invalid_type(char type) const { fail("Invalid type " + quoted(type)); }

void Template::warn(const std::string& problem) const {
  if (direction_ == Direction::Pack) skein::warn(Warning::Pack, problem + " in pack");
  else skein::warn(Warning::Unpack, problem + " in unpack");
}

bool Template::accept(char wanted) {
  if (!rest_.starts_with(wanted)) return false;
  rest_.remove_prefix(1);
  return true;
}

void Template::skip_blanks() {
  while (!rest_.empty()) {
    if (is_space(rest_.front())) rest_.remove_prefix(1);
    else if (rest_.front() == '#') rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
    else break;
  }
}

// Called after an opening bracket: gives what is before the matching one, and steps past that.
std::string_view Template::take_bracketed(char closer) {
  const char* const start = rest_.data();
  std::string expected(1, closer);
  while (!expected.empty()) {
    skip_blanks();
    if (rest_.empty()) skein::fail("No group ending character " + quoted(expected.back()) + " found in template");
    const char character = rest_.front();
    rest_.remove_prefix(1);
    if (character == expected.back()) expected.pop_back();
    else if (character == '(') expected += ')';
    else if (character == '[') expected += ']';
    else if (character == ')' || character == ']') skein::fail("Mismatched brackets in template");
  }
  return {start, rest_.data() - 1};
}

void Template::read_modifiers(Item& item) {
  while (!rest_.empty()) {
    const char modifier = rest_.front();
    if (modifier != '!' && modifier != '<' && modifier != '>') break;
    rest_.remove_prefix(1);
    const std::string_view allowed = modifier == '!' ? types_with_shriek : types_with_order;
    if (allowed.find(item.type) == allowed.npos)
      fail(quoted(modifier) + " allowed only after types " + std::string(allowed));

    bool is_duplicate = false;
    if (modifier == '!') {
      is_duplicate = std::exchange(item.shriek, true);
    } else {
      const ByteOrder order = modifier == '<' ? ByteOrder::Little : ByteOrder::Big;
      is_duplicate = item.order == order;
      if (!is_duplicate && item.order != ByteOrder::Native)
        fail("Can't use both '<' and '>' after type " + quoted(item.type));
      item.order = order;
    }
    if (is_duplicate) warn("Duplicate modifier " + quoted(modifier) + " after " + quoted(item.type));
  }
  if (inherited_order_ == ByteOrder::Native) return;
  if (item.order != ByteOrder::Native && item.order != inherited_order_)
    fail("Can't use " + quoted(item.order == ByteOrder::Little ? '<' : '>') + " in a group with different byte-order");
  item.order = inherited_order_;
}

std::size_t Template::read_number() {
  std::size_t number = 0;
  for (; !rest_.empty() && is_digit(rest_.front()); rest_.remove_prefix(1)) {
    if (number > (largest_count - 9) / 10) skein::fail("pack/unpack repeat count overflow");
    number = number * 10 + static_cast<std::size_t>(rest_.front() - '0');
  }
  return number;
}

void Template::read_repeat(Item& item) {
  if (accept('*')) {
    item.repeat = Item::Repeat::Star;
  } else if (accept('[')) {
    Item brackets;
    brackets.group = take_bracketed(']');
    Template contents = inside(brackets);
    const bool is_number = !brackets.group.empty() && is_digit(brackets.group.front());
    item.repeat = Item::Repeat::Counted;
    item.count = is_number ? contents.read_number() : contents.measure();
    if (!contents.rest_.empty()) fail("Malformed integer in []");
  } else if (!rest_.empty() && is_digit(rest_.front())) {
    item.repeat = Item::Repeat::Counted;
    item.count = read_number();
  }
}

bool Template::next(Item& item) {
  for (skip_blanks(); accept(','); skip_blanks())
    if (!std::exchange(has_warned_of_comma_, true)) warn("Invalid type ','");
  if (rest_.empty()) return false;

  item = Item();
  item.type = rest_.front();
  rest_.remove_prefix(1);
  if (item.type == '(') {
    if (!rest_.empty() && (is_digit(rest_.front()) || rest_.front() == '*' || rest_.front() == '['))
      fail("()-group starts with a count");
    item.group = take_bracketed(')');
  }
  read_modifiers(item);
  read_repeat(item);
  skip_blanks();
  item.counts_next = accept('/');
  if (item.counts_next && !rest_.empty() && (is_digit(rest_.front()) || rest_.front() == '*' || rest_.front() == '['))
    fail("'/' does not take a repeat count");
  return true;
}

Template Template::inside(const Item& group) const {
  if (depth_ >= deepest_group) fail("Too deeply nested ()-groups");
  Template contents(group.group, direction_);
  contents.inherited_order_ = group.order;
  contents.depth_ = depth_ + 1;
  contents.has_warned_of_comma_ = has_warned_of_comma_ || rest_.find(',') != rest_.npos;  // One warning is enough.
  return contents;
}

std::size_t Template::measure() {
  std::size_t total = 0;
  for (Item item; next(item);) {
    if (item.is_star()) fail("Within []-length '*' not allowed");
    std::size_t count = item.count, size = 1;
    switch (item.type) {
      case '(': size = inside(item).measure(); break;
      case 'X':
        if (item.shriek) count = count ? total % count : 0;
        if (count > total) fail("'X' outside of string");
        total -= count;
        continue;
      case 'x':
        if (item.shriek) count = count ? (count - total % count) % count : 0;
        break;
      case 'a':
      case 'A':
      case 'Z':
      case 'U':
      case 'w':
      case 'W': break;
      case '%': count = 0; break;
      case 'b':
      case 'B': count = (count + 7) / 8; break;
      case 'h':
      case 'H': count = (count + 1) / 2; break;
      case 'P': count = 1; [[fallthrough]];
      case 'p': size = sizeof(void*); break;
      case '@':
      case '.':
      case '/':
      case 'u': fail("Within []-length " + quoted(item.type) + " not allowed");
      default:
        const auto layout = integer_layout(item);
        size = layout ? layout->size : float_size(item.type);
        if (!size) fail_invalid_type(item.type);
    }
    if (size && count > (largest_count - total) / size) skein::fail("Pack template structure size is too large");
    total += count * size;
  }
  return total;
}

bool Template::starts_in_utf8_mode() const {
  Template ahead = *this;
  ahead.skip_blanks();
  return ahead.accept('U');
}

bool Template::ever_uses_utf8_mode() const {
  if (rest_.find('U') == rest_.npos) return false;
  for (Template ahead = *this; ahead.skip_blanks(), !ahead.rest_.empty(); ahead.rest_.remove_prefix(1))
    if (ahead.rest_.starts_with("U0")) return true;
  return starts_in_utf8_mode();
}

}  // namespace skein::packing
