// formline, which fills in the picture lines of a format and appends them to $^A. `perldoc perlform` has the fields.
#include <algorithm>
#include <cmath>

#include "vm/base/ascii.hpp"
#include "vm/base/utf8.hpp"
#include "vm/builtins/string_edit.hpp"
#include "vm/builtins/text_builtins.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/semantics/float_format.hpp"
#include "vm/semantics/operators.hpp"

namespace skein {
namespace {

constexpr std::string_view accumulator_name = "\x01", break_characters_name = ":", form_feed_name = "\x0C";

// $^A. Each thread has its own, since a format's expressions may wait between two of its lines.
class Accumulator final : public Magic {
 public:
  static Scalar& lines() { return *thread_state().own<Lines>().text; }

 private:
  struct Lines : Object {
    const Ref<Scalar> text = Scalar::make("");
  };

  Value get() override { return lines().get(); }
  void set(const Value& value) override { lines().set(value); }
  void localize() override { set({}); }
};

// Going round the magic lets the text grow in place.
void add_to_accumulator(TextView text) {
  Scalar& variable = machine().glob(accumulator_name).scalar();
  Scalar& accumulator = dynamic_cast<Accumulator*>(variable.magic()) ? Accumulator::lines() : variable;
  if (!accumulator.value.is_defined()) accumulator.set("");
  Value slot = alias(accumulator);
  append(slot, text);
}

struct Field {
  enum class Style : std::uint8_t { Left, Right, Centred, Number, Lines };

  Style style = Style::Left;
  bool is_filled = false;  // It starts with ^, and so uses up its variable.
  bool has_ellipsis = false;
  bool zero_filled = false;
  std::optional<std::size_t> decimals;
  std::size_t width = 1;
};

// Takes a field from the front of `picture`, which starts with @ or ^.
Field take_field(std::string_view& picture) {
  const auto take = [&](std::string_view wanted) {
    return picture.starts_with(wanted) && (picture.remove_prefix(wanted.size()), true);
  };
  const auto take_run = [&](char wanted) {
    const std::size_t count = std::min(picture.find_first_not_of(wanted), picture.size());
    picture.remove_prefix(count);
    return count;
  };
  Field field;
  field.is_filled = picture.front() == '^';
  picture.remove_prefix(1);
  if (take("*")) {
    field.style = Field::Style::Lines;
  } else if (picture.starts_with('#') || picture.starts_with(".#") || picture.starts_with("0#")) {
    field.style = Field::Style::Number;
    field.zero_filled = take("0");
    field.width += field.zero_filled + take_run('#');
    if (take(".")) field.width += 1 + *(field.decimals = take_run('#'));
  } else {
    if (picture.starts_with('>')) field.style = Field::Style::Right;
    if (picture.starts_with('|')) field.style = Field::Style::Centred;
    field.width += take_run(field.style == Field::Style::Right     ? '>'
                            : field.style == Field::Style::Centred ? '|'
                                                                   : '<');
    field.has_ellipsis = take("...");
    if (field.has_ellipsis) field.width += 3;
  }
  return field;
}

bool is_control(char byte) { return static_cast<unsigned char>(byte) < ' ' || byte == '\x7F'; }

// The part of a string that goes into a field.
struct Portion {
  std::size_t size = 0;    // In bytes.
  std::size_t length = 0;  // In characters.
  std::size_t rest = 0;    // Where what is left of the string starts.
};

std::size_t character_size(const String& text, std::size_t at) {
  return text.is_utf8() ? std::min(utf8::sequence_size(text.data()[at]), text.size() - at) : 1;
}

Portion first_line_within(const String& text, std::size_t width) {
  Portion portion;
  for (; portion.size < text.size() && portion.length < width && text.data()[portion.size] != '\n'; ++portion.length)
    portion.size += character_size(text, portion.size);
  portion.rest = portion.size;
  return portion;
}

// As much as fits, up to the last place where `breaks` ($:) allows a break.
Portion words_within(const String& text, std::size_t width, std::string_view breaks) {
  const std::string_view bytes = text.view();
  const bool breaks_at_blanks = breaks.find(' ') != breaks.npos;
  std::optional<Portion> best;
  std::size_t at = 0, length = 0;
  for (; at < bytes.size(); at += character_size(text, at), ++length) {
    const char byte = bytes[at];
    if (byte == '\r') {
      best = {at, length, at + 1};
      break;
    }
    if (is_space(byte) && breaks_at_blanks) best = {at, length, at};
    if (length == width) break;
    if (!is_space(byte) && breaks.find(byte) != breaks.npos) best = {at + 1, length + 1, at + 1};
  }
  Portion portion = best && at < bytes.size() ? *best : Portion{at, length, at};
  while (breaks_at_blanks && portion.rest < bytes.size() && is_space(bytes[portion.rest])) ++portion.rest;
  return portion;
}

// The dots follow the text if there is room, and else cover the end of it.
void add_ellipsis(std::string& field, Encoding encoding) {
  constexpr std::string_view dots = "...";
  if (field.ends_with("   ")) {
    field.replace(field.find_last_not_of(' ') + 1, dots.size(), dots);
    return;
  }
  for (std::size_t dropped = 0; dropped < dots.size() && !field.empty(); field.pop_back())
    dropped += encoding == Encoding::Bytes || !utf8::is_continuation(field.back());
  field += dots;
}

// Who fills in a line with ~~ again: a format does, since it must evaluate the arguments afresh.
enum class Repeater : std::uint8_t { Formatter, Caller };

class LineFormatter {
 public:
  LineFormatter(Values arguments, Repeater repeater) : arguments_(arguments), repeater_(repeater) {}

  // Whether the picture asks to be filled in again.
  bool run(const String& picture) {
    if (picture.size() == 0) fail("Null picture in formline");
    bool repeats = false;
    for (std::string_view rest = picture.view(); !rest.empty();) {
      const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
      rest.remove_prefix(line.size());
      const std::size_t first_argument = next_;
      while ((repeats = format_line({line, picture.encoding()})) && repeater_ == Repeater::Formatter) {
        if (!has_used_text_) fail("Repeated format line will never terminate (~~ and @<)");
        next_ = first_argument;
      }
    }
    return repeats;
  }

 private:
  bool format_line(TextView line) {
    std::string_view picture = line.bytes;
    const bool is_optional = picture.find('~') != picture.npos, repeats = picture.find("~~") != picture.npos;
    const bool ends_line = picture.ends_with('\n');
    picture.remove_suffix(ends_line);

    out_ = StringBuilder();
    has_content_ = has_used_text_ = false;
    std::size_t numbers_end = 0;  // Short of a newline, even a blank number keeps its place.
    while (!picture.empty()) {
      std::string literal(picture.substr(0, picture.find_first_of("@^")));
      picture.remove_prefix(literal.size());
      std::replace(literal.begin(), literal.end(), '~', ' ');
      out_.append(TextView{literal, line.encoding});
      if (picture.empty()) break;
      const Field field = take_field(picture);
      if (repeats && field.style == Field::Style::Number && !field.is_filled)
        fail("Repeated format line will never terminate (~~ and @#)");
      fill(field);
      if (field.style == Field::Style::Number && !ends_line) numbers_end = out_.string().size();
    }
    if (is_optional && !has_content_) return false;

    out_.string().set_size(std::max(out_.string().view().find_last_not_of(' ') + 1, numbers_end));
    if (ends_line) out_.append(1, '\n');
    add_to_accumulator(out_.string().text());
    return repeats;
  }

  void fill(const Field& field) {
    Value slot = "";
    if (next_ < arguments_.size()) slot = arguments_[next_++];
    else warn(Warning::Syntax, "Not enough format arguments");

    Value value = load(slot);
    if (field.style == Field::Style::Number) return fill_number(field, value);
    Ref<String> text = to_string(value);
    const std::size_t rest = field.style == Field::Style::Lines ? fill_lines(field, *text) : fill_text(field, *text);
    has_used_text_ |= field.is_filled && rest > 0;
    if (!field.is_filled || !slot.is_box() || (!rest && !value.is_defined())) return;
    value.clear();  // The text can then be cut in place.
    replace_bytes(slot.as<Scalar>(), std::move(text), {0, rest}, "");
  }

  void fill_number(const Field& field, const Value& value) {
    if (field.is_filled && !value.is_defined()) return out_.append(field.width, ' ');
    has_content_ = true;
    const double number = to_double(value);
    if (!std::isfinite(number)) return out_.append(field.width, '#');
    const std::string_view sign = std::signbit(number) ? "-" : "";
    const std::string digits =
        format_float(std::fabs(number), {'f', field.decimals.value_or(0), field.decimals.has_value()});
    if (sign.size() + digits.size() > field.width) return out_.append(field.width, '#');
    const std::size_t padding = field.width - sign.size() - digits.size();
    out_.append(field.zero_filled ? 0 : padding, ' ');
    out_.append(sign);
    out_.append(field.zero_filled ? padding : 0, '0');
    out_.append(digits);
  }

  // This and the next give the size of what was used of `text`.
  std::size_t fill_lines(const Field& field, const String& text) {
    std::string_view lines = text.view();
    has_content_ |= !lines.empty();
    if (field.is_filled) lines = lines.substr(0, lines.find('\n'));
    else lines.remove_suffix(lines.ends_with('\n'));
    out_.append(TextView{lines, text.encoding()});
    return std::min(lines.size() + 1, text.size());
  }

  std::size_t fill_text(const Field& field, const String& text) {
    const Portion portion =
        field.is_filled
            ? words_within(text, field.width, Text(machine().glob(break_characters_name).body->scalar).bytes())
            : first_line_within(text, field.width);
    std::string shown(text.data(), portion.size);
    has_content_ |= !std::all_of(shown.begin(), shown.end(), is_control);
    std::replace_if(shown.begin(), shown.end(), is_control, ' ');

    const std::size_t padding = field.width - portion.length;
    const std::size_t before = field.style == Field::Style::Right     ? padding
                               : field.style == Field::Style::Centred ? padding / 2
                                                                      : 0;
    shown = std::string(before, ' ') + shown + std::string(padding - before, ' ');
    const std::string_view rest = text.view().substr(portion.rest);
    if (field.has_ellipsis && !std::all_of(rest.begin(), rest.end(), is_space)) add_ellipsis(shown, text.encoding());
    out_.append(TextView{shown, text.encoding()});
    return portion.rest;
  }

  const Values arguments_;
  const Repeater repeater_;
  std::size_t next_ = 0;
  bool has_used_text_ = false;  // The line has shortened a variable.
  StringBuilder out_;           // The line that is being filled in.
  bool has_content_ = false;    // Some field of it is not empty.
};

template <Repeater repeater>
void formline(Call& call) {
  const Ref<String> picture = to_string(call[0]);
  const bool repeats = LineFormatter(call.arguments.subspan(1), repeater).run(*picture);
  call.give(repeats || repeater == Repeater::Formatter);
}

}  // namespace

void install_formline() {
  Package::builtins().define_native("formline", formline<Repeater::Formatter>, Native::Arguments::Aliased);
  Package::builtins().define_native("formline~~", formline<Repeater::Caller>, Native::Arguments::Aliased);
  machine().glob(accumulator_name).scalar().attach(make<Accumulator>());
  machine().glob(break_characters_name).body->scalar = " \n-";
  machine().glob(form_feed_name).body->scalar = "\f";
}

}  // namespace skein
