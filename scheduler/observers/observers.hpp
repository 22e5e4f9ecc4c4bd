// The observers behind --trace, --stats and --record. Those that write a file give null if it cannot be opened.
#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "scheduler/core/slice.hpp"
#include "scheduler/replay/schedule.hpp"

namespace skein {

std::unique_ptr<Observer> make_timeline(const std::string& path);  // In Chrome's trace format.
std::unique_ptr<Observer> make_statistics();                       // A table on STDERR.
// It becomes the active journal too.
std::unique_ptr<Observer> make_recorder(const std::string& path, const Schedule::Settings& settings);

// For an observer that writes a file.
class FileObserver : public Observer {
 public:
  explicit FileObserver(const std::string& path) : file_(std::fopen(path.c_str(), "we")), path_(path) {}
  bool is_open() const { return file_; }
  bool finish() override;

 protected:
  std::FILE* const file_;

 private:
  const std::string path_;
};

// "main", or the name that the program gave it, or nothing. In UTF-8.
std::string thread_name(Thread& thread);

}  // namespace skein
