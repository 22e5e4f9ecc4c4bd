// split. Whitespace, literal text and the empty pattern are found without an engine.
#include <cstring>

#include "vm/base/ascii.hpp"
#include "vm/base/safepoint.hpp"
#include "vm/base/utf8.hpp"
#include "vm/matching/match.hpp"
#include "vm/object/errors.hpp"

namespace skein {

using namespace regex;

namespace {

// Cuts fields off a subject from left to right, within the limit.
class Fields {
 public:
  Fields(const String& subject, std::int64_t limit, List& out)
      : text(subject.view()), encoding(subject.encoding()), limit_(limit), out_(out), first_(out.size()) {}

  bool wants_more() {
    if (static_cast<std::size_t>(cuts_) >= undivided_work / 2) [[unlikely]]
      safepoint(2);
    return at < text.size() && cuts_ + 1 != limit_;
  }

  void cut(std::size_t separator_start, std::size_t separator_end) {
    out_.push(piece_of({{text.data() + at, separator_start - at}, encoding}));
    at = separator_end;
    ++cuts_;
  }

  void finish() {
    charge(static_cast<std::size_t>(cuts_));
    if (at < text.size() || (limit_ != 0 && cuts_ > 0)) return cut(text.size(), text.size());
    while (out_.size() > first_ && (!out_.back().is_defined() || out_.back().as_string().size() == 0)) out_.pop();
  }

  const std::string_view text;
  const Encoding encoding;
  std::size_t at = 0;

 private:
  const std::int64_t limit_;
  std::int64_t cuts_ = 0;
  List& out_;
  const std::size_t first_;
};

// Tells the size in bytes of the whitespace character at an offset, or 0.
class Whitespace {
 public:
  explicit Whitespace(const Fields& fields) : text_(fields.text), encoding_(fields.encoding) {}

  std::size_t operator()(std::size_t at) const { return text_[at] & 0x80 ? beyond_ascii(at) : is_space(text_[at]); }

 private:
  [[gnu::noinline]] std::size_t beyond_ascii(std::size_t at) const {
    const auto byte = static_cast<unsigned char>(text_[at]);
    if (encoding_ == Encoding::Bytes)
      return (byte == 0x85 || byte == 0xA0) && current_site().pragmas.has(Feature::UnicodeStrings);
    // Every wide space starts with one of these.
    if (byte != 0xC2 && (byte < 0xE1 || byte > 0xE3)) return 0;
    std::size_t end = at;
    return unicode_members(NamedClass::Space).contains(utf8::decode(text_, end)) ? end - at : 0;
  }

  std::string_view text_;
  Encoding encoding_;
};

void split_at_whitespace(Fields& fields) {
  const Whitespace space_at(fields);
  const std::size_t size = fields.text.size();
  const auto skip_spaces = [&](std::size_t at) {
    while (at < size) {
      const std::size_t width = space_at(at);
      if (width == 0) break;
      at += width;
    }
    return at;
  };
  fields.at = skip_spaces(0);
  while (fields.wants_more()) {
    std::size_t end = fields.at;
    while (end < size && !space_at(end)) ++end;
    if (end == size) return;
    fields.cut(end, skip_spaces(end));
  }
}

void split_into_characters(Fields& fields) {
  while (fields.wants_more()) {
    std::size_t end = fields.at + 1;
    if (fields.encoding == Encoding::Utf8)
      while (end < fields.text.size() && utf8::is_continuation(fields.text[end])) ++end;
    fields.cut(end, end);
  }
}

void split_into_lines(Fields& fields) {
  while (fields.wants_more()) {
    const std::size_t newline = fields.text.find('\n', fields.at);
    if (newline == std::string_view::npos || newline + 1 == fields.text.size()) return;
    fields.cut(newline + 1, newline + 1);
  }
}

void split_at_text(Fields& fields, std::string_view separator) {
  while (fields.wants_more()) {
    const char* from = fields.text.data() + fields.at;
    const std::size_t size = fields.text.size() - fields.at;
    const void* found = separator.size() == 1 ? std::memchr(from, separator[0], size)
                                              : memmem(from, size, separator.data(), separator.size());
    if (!found) return;
    const std::size_t start = static_cast<const char*>(found) - fields.text.data();
    fields.cut(start, start + separator.size());
  }
}

void split_at_matches(Fields& fields, Pattern& pattern, const Value& subject, List& out) {
  Searcher searcher(pattern, subject);
  Value match_slot;
  while (fields.wants_more() && searcher.find_from(fields.at, Searcher::Progress::Required, match_slot)) {
    fields.cut(std::max(searcher.start(), fields.at), searcher.end());
    searcher.push_groups(out);
  }
}

}  // namespace

void split(Regex* regex, const Value& subject, std::int64_t limit, List& out) {
  const Ref<Pattern> pattern = regex ? &pattern_of(*regex) : nullptr;
  Value text = to_string(subject);
  if (text.as_string().is_utf8() && current_site().pragmas.has(hint::bytes)) text = Value(text.as_string().view());
  Fields fields(text.as_string(), limit, out);
  const Program* program = pattern ? pattern->program.get() : nullptr;
  if (!program) split_at_whitespace(fields);
  else if (program->is_only_start) split_into_lines(fields);
  else if (!program->ascii_literal) split_at_matches(fields, *pattern, text, out);
  else if (program->ascii_literal->empty()) split_into_characters(fields);
  else split_at_text(fields, *program->ascii_literal);
  fields.finish();
}

}  // namespace skein
