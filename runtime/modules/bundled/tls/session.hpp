// One TLS connection. Its operations never wait: they are like recv(2) and send(2) with MSG_DONTWAIT, on whichever
// descriptor of the socket they are given.
//
// Nothing is read or written until `handshake` has succeeded, so no data can pass before the peer has been judged, and
// only `handshake` runs Perl.
#pragma once

#include <array>
#include <exception>
#include <vector>

#include "runtime/io/descriptor.hpp"
#include "runtime/modules/bundled/tls/context.hpp"

namespace skein::tls {

enum class Role : std::uint8_t { Client, Server };

// What a server has given a client with which to resume. To resume is to skip verification, so connections may share
// one only if they verify alike.
struct Ticket final : Object {
  std::unique_ptr<SSL_SESSION, void (*)(SSL_SESSION*)> latest{nullptr, openssl().SSL_SESSION_free};
};

class Session final : public Object {
 public:
  Session(Ref<Context> context, Role role);

  // Both are for a client, before the handshake.
  void ask_for(const String& host);  // SNI. It fails with a Perl error.
  void resume_with(Ref<Ticket> ticket);

  // `judge` may be null. If not, it has the last word on each step of verification. It is given OpenSSL's verdict, its
  // error or 0, the depth in the chain, the certificate there, and the peer's own.
  std::int64_t handshake(Descriptor& socket, Code* judge);
  std::int64_t peek(Descriptor& socket, char* into, std::size_t size);
  std::int64_t read(Descriptor& socket, char* into, std::size_t size);
  std::int64_t write(Descriptor& socket, std::string_view bytes);
  void withdraw(std::string_view bytes);
  std::int64_t send_close_notice(Descriptor& socket);

  Direction awaited(Direction direction) const { return awaited_[static_cast<std::size_t>(direction)]; }
  bool is_readable() const;
  bool is_established() const { return is_established_; }
  bool is_within_record() const { return !stalled_.empty(); }
  // A TLS 1.3 server sends tickets after the handshake. To close a socket with those unread resets the connection, and
  // loses the output that the server has not had yet.
  bool may_have_unread_tickets() const;
  std::size_t pending() const;  // Bytes that have been decrypted, and not yet read.
  SSL* native() const { return native_.get(); }

  int descriptor_count = 0;  // Of those that lead here.

 private:
  template <class Operation>
  std::int64_t perform(Descriptor& socket, Direction direction, const char* name, const Operation& operation);
  template <class Operation>
  std::int64_t transfer(Descriptor& socket, Direction direction, const Operation& operation);
  std::int64_t write_record(Descriptor& socket, std::string_view bytes);
  bool finish_stalled_record(Descriptor& socket);
  std::int64_t would_block(Descriptor& socket, Direction direction, Direction needed);
  std::int64_t fail_with(int error, const std::string& message);
  std::string explain_failure() const;
  static int consult_judge(int is_valid, X509_STORE_CTX* chain) noexcept;
  static int keep_ticket(SSL* native, SSL_SESSION* ticket) noexcept;

  const Ref<Context> context_;  // OpenSSL's callbacks point into it.
  const std::unique_ptr<SSL, void (*)(SSL*)> native_;
  const Role role_;
  int socket_number_ = -1;  // For the operation that is under way.
  Ref<Ticket> ticket_;      // Null unless it may be resumed.
  std::array<Direction, 3> awaited_{Direction::Read, Direction::Write, Direction::Urgent};
  int error_ = 0;  // The errno of a failure, after which OpenSSL must not be asked again.
  bool is_established_ = false;
  bool has_read_ = false, has_written_ = false;
  bool has_sent_close_notice_ = false;

  // All three are null except during `handshake`, which another thread could enter while the judge runs.
  Descriptor* shaking_on_ = nullptr;
  Code* judge_ = nullptr;
  std::exception_ptr judge_failure_;

  // A record that is encrypted must be sent whole before any other, though its writer has been told to try again.
  std::string stalled_;                  // The text of such a record.
  bool is_stalled_withdrawn_ = false;    // Its writer will not try again.
  std::vector<std::string> sent_ahead_;  // Texts that went out to make way for others, before their writers came back.
};

// $IO::Socket::SSL::SSL_ERROR for a socket that does not block, when it has to wait.
Value want_error(Direction direction);

}  // namespace skein::tls
