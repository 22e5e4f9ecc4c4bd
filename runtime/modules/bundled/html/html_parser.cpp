// The compiled half of HTML::Parser: its methods, and cutting a document that comes in chunks into events.
#include <algorithm>

#include "runtime/modules/bundled/html/entities.hpp"
#include "runtime/modules/bundled/html/reporter.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

using namespace html;

// An element that has no markup inside.
struct LiteralElement {
  std::string_view name;
  bool is_cdata;
  enum class IfUnclosed : std::uint8_t { TakesTheRest, IsEmpty, EndsAtNextTag } if_unclosed = IfUnclosed::TakesTheRest;
};
constexpr LiteralElement literal_elements[] = {
    {"script", true, LiteralElement::IfUnclosed::IsEmpty},
    {"style", true, LiteralElement::IfUnclosed::IsEmpty},
    {"title", false, LiteralElement::IfUnclosed::EndsAtNextTag},
    {"xmp", true},
    {"iframe", true},
    {"plaintext", true},
    {"textarea", false},
};

class DocumentParser : public Object, public Reporter {
 public:
  // A null chunk is the end of the document. False if a handler has stopped it.
  bool feed(const Value& object, const String* chunk) {
    if (is_parsing) fail("Parse loop not allowed");
    struct Parsing {
      DocumentParser& parser;
      ~Parsing() {
        parser.is_parsing = false;
        parser.self = {};
      }
    } parsing{*this};
    is_parsing = true;
    self = object;
    if (!std::exchange(has_started_, true)) {
      emit({.event = Event::StartDocument});
      if (chunk && machine().warn_switch && !chunk->is_utf8()) warn_if_undecoded(chunk->view());
    }
    if (chunk) unread_.append(chunk->text());
    const Ref<String> text = std::exchange(unread_, StringBuilder()).finish();
    rest_ = text->view();
    encoding_ = text->encoding();
    parse_available();
    if (!chunk) finish();
    if (chunk && !is_stopped) unread_.append(TextView{rest_, encoding_});
    return !std::exchange(is_stopped, false);
  }

  bool is_parsing = false;

 private:
  void warn_if_undecoded(std::string_view start) const {
    using namespace std::string_view_literals;
    const auto complain = [](const std::string& what) { warn("Parsing of undecoded " + what); };
    if (start.starts_with("\0\0\xFE\xFF"sv)) return complain("UTF-32");
    if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) return complain("UTF-16");
    if (options.utf8_mode || !decodes_entities()) return;
    // The chunk may end in the middle of a character.
    std::size_t last = start.size();
    while (last > 0 && utf8::is_continuation(start[--last])) {}
    if (!start.empty() && last + utf8::sequence_size(start[last]) > start.size()) start = start.substr(0, last);
    if (!utf8::is_ascii(start) && utf8::is_valid(start)) complain("UTF-8 will give garbage when decoding entities");
  }

  void emit(const Markup& markup) { report(markup, encoding_); }
  std::string_view take(std::size_t size) { return std::exchange(rest_, rest_.substr(size)).substr(0, size); }
  void emit_text(std::size_t size) {
    if (size > 0) emit({.text = take(size)});
  }
  void emit_end(std::string_view name, std::string_view text = "") {
    emit({.event = Event::End, .text = text, .tokens = {name}});
  }

  void parse_available() {
    while (!rest_.empty() && !is_stopped && (literal_ ? parse_literal_text() : parse_text_and_markup())) {}
  }

  // The `parse` functions give false if they need more of the document.
  bool parse_literal_text() {
    const std::string_view name = literal_->name;
    if (name == "plaintext" && !options.closing_plaintext) return false;
    for (std::size_t at = 0; (at = rest_.find("</", at)) != rest_.npos; at += 2) {
      if (!equal_ignoring_case(rest_.substr(at + 2, name.size()), name)) continue;
      const std::size_t end = rest_.find_first_not_of(spaces, at + 2 + name.size());
      if (end == rest_.npos || rest_[end] != '>') continue;
      emit_text(at);
      literal_ = nullptr;
      is_cdata = false;
      const std::string_view tag = take(end + 1 - at);
      emit_end(tag.substr(2, name.size()), tag);
      return true;
    }
    return false;
  }

  // What can be reported of text that more may follow: neither a word nor a run of spaces is to be broken.
  std::size_t unbroken_size() const {
    const std::size_t last_space = rest_.find_last_of(spaces);
    return last_space == rest_.npos ? 0 : rest_.find_last_not_of(spaces, last_space) + 1;
  }

  // Gives up to the end of <![CDATA[ ]]> and the like, but only the start of a section whose markup counts.
  bool parse_marked_section() {
    const std::size_t start = rest_.find('[', 3);
    if (start == rest_.npos) return false;
    std::string keywords(rest_.substr(3, start - 3));
    for (char& letter : keywords) letter = static_cast<char>(letter | 0x20);
    const auto has = [&](std::string_view keyword) { return keywords.find(keyword) != keywords.npos; };
    const bool is_literal = has("ignore") || has("cdata");
    const std::size_t end = is_literal ? rest_.find("]]>", start) : start;
    if (end == rest_.npos) return false;
    ++open_sections_;
    skip({take(has("ignore") ? end : start + 1), encoding_});
    is_cdata = !has("rcdata");
    if (is_literal && !has("ignore")) emit_text(end - start - 1);
    is_cdata = false;
    return true;
  }

  bool parse_text_and_markup() {
    const std::size_t start = rest_.find('<');
    if (const std::size_t end = open_sections_ ? rest_.substr(0, start).find("]]>") : rest_.npos; end != rest_.npos) {
      emit_text(end);
      skip({take(3), encoding_});
      --open_sections_;
      return true;
    }
    emit_text(start == rest_.npos ? unbroken_size() : start);
    if (start == rest_.npos) return false;
    return options.marked_sections && rest_.starts_with("<![") ? parse_marked_section() : parse_markup();
  }

  bool parse_markup() {
    const Markup markup = scan_markup(rest_, options);
    if (markup.outcome == Markup::Outcome::Incomplete) return false;
    if (markup.outcome == Markup::Outcome::NotMarkup) {
      if (rest_.size() < 3) return false;
      const std::size_t next = rest_.find('<', 1);
      emit_text(next == rest_.npos ? unbroken_size() : next);
      return next != rest_.npos;
    }
    take(markup.text.size());
    if (unclosed_ && markup.event != Event::Comment) emit_end(std::exchange(unclosed_, nullptr)->name);
    emit(markup);
    if (markup.is_empty_element) emit_end(markup.tokens[0]);
    if (markup.event != Event::Start || markup.is_empty_element || options.xml_mode) return true;
    for (const LiteralElement& element : literal_elements)
      if (equal_ignoring_case(element.name, markup.tokens[0])) literal_ = &element;
    is_cdata = literal_ && literal_->is_cdata;
    return true;
  }

  // Makes the best of what has been left open.
  void finish() {
    using enum LiteralElement::IfUnclosed;
    while (!rest_.empty() && !is_stopped) {
      if (literal_ && literal_->if_unclosed != TakesTheRest) {
        if (literal_->if_unclosed == IsEmpty) emit_end(literal_->name);
        else unclosed_ = literal_;
        literal_ = nullptr;
      } else if (literal_ || options.strict_comment || rest_[0] != '<' ||
                 scan_markup(rest_, options).outcome == Markup::Outcome::NotMarkup) {
        emit_text(rest_.size());
      } else if (std::exchange(options.has_unclosed_comment, true)) {
        const std::string_view text = take(rest_.size());
        emit({.event = Event::Comment, .text = text, .tokens = {text.substr(1)}});
      }
      parse_available();
    }
    if (unclosed_) emit_end(unclosed_->name);
    end_document();
    literal_ = unclosed_ = nullptr;
    open_sections_ = 0;
    has_started_ = options.has_unclosed_comment = false;
  }

  StringBuilder unread_;   // Between chunks.
  std::string_view rest_;  // While parsing.
  Encoding encoding_ = Encoding::Bytes;
  const LiteralElement* literal_ = nullptr;   // The one that this is inside, or null.
  const LiteralElement* unclosed_ = nullptr;  // One that is owed an end event, or null.
  std::size_t open_sections_ = 0;
  bool has_started_ = false;
};

constexpr const char* state_key = "_hparser_xs_state";

Hash& fields_of(const Value& self) {
  if (!self.is(Tag::HashRef)) fail("Not a reference to a hash");
  return self.as<Hash>();
}

Ref<DocumentParser> parser_of(const Value& self) {
  const Value state = fetch(fields_of(self), state_key);
  DocumentParser* parser = state.is(Tag::ScalarRef) ? state.as<Scalar>().value.object_if<DocumentParser>() : nullptr;
  if (!parser) fail("Can't find '_hparser_xs_state' element in HTML::Parser hash");
  return parser;
}

Value parse(const Value& self, const Value& source) {
  const Ref<DocumentParser> parser = parser_of(self);
  for (;;) {
    const bool is_generated = source.is(Tag::CodeRef);
    const Value given = is_generated ? call_scalar(source.as<Code>()) : source;
    const Ref<String> chunk = !given.is_defined()         ? String::make("")
                              : parser->options.utf8_mode ? to_bytes(given)
                                                          : to_string(given);
    const bool has_ended = is_generated && chunk->size() == 0;
    if (!parser->feed(self, has_ended ? nullptr : chunk.get())) return {};
    if (!is_generated || has_ended) return self;
  }
}

void set_handler(Call& call) {
  const Ref<DocumentParser> parser = parser_of(call[0]);
  const std::string event = to_utf8(call[1]);
  const auto* name = std::ranges::find(event_names, event);
  if (name == event_names.end()) fail("No handler for " + event + " events");
  html::Handler& handler = parser->handlers[name - event_names.begin()];
  call.give(handler.target);
  if (call[2].is_reference() && !call[2].is(Tag::CodeRef) && !call[2].is(Tag::ArrayRef))
    fail("Only code or array references allowed as handler");
  if (call.size() > 3) handler.argspec = make<Argspec>(*to_string(call[3]));
  if (call.size() > 2) handler.target = call[2];
}

template <Reporter::Tags Reporter::* Filter>
void set_filter(Call& call) {
  const Ref<DocumentParser> parser = parser_of(call[0]);
  List names;
  for (const Value& argument : call.arguments.subspan(1)) {
    if (argument.is_reference() && !argument.is(Tag::ArrayRef)) fail("Tag list must be plain scalars and arrays");
    argument.is_reference() ? copy_elements(argument.as<Array>(), names) : names.push(argument);
  }
  Reporter::Tags tags;
  for (const Value& name : names) tags.insert(to_utf8(name));
  (*parser).*Filter = std::move(tags);
}

#define OPTION(name) {#name, &Options::name}
constexpr std::pair<std::string_view, bool Options::*> option_table[] = {
    OPTION(attr_encoded),      OPTION(backquote),          OPTION(case_sensitive),
    OPTION(closing_plaintext), OPTION(empty_element_tags), OPTION(marked_sections),
    OPTION(strict_comment),    OPTION(strict_end),         OPTION(strict_names),
    OPTION(unbroken_text),     OPTION(utf8_mode),          OPTION(xml_mode),
    OPTION(xml_pic),
};
#undef OPTION

// The sub's data is its place in the table.
void access_option(Call& call) {
  const Ref<DocumentParser> parser = parser_of(call[0]);
  bool& option = parser->options.*option_table[call.data().as_int()].second;
  call.give(option);
  if (call.size() > 1) option = truth(call[1]);
}

}  // namespace

void boot_html_parser() {
  define_entity_functions();
  Package package("HTML::Parser");
  package.define("_alloc_pstate", [](const Value& self) {
    store(fields_of(self), state_key, Value::reference(*Scalar::make(Value::object(make<DocumentParser>()))));
  });
  package.define("parse", [](const Value& self, const Value& source) { return parse(self, source); });
  package.define("eof", [](const Value& self) {
    const Ref<DocumentParser> parser = parser_of(self);
    if (parser->is_parsing) parser->is_stopped = true;
    else parser->feed(self, nullptr);
    return self;
  });
  package.define("boolean_attribute_value", [](const Value& self, const std::optional<Value>& value) {
    const Ref<DocumentParser> parser = parser_of(self);
    return value ? std::exchange(parser->boolean_value, *value) : parser->boolean_value;
  });
  package.define_native("handler", set_handler);
  package.define_native("report_tags", set_filter<&Reporter::reported_tags>);
  package.define_native("ignore_tags", set_filter<&Reporter::ignored_tags>);
  package.define_native("ignore_elements", set_filter<&Reporter::ignored_elements>);
  for (std::size_t index = 0; index < std::size(option_table); ++index)
    package.define_native(option_table[index].first, access_option, Native::Arguments::Copied, index);
}

}  // namespace skein
