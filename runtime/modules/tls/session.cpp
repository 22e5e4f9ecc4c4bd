#include "runtime/modules/tls/session.hpp"

#include <sys/socket.h>

#include <cstring>

#include "vm/exec/errors.hpp"
#include "vm/exec/machine.hpp"

namespace skein::tls {
namespace {

// OpenSSL's own socket BIO would need O_NONBLOCK, which the program can see, and would raise SIGPIPE.
int socket_of(BIO* channel) { return static_cast<const Descriptor*>(openssl().BIO_get_data(channel))->number(); }

int note_outcome(BIO* channel, ssize_t count, int direction) {
  openssl().BIO_clear_retry_flags(channel);
  if (count < 0 && errno == EAGAIN) openssl().BIO_set_flags(channel, direction | BIO_FLAGS_SHOULD_RETRY);
  if (count == 0 && direction == BIO_FLAGS_READ) openssl().BIO_set_flags(channel, BIO_FLAGS_IN_EOF);
  return static_cast<int>(count);
}

BIO_METHOD* make_socket_method() {
  const OpenSsl& ssl = openssl();
  BIO_METHOD* method = ssl.BIO_meth_new(ssl.BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "Skein socket");
  ssl.BIO_meth_set_read(method, [](BIO* channel, char* into, int size) {
    return note_outcome(channel, ::recv(socket_of(channel), into, size, MSG_DONTWAIT), BIO_FLAGS_READ);
  });
  ssl.BIO_meth_set_write(method, [](BIO* channel, const char* bytes, int size) {
    return note_outcome(channel, ::send(socket_of(channel), bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL), BIO_FLAGS_WRITE);
  });
  ssl.BIO_meth_set_ctrl(method, [](BIO* channel, int request, long /*number*/, void* /*pointer*/) -> long {
    return request == BIO_CTRL_FLUSH ||
           (request == BIO_CTRL_EOF && openssl().BIO_test_flags(channel, BIO_FLAGS_IN_EOF));
  });
  return method;
}

// It runs no Perl, since the socket could be closed meanwhile.
void set_error(Value error) {
  Scalar& variable = machine().glob("IO::Socket::SSL::SSL_ERROR").scalar();
  if (!variable.has(Referent::Magical | Referent::ReadOnly)) variable.set(std::move(error));
}

bool is_c_string(const String& text) { return text.size() > 0 && text.view().find('\0') == std::string_view::npos; }

}  // namespace

Value want_error(Direction direction) {
  if (direction == Direction::Read) return dualvar(SSL_ERROR_WANT_READ, String::make("SSL wants a read first"));
  return dualvar(SSL_ERROR_WANT_WRITE, String::make("SSL wants a write first"));
}

Session::Session(Descriptor& socket, const Context& context, Role role)
    : socket_(socket), native_(openssl().SSL_new(context.native()), openssl().SSL_free) {
  static const BIO_METHOD* const method = make_socket_method();
  const OpenSsl& ssl = openssl();
  BIO* channel = native() ? ssl.BIO_new(method) : nullptr;
  if (!channel) fail("Failed to start TLS: " + take_error() + "\n");
  ssl.BIO_set_data(channel, &socket);
  ssl.BIO_set_init(channel, 1);
  ssl.SSL_set_bio(native(), channel, channel);
  (role == Role::Client ? ssl.SSL_set_connect_state : ssl.SSL_set_accept_state)(native());
}

void Session::ask_for(const String& host) {
  if (!is_c_string(host) || openssl().SSL_set_tlsext_host_name(native(), host.data()) != 1)
    fail("SSL_hostname is not a host name\n");
}

void Session::expect(const String& host) {
  const OpenSsl& ssl = openssl();
  X509_VERIFY_PARAM* checks = ssl.SSL_get0_param(native());
  // To OpenSSL, a name that starts with a dot stands for any name under it.
  if (!is_c_string(host) || host.view().starts_with('.') ||
      (ssl.X509_VERIFY_PARAM_set1_ip_asc(checks, host.data()) != 1 &&
       ssl.X509_VERIFY_PARAM_set1_host(checks, host.data(), host.size()) != 1))
    fail("There is no host name to check the certificate against: set SSL_verifycn_name\n");
}

// `operation` is given a place for its count.
template <class Operation>
std::int64_t Session::perform(Direction direction, const char* name, const Operation& operation) {
  if (error_) {
    errno = error_;
    return -1;
  }
  openssl().ERR_clear_error();
  errno = 0;
  std::size_t count = 0;
  const int result = operation(&count);
  if (result > 0) return static_cast<std::int64_t>(count);
  const int system_error = errno ? errno : ECONNRESET;
  switch (openssl().SSL_get_error(native(), result)) {
    case SSL_ERROR_WANT_READ: return would_block(direction, Direction::Read);
    case SSL_ERROR_WANT_WRITE: return would_block(direction, Direction::Write);
    case SSL_ERROR_ZERO_RETURN:
      if (direction == Direction::Read && openssl().SSL_is_init_finished(native())) return 0;
      return fail_with(EPIPE, std::string(name) + ": the peer has closed the connection");
    case SSL_ERROR_SYSCALL: return fail_with(system_error, std::string(name) + ": " + std::strerror(system_error));
    default: return fail_with(EPROTO, std::string(name) + ": " + explain_failure());
  }
}

std::int64_t Session::would_block(Direction direction, Direction needed) {
  awaited_[static_cast<std::size_t>(direction)] = needed;
  if (socket_.is_nonblocking()) set_error(want_error(needed));
  errno = EAGAIN;
  return -1;
}

std::int64_t Session::fail_with(int error, const std::string& message) {
  set_error(dualvar(SSL_ERROR_SSL, String::make(message)));
  errno = error_ = error;
  return -1;
}

std::string Session::explain_failure() const {
  const std::string reason = take_error();
  const long verdict = openssl().SSL_get_verify_result(native());
  if (verdict == X509_V_OK || openssl().SSL_is_init_finished(native())) return reason;
  const bool is_about_name = verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH;
  return is_about_name ? "hostname verification failed"
                       : reason + " (" + openssl().X509_verify_cert_error_string(verdict) + ")";
}

std::int64_t Session::handshake() {
  return perform(Direction::Read, "SSL handshake failed",
                 [&](std::size_t* /*count*/) { return openssl().SSL_do_handshake(native()); });
}

std::int64_t Session::peek(char* into, std::size_t size) {
  if (size == 0) return 0;
  return perform(Direction::Read, "SSL read error",
                 [&](std::size_t* count) { return openssl().SSL_peek_ex(native(), into, size, count); });
}

std::int64_t Session::read(char* into, std::size_t size) {
  if (size == 0) return 0;
  return perform(Direction::Read, "SSL read error",
                 [&](std::size_t* count) { return openssl().SSL_read_ex(native(), into, size, count); });
}

// OpenSSL takes the write after a stalled one for a repeat of it, and would report other bytes as sent.
std::int64_t Session::write(std::string_view bytes) {
  if (bytes.empty()) return 0;
  if (!bytes.starts_with(stalled_))
    return fail_with(EPROTO, "SSL write error: an unfinished write was followed by a different one");
  bytes = bytes.substr(0, stalled_.empty() ? SSL3_RT_MAX_PLAIN_LENGTH : stalled_.size());
  const std::int64_t result = perform(Direction::Write, "SSL write error", [&](std::size_t* count) {
    return openssl().SSL_write_ex(native(), bytes.data(), bytes.size(), count);
  });
  stalled_ = result < 0 && !error_ ? bytes : std::string_view();
  return result;
}

std::size_t Session::pending() const { return static_cast<std::size_t>(openssl().SSL_pending(native())); }

bool Session::is_readable() const {
  return error_ || pending() > 0 || (openssl().SSL_get_shutdown(native()) & SSL_RECEIVED_SHUTDOWN);
}

void Session::finish() {
  if (std::exchange(is_finished_, true) || error_ || !openssl().SSL_is_init_finished(native())) return;
  openssl().SSL_shutdown(native());
}

}  // namespace skein::tls
