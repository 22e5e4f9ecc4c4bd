// Formats. One is compiled to a sub that calls formline for each picture line, and that gives true unless it returns
// early.
#include "vm/bytecode/body.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/errors.hpp"
#include "vm/syntax/grammar/adviser.hpp"
#include "vm/syntax/grammar/statement_parser.hpp"
#include "vm/syntax/grammar/sub_parser.hpp"

namespace skein {
namespace {

// How many more braces and square brackets a line of code opens than it closes, outside strings and comments.
int brackets_opened(std::string_view line) {
  int depth = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at], before = at ? line[at - 1] : ' ';
    if (c == '\\') ++at;
    else if (is_one_of(c, "{[")) ++depth;
    else if (is_one_of(c, "}]")) --depth;
    else if (c == '#' && is_space(before)) break;
    else if (is_one_of(c, "'\"") && before != '$' && !is_word(before) && line.find(c, at + 1) != line.npos)
      at = line.find(c, at + 1);
  }
  return depth;
}

// The arguments end with the line, unless a bracket is open.
Quoted read_arguments(Scanner& in) {
  Quoted code{{}, 0, 0, in.line()};
  int depth = 0;
  do {
    const std::string_view line = in.read_line();
    depth += brackets_opened(line);
    code.text += line;
  } while (depth > 0 && !in.is_exhausted());
  return code;
}

}  // namespace

// The line after a picture with fields is code, perhaps in braces, whose last statement gives the values.
NodeList StatementParser::parse_format_line(std::string_view picture) {
  const Site site = here();
  Nodes arguments{constant(in_->make_string(picture))}, statements;
  if (picture.find_first_of("@^") != std::string_view::npos) {
    parse_text(read_arguments(*in_), [&] {
      const bool has_braces = in_->accept("{");
      statements = parse_statements();
      if (has_braces) expect("}");
      if (in_->peek()) syntax_error();
      return nullptr;
    });
  }
  if (!statements.empty()) {
    for (Node* value : items_of(statements.back()->children[0])) arguments.push_back(value);
    statements.pop_back();
  }
  // "formline~~" fills the line in once, and says whether it had any text.
  const bool repeats = picture.find("~~") != std::string_view::npos;
  Node* line = builtin(repeats ? "formline~~" : "formline", std::move(arguments));
  if (repeats) {
    line = make(NodeKind::Loop, {line, nothing(), nothing()});
    line->flags |= Node::Modifier;
  }
  statements.push_back(statement(line, site));
  return statements;
}

void StatementParser::parse_format() {
  const std::string name = in_->peek() == '=' ? "STDOUT" : in_->read_name();
  const std::uint32_t first_line = in_->line();
  expect("=");
  in_->read_line();
  const std::size_t outer_calls = early_calls_.size();
  const Ref<Code> code = subs_->compile_sub(SubTree::Role::Named, [this] {
    // It has an @_ as a named sub has, but finds its variables afresh each time that it runs.
    scopes_.note_named_sub();
    auto on_doubtful_capture = std::exchange(scopes_.on_doubtful_capture, [](const std::string& /*message*/) {});
    Nodes statements;
    for (;;) {
      here();
      if (in_->is_exhausted()) fail("Format not terminated");
      const std::string line(in_->read_line());
      if (line[0] == '.' && line.find_first_not_of(" \t\r\n", 1) == std::string::npos) break;
      if (line[0] == '#') continue;
      const Nodes more = parse_format_line(line.ends_with('\n') ? line : line + "\n");
      statements.insert(statements.end(), more.begin(), more.end());
    }
    scopes_.on_doubtful_capture = std::move(on_doubtful_capture);
    statements.push_back(statement(constant(true), site_));
    return statements;
  });
  adviser_->check_early_calls(outer_calls);
  if (!code->is_defined()) return;
  Glob& glob = machine().glob(name, site_.package);
  site_.line = first_line;
  if (glob.body->format) warn(Warning::Redefine, "Format " + name + " redefined");
  const FormatPlace place = scopes_.sub().role == SubTree::Role::TopLevel ? FormatPlace::TopLevel : FormatPlace::InSub;
  journal().defined_format(glob, *code, place);
  install_format(glob, *code, place);
}

}  // namespace skein
