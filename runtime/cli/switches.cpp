// Parsing of switches. Letters may be bundled (-lane), and most that take a value take the rest of their word.
#include "runtime/cli/switches.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <utility>

#include "vm/base/utf8.hpp"
#include "vm/release/release.hpp"

namespace skein {
namespace {

constexpr std::string_view white_space = " \t\r\n\f";

[[noreturn]] void reject(std::string message) { throw UsageError{std::move(message)}; }

[[noreturn]] void reject_unknown(std::string_view word) {
  reject("Unrecognized switch: " + std::string(word) + "  (-h will show valid options)");
}

// -MFoo, -M-Foo, -MFoo=a,b and '-MFoo qw(a)'; -m imports nothing unless it is told what.
std::string modern_imports() {
  const std::string bundle = "':5." + std::to_string(library_version.minor) + "';";
  return "use feature " + bundle + (is_in_force(Change::StableExperiments) ? "use builtin " + bundle : "");
}

std::string import_statement(char letter, std::string_view text) {
  const std::string option{'-', letter};
  if (text.empty()) reject("Missing argument to " + option);
  std::string statement = text.starts_with('-') ? "no " : "use ";
  if (text.starts_with('-')) text.remove_prefix(1);

  const auto is_in_name = [](unsigned char byte) { return std::isalnum(byte) || byte == '_' || byte == ':'; };
  const std::string name(text.begin(), std::find_if_not(text.begin(), text.end(), is_in_name));
  const std::string_view rest = text.substr(name.size());
  if (name.empty()) reject("Module name required with " + option + " option");
  for (std::size_t at = 0; (at = name.find(':', at)) != std::string::npos; at += 2)
    if (name[at + 1] != ':') reject("Invalid module name " + name + " with " + option + " option: contains single ':'");

  statement += name;
  if (rest.starts_with('=')) return statement + " split(/,/," + single_quoted(rest.substr(1)) + ");";
  if (letter == 'M') return statement + std::string(rest) + ";";
  if (!rest.empty()) reject("Can't use '" + std::string(1, rest.front()) + "' after -mname");
  return statement + " ();";
}

// -F takes /pattern/, "pattern", 'pattern' or a bare pattern.
std::string split_argument(std::string_view text) {
  const bool is_delimited = text.size() > 1 && std::string_view("/'\"").find(text.front()) != text.npos &&
                            text.find(text.front(), 1) != text.npos;
  return is_delimited ? std::string(text) : single_quoted(text);
}

unsigned unicode_flags(std::string_view text) {
  constexpr std::string_view letters = "IOESioDALa";
  constexpr std::array<unsigned, letters.size()> bits{1, 2, 4, 7, 8, 16, 24, 32, 64, 256};
  constexpr unsigned all_bits = 511;
  if (text.empty()) text = "SDL";

  unsigned flags = 0;
  if (std::isdigit(static_cast<unsigned char>(text.front()))) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), flags);
    if (error != std::errc() || (text.front() == '0' && end != text.data() + 1))
      reject("Invalid number '" + std::string(text) + "' for -C option");
    if (end != text.data() + text.size()) reject("Unknown Unicode option letter '" + std::string(1, *end) + "'");
    if (flags & ~all_bits) reject("Unknown Unicode option value " + std::to_string(flags & ~all_bits));
    return flags;
  }
  for (const char letter : text) {
    if (letters.find(letter) == letters.npos) reject("Unknown Unicode option letter '" + std::string(1, letter) + "'");
    flags |= bits[letters.find(letter)];
  }
  return flags;
}

std::vector<std::string> split_words(std::string_view text) {
  std::vector<std::string> words;
  for (std::size_t start = 0; (start = text.find_first_not_of(white_space, start)) != text.npos;)
    start += words.emplace_back(text.substr(start, text.find_first_of(white_space, start) - start)).size();
  return words;
}

class SwitchParser {
 public:
  enum class Origin : std::uint8_t { Arguments, Environment, ScriptLine };

  SwitchParser(Switches& switches, Origin origin, std::span<const std::string> words)
      : switches_(switches), origin_(origin), words_(words) {}

  std::span<const std::string> parse() {
    while (!words_.empty() && words_.front().starts_with('-') && words_.front() != "-") {
      const auto first = words_.begin();
      const std::string_view word = next_word();
      if (word == "--") break;
      parse_letters(word.substr(1));
      if (!word.starts_with("--") && origin_ != Origin::ScriptLine)
        switches_.perl_words.insert(switches_.perl_words.end(), first, words_.begin());
    }
    return words_;
  }

 private:
  std::string_view next_word() {
    const std::string_view word = words_.front();
    words_ = words_.subspan(1);
    return word;
  }

  std::string_view take_rest() { return std::exchange(letters_, {}); }

  std::string_view take_until_space() {
    const std::string_view taken = letters_.substr(0, letters_.find_first_of(white_space));
    letters_.remove_prefix(taken.size());
    return taken;
  }

  // The rest of this word or, if there is none, the next word.
  std::string take_value(std::string_view complaint) {
    if (!letters_.empty()) return std::string(take_rest());
    if (words_.empty()) reject(std::string(complaint));
    return std::string(next_word());
  }

  std::optional<unsigned> take_number(int base, std::size_t most_digits) {
    unsigned number = 0;
    const char* start = letters_.data();
    const auto [end, error] = std::from_chars(start, start + std::min(letters_.size(), most_digits), number, base);
    if (error != std::errc()) return std::nullopt;
    letters_.remove_prefix(end - start);
    return number;
  }

  // By the time that a #! line is read the scheduler and the limits are set, so it can only repeat the command's.
  void parse_long_option() {
    const std::string word = "--" + std::string(letters_.substr(0, letters_.find(" -")));
    letters_.remove_prefix(word.size() - 2);
    Switches discarded;
    if (!(origin_ == Origin::ScriptLine ? discarded : switches_).parse_long_switch(word)) reject_unknown(word);
    if (origin_ != Origin::ScriptLine) switches_.long_words.push_back(word);
    else if (std::ranges::count(switches_.long_words, word) == 0) reject("Too late for \"" + word + "\" option");
  }

  void parse_letters(std::string_view letters) {
    for (letters_ = letters; !letters_.empty();) {
      const char letter = letters_.front();
      check_allowed(letter);
      letters_.remove_prefix(1);
      parse_letter(letter);
    }
  }

  // -d, -dt, -d:Module and -d:Module=arguments.
  void parse_debugger() {
    if (letters_ == "t" || letters_.starts_with("t:")) letters_.remove_prefix(1);
    const char* own = std::getenv("PERL5DB");
    if (letters_.starts_with(':') || letters_.starts_with('=')) {
      const std::string_view module = take_rest().substr(1);
      const bool is_no = module.starts_with('-');
      switches_.debugger = import_statement('M', (is_no ? "-Devel::" : "Devel::") + std::string(module.substr(is_no)));
    } else {
      std::string code = own ? own : "BEGIN { require 'perl5db.pl'; require Skein::Debugger }";
      std::ranges::replace(code, '\n', ' ');
      switches_.debugger = code + ";";
    }
  }

  void check_allowed(char letter) const {
    const auto is_one_of = [&](std::string_view set) { return set.find(letter) != set.npos; };
    const std::string option{'-', letter};
    if (origin_ == Origin::Environment && !is_one_of("CDIMTUWdmtw")) reject("Illegal switch in PERL5OPT: " + option);
    if (origin_ != Origin::ScriptLine) return;
    if (is_one_of("Mm")) reject("Too late for \"-" + std::string(letters_) + "\" option");
    if (is_one_of("eEfSVx")) reject("Can't emulate " + option + " on #! line");
  }

  void parse_letter(char letter) {
    switch (letter) {
      case '-': return parse_long_option();
      case '0': return parse_input_separator();
      case 'a': return split_lines(switches_.split_pattern.value_or("' '"));
      case 'c': switches_.action = Switches::Action::Check; return;
      case 'C': return parse_unicode();
      case 'e': return add_program_line(take_value("No code specified for -e"));
      case 'E': switches_.imports += modern_imports(); return add_program_line(take_value("No code specified for -E"));
      case 'f': return;  // Skein has no sitecustomize.pl to skip.
      case 'F': return split_lines(split_argument(take_until_space()));
      case 'g': switches_.input_separator.emplace(); return;
      case 'h':
      case '?': switches_.action = Switches::Action::ShowHelp; return;
      case 'i': switches_.backup_extension = take_until_space(); return;
      case 'I': return add_include_folder(take_value("No directory specified for -I"));
      case 'l': return parse_line_ending();
      case 'm':
      case 'M':
        switches_.imports += import_statement(letter, take_value(std::string("Missing argument to -") + letter));
        return;
      case 'n': switches_.loop = std::max(switches_.loop, Switches::Loop::Read); return;
      case 'p': switches_.loop = Switches::Loop::ReadAndPrint; return;
      case 's': switches_.script_switches = true; return;
      case 'S': switches_.search_path = true; return;
      case 'v': switches_.action = Switches::Action::ShowVersion; return;
      case 'V': return parse_configuration_query();
      case 'w': switches_.warn = true; return;
      case 'W': switches_.warnings = Switches::Warnings::Always; return;
      case 'x': switches_.embedded_in = take_rest(); return;
      case 'X': switches_.warnings = Switches::Warnings::Never; return;
      case 'U': return;  // All that it would allow is what taint mode forbids.
      case 't':
      case 'T': reject(std::string("Skein has no taint mode, so it does not take -") + letter);
      case 'd': return parse_debugger();
      case 'D': reject("Skein has none of perl's internal debugging, so it does not take -D");
      case 'u': reject("Skein cannot dump core after compiling, so it does not take -u");
      case ' ':
      case '\t':
      case '\r': return skip_to_next_bundle();
      case '*': take_rest(); return;  // The -*- of an editor's mode line.
      default: reject_unknown(std::string{'-', letter} + std::string(letters_));
    }
  }

  // The kernel passes all the switches of a #! line as one argument: "-w -l".
  void skip_to_next_bundle() {
    const std::size_t next = letters_.find_first_not_of(white_space);
    letters_ = next != letters_.npos && letters_[next] == '-' ? letters_.substr(next + 1) : std::string_view();
  }

  // A #! line can only repeat what the command was given.
  void parse_unicode() {
    const std::string_view text = take_until_space();
    const unsigned flags = unicode_flags(text);
    if (origin_ == Origin::ScriptLine && flags != switches_.unicode.value_or(0))
      reject("Too late for \"-C" + std::string(text) + "\" option");
    switches_.unicode = flags;
  }

  // As in perl, those of a #! line are added after the modules of -M have been loaded.
  void add_include_folder(std::string folder) {
    if (origin_ == Origin::ScriptLine) switches_.imports += "BEGIN { unshift @INC, " + single_quoted(folder) + " }";
    else switches_.include_folders.push_back(std::move(folder));
  }

  void add_program_line(const std::string& line) {
    switches_.inline_program = switches_.inline_program.value_or("") + line + '\n';
  }

  void split_lines(std::string pattern) {
    switches_.split_pattern = std::move(pattern);
    switches_.loop = std::max(switches_.loop, Switches::Loop::Read);
  }

  // -0 is NUL, -00 paragraphs, -0777 whole files; other digits are a character in octal, or after an x in hex.
  void parse_input_separator() {
    RecordSeparator& separator = switches_.input_separator.emplace();
    if (letters_.size() > 1 && letters_[0] == 'x' &&
        letters_.find_first_not_of("0123456789abcdefABCDEF", 1) == letters_.npos) {
      letters_.remove_prefix(1);
      utf8::append(separator.text.emplace(), take_number(16, 8).value_or(0));
      separator.is_utf8 = true;
      return;
    }
    const std::optional<unsigned> code = take_number(8, 3);
    if (code == 0U) separator.text = "";
    else if (code.value_or(0) <= 0xFF) separator.text = std::string(1, static_cast<char>(code.value_or(0)));
  }

  // With no digits, output lines end as input lines do by the switches seen so far.
  void parse_line_ending() {
    switches_.chomp_lines = true;
    RecordSeparator ending = switches_.input_separator.value_or(RecordSeparator{"\n"});
    if (ending.text == "") ending.text = "\n\n";
    if (const std::optional<unsigned> code = take_number(8, letters_.starts_with('0') ? 4 : 3))
      ending = {std::string(1, static_cast<char>(*code))};
    switches_.output_separator = ending;
  }

  void parse_configuration_query() {
    if (letters_.starts_with(':'))
      return add_program_line("require Config; Config::config_vars(" + single_quoted(take_rest().substr(1)) + ");");
    add_program_line(R"(require Config; print Config::myconfig(), "  \@INC:\n", map "    $_\n", @INC;)");
  }

  Switches& switches_;
  const Origin origin_;
  std::span<const std::string> words_;  // Those not yet looked at.
  std::string_view letters_;            // What is left of the current word.
};

}  // namespace

std::string single_quoted(std::string_view text) {
  std::string literal = "'";
  for (const char byte : text) {
    if (byte == '\'' || byte == '\\') literal += '\\';
    literal += byte;
  }
  return literal + "'";
}

std::span<const std::string> Switches::parse_arguments(std::span<const std::string> words) {
  return SwitchParser(*this, SwitchParser::Origin::Arguments, words).parse();
}

void Switches::parse_environment() {
  if (const char* setting = std::getenv("PERL_UNICODE"); setting && !unicode) unicode = unicode_flags(setting);
  if (const char* setting = std::getenv("SKEIN_INSPECT"); setting && !tool_program)
    inspects |= setting == std::string_view("1");
  const char* options = std::getenv("PERL5OPT");
  if (!options) return;
  for (std::string& word : split_words(options)) {
    if (!word.starts_with('-')) word.insert(0, "-");
    // Its folders come before those of the command line.
    std::vector<std::string> later_folders = std::exchange(include_folders, {});
    SwitchParser(*this, SwitchParser::Origin::Environment, {&word, 1}).parse();
    include_folders.insert(include_folders.end(), later_folders.begin(), later_folders.end());
  }
}

void Switches::parse_script_line(std::string_view switches) {
  const std::vector<std::string> words = split_words(switches);
  SwitchParser(*this, SwitchParser::Origin::ScriptLine, words).parse();
}

}  // namespace skein
