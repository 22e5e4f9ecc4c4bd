// Parsing the mode of `open`.
#include "runtime/io/builtins/open_mode.hpp"

#include "vm/base/ascii.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Reads "<", "+>>", ">&=" and their kind. False if `text` starts with none.
bool parse_redirection(std::string_view text, OpenMode& mode) {
  const bool both_ways = skip(text, "+");
  if (skip(text, ">>")) {
    mode.access = both_ways ? FileAccess::ReadAppend : FileAccess::Append;
  } else if (skip(text, ">")) {
    mode.access = both_ways ? FileAccess::ReadWrite : FileAccess::Write;
    mode.truncates = true;
  } else if (skip(text, "<")) {
    mode.access = both_ways ? FileAccess::ReadWrite : FileAccess::Read;
  } else {
    return false;
  }
  if (skip(text, "&")) mode.target = skip(text, "=") ? OpenMode::Target::Alias : OpenMode::Target::Duplicate;
  mode.rest = trim_space(text);
  return true;
}

}  // namespace

OpenMode OpenMode::from_specification(std::string_view text) {
  text = trim_space(text);
  OpenMode mode;
  if (skip(text, "|")) {
    mode.target = Target::Command;
    mode.access = FileAccess::Write;
    if (text.ends_with('|')) {
      warn(Warning::Pipe, "Can't open bidirectional pipe");
      text.remove_suffix(1);
    }
    mode.rest = trim_space(text);
  } else if (!parse_redirection(text, mode)) {
    if (text.ends_with('|')) {
      mode.target = Target::Command;
      text.remove_suffix(1);
    }
    mode.rest = trim_space(text);
  }
  if (mode.target == Target::Path && mode.rest == "-") mode.target = Target::Standard;
  return mode;
}

OpenMode OpenMode::from_mode(std::string_view text) {
  std::string_view rest = trim_space(text);
  OpenMode mode;
  if (rest.starts_with("|-") || rest.starts_with("-|")) {
    mode.target = Target::Command;
    mode.access = rest[0] == '|' ? FileAccess::Write : FileAccess::Read;
    mode.rest = trim_space(rest.substr(2));
  } else if (!parse_redirection(rest, mode)) {
    fail_unknown_mode(text);
  }
  return mode;
}

void fail_unknown_mode(std::string_view text) { fail("Unknown open() mode '" + std::string(text) + "'"); }

}  // namespace skein
