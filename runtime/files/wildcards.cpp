// File name expansion. Inside this file a backslash in a pattern always quotes the next character.
#include "runtime/files/wildcards.hpp"

#include <dirent.h>
#include <fnmatch.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <memory>

#include "runtime/os/environment.hpp"
#include "runtime/os/system_call.hpp"
#include "runtime/os/user_database.hpp"
#include "vm/base/ascii.hpp"

namespace skein {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::size_t find_unquoted(std::string_view pattern, std::string_view wanted, std::size_t from = 0) {
  for (std::size_t at = from; at < pattern.size(); ++at) {
    if (wanted.find(pattern[at]) != nowhere) return at;
    if (pattern[at] == '\\') ++at;
  }
  return nowhere;
}

// The ] that ends the class opened at `open`. One straight after the [ or [! is a member.
std::size_t class_end(std::string_view pattern, std::size_t open) {
  return find_unquoted(pattern, "]", open + (pattern.substr(open).starts_with("[!") ? 3 : 2));
}

bool has_wildcards(std::string_view pattern) {
  const std::size_t open = find_unquoted(pattern, "[");
  return find_unquoted(pattern, "*?") != nowhere || (open != nowhere && class_end(pattern, open) != nowhere);
}

std::string quoted(std::string_view text, std::string_view special) {
  std::string pattern;
  for (const char byte : text) {
    if (special.find(byte) != nowhere) pattern += '\\';
    pattern += byte;
  }
  return pattern;
}

std::string unquoted(std::string_view pattern) {
  std::string text;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '\\' && at + 1 < pattern.size()) ++at;
    text += pattern[at];
  }
  return text;
}

// Only [!...] negates here, while fnmatch also takes [^...].
std::string for_fnmatch(std::string_view part) {
  std::string pattern(part);
  for (std::size_t at = 0; (at = find_unquoted(pattern, "^", at)) != nowhere; at += 2) pattern.insert(at, 1, '\\');
  return pattern;
}

class Expansion {
 public:
  Expansion(int flags, std::vector<std::string>& names) : flags_(flags), names_(names) {}

  bool expand(const std::string& pattern) {
    check_stack_headroom();
    const std::size_t open = has(wildcard::braces) && pattern != "{}" ? find_unquoted(pattern, "{") : nowhere;
    const std::vector<std::size_t> bounds = open == nowhere ? std::vector<std::size_t>() : alternatives(pattern, open);
    if (bounds.empty()) return expand_plain(has(wildcard::tilde) ? with_home(pattern) : pattern);

    for (std::size_t index = 0; index + 1 < bounds.size(); ++index) {
      const std::string choice = pattern.substr(bounds[index] + 1, bounds[index + 1] - bounds[index] - 1);
      if (!expand(pattern.substr(0, open) + choice + pattern.substr(bounds.back() + 1))) return false;
    }
    return true;
  }

 private:
  bool has(int flag) const { return flags_ & flag; }

  // The positions of the { at `open`, of its commas, and of its }. Empty if it is never closed.
  static std::vector<std::size_t> alternatives(std::string_view pattern, std::size_t open) {
    std::vector<std::size_t> bounds{open};
    int depth = 0;
    for (std::size_t at = open; (at = find_unquoted(pattern, "{},[", at + 1)) != nowhere;) {
      if (pattern[at] == '[') {
        if (const std::size_t end = class_end(pattern, at); end != nowhere) at = end;
      } else if (pattern[at] == '{') {
        ++depth;
      } else if (depth > 0) {
        depth -= pattern[at] == '}';
      } else {
        bounds.push_back(at);
        if (pattern[at] == '}') return bounds;
      }
    }
    return {};
  }

  static std::string with_home(const std::string& pattern) {
    if (!pattern.starts_with('~')) return pattern;
    const std::size_t end = std::min(pattern.find('/'), pattern.size());
    const std::string user = unquoted(pattern.substr(1, end - 1));
    std::optional<std::string> home = user.empty() ? environment_variable("HOME") : std::nullopt;
    if (!home) home = home_directory(user);
    return home ? quoted(*home, "\\*?[") + pattern.substr(end) : pattern;
  }

  bool expand_plain(const std::string& pattern) {
    const std::size_t first = names_.size();
    const bool is_literal = !has_wildcards(pattern);
    const bool is_kept = has(wildcard::keep_unmatched) || (is_literal && has(wildcard::keep_unmatched_literal));
    const bool needs_no_look = is_literal && is_kept && !has(wildcard::mark_directories);
    if (!needs_no_look && !descend("", pattern)) return false;

    if (names_.size() == first && is_kept) names_.push_back(unquoted(pattern));
    if (!has(wildcard::unsorted)) sort_from(first);
    return true;
  }

  // Matches `rest` below `path`, which is empty or ends in a slash.
  bool descend(std::string path, std::string_view rest) {
    while (!rest.empty()) {
      const std::string_view part = rest.substr(0, rest.find('/'));
      rest.remove_prefix(part.size());
      if (has_wildcards(part)) return match_entries(path, for_fnmatch(part), rest);
      path += unquoted(part);
      for (; rest.starts_with('/'); rest.remove_prefix(1)) path += '/';
    }
    add_if_exists(std::move(path));
    return true;
  }

  bool match_entries(const std::string& path, const std::string& part, std::string_view rest) {
    const auto close = [](DIR* stream) { ::closedir(stream); };
    const std::unique_ptr<DIR, decltype(close)> directory(::opendir(path.empty() ? "." : path.c_str()), close);
    if (!directory) return !has(wildcard::stop_on_error) || failed_with(errno);
    const int match_flags = FNM_PERIOD | (has(wildcard::ignore_case) ? FNM_CASEFOLD : 0);
    while (const dirent* entry = ::readdir(directory.get())) {
      if (::fnmatch(part.c_str(), entry->d_name, match_flags) != 0) continue;
      if (rest.empty() && !has(wildcard::mark_directories)) names_.push_back(path + entry->d_name);
      else if (!descend(path + entry->d_name, rest)) return false;
    }
    return true;
  }

  void add_if_exists(std::string path) {
    struct stat file;
    if (::lstat(path.c_str(), &file) != 0) return;
    if (has(wildcard::mark_directories) && !path.ends_with('/') && ::stat(path.c_str(), &file) == 0 &&
        S_ISDIR(file.st_mode))
      path += '/';
    names_.push_back(std::move(path));
  }

  void sort_from(std::size_t first) {
    const bool folds_case = has(wildcard::alphabetical | wildcard::ignore_case);
    std::sort(names_.begin() + first, names_.end(), [&](const std::string& left, const std::string& right) {
      const int order = folds_case ? ::strcasecmp(left.c_str(), right.c_str()) : 0;
      return order ? order < 0 : left < right;
    });
  }

  const int flags_;
  std::vector<std::string>& names_;
};

// Appends what lies between the quote at `open` and its partner, and gives the partner's position.
std::size_t read_quoted(std::string_view patterns, std::size_t open, std::string& word) {
  const std::size_t close = find_unquoted(patterns, patterns.substr(open, 1), open + 1);
  if (close == nowhere) return nowhere;
  for (std::size_t at = open + 1; at < close; ++at) {
    if (patterns[at] == '\\' && patterns[++at] != patterns[open]) word += '\\';
    word += patterns[at];
  }
  return close;
}

}  // namespace

bool expand_wildcards(std::string_view pattern, int flags, std::vector<std::string>& names) {
  return Expansion(flags, names).expand(quoted(pattern, flags & wildcard::backslash_quotes ? "" : "\\"));
}

std::vector<std::string> split_patterns(std::string_view patterns) {
  std::vector<std::string> words;
  for (std::size_t at = 0; (at = patterns.find_first_not_of(space_characters, at)) != nowhere;) {
    std::string& word = words.emplace_back();
    for (; at < patterns.size() && !is_space(patterns[at]); ++at) {
      const char byte = patterns[at];
      if (byte == '"' || byte == '\'') {
        at = read_quoted(patterns, at, word);
        if (at != nowhere) continue;
        // A quote that is never closed is part of a name, and then so is the white space within.
        return {std::string(trim_space(patterns))};
      }
      if (byte == '\\' && at + 1 < patterns.size()) {
        ++at;
        if (patterns[at] != '"' && patterns[at] != '\'') word += byte;
      }
      word += patterns[at];
    }
  }
  return words;
}

}  // namespace skein
