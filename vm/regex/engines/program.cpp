// A pattern is parsed at once, for its errors. Engines are made when a subject of each form first turns up, mostly from
// a new parse: only the newest pattern keeps its tree, and not the many patterns of a library that never run.
#include "vm/regex/engines/program.hpp"

#include "vm/base/utf8.hpp"
#include "vm/characters/character_locale.hpp"
#include "vm/object/errors.hpp"
#include "vm/regex/engines/backtrack_code.hpp"
#include "vm/regex/engines/engine_choice.hpp"

namespace skein::regex {

namespace {

void list_closings(const Node& node, std::vector<std::uint32_t>& order) {
  for (const Node& child : node.children) list_closings(child, order);
  if (node.kind == Node::Kind::Capture) order.push_back(node.number);
}

std::string_view charset_letters(PatternFlags::Charset charset) {
  constexpr std::array<std::string_view, 5> letters{"", "u", "a", "aa", "l"};
  return letters[static_cast<std::size_t>(charset)];
}

}  // namespace

Program::Program(Ref<String> written, PatternSource pattern_source, const BlockCompiler& compile_block)
    : text(std::move(written)), source(std::move(pattern_source)) {
  tally.add(source.text.size() * sizeof(Node));  // Its tree, or what the engines make of that.
  ParsedPattern parsed = parse_pattern(source, Encoding::Bytes, Occasion::Compiling, compile_block);
  const Tree& tree = parsed.tree;
  group_count = tree.group_count;
  names = tree.names;
  list_closings(tree.root, closing_order);
  source.compiled_code = code = std::move(parsed.code);
  source.character_names = std::move(parsed.character_names);
  code_flags = std::move(parsed.code_flags);
  // With a class or /i, what is one character among the bytes may be several beyond them.
  if (!source.flags.ignore_case && source.text.find_first_of("[(") == std::string::npos)
    ascii_literal = literal_text(tree);
  if (ascii_literal && !utf8::is_ascii(*ascii_literal)) ascii_literal.reset();
  has_anchor = tree.root.contains([](const Node& node) { return node.kind == Node::Kind::SearchAnchor; });
  starts_at_anchor = tree.starts_with(Node::Kind::SearchAnchor);
  before_anchor = tree.width_before_anchor();
  is_only_start = tree.root.kind == Node::Kind::SubjectStart && source.text.find("\\A") == std::string::npos;
  keeps_copy = parsed.keeps_copy || source.flags.keep_copy;
  tells_encodings_apart = parsed.tells_encodings_apart;

  warnings_ = std::move(parsed.warnings);
  shows_unicode_ = parsed.shows_unicode || source.is_unicode;
  ends_in_comment_ = parsed.ends_in_comment;
  depends_on_locale_ = parsed.depends_on_locale && source.locale == PatternSource::Locale::Any;
  if (!parsed.is_provisional && !depends_on_locale_) first_tree_ = std::make_unique<Tree>(std::move(parsed.tree));
}

Program::~Program() = default;

void Program::emit_warnings() const {
  for (const PatternWarning& warning : warnings_) {
    if (warning.is_default) warn_by_default(warning.category, warning.message);
    else warn(warning.category, warning.message);
  }
}

std::string Program::modifiers() const {
  const PatternFlags& flags = source.flags;
  std::string letters(charset_letters(flags.charset));
  if (letters.empty() && shows_unicode_) letters = "u";
  if (flags.keep_copy) letters += 'p';
  if (flags.multiline) letters += 'm';
  if (flags.single_line) letters += 's';
  if (flags.ignore_case) letters += 'i';
  if (flags.extended || flags.extended_more) letters += 'x';
  if (flags.extended_more) letters += 'x';
  if (flags.no_capture) letters += 'n';
  return letters;
}

const Ref<String>& Program::stringified() {
  if (stringified_) return stringified_;
  const std::string letters = modifiers();
  const bool leaves_no_default = letters.ends_with("msixxn") && letters.find_first_of("ual") == 0;
  StringBuilder result;
  result.append((leaves_no_default ? "(?" : "(?^") + letters + ":");
  result.append(text->text());
  result.append(ends_in_comment_ ? "\n)" : ")");
  return stringified_ = result.finish();
}

Tree Program::tree_for(SubjectForm form) {
  if (const std::unique_ptr<Tree> tree = std::move(first_tree_); tree && form == SubjectForm::Bytes)
    return std::move(*tree);
  return parse_pattern(source, form == SubjectForm::Bytes ? Encoding::Bytes : Encoding::Utf8, Occasion::Matching).tree;
}

Program& Program::for_current_locale() {
  struct LocalProgram : Program {
    using Program::Program;
    const std::string locale{character_locale_name()};
    Ref<Program> older;  // For another locale.
  };
  const bool is_utf8 = is_utf8_locale();
  Ref<Program>& newest = is_utf8 ? in_utf8_locale_ : in_plain_locale_;
  for (Program* known = newest.get(); known; known = static_cast<LocalProgram*>(known)->older.get())
    if (static_cast<LocalProgram*>(known)->locale == character_locale_name()) return *known;
  PatternSource settled = source;
  settled.locale = is_utf8 ? PatternSource::Locale::Utf8 : PatternSource::Locale::Plain;
  const Ref<LocalProgram> program = make<LocalProgram>(text, std::move(settled), BlockCompiler());
  program->older = std::exchange(newest, program);
  return *program;
}

bool Program::search_unprepared(SubjectForm form, const Search& wanted, Groups& found) {
  if (depends_on_locale_) return for_current_locale().search(form, wanted, found);
  prepare(form);
  return search(form, wanted, found);
}

void Program::prepare(SubjectForm form) {
  const Tree tree = tree_for(form);
  Variant& variant = variants_[static_cast<std::size_t>(form)];
  if (variant.engine) return;  // The sub of a user-defined property has used this pattern meanwhile.
  variant.only_start = starts_at_anchor                             ? OnlyStart::Anchor
                       : tree.starts_with(Node::Kind::SubjectStart) ? OnlyStart::SubjectStart
                                                                    : OnlyStart::None;
  ChosenEngine chosen = choose_engine(tree, form == SubjectForm::Extended ? PcreUse::Forbidden : PcreUse::Allowed);
  variant.fast_engine = std::move(chosen.engine);
  constexpr std::uint8_t cost_of_entering = 16;  // PCRE2, in bytes scanned.
  if (!chosen.is_cheap_to_enter) variant.shortest_unscanned = cost_of_entering;
  if (variant.only_start != OnlyStart::None || !chosen.is_cheap_to_enter) variant.first_bytes = tree.first_bytes();
  if (!variant.fast_engine && !variant.backtracker) variant.backtracker = std::make_unique<BacktrackEngine>(tree);
  variant.engine = variant.fast_engine ? variant.fast_engine.get() : variant.backtracker.get();
}

bool Program::search_metered(SubjectForm form, const Search& search, Groups& found) {
  std::optional<std::unique_ptr<Engine>>& engine = variants_[static_cast<std::size_t>(form)].metered_engine;
  if (!engine) {
    const Tree tree = tree_for(form);
    if (!engine) engine = make_metered_pcre_engine(tree);
  }
  const Engine::Result result = *engine ? (*engine)->search(search, found) : Engine::Result::GaveUp;
  return result == Engine::Result::GaveUp ? search_by_backtracking(form, search, found)
                                          : result == Engine::Result::Found;
}

bool Program::search_by_backtracking(SubjectForm form, const Search& search, Groups& found) {
  return backtracker(form).search(search, found) == Engine::Result::Found;
}

BacktrackEngine& Program::backtracker(SubjectForm form) {
  if (depends_on_locale_) return for_current_locale().backtracker(form);
  std::unique_ptr<BacktrackEngine>& engine = variants_[static_cast<std::size_t>(form)].backtracker;
  if (engine) return *engine;
  const Tree tree = tree_for(form);
  if (!engine) engine = std::make_unique<BacktrackEngine>(tree);
  return *engine;
}

}  // namespace skein::regex
