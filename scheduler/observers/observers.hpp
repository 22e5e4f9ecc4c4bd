// The observers behind --trace, --stats and --record. Those that write a file give null if it cannot be opened.
#pragma once

#include <memory>
#include <string>

#include "scheduler/core/slice.hpp"
#include "scheduler/replay/schedule.hpp"

namespace skein {

std::unique_ptr<Observer> make_statistics();  // A table on STDERR.
// It becomes the active journal too.
std::unique_ptr<Observer> make_recorder(const std::string& path, const Schedule::Settings& settings);

// One that writes a file, which is whole after each flush: its ending is written then, and later written over.
class FileObserver : public Observer {
 public:
  // With an empty path it only gathers its text.
  FileObserver(const std::string& path, std::string_view last_text);
  bool is_open() const { return descriptor_ >= 0 || path_.empty(); }
  const std::string& text() const { return unwritten_; }
  void flush() override;
  bool finish() override;

  const std::string_view ending;

 protected:
  void add(std::string_view entry);

  const int descriptor_;

 private:
  void write(std::string_view text);

  const std::string path_;
  std::string unwritten_;
  int error_ = 0;
};

std::unique_ptr<FileObserver> make_timeline(const std::string& path);  // In Chrome's trace format.

// "main", or the name that the program gave it, or nothing. In UTF-8.
std::string thread_name(Thread& thread);

}  // namespace skein
