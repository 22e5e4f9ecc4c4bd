// A class in the form in which the backtracking engine tests it.
#pragma once

#include "vm/regex/syntax/byte_set.hpp"
#include "vm/regex/syntax/tree.hpp"

namespace skein::regex {

class ClassTest {
 public:
  ClassTest(CharacterClass characters, Encoding subject);

  bool contains(CodePoint character) const {
    return character <= last_single_byte_ ? bytes_.contains(static_cast<unsigned char>(character))
                                          : contains_wide(character);
  }
  // Where the members from the offset `start` on end.
  std::size_t end_of_run(std::string_view subject, std::size_t start) const {
    start = bytes_.end_of_run(subject, start);
    return start < subject.size() && static_cast<unsigned char>(subject[start]) > last_single_byte_
               ? end_of_wide_run(subject, start)
               : start;
  }

 private:
  bool contains_wide(CodePoint character) const;
  std::size_t end_of_wide_run(std::string_view subject, std::size_t start) const;

  CharacterClass characters_;
  CodePoint last_single_byte_;
  ByteSet bytes_;  // In UTF-8, it has the bytes above ASCII only if every such character is a member.
};

}  // namespace skein::regex
