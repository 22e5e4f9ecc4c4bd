// TLS on one socket. It is the Transport of the socket's Descriptor, so every builtin that reads or writes goes through
// it, and parks as it would on any socket.
#pragma once

#include <array>

#include "runtime/io/descriptor.hpp"
#include "runtime/modules/tls/context.hpp"

namespace skein::tls {

enum class Role : std::uint8_t { Client, Server };

class Session final : public Transport {
 public:
  Session(Descriptor& socket, const Context& context, Role role);

  // Both are for a client, before the handshake. They fail with a Perl error.
  void ask_for(const String& host);  // SNI.
  void expect(const String& host);   // A name or an address that the certificate must have.

  // These too are like recv(2) with MSG_DONTWAIT, and wait as a read does.
  std::int64_t handshake();
  std::int64_t peek(char* into, std::size_t size);

  std::int64_t read(char* into, std::size_t size) override;
  std::int64_t write(std::string_view bytes) override;
  Direction awaited(Direction direction) const override { return awaited_[static_cast<std::size_t>(direction)]; }
  bool is_readable() const override;
  void finish() override;
  void abandon() override { is_finished_ = true; }

  std::size_t pending() const;  // Bytes that have been decrypted, and not yet read.
  SSL* native() const { return native_.get(); }

 private:
  template <class Operation>
  std::int64_t perform(Direction direction, const char* name, const Operation& operation);
  std::int64_t would_block(Direction direction, Direction needed);
  std::int64_t fail_with(int error, const std::string& message);
  std::string explain_failure() const;

  Descriptor& socket_;  // It owns this.
  const std::unique_ptr<SSL, void (*)(SSL*)> native_;
  std::array<Direction, 3> awaited_{Direction::Read, Direction::Write, Direction::Urgent};
  std::string stalled_;  // The text of a record that is partly sent.
  int error_ = 0;        // The errno of a failure, after which OpenSSL must not be asked again.
  bool is_finished_ = false;
};

// $IO::Socket::SSL::SSL_ERROR for a socket that does not block, when it has to wait.
Value want_error(Direction direction);

}  // namespace skein::tls
