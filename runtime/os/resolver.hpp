// Where host names are looked up. A program that embeds Skein can put a source of its own in the system's place.
#pragma once

#include <netdb.h>

#include <cstddef>
#include <memory>

namespace skein {

// Each method has the contract of the C function that it calls by default, and may block. They are called on other OS
// threads, several at once, and must touch no Perl value.
class Resolver {
 public:
  virtual ~Resolver() = default;

  // The list is given to freeaddrinfo, so it has to come from getaddrinfo.
  virtual int addresses(const char* host, const char* service, const addrinfo* hints, addrinfo** list) {
    return ::getaddrinfo(host, service, hints, list);
  }
  virtual int names(const sockaddr* address, socklen_t size, char* host, socklen_t host_room, char* service,
                    socklen_t service_room, int flags) {
    return ::getnameinfo(address, size, host, host_room, service, service_room, flags);
  }
  virtual int host_by_name(const char* name, hostent* entry, char* buffer, std::size_t room, hostent** found,
                           int* error) {
    return ::gethostbyname_r(name, entry, buffer, room, found, error);
  }
  virtual int host_by_address(const void* address, socklen_t size, int family, hostent* entry, char* buffer,
                              std::size_t room, hostent** found, int* error) {
    return ::gethostbyaddr_r(address, size, family, entry, buffer, room, found, error);
  }
};

// Those of the running machine. A look-up that is under way keeps the one that it started with.
std::shared_ptr<Resolver> resolver();
void set_resolver(std::shared_ptr<Resolver> replacement);

}  // namespace skein
