// The sockets that a server listens on, and the names of a socket's two ends.
#pragma once

#include <sys/socket.h>

#include <string>

namespace skein::psgi {

struct Endpoint {
  static Endpoint of(const sockaddr_storage& address);
  static Endpoint local_end_of(int socket);
  std::string url() const;

  std::string host = "127.0.0.1";  // Numeric. The ends of a Unix socket count as local ones.
  int port = 0;
  std::string path = {};  // Of a Unix socket.
};

class Listener {
 public:
  // "HOST:PORT", "[IPV6]:PORT", ":PORT" or "PORT", or a path with a slash in it. Fails with a Perl error.
  explicit Listener(const std::string& address);
  explicit Listener(int inherited_socket);  // The same, for one that is listening already.
  ~Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  int socket() const { return socket_; }  // It does not block.

 private:
  int socket_;
  std::string path_;  // Of a Unix socket, which is removed with it,
  int maker_ = 0;     // in this process alone.
};

}  // namespace skein::psgi
