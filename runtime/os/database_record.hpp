// One entry of a system database (users, hosts, services...), read with the re-entrant calls of the C library, since
// runtimes on other cores may be reading the same database.
#pragma once

#include <cerrno>
#include <string>
#include <vector>

namespace skein {

template <class Entry>
class DatabaseRecord {
 public:
  // `look_up(entry, buffer, size, found)` is a call such as getpwnam_r, which gives ERANGE if it needs more room.
  template <class LookUp>
  void read(LookUp look_up, std::size_t first_size = 1024) {
    constexpr std::size_t largest_buffer = std::size_t{1} << 26;
    for (std::size_t size = first_size; size <= largest_buffer; size *= 4) {
      buffer_.resize(size);
      if (look_up(&entry_, buffer_.data(), size, &found_) != ERANGE) return;
    }
  }

  DatabaseRecord() = default;
  template <class LookUp>
  explicit DatabaseRecord(LookUp look_up) {
    read(look_up);
  }
  DatabaseRecord(const DatabaseRecord&) = delete;
  DatabaseRecord& operator=(const DatabaseRecord&) = delete;

  const Entry* get() const { return found_; }  // Null if there is no such entry.

 private:
  Entry entry_{};
  Entry* found_ = nullptr;
  std::vector<char> buffer_;  // The entry's strings.
};

// In scalar context a look-up by name gives the entry's number, and any other gives its name.
enum class SearchedBy : bool { Name, Other };

// Aliases or members, as Perl gives them.
inline std::string space_separated(const char* const* names) {
  std::string text;
  for (; names && *names; ++names) text += (text.empty() ? "" : " ") + std::string(*names);
  return text;
}

}  // namespace skein
