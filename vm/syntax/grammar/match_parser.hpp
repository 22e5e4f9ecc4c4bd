// m//, qr//, s/// and tr///. vm/regex parses the pattern itself.
#pragma once

#include "vm/matching/matching.hpp"
#include "vm/syntax/grammar/compilation.hpp"

namespace skein {

class MatchParser : protected virtual Compilation {
 public:
  // parse_pattern.cpp
  struct Modifiers;
  Node* parse_match(NodeKind kind);
  Node* parse_substitution();
  Node* parse_code_block();  // Gives its closure.
  Node* bind(Node* subject, Node* operation);
  Node* runtime_pattern(Node* expression);

  // parse_transliteration.cpp
  Node* parse_transliteration();

 private:
  // parse_pattern.cpp
  Modifiers parse_modifiers(std::string_view also_allowed, std::size_t& evaluations);
  Node* pattern(const Quoted& quoted, const Modifiers& modifiers);
  PatternFlags default_pattern_flags() const;
  Quoted read_second_part(const Quoted& first, std::string_view unterminated_message);
  Nodes parse_pattern_pieces(char delimiter, const PatternFlags& flags);
  Node* read_pattern_text(char delimiter, const PatternFlags& flags, bool& is_in_class);
  Node* pattern_of_pieces(Nodes pieces, const PatternFlags& flags);

  // parse_transliteration.cpp
  std::vector<Transliteration::Range> read_ranges(const Quoted& quoted);
};

}  // namespace skein
