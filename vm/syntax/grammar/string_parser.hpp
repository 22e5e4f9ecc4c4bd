// Quotes, here-documents and interpolation.
#pragma once

#include "vm/syntax/grammar/compilation.hpp"

namespace skein {

class StringParser : protected virtual Compilation {
 public:
  Node* parse_quote(std::string_view word);
  Quoted read_quote_body(std::string_view unterminated_message = {});
  Node* parse_here_document();
  Node* single_quoted(const Quoted& quoted);
  Node* double_quoted(Quoted quoted);
  Node* parse_case_change(Quoting quoting);
  bool starts_interpolation(Quoting quoting);
  void read_escape(StringBuilder& out);
  void read_named_character(StringBuilder& out);
  Node* command(Node* line);

 private:
  Nodes parse_pieces(Quoting quoting);
};

}  // namespace skein
