// A listening Unix socket that only its user can reach: /tmp/skein-UID/PID, or PID.N for a further OS thread.
// Skein::Attach looks for it there.
#pragma once

#include <sys/types.h>

#include <string>

namespace skein::inspect {

class PrivateSocket {
 public:
  explicit PrivateSocket(std::string suffix) : suffix_(std::move(suffix)) {}
  ~PrivateSocket();
  PrivateSocket(const PrivateSocket&) = delete;
  PrivateSocket& operator=(const PrivateSocket&) = delete;

  std::string open();    // Gives what went wrong, or nothing.
  bool is_open() const;  // Not in the child of a fork, nor if the program has closed the descriptor.
  void close();
  int accept();  // A connection of this user's that does not block, or -1.

 private:
  const std::string suffix_;
  std::string path_;
  int descriptor_ = -1;
  ino_t inode_ = 0;
  pid_t process_ = 0;
};

}  // namespace skein::inspect
