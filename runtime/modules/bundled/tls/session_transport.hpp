// Leads one descriptor's reads and writes through a TLS session, so that every builtin uses it, and parks as it would
// on any socket. Each copy of the descriptor has one of these, and they share the session.
#pragma once

#include "runtime/modules/bundled/tls/session.hpp"

namespace skein::tls {

class SessionTransport final : public Transport {
 public:
  SessionTransport(Descriptor& socket, Ref<Session> session) : socket_(socket), session_(std::move(session)) {
    ++session_->descriptor_count;
  }
  ~SessionTransport() override { --session_->descriptor_count; }

  std::int64_t read(char* into, std::size_t size) override { return session_->read(socket_, into, size); }
  std::int64_t write(std::string_view bytes) override { return session_->write(socket_, bytes); }
  void withdraw(std::string_view bytes) override { session_->withdraw(bytes); }
  Direction awaited(Direction direction) const override { return session_->awaited(direction); }
  bool is_readable() const override { return session_->is_readable(); }
  Ref<Transport> copy_for(Descriptor& copy) override { return make<SessionTransport>(copy, session_); }
  void abandon() override { is_abandoned_ = true; }
  void finish() override {
    if (is_abandoned_ || session_->descriptor_count > 1 || !session_->is_established()) return;
    session_->send_close_notice(socket_);
    if (char next = 0; session_->may_have_unread_tickets()) session_->peek(socket_, &next, 1);
  }

  const Ref<Session>& session() const { return session_; }

 private:
  Descriptor& socket_;  // It owns this.
  const Ref<Session> session_;
  bool is_abandoned_ = false;
};

}  // namespace skein::tls
