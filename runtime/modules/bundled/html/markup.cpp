#include "runtime/modules/bundled/html/markup.hpp"

#include <strings.h>

namespace skein::html {
namespace {

using enum Markup::Outcome;

bool starts_name(char character) {
  return ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') || character == '_' || character == ':';
}

bool continues_name(char character) {
  return starts_name(character) || (character >= '0' && character <= '9') || character == '.' || character == '-';
}

class MarkupScanner {
 public:
  MarkupScanner(std::string_view text, const Options& options) : text_(text), options_(options) {}

  Markup scan() {
    if (at_end()) return {Incomplete};
    if (accept("/")) return end_tag();
    if (accept("!")) return accept("--") ? comment() : declaration();
    if (accept("?")) return up_to(Event::Process, options_.xml_mode || options_.xml_pic ? "?>" : ">");
    return starts_name(next()) ? start_tag() : Markup{NotMarkup};
  }

 private:
  bool at_end() const { return at_ >= text_.size(); }
  char next() const { return at_end() ? '\0' : text_[at_]; }
  bool sees(std::string_view word) const { return text_.substr(at_).starts_with(word); }
  bool accept(std::string_view word) { return sees(word) && (at_ += word.size()); }
  std::string_view since(std::size_t start) const { return text_.substr(start, at_ - start); }
  template <class Test>
  std::string_view take_while(const Test& test) {
    const std::size_t start = at_;
    while (!at_end() && test(next())) ++at_;
    return since(start);
  }
  void skip_spaces() { take_while(is_space); }
  // Goes past the next `word`, or to the end.
  bool skip_past(std::string_view word) {
    const std::size_t found = text_.find(word, at_);
    at_ = found == text_.npos ? text_.size() : found + word.size();
    return found != text_.npos;
  }

  bool has_strict_names() const { return options_.strict_names || options_.xml_mode; }
  bool sees_empty_element_end() const { return (options_.empty_element_tags || options_.xml_mode) && sees("/>"); }
  bool sees_quote() const { return next() == '"' || next() == '\'' || (next() == '`' && options_.backquote); }
  bool is_in_word() const { return !at_end() && !is_space(next()) && next() != '>' && !sees_empty_element_end(); }
  bool sees_name() const { return has_strict_names() ? starts_name(next()) : is_in_word(); }

  std::string_view take_name(char stop) {
    const std::size_t start = at_++;
    take_while([&](char character) {
      return has_strict_names() ? continues_name(character) : is_in_word() && character != stop;
    });
    return since(start);
  }
  std::string_view take_quoted(std::size_t quote_size = 1) {
    const std::size_t start = at_;
    at_ += quote_size;
    skip_past(since(start));
    return since(start);
  }

  Markup found(Event event) { return {Found, event, since(0), std::move(tokens_)}; }
  Markup closed(Event event) { return accept(">") ? found(event) : Markup{at_end() ? Incomplete : NotMarkup}; }

  // All that comes before `ending` is the one token.
  Markup up_to(Event event, std::string_view ending) {
    const std::size_t start = at_;
    if (!skip_past(ending)) return {Incomplete};
    tokens_ = {text_.substr(start, at_ - ending.size() - start)};
    return found(event);
  }

  Markup start_tag() {
    tokens_.push_back(take_name('>'));
    for (skip_spaces(); sees_name(); skip_spaces()) {
      tokens_.push_back(take_name('='));
      skip_spaces();
      const bool has_value = accept("=");
      skip_spaces();
      tokens_.push_back(!has_value     ? std::string_view()
                        : sees_quote() ? take_quoted()
                                       : take_while([this](char) { return is_in_word(); }));
    }
    const bool is_empty = sees_empty_element_end() && accept("/");
    if (text_.substr(at_) == "/") return {Incomplete};
    Markup tag = closed(Event::Start);
    tag.is_empty_element = is_empty;
    return tag;
  }

  // A quote counts only where a value could start.
  void skip_junk() {
    for (char before = ' '; !at_end() && next() != '>'; before = text_[at_ - 1]) {
      if (sees_quote() && (before == ' ' || before == '=')) take_quoted();
      else ++at_;
    }
  }

  Markup end_tag() {
    if (at_end()) return {Incomplete};
    const std::size_t start = at_;
    const bool has_name = has_strict_names() ? starts_name(next()) : !is_space(next()) && next() != '>';
    if (!has_name && options_.strict_comment) return {NotMarkup};
    if (has_name) tokens_.push_back(take_name('>'));
    has_name&& options_.strict_end ? skip_spaces() : skip_junk();
    if (!has_name) tokens_.push_back(since(start));
    return closed(has_name ? Event::End : Event::Comment);
  }

  Markup comment() {
    if (options_.strict_comment) return strict_comment();
    if (options_.has_unclosed_comment) return up_to(Event::Comment, ">");
    for (const std::size_t start = at_; skip_past("--");) {
      const std::size_t end = at_ - 2;
      skip_spaces();
      tokens_ = {text_.substr(start, end - start)};
      if (accept(">")) return found(Event::Comment);
      at_ = end + 1;
    }
    return {Incomplete};
  }

  // Each pair of -- holds a comment of its own.
  Markup strict_comment() {
    for (std::size_t start = at_; skip_past("--"); start = at_) {
      tokens_.push_back(text_.substr(start, at_ - 2 - start));
      take_while([this](char character) { return character != '>' && !sees("--"); });
      if (accept(">")) return found(Event::Comment);
      accept("--");
    }
    return {Incomplete};
  }

  Markup declaration() {
    if (sees(">")) return up_to(Event::Comment, ">");
    const std::size_t start = at_;
    const std::string_view type = take_while(continues_name);
    if (at_end()) return {Incomplete};
    if (!equal_ignoring_case(type, "DOCTYPE") && !equal_ignoring_case(type, "ENTITY")) {
      at_ = start;
      return options_.strict_comment ? Markup{NotMarkup} : up_to(Event::Comment, ">");
    }
    tokens_.push_back(type);
    for (skip_spaces(); !at_end() && next() != '>'; skip_spaces())
      tokens_.push_back(sees_quote() ? take_quoted()
                        : sees("--")
                            ? take_quoted(2)
                            : take_while([](char character) { return !is_space(character) && character != '>'; }));
    return closed(Event::Declaration);
  }

  const std::string_view text_;
  const Options& options_;
  std::size_t at_ = 1;
  std::vector<std::string_view> tokens_;
};

}  // namespace

Markup scan_markup(std::string_view text, const Options& options) { return MarkupScanner(text, options).scan(); }

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return left.size() == right.size() && (left.empty() || ::strncasecmp(left.data(), right.data(), left.size()) == 0);
}

}  // namespace skein::html
