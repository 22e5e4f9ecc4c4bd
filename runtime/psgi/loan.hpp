// psgix.io: a copy of a client's socket, as a handle in the application's runtime. Input that has been read ahead goes
// with the handle, and comes back with it.
#pragma once

#include <functional>

#include "runtime/psgi/client.hpp"
#include "vm/exec/machine.hpp"

namespace skein::psgi {

class Loan final : public Object {
 public:
  enum class Ending : std::uint8_t {
    TakenBack,  // The handle is closed.
    GivenAway,  // It stays open for as long as the application keeps it.
  };

  // A reference to the handle, or undef if the client has gone. `is_wanted` is asked after anything that may wait.
  static Value lend(const std::shared_ptr<Client>& client, const std::function<bool()>& is_wanted);
  // From any runtime's thread. It does nothing if the client has no loan.
  static void end(Client& client, Ending ending);

  explicit Loan(std::shared_ptr<Client> client);
  ~Loan() override;

  bool was_closed() const;  // By the application.

 private:
  const std::shared_ptr<Client> client_;  // It holds a count of this.
  Machine& borrower_ = machine();
  const Ref<Glob> handle_;
};

}  // namespace skein::psgi
