#include "vm/syntax/source/respelling.hpp"

#include <algorithm>

#include "vm/syntax/source/scanner.hpp"

namespace skein {
namespace {

bool is_balanced(std::string_view text, char open, char close) {
  std::ptrdiff_t depth = 0;
  for (std::size_t at = 0; at < text.size() && depth >= 0; ++at) {
    if (text[at] == '\\') ++at;
    else depth += text[at] == close ? -1 : text[at] == open;
  }
  return depth == 0;
}

std::string with_delimiters_escaped(std::string_view text, char open, char close) {
  if (is_balanced(text, open, close)) return std::string(text);
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == open || text[at] == close) escaped += '\\';
    else if (text[at] == '\\' && at + 1 < text.size()) escaped += text[at++];
    escaped += text[at];
  }
  return escaped;
}

// One that needs no escape is best, since code inside the string may have backslashes of its own before it.
char delimiter_for(std::string_view text) {
  for (const char candidate : std::string_view("\"|!~^%/"))
    if (text.find(candidate) == text.npos) return candidate;
  return '"';
}

}  // namespace

void Respelling::replace(std::size_t from, std::size_t to, std::string text, Lines lines) {
  forget_from(from);
  changes_.push_back({from, to, std::move(text), lines});
}

void Respelling::replace_contents(const Quoted& quoted, std::string_view contents) {
  if (quoted.start == quoted.end || (quoted.open & 0x80)) return;
  const char open = quoted.open ? quoted.open : delimiter_for(contents), close = quoted.open ? quoted.close : open;
  replace(quoted.start, quoted.end, open + with_delimiters_escaped(contents, open, close) + close);
}

std::string Respelling::applied_to(std::string_view source, std::size_t from, std::size_t to) const {
  std::string text;
  text.reserve(to - from);
  for (auto change = std::ranges::lower_bound(changes_, from, {}, &Change::from);
       change != changes_.end() && change->to <= to; ++change) {
    if (change->from < from) continue;
    text.append(source.substr(from, change->from - from)).append(change->text);
    from = change->to;
    // The flags of a substitution must follow it at once.
    if (change->lines == Lines::Dropped || (!change->text.empty() && from < to && is_word(source[from]))) continue;
    const auto lost = std::ranges::count(source.substr(change->from, from - change->from), '\n') -
                      std::ranges::count(change->text, '\n');
    if (lost > 0) text.append(lost, '\n');
  }
  return text.append(source.substr(from, to - from));
}

std::string on_one_line(std::string_view text) {
  std::string line;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_escaped = text[at] == '\\' && at + 1 < text.size();
    at += is_escaped;
    if (is_escaped || text[at] == '\n') line += '\\';
    line += text[at] == '\n' ? 'n' : text[at];
  }
  return line;
}

std::string double_quoted_literal(std::string_view value) {
  std::string literal = "\"";
  for (const char byte : value) {
    if (is_one_of(byte, "\"\\$@\n")) literal += '\\';
    literal += byte == '\n' ? 'n' : byte;
  }
  return literal + '"';
}

}  // namespace skein
