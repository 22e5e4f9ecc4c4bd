// Recognizing one tag, comment, declaration or processing instruction, as leniently as HTML::Parser does.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace skein::html {

enum class Event : std::uint8_t {
  Declaration,
  Comment,
  Start,
  End,
  Text,
  Process,
  StartDocument,
  EndDocument,
  Default
};

// The parser's boolean attributes.
struct Options {
  bool attr_encoded = false, backquote = false, case_sensitive = false, closing_plaintext = false;
  bool empty_element_tags = false, marked_sections = false, strict_comment = false, strict_end = false;
  bool strict_names = false, unbroken_text = false, utf8_mode = false, xml_mode = false, xml_pic = false;
  bool has_unclosed_comment = false;  // At the end of a document: any > will do to close it.
};

struct Markup {
  enum class Outcome : std::uint8_t { Found, Incomplete, NotMarkup } outcome = Outcome::Found;
  Event event = Event::Text;
  std::string_view text = {};
  // Parts of the text. A start tag has its name and then pairs; the value of a boolean attribute has null data.
  std::vector<std::string_view> tokens = {};
  bool is_empty_element = false;
};

// `text` starts with a <.
Markup scan_markup(std::string_view text, const Options& options);

constexpr std::string_view spaces = " \t\n\r\f";
constexpr bool is_space(char character) { return spaces.find(character) != spaces.npos; }
bool equal_ignoring_case(std::string_view left, std::string_view right);

}  // namespace skein::html
