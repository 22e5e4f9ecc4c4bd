// Bytes on their way between a client and the application. They belong to no runtime, so they count against none's
// memory. A few are kept in memory, and more in a temporary file that has no name.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace skein::psgi {

// A queue of bytes in memory.
class Buffer {
 public:
  std::size_t size() const { return bytes_.size() - front_; }
  bool empty() const { return size() == 0; }
  std::string_view view() const { return std::string_view(bytes_).substr(front_); }

  void append(std::string_view bytes);
  void consume(std::size_t count);  // An empty one keeps little memory.
  void clear() { consume(size()); }
  void drop_back(std::size_t count) { bytes_.resize(bytes_.size() - count); }

 private:
  std::string bytes_;
  std::size_t front_ = 0;
};

// What all the spools of one worker may take together.
struct SpoolSpace {
  std::int64_t memory_left = std::int64_t{16} << 20;
  std::int64_t disk_left;
};

class Spool {
 public:
  explicit Spool(std::shared_ptr<SpoolSpace> space) : space_(std::move(space)) {}
  ~Spool();
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;

  std::uint64_t size() const { return head_.size() + in_file() + overflow_.size(); }
  bool empty() const { return size() == 0; }

  void append(std::string_view bytes);
  // Zero, or the errno with which a file has been refused. What did not fit is in memory: add no more than you must.
  int overflow_error() const { return overflow_.empty() ? 0 : error_; }

  // Some of the bytes from the front, and all of them if there is no file. Empty if the file cannot be read.
  std::string_view front();
  void consume(std::size_t count);
  void truncate(std::uint64_t new_size);
  // Gives up the file, which has all the bytes if none has been consumed. Its space stays counted. -1 if there is none.
  int release_file();

 private:
  std::uint64_t in_file() const { return file_end_ - file_start_; }
  bool fits_in_memory(std::size_t more) const;
  bool write_to_file(std::string_view bytes);
  void settle_accounts();

  const std::shared_ptr<SpoolSpace> space_;
  // The bytes are in these three places, in this order.
  Buffer head_;
  std::uint64_t file_start_ = 0, file_end_ = 0;
  Buffer overflow_;
  int file_ = -1;
  int error_ = 0;
  std::int64_t memory_counted_ = 0, disk_counted_ = 0;
};

}  // namespace skein::psgi
