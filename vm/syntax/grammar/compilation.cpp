#include "vm/syntax/grammar/compilation.hpp"

#include <algorithm>

#include "vm/exec/host.hpp"
#include "vm/exec/interpreter.hpp"
#include "vm/exec/machine.hpp"
#include "vm/loading/debugger.hpp"
#include "vm/object/array.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/release/release.hpp"
#include "vm/syntax/deep_trees.hpp"
#include "vm/syntax/source/utf16_source.hpp"

namespace skein {
namespace {

std::string without_carriage_returns(std::string_view text) {
  std::string clean;
  clean.reserve(text.size());
  for (std::size_t end = 0; (end = text.find("\r\n")) != std::string_view::npos; text.remove_prefix(end + 1))
    clean += text.substr(0, end);
  return clean += text;
}

// What follows "perl" or "skein" on a #! line.
std::string_view switches_of(std::string_view text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  const std::size_t name = std::min(line.find("perl"), line.find("skein"));
  if (!line.starts_with("#!") || name == std::string_view::npos) return {};
  const std::size_t dash = line.find(" -", name);
  return dash == std::string_view::npos ? std::string_view() : line.substr(dash + 1);
}

// Whether a statement compiles code when it runs. Those nested in it have sites of their own.
bool has_string_eval(Node& body) {
  return any_node(
      body, [](const Node& node) { return node.is(NodeKind::EvalString); },
      [](const Node& node) { return !node.is(NodeKind::Statement); });
}

bool holds_data(const Hash::Entry& entry) {
  const Value& value = peek(entry.slot);
  return value.is_reference() && (!value.is(Tag::CodeRef) || value.blessed());
}

// Pragmas put guard objects in %^H to learn when a block has been compiled, so a statement keeps only their text.
void release_guards(Pragmas& pragmas, Node& statement) {
  if (!pragmas.table || std::ranges::none_of(pragmas.table->entries(), holds_data) || has_string_eval(statement))
    return;
  for (Hash::Entry& entry : pragmas.writable_table().entries())
    if (holds_data(entry)) entry.slot = address_string(peek(entry.slot));
}

}  // namespace

Compilation::Compilation(SourceUnit unit, Backend backend)
    : unit_(std::move(unit)), backend_(backend), scopes_(unit_.frame, unit_.visible) {
  source_tally_.add(unit_.text.size());
  scopes_.on_doubtful_capture = [this](const std::string& message) { caution(Warning::Closure, message); };
  if (unit_.site) site_ = *unit_.site;
  else site_.package = machine().main_stash;
  site_.file = unit_.name;
  site_.line = 0;
  ThreadVariables& thread = thread_variables();
  outer_site_ = std::exchange(thread.compiling, &site_);
  outer_origin_ = std::exchange(thread.compiling_from, thread_state().interpreter->continuation());
  outer_ = std::exchange(thread.compilation, this);
  is_on_further_stack_ = outer_ && outer_->is_on_further_stack_;
}

Compilation::~Compilation() {
  ThreadVariables& thread = thread_variables();
  thread.compiling = outer_site_;
  thread.compiling_from = outer_origin_;
  thread.compilation = outer_;
}

Compilation& Compilation::current() {
  if (!thread_variables().compilation) fail("No code is being compiled");
  return *thread_variables().compilation;
}

void Compilation::prepare_source() {
  const bool is_file = unit_.origin != SourceUnit::Origin::Eval;
  if (std::optional<std::string> decoded = is_file ? decode_utf16_source(unit_.text) : std::nullopt) {
    unit_.text = std::move(*decoded);
    site_.pragmas.hints |= hint::utf8;
  }
  std::string_view text = unit_.text;
  if (is_file && text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);

  std::string clean = is_file ? without_carriage_returns(text) : std::string(text);
  const std::string_view switches = unit_.origin == SourceUnit::Origin::Program ? switches_of(clean) : "";
  if (!switches.empty()) machine().host.apply_switches(switches);
  journal().began(switches);
  debugger::keep_source(*unit_.name, clean);
  // A prologue stands on a line 0 of its own.
  const std::string prologue = unit_.prologue ? unit_.prologue(unit_.context) : "";
  in_ =
      &source_.emplace(prologue.empty() ? std::move(clean) : prologue + "\n" + clean, prologue.empty() ? 1 : 0, site_);
  if (unit_.epilogue)
    if (const std::string epilogue = unit_.epilogue(unit_.context); !epilogue.empty())
      in_->replace_rest(in_->text().size(), "\n;" + epilogue);
  in_->is_file = is_file;
  if (unit_.origin == SourceUnit::Origin::File && unit_.context) read_from(*static_cast<SourceStage*>(unit_.context));
  in_->on_error = [this](const std::string& message) { error(message); };
  in_->on_unterminated = [this](const std::string& message) { give_up_with(message); };
  if (unit_.is_characters) in_->charset = Scanner::Charset::Characters;
  else if (unit_.ignores_utf8_pragma) in_->charset = Scanner::Charset::Bytes;
}

void Compilation::check_encoding() {
  if (in_ != &*source_) return;
  const std::size_t start = std::exchange(checked_source_, std::max(checked_source_, in_->position()));
  if (!site_.pragmas.has(hint::ascii_source()) || site_.pragmas.has(hint::utf8) || start >= in_->position()) return;
  const std::string_view read = std::string_view(in_->text()).substr(start, in_->position() - start);
  const auto wide = std::ranges::find_if(read, [](char byte) { return byte & 0x80; });
  if (wide == read.end()) return;
  const std::size_t end = in_->position();
  in_->move_to(start + (wide - read.begin()));
  const std::string digits = hex_digits(static_cast<unsigned char>(*wide), 2, Letters::Capital);
  error("Use of non-ASCII character 0x" + digits + " illegal when 'use source::encoding \"ascii\"' is in effect");
  in_->move_to(end);
}

void Compilation::warn_of_experiment(Warning category, const std::string& subject) {
  if (!is_in_force(Change::StableExperiments, site_.pragmas.version))
    warn_by_default(category, subject + " is experimental");
}

void Compilation::declare_lexical(std::string_view name, const Value& reference) {
  Variable& variable = scopes_.declare(std::string(name), Variable::Storage::Fixed);
  if (reference.is(Tag::CodeRef)) variable.code = reference.as<Code>();
  else variable.cell = reference;
  if (!variable.code) journal().refuse("a variable that a module has exported lexically");
  scopes_.introduce();
}

void Compilation::filter_source(Code& filter) {
  journal().refuse("a source filter");
  const std::string ahead = source_->cut_after_line();
  if (stage_) stage_->unread(ahead);
  else stage_ = skein::make<SourceStage>(unit_.text, offset_after_lines(source_->text()));
  read_from(*call_scalar(filter, {Value::object(stage_)}).object_if<SourceStage>());
}

void Compilation::read_from(SourceStage& stage) {
  stage_ = stage;
  source_->continue_from([this](std::string& line) {
    if (!Ref<SourceStage>(stage_)->read_line(line)) {
      source_->continue_from(nullptr);
      const std::string epilogue = unit_.epilogue ? unit_.epilogue(unit_.context) : "";
      if (!epilogue.empty()) line = "\n;" + epilogue;
    } else if (source_->is_file && line.ends_with("\r\n")) {
      line.erase(line.size() - 2, 1);
    }
    return !line.empty();
  });
}

// The text that was parsed has lost its carriage returns, so the place in the unit's is found by counting lines.
std::size_t Compilation::offset_after_lines(std::string_view parsed) const {
  auto lines = std::ranges::count(parsed, '\n') + !parsed.ends_with('\n');
  if (unit_.prologue && !unit_.prologue(unit_.context).empty()) --lines;
  std::size_t offset = 0;
  while (lines-- > 0) offset = std::min(unit_.text.find('\n', offset), unit_.text.size() - 1) + 1;
  return offset;
}

// It starts after the marker's line, or wherever the filters have read to.
void Compilation::open_data(Glob& data) {
  const Encoding encoding = in_->is_utf8() ? Encoding::Utf8 : Encoding::Bytes;
  SourceStage* first = stage_.get();
  while (first && first->upstream) first = first->upstream.get();
  if (first && first->open_rest(data, encoding)) return;
  const std::size_t offset = first ? unit_.text.size() - std::min(first->unread_size(), unit_.text.size())
                                   : offset_after_lines(std::string_view(in_->text()).substr(0, in_->position() + 1));
  journal().opened_data(data, offset, encoding);
  machine().host.open_data(data, *unit_.name, unit_.text, offset, encoding);
}

Site& Compilation::here() {
  site_.line = in_->line();
  site_.declared_slots = scopes_.slots_so_far();
  return site_;
}

Node* Compilation::operation(NodeKind kind, Overload which, Nodes operands) {
  Node* node = make(kind, std::move(operands));
  node->operation = which;
  const bool is_bitwise = which == Overload::BitAnd || which == Overload::BitOr || which == Overload::BitXor ||
                          which == Overload::Complement;
  const bool is_integer = site_.pragmas.has(hint::integer);
  if (is_bitwise && has(Feature::Bitwise)) node->variant = is_integer ? Variant::NumericInteger : Variant::Numeric;
  else if (is_integer) node->variant = Variant::Integer;
  return node;
}

Node* Compilation::builtin(std::string_view name, Nodes arguments) {
  Node* node = make(NodeKind::Builtin, std::move(arguments));
  node->builtin = find_builtin(name);
  return node;
}

Node* Compilation::global(char sigil, Glob& glob) {
  Node* node = make(sigil == '@' && glob.body == machine().topic->body ? NodeKind::Arguments : NodeKind::Global);
  node->sigil = sigil;
  glob.is_scalar_named |= sigil == '$';
  node->value = Value::sharing(Tag::Glob, glob);
  return node;
}

Node* Compilation::global(char sigil, std::string_view name) {
  return global(sigil, machine().glob(name, site_.package));
}

Node* Compilation::lexical(Variable& variable) {
  if (variable.storage == Variable::Storage::Package) return global(variable.sigil(), *variable.glob);
  if (variable.storage == Variable::Storage::Fixed)
    return dereference(variable.sigil(), constant(variable.code ? Value::reference(*variable.code) : variable.cell));
  Node* node = make(NodeKind::Lexical);
  node->sigil = variable.sigil();
  node->variable = &variable;
  return node;
}

Node* Compilation::dereference(char sigil, Node* reference) {
  if (reference->has(Node::Bareword) && is_one_of(sigil, "$@%") && site_.pragmas.has(hint::strict_refs))
    fail("Can't use bareword (\"" + to_utf8(reference->value) + "\") as " +
         (sigil == '$'   ? "a SCALAR"
          : sigil == '@' ? "an ARRAY"
                         : "a HASH") +
         " ref while \"strict refs\" in use");
  Node* node = make(NodeKind::Dereference, {reference});
  node->sigil = sigil;
  return node;
}

Node* Compilation::statement(Node* body, const Site& site) {
  Node* node = make(NodeKind::Statement, {body});
  Site& kept = scopes_.sub().sites.emplace_back(site);
  release_guards(kept.pragmas, *body);
  node->site = &kept;
  return node;
}

Compilation::Nodes Compilation::items_of(Node* list) {
  if (list->is(NodeKind::List) && !list->has(Node::Parenthesized)) return list->children;
  return {list};
}

Node* Compilation::parse_text(const Quoted& quoted, const std::function<Node*()>& parse) {
  Scanner inner(quoted.text, quoted.line, site_, in_);
  Scanner* outer = std::exchange(in_, &inner);
  Node* node = parse();
  in_ = outer;
  if (!inner.respelling.is_empty())
    in_->respelling.replace_contents(quoted, inner.respelling.applied_to(inner.text(), 0, inner.text().size()));
  return node;
}

}  // namespace skein
