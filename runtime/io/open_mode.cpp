// Parsing the mode of `open`.
#include "runtime/io/open_mode.hpp"

#include "vm/exec/errors.hpp"

namespace skein {
namespace {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\n\r\f\v";
  const std::size_t start = text.find_first_not_of(space);
  if (start == std::string_view::npos) return {};
  return text.substr(start, text.find_last_not_of(space) + 1 - start);
}

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Reads "<", "+>>", ">&=" and their kind. False if `text` starts with none.
bool parse_redirection(std::string_view text, OpenMode& mode) {
  const bool both_ways = skip(text, "+");
  if (skip(text, ">>")) {
    mode.access = both_ways ? Access::ReadAppend : Access::Append;
  } else if (skip(text, ">")) {
    mode.access = both_ways ? Access::ReadWrite : Access::Write;
    mode.truncates = true;
  } else if (skip(text, "<")) {
    mode.access = both_ways ? Access::ReadWrite : Access::Read;
  } else {
    return false;
  }
  if (skip(text, "&")) mode.target = skip(text, "=") ? OpenMode::Target::Alias : OpenMode::Target::Duplicate;
  mode.rest = trimmed(text);
  return true;
}

}  // namespace

OpenMode OpenMode::from_specification(std::string_view text) {
  text = trimmed(text);
  OpenMode mode;
  if (skip(text, "|")) {
    mode.target = Target::Command;
    mode.access = Access::Write;
    if (text.ends_with('|')) {
      warn(Warning::Pipe, "Can't open bidirectional pipe");
      text.remove_suffix(1);
    }
    mode.rest = trimmed(text);
  } else if (!parse_redirection(text, mode)) {
    if (text.ends_with('|')) {
      mode.target = Target::Command;
      text.remove_suffix(1);
    }
    mode.rest = trimmed(text);
  }
  if (mode.target == Target::Path && mode.rest == "-") mode.target = Target::Standard;
  return mode;
}

OpenMode OpenMode::from_mode(std::string_view text) {
  std::string_view rest = trimmed(text);
  OpenMode mode;
  if (rest.starts_with("|-") || rest.starts_with("-|")) {
    mode.target = Target::Command;
    mode.access = rest[0] == '|' ? Access::Write : Access::Read;
    mode.rest = trimmed(rest.substr(2));
  } else if (!parse_redirection(rest, mode)) {
    fail_unknown_mode(text);
  }
  return mode;
}

void fail_unknown_mode(std::string_view text) { fail("Unknown open() mode '" + std::string(text) + "'"); }

}  // namespace skein
