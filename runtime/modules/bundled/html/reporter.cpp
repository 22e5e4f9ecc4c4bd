#include "runtime/modules/bundled/html/reporter.hpp"

#include <algorithm>

#include "runtime/modules/bundled/html/entities.hpp"
#include "vm/base/ascii.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/array.hpp"
#include "vm/object/call.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein::html {

// In the order of field_names.
enum class Argspec::Field : std::uint8_t {
  Self,
  Tokens,
  TokenPositions,
  FirstToken,
  TagName,
  Tag,
  Attributes,
  AttributeList,
  AttributeOrder,
  Text,
  DecodedText,
  SkippedText,
  IsCdata,
  Offset,
  OffsetEnd,
  Length,
  Line,
  Column,
  Event,
  Undefined,
  Literal
};

namespace {

constexpr std::string_view field_names[] = {
    "self",  "tokens",       "tokenpos", "token0", "tagname",    "tag",    "attr", "@attr",  "attrseq", "text",
    "dtext", "skipped_text", "is_cdata", "offset", "offset_end", "length", "line", "column", "event",   "undef"};

std::string_view trimmed(std::string_view text) { return trim_space(text, spaces); }

std::string_view take_literal(std::string_view& text) {
  const std::size_t end = text.find(text[0], 1);
  if (end == text.npos) fail("Unterminated literal string in argspec");
  const std::string_view literal = text.substr(1, end - 1);
  if (literal.find('\\') != literal.npos) fail("Backslash reserved for literal string in argspec");
  text.remove_prefix(end + 1);
  return literal;
}

Argspec::Field take_field(std::string_view& text) {
  const std::string_view name = text.substr(0, text.find_first_of(", \t\n\r\f"));
  if (name.empty()) fail("Bad argspec (" + std::string(text) + ")");
  const auto* found = std::ranges::find(field_names, name);
  if (found == std::end(field_names)) fail("Unrecognized identifier " + std::string(name) + " in argspec");
  text.remove_prefix(name.size());
  return static_cast<Argspec::Field>(found - field_names);
}

std::size_t length_of(std::string_view text, Encoding encoding) {
  return encoding == Encoding::Utf8 ? utf8::length(text) : text.size();
}

Value array_of(List items) { return Value::reference(*Array::make(items)); }

// In utf8_mode the text is undecoded UTF-8, and so is what is put into it.
Value decoded(TextView text, Names names, const Options& options) {
  if (!options.utf8_mode) return decode_entities(*String::make(text), standard_entities(), names);
  return decode_entities(*String::from_utf8(text.bytes), standard_entities(), names)->to_utf8();
}

}  // namespace

Argspec::Argspec(const String& text) {
  std::string_view rest = trimmed(text.view());
  is_flat = rest.starts_with("@{") && rest.ends_with('}');
  if (is_flat) rest = trimmed(rest.substr(2, rest.size() - 3));
  while (!rest.empty()) {
    if (rest[0] == '"' || rest[0] == '\'')
      fields.emplace_back(Field::Literal, TextView{take_literal(rest), text.encoding()});
    else fields.emplace_back(take_field(rest), Value());
    if ((rest = trimmed(rest)).empty()) return;
    if (rest[0] != ',') fail("Missing comma separator in argspec");
    rest = trimmed(rest.substr(1));
  }
}

void Reporter::end_document() {
  flush_text();
  ignored_depth_ = 0;
  report({.event = Event::EndDocument}, Encoding::Bytes);
  position_ = {};
  is_cdata = is_stopped = false;
}

void Reporter::advance(TextView text) {
  position_.offset += length_of(text.bytes, text.encoding);
  position_.line += std::ranges::count(text.bytes, '\n');
  const std::size_t last_line = text.bytes.rfind('\n') + 1;
  position_.column = (last_line ? 0 : position_.column) + length_of(text.bytes.substr(last_line), text.encoding);
}

void Reporter::skip(TextView text) {
  advance(text);
  skipped_.append(text);
}

Value Reporter::name_of(std::string_view token, Encoding encoding) const {
  std::string name(token);
  if (!options.case_sensitive && !options.xml_mode)
    for (char& letter : name) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | 0x20) : letter;
  return TextView{name, encoding};
}

bool Reporter::is_filtered(const Occurrence& event) {
  const Event kind = event.markup.event;
  if (kind != Event::Start && kind != Event::End) return ignored_depth_ > 0;
  const std::string name = to_utf8(name_of(event.markup.tokens[0], event.encoding));
  if (ignored_depth_ > 0) {
    if (name == ignored_element_) kind == Event::Start ? ++ignored_depth_ : --ignored_depth_;
    return true;
  }
  if (!ignored_elements.contains(name))
    return ignored_tags.contains(name) || (!reported_tags.empty() && !reported_tags.contains(name));
  ignored_element_ = name;
  ignored_depth_ = kind == Event::Start;
  return true;
}

const Handler& Reporter::handler_for(Event event) const {
  const Handler& own = handlers[static_cast<std::size_t>(event)];
  return own.target.is_defined() ? own : handlers.back();
}

void Reporter::report(const Markup& markup, Encoding encoding) {
  if (is_stopped) return;
  const Occurrence event{markup, encoding, position_, is_cdata};
  const TextView text{markup.text, encoding};
  if (is_filtered(event) || !handler_for(markup.event).target.is_defined()) return skip(text);
  advance(text);
  if (!truth(handler_for(markup.event).target)) return;
  const bool is_held = markup.event == Event::Text && options.unbroken_text;
  if (!is_held || is_held_cdata_ != is_cdata) flush_text();
  if (!is_held) return deliver(event);
  if (held_text_.string().size() == 0) held_position_ = event.position;
  is_held_cdata_ = is_cdata;
  held_text_.append(text);
}

void Reporter::flush_text() {
  if (held_text_.string().size() == 0) return;
  const Ref<String> text = std::exchange(held_text_, StringBuilder()).finish();
  deliver({Markup{.text = text->view()}, text->encoding(), held_position_, is_held_cdata_});
}

void Reporter::deliver(const Occurrence& event) {
  const auto [target, argspec] = handler_for(event.markup.event);
  if (is_stopped || !truth(target)) return;
  List arguments;
  if (argspec)
    for (const auto& [field, literal] : argspec->fields)
      field == Argspec::Field::Literal ? arguments.push(literal) : push_field(field, event, arguments);
  if (skipped_.string().size() > 0) skipped_ = StringBuilder();
  if (target.is(Tag::ArrayRef)) {
    if (!argspec || !argspec->is_flat) arguments = List{array_of(std::move(arguments))};
    push(target.as<Array>(), arguments);
  } else if (!target.is_reference() && argspec && !argspec->fields.empty() &&
             argspec->fields[0].first == Argspec::Field::Self) {
    call_method(to_utf8(target), arguments, Want::Void);
  } else {
    call(*to_code(target), arguments, Want::Void);
  }
}

// Names and values in turn.
List Reporter::attributes_of(const Occurrence& event) const {
  List pairs;
  const std::vector<std::string_view>& tokens = event.markup.tokens;
  for (std::size_t index = 1; event.markup.event == Event::Start && index < tokens.size(); index += 2) {
    pairs.push(name_of(tokens[index], event.encoding));
    std::string_view value = tokens[index + 1];
    if (!value.data()) {
      pairs.push(boolean_value.is_defined() ? boolean_value : Value(TextView{tokens[index], event.encoding}));
      continue;
    }
    if (value.size() > 1 && (value[0] == '"' || value[0] == '\'' || (value[0] == '`' && options.backquote)))
      value = value.substr(1, value.size() - 2);
    const TextView text{value, event.encoding};
    pairs.push(options.attr_encoded ? Value(text) : decoded(text, Names::Whole, options));
  }
  return pairs;
}

bool Reporter::decodes_entities() const {
  using enum Argspec::Field;
  for (const Handler& handler : handlers)
    if (handler.argspec)
      for (const auto& [field, literal] : handler.argspec->fields)
        if (field == Attributes || field == AttributeList || field == DecodedText) return true;
  return false;
}

void Reporter::push_field(Argspec::Field field, const Occurrence& event, List& out) {
  using enum Argspec::Field;
  const auto& [markup, encoding, position, is_literal] = event;
  const TextView text{markup.text, encoding};
  const bool is_start = markup.event == html::Event::Start, is_text = markup.event == html::Event::Text;
  const bool has_tokens = !markup.tokens.empty();
  List items;
  switch (field) {
    case Self: return out.push(self);
    case Tokens:
      for (const std::string_view token : markup.tokens)
        items.push(token.data()                 ? Value(TextView{token, encoding})
                   : boolean_value.is_defined() ? boolean_value
                                                : items.back());
      return out.push(has_tokens ? array_of(std::move(items)) : Value());
    case TokenPositions:
      if (!has_tokens || markup.text.empty()) return out.push({});
      for (const std::string_view token : markup.tokens) {
        items.push(token.data() ? length_of({markup.text.data(), token.data()}, encoding) : 0);
        items.push(length_of(token, encoding));
      }
      return out.push(array_of(std::move(items)));
    case FirstToken: return out.push(has_tokens ? Value(TextView{markup.tokens[0], encoding}) : Value());
    case TagName: return out.push(has_tokens ? name_of(markup.tokens[0], encoding) : Value());
    case Tag: {
      constexpr std::string_view prefixes[] = {"!", "#", "", "/", "", "?"};  // By Event.
      if (!has_tokens) return out.push({});
      return out.push(
          name_of(std::string(prefixes[static_cast<int>(markup.event)]).append(markup.tokens[0]), encoding));
    }
    case Attributes: {
      const Ref<Hash> attributes = Hash::make();
      items = attributes_of(event);
      for (std::size_t index = 0; index < items.size(); index += 2)
        if (!exists(*attributes, items[index])) store(*attributes, items[index], items[index + 1]);
      return out.push(is_start ? Value::reference(*attributes) : Value());
    }
    case AttributeList: return out.take(attributes_of(event));
    case AttributeOrder:
      for (std::size_t index = 1; index < markup.tokens.size(); index += 2)
        items.push(name_of(markup.tokens[index], encoding));
      return out.push(is_start ? array_of(std::move(items)) : Value());
    case Text: return out.push(text);
    case DecodedText:
      return out.push(!is_text ? Value() : is_literal ? Value(text) : decoded(text, Names::Prefixes, options));
    case SkippedText: return out.push(skipped_.string().text());
    case IsCdata: return out.push(is_text ? Value(is_literal) : Value());
    case Offset: return out.push(position.offset);
    case OffsetEnd: return out.push(position.offset + length_of(markup.text, encoding));
    case Length: return out.push(length_of(markup.text, encoding));
    case Line: return out.push(position.line);
    case Column: return out.push(position.column);
    case Event: return out.push(event_names[static_cast<std::size_t>(markup.event)]);
    default: return out.push({});
  }
}

}  // namespace skein::html
