// Warnings about what parses but is probably a mistake, and the checks that wait for the end of a sub.
#pragma once

#include "vm/syntax/grammar/compilation.hpp"

namespace skein {

class Adviser : protected virtual Compilation {
 public:
  Glob& mentioned_glob(const std::string& name);
  void check_fields(const Node& container, Node& keys);
  void warn_if_not_imported(char sigil, const std::string& name);
  void check_barewords(SubTree& tree, std::size_t first);
  void check_early_calls(std::size_t first);
  void warn_of_smartmatch(std::string_view subject);
  void warn_if_reserved(const std::string& word);
  void warn_if_after_sigil(const std::string& word, std::size_t start);
  void warn_if_ambiguous(char sigil, const std::string& name, char bracket);
};

}  // namespace skein
