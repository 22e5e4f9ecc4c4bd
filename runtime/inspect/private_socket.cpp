#include "runtime/inspect/private_socket.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace skein::inspect {
namespace {

// A server's workers may have given up its user's privileges, and are still that user's to look at.
uid_t first_user() {
  static const uid_t user = ::geteuid();
  return user;
}

ino_t inode_of(int descriptor) {
  struct stat status{};
  return ::fstat(descriptor, &status) == 0 ? status.st_ino : 0;
}

// So that the program's own files get the numbers that they would without it.
int out_of_the_way(int descriptor) {
  constexpr int high_number = 200;
  const int moved = ::fcntl(descriptor, F_DUPFD_CLOEXEC, high_number);
  if (moved >= 0) ::close(descriptor);
  return moved >= 0 ? moved : descriptor;
}

}  // namespace

PrivateSocket::~PrivateSocket() { close(); }

std::string PrivateSocket::open() {
  close();
  first_user();
  const std::string folder = "/tmp/skein-" + std::to_string(::geteuid());
  struct stat status{};
  ::mkdir(folder.c_str(), S_IRWXU);
  if (::lstat(folder.c_str(), &status) != 0) return folder + ": " + std::strerror(errno);
  if (!S_ISDIR(status.st_mode) || status.st_uid != ::geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)))
    return folder + " is not a folder that only this user can open";

  process_ = ::getpid();
  path_ = folder + "/" + std::to_string(process_) + suffix_;
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  path_.copy(address.sun_path, sizeof address.sun_path - 1);
  ::unlink(path_.c_str());  // That of an earlier process with this number, which was killed.
  descriptor_ = out_of_the_way(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  inode_ = inode_of(descriptor_);
  if (::bind(descriptor_, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
      ::chmod(path_.c_str(), S_IRUSR | S_IWUSR) == 0 && ::listen(descriptor_, SOMAXCONN) == 0)
    return {};
  const std::string fault = path_ + ": " + std::strerror(errno);
  close();
  return fault;
}

bool PrivateSocket::is_open() const {
  return descriptor_ >= 0 && process_ == ::getpid() && inode_of(descriptor_) == inode_;
}

void PrivateSocket::close() {
  if (descriptor_ >= 0 && process_ == ::getpid()) ::unlink(path_.c_str());
  if (descriptor_ >= 0 && inode_of(descriptor_) == inode_) ::close(descriptor_);
  descriptor_ = -1;
}

int PrivateSocket::accept() {
  for (int connection = 0;
       (connection = ::accept4(descriptor_, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)) >= 0;) {
    ucred peer{};
    socklen_t size = sizeof peer;
    const bool is_known = ::getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;
    if (is_known && (peer.uid == ::geteuid() || peer.uid == first_user())) return out_of_the_way(connection);
    ::close(connection);
  }
  return -1;
}

}  // namespace skein::inspect
