#include "runtime/modules/bundled/tls/session.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <cstring>

#include "runtime/modules/bundled/tls/certificate.hpp"
#include "runtime/os/world.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein::tls {
namespace {

// OpenSSL's own socket BIO would need O_NONBLOCK, which the program can see, and would raise SIGPIPE.
int socket_of(BIO* channel) { return *static_cast<const int*>(openssl().BIO_get_data(channel)); }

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

std::int64_t refused(int error) {
  errno = error;
  return -1;
}

Session& session_of(const SSL* native) { return *static_cast<Session*>(openssl().SSL_get_ex_data(native, 0)); }

}  // namespace

Value want_error(Direction direction) {
  if (direction == Direction::Read) return dualvar(SSL_ERROR_WANT_READ, String::make("SSL wants a read first"));
  return dualvar(SSL_ERROR_WANT_WRITE, String::make("SSL wants a write first"));
}

Session::Session(Ref<Context> context, Role role)
    : context_(std::move(context)), native_(openssl().SSL_new(context_->native()), openssl().SSL_free), role_(role) {
  world::stop_recording_inputs();  // A handshake is never the same twice.
  static const BIO_METHOD* const method = make_socket_method();
  const OpenSsl& ssl = openssl();
  BIO* channel = native() && ssl.SSL_set_ex_data(native(), 0, this) ? ssl.BIO_new(method) : nullptr;
  if (!channel) fail("Failed to start TLS: " + take_error() + "\n");
  ssl.BIO_set_data(channel, &socket_number_);
  ssl.BIO_set_init(channel, 1);
  ssl.SSL_set_bio(native(), channel, channel);
  ssl.SSL_set_verify(native(), ssl.SSL_get_verify_mode(native()), consult_judge);
  (role == Role::Client ? ssl.SSL_set_connect_state : ssl.SSL_set_accept_state)(native());
}

void Session::ask_for(const String& host) {
  if (host.view().find('\0') != std::string_view::npos ||
      openssl().SSL_set_tlsext_host_name(native(), host.data()) != 1)
    fail("SSL_hostname is not a host name\n");
}

// Tickets are copied in and out, since OpenSSL spoils the one that it holds if the connection ends without a notice.
void Session::resume_with(Ref<Ticket> ticket) {
  const OpenSsl& ssl = openssl();
  ticket_ = std::move(ticket);
  ssl.SSL_CTX_set_session_cache_mode(context_->native(), SSL_SESS_CACHE_CLIENT | SSL_SESS_CACHE_NO_INTERNAL);
  ssl.SSL_CTX_sess_set_new_cb(context_->native(), keep_ticket);
  if (SSL_SESSION* copy = ticket_->latest ? ssl.SSL_SESSION_dup(ticket_->latest.get()) : nullptr) {
    ssl.SSL_set_session(native(), copy);
    ssl.SSL_SESSION_free(copy);
  }
}

int Session::keep_ticket(SSL* native, SSL_SESSION* ticket) noexcept {
  if (const Ref<Ticket>& kept = session_of(native).ticket_) kept->latest.reset(openssl().SSL_SESSION_dup(ticket));
  return 0;
}

// `operation` is given a place for its count.
template <class Operation>
std::int64_t Session::perform(Descriptor& socket, Direction direction, const char* name, const Operation& operation) {
  if (error_) return refused(error_);
  socket_number_ = socket.number();
  openssl().ERR_clear_error();
  errno = 0;
  std::size_t count = 0;
  const int result = operation(&count);
  if (result > 0) return static_cast<std::int64_t>(count);
  const int system_error = errno ? errno : ECONNRESET;
  switch (openssl().SSL_get_error(native(), result)) {
    case SSL_ERROR_WANT_READ: return would_block(socket, direction, Direction::Read);
    case SSL_ERROR_WANT_WRITE: return would_block(socket, direction, Direction::Write);
    case SSL_ERROR_ZERO_RETURN:
      if (direction == Direction::Read && is_established_) return 0;
      return fail_with(EPIPE, std::string(name) + ": the peer has closed the connection");
    case SSL_ERROR_SYSCALL: return fail_with(system_error, std::string(name) + ": " + std::strerror(system_error));
    default: return fail_with(EPROTO, std::string(name) + ": " + explain_failure());
  }
}

template <class Operation>
std::int64_t Session::transfer(Descriptor& socket, Direction direction, const Operation& operation) {
  if (!is_established_ && !error_) {
    set_error(dualvar(SSL_ERROR_SSL, String::make("The SSL handshake is not complete")));
    return refused(ENOTCONN);
  }
  const bool is_read = direction == Direction::Read;
  const std::int64_t count = perform(socket, direction, is_read ? "SSL read error" : "SSL write error", operation);
  (is_read ? has_read_ : has_written_) |= count > 0;
  return count;
}

std::int64_t Session::would_block(Descriptor& socket, Direction direction, Direction needed) {
  awaited_[static_cast<std::size_t>(direction)] = needed;
  if (socket.is_nonblocking()) set_error(want_error(needed));
  return refused(EAGAIN);
}

std::int64_t Session::fail_with(int error, const std::string& message) {
  set_error(dualvar(SSL_ERROR_SSL, String::make(message)));
  return refused(error_ = error);
}

std::string Session::explain_failure() const {
  std::string reason = take_error();
  const long verdict = openssl().SSL_get_verify_result(native());
  if (verdict == X509_V_OK || is_established_) return reason;
  return reason + " (" + openssl().X509_verify_cert_error_string(verdict) + ")";
}

// No exception may pass through OpenSSL, so one that leaves the judge is thrown again by `handshake`.
int Session::consult_judge(int is_valid, X509_STORE_CTX* chain) noexcept {
  const OpenSsl& ssl = openssl();
  Session& session =
      session_of(static_cast<SSL*>(ssl.X509_STORE_CTX_get_ex_data(chain, ssl.SSL_get_ex_data_X509_STORE_CTX_idx())));
  if (!session.shaking_on_ || session.judge_failure_) return 0;
  if (!session.judge_) return is_valid;
  bool is_accepted = false;
  try {
    const int error = ssl.X509_STORE_CTX_get_error(chain);
    is_accepted =
        truth(call_scalar(*session.judge_, {is_valid, error ? ssl.X509_verify_cert_error_string(error) : Value(0),
                                            ssl.X509_STORE_CTX_get_error_depth(chain),
                                            certificate_object(ssl.X509_STORE_CTX_get_current_cert(chain)),
                                            certificate_object(ssl.X509_STORE_CTX_get0_cert(chain))}));
  } catch (...) {
    session.judge_failure_ = std::current_exception();
  }
  // Meanwhile the socket may have been closed, and other sessions may have left errors in the queue.
  session.socket_number_ = session.shaking_on_->number();
  ssl.ERR_clear_error();
  if (!is_accepted && is_valid) ssl.X509_STORE_CTX_set_error(chain, X509_V_ERR_APPLICATION_VERIFICATION);
  return is_accepted;
}

std::int64_t Session::handshake(Descriptor& socket, Code* judge) {
  const OpenSsl& ssl = openssl();
  if (shaking_on_) return refused(EALREADY);
  shaking_on_ = &socket;
  judge_ = judge;
  const std::int64_t result = perform(socket, Direction::Read, "SSL handshake failed",
                                      [&](std::size_t* /*count*/) { return ssl.SSL_do_handshake(native()); });
  shaking_on_ = nullptr;
  judge_ = nullptr;
  if (judge_failure_) {
    error_ = EPROTO;
    std::rethrow_exception(std::exchange(judge_failure_, nullptr));
  }
  if (result < 0) return result;
  // With an anonymous cipher OpenSSL has nothing to verify, and calls that success.
  if (role_ == Role::Client && ssl.SSL_get_verify_mode(native()) && !ssl.SSL_get0_peer_certificate(native()))
    return fail_with(EPROTO, "SSL handshake failed: the server has no certificate");
  is_established_ = true;
  awaited_[static_cast<std::size_t>(Direction::Read)] = Direction::Read;
  return 0;
}

std::int64_t Session::peek(Descriptor& socket, char* into, std::size_t size) {
  if (size == 0) return 0;
  return transfer(socket, Direction::Read,
                  [&](std::size_t* count) { return openssl().SSL_peek_ex(native(), into, size, count); });
}

std::int64_t Session::read(Descriptor& socket, char* into, std::size_t size) {
  if (size == 0) return 0;
  return transfer(socket, Direction::Read,
                  [&](std::size_t* count) { return openssl().SSL_read_ex(native(), into, size, count); });
}

std::int64_t Session::write(Descriptor& socket, std::string_view bytes) {
  if (bytes.empty()) return 0;
  const auto sent = std::ranges::find_if(sent_ahead_, [&](const std::string& text) { return bytes.starts_with(text); });
  if (sent != sent_ahead_.end()) {
    const auto count = static_cast<std::int64_t>(sent->size());
    sent_ahead_.erase(sent);
    return count;
  }
  if (!bytes.starts_with(stalled_) && !finish_stalled_record(socket)) return -1;
  return write_record(socket, bytes.substr(0, stalled_.empty() ? SSL3_RT_MAX_PLAIN_LENGTH : stalled_.size()));
}

std::int64_t Session::write_record(Descriptor& socket, std::string_view bytes) {
  const std::int64_t result = transfer(socket, Direction::Write, [&](std::size_t* count) {
    return openssl().SSL_write_ex(native(), bytes.data(), bytes.size(), count);
  });
  const int error = errno;
  stalled_ = result < 0 && error == EAGAIN ? bytes : std::string_view();
  is_stalled_withdrawn_ = false;
  errno = error;
  return result;
}

bool Session::finish_stalled_record(Descriptor& socket) {
  // This program has been told that those bytes were not written, and may rely on it.
  if (socket.is_nonblocking()) {
    fail_with(EPROTO, "SSL write error: an unfinished write was followed by a different one");
    return false;
  }
  const bool is_withdrawn = is_stalled_withdrawn_;
  const std::string text = stalled_;
  const std::int64_t count = write_record(socket, text);
  if (count < 0) is_stalled_withdrawn_ = is_withdrawn;
  else if (!is_withdrawn) sent_ahead_.push_back(text.substr(0, static_cast<std::size_t>(count)));
  return count >= 0;
}

void Session::withdraw(std::string_view bytes) {
  const auto sent = std::ranges::find_if(sent_ahead_, [&](const std::string& text) { return bytes.starts_with(text); });
  if (sent != sent_ahead_.end()) sent_ahead_.erase(sent);
  else if (bytes.starts_with(stalled_)) is_stalled_withdrawn_ = true;
}

std::int64_t Session::send_close_notice(Descriptor& socket) {
  const OpenSsl& ssl = openssl();
  if (is_within_record()) return refused(EBUSY);
  if (has_sent_close_notice_) return 0;
  const std::int64_t result = transfer(socket, Direction::Write,
                                       [&](std::size_t* /*count*/) { return ssl.SSL_shutdown(native()) < 0 ? -1 : 1; });
  has_sent_close_notice_ = result >= 0;
  return result;
}

bool Session::may_have_unread_tickets() const {
  return role_ == Role::Client && has_written_ && !has_read_ && openssl().SSL_version(native()) >= TLS1_3_VERSION;
}

std::size_t Session::pending() const { return static_cast<std::size_t>(openssl().SSL_pending(native())); }

bool Session::is_readable() const {
  return error_ || pending() > 0 || (openssl().SSL_get_shutdown(native()) & SSL_RECEIVED_SHUTDOWN);
}

}  // namespace skein::tls
