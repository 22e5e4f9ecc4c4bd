#include "runtime/psgi/loan.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "runtime/io/builtin_layers.hpp"
#include "runtime/io/descriptor.hpp"
#include "runtime/io/handle.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"

namespace skein::psgi {

Loan::Loan(std::shared_ptr<Client> client)
    : client_(std::move(client)), handle_(Glob::make(machine().main_stash, String::make("psgix.io"))) {}

Loan::~Loan() {
  if (client_->loan == this) client_->loan = nullptr;
}

Value Loan::lend(const std::shared_ptr<Client>& client, const std::function<bool()>& is_wanted) {
  const char* class_name = client->local.path.empty() ? "IO::Socket::INET" : "IO::Socket::UNIX";
  require_module(class_name);
  // Whatever the application wrote after a probe would follow a stray byte.
  if (!is_wanted() || client->was_probed()) return {};
  if (client->loan) return Value::reference(*client->loan->handle_);
  const int copy = ::fcntl(client->socket(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (copy < 0) return {};

  client->loan = new Loan(client);
  Glob& handle = *client->loan->handle_;
  FileHandle& file = HandleArgument(handle).ensure_file();
  file.open(make_descriptor_layers(Descriptor::adopt(copy, Descriptor::Type::Socket)), FileAccess::ReadWrite);
  file.autoflush = true;
  file.top->input.append(client->input.view());
  client->input.clear();
  bless(handle, machine().stash(class_name));
  return Value::reference(handle);
}

bool Loan::was_closed() const {
  const Machine::Activation active(borrower_);
  return !HandleArgument(*handle_).open_file();
}

void Loan::end(Client& client, Ending ending) {
  if (!client.loan) return;
  const Machine::Activation active(client.loan->borrower_);
  const auto loan = Ref<Loan>::adopt(std::exchange(client.loan, nullptr));
  const Ref<FileHandle> file = HandleArgument(*loan->handle_).open_file();
  if (!file || ending == Ending::GivenAway) return;
  client.input.append(file->top->input.view());
  // Only the descriptor is closed, since this may not be a thread that could wait for a layer or run one.
  for (Layer* layer = file->top.get(); layer; layer = layer->below.get()) layer->output.clear();
  if (Descriptor* descriptor = file->top->descriptor()) descriptor->close();
  file->top = nullptr;
  OpenHandles::remove(*file);
}

}  // namespace skein::psgi
