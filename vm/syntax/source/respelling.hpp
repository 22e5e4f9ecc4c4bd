// The text that a sub keeps of itself, for B::Deparse and for workers, must stand alone and survive being indented or
// joined into one line. So it has no comments, POD or here-documents, and no string in it spans lines. The scanner
// notes those changes here as it passes; they are made only when a sub's text is taken. Each line keeps its number.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skein {

struct Quoted;

class Respelling {
 public:
  // Whether the lines that a change takes away are made up for after it, which cannot be done inside a string.
  enum class Lines : std::uint8_t { Kept, Dropped };

  // It overrides the changes that start at `from` or later.
  void replace(std::size_t from, std::size_t to, std::string text = {}, Lines lines = Lines::Kept);
  // Gives a quoted construct other contents. A here-document becomes a string.
  void replace_contents(const Quoted& quoted, std::string_view contents);
  // What was looked at from there on may yet be read another way.
  void forget_from(std::size_t position) {
    while (!changes_.empty() && changes_.back().from >= position) changes_.pop_back();
  }

  bool is_empty() const { return changes_.empty(); }
  std::string applied_to(std::string_view source, std::size_t from, std::size_t to) const;

 private:
  struct Change {
    std::size_t from, to;
    std::string text;
    Lines lines;
  };
  std::vector<Change> changes_;  // In order of position.
};

// Text from a double-quoted string, with an escape for each line break.
std::string on_one_line(std::string_view text);
// A double-quoted string, with its quotes, that has this value.
std::string double_quoted_literal(std::string_view value);

}  // namespace skein
