// The half of HTML::Parser that filters events, and hands each to its handler with the arguments that it has asked for.
#pragma once

#include <array>
#include <set>
#include <string>

#include "runtime/modules/bundled/html/markup.hpp"
#include "vm/object/list.hpp"

namespace skein::html {

constexpr std::array<std::string_view, 9> event_names{"declaration", "comment",        "start",        "end",    "text",
                                                      "process",     "start_document", "end_document", "default"};

// What a handler is to be given. It never changes, so a handler may replace its own.
struct Argspec : Object {
  enum class Field : std::uint8_t;
  explicit Argspec(const String& text);  // Fails if it is malformed.

  std::vector<std::pair<Field, Value>> fields;  // The value is that of a literal.
  bool is_flat = false;
};

struct Handler {
  Value target;  // A sub, a method's name or an array. Undef leaves the event to the default handler; "" drops it.
  Ref<Argspec> argspec;  // May be null.
};

class Reporter {
 public:
  using Tags = std::set<std::string, std::less<>>;

  // These run Perl. `encoding` is that of the event's text.
  void report(const Markup& markup, Encoding encoding);
  void skip(TextView text);  // Text that is no event.
  void end_document();
  bool decodes_entities() const;  // For any handler.

  Options options;
  std::array<Handler, event_names.size()> handlers;
  Tags reported_tags, ignored_tags, ignored_elements;
  Value boolean_value;      // Undef to have a boolean attribute's name for its value.
  Value self;               // The Perl object, while it is parsing.
  bool is_cdata = false;    // Entities mean nothing in the text that comes next.
  bool is_stopped = false;  // A handler has called `eof`.

 private:
  struct Position {
    std::size_t offset = 0, line = 1, column = 0;
  };
  struct Occurrence {
    const Markup& markup;
    Encoding encoding;
    Position position;
    bool is_cdata;
  };

  void advance(TextView text);
  bool is_filtered(const Occurrence& event);
  const Handler& handler_for(Event event) const;
  void flush_text();
  void deliver(const Occurrence& event);
  void push_field(Argspec::Field field, const Occurrence& event, List& out);
  Value name_of(std::string_view token, Encoding encoding) const;
  List attributes_of(const Occurrence& event) const;

  Position position_;
  StringBuilder skipped_, held_text_;
  Position held_position_;
  bool is_held_cdata_ = false;
  std::string ignored_element_;  // The one that is being passed over, and how deep in it this is.
  std::size_t ignored_depth_ = 0;
};

}  // namespace skein::html
