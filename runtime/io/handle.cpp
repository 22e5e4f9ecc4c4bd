// Opening and closing a FileHandle, also when its last reference goes.
#include "runtime/io/handle.hpp"

#include <cstring>

#include "runtime/io/descriptor.hpp"
#include "runtime/io/state.hpp"
#include "runtime/os/process.hpp"
#include "vm/exec/native.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

// A handle that is dropped by a timeout or a cancellation must not hold its thread up a second time.
bool is_given_up(const Descriptor* descriptor, Closing closing) {
  return closing != Closing::Explicit && descriptor &&
         (descriptor->is_stalled(Direction::Read) || descriptor->is_stalled(Direction::Write));
}

bool closes_at_once(Layer& top) {
  for (Layer* layer = &top; layer; layer = layer->below.get())
    if (!layer->closes_at_once()) return false;
  return true;
}

// Descriptors 0 to 2 belong to the process, and are closed only on request.
bool is_left_open(const Descriptor* descriptor, Closing closing) {
  return closing == Closing::Freed && descriptor && descriptor->number() <= 2;
}

bool release_standard(Layer& top, Descriptor& descriptor) {
  bool finished = true;
  for (Ref<Layer> layer(top); layer; layer = layer->below) finished = layer->finish() && finished;
  descriptor.abandon();
  return finished;
}

void close_doomed(Call& call) {
  const Value& object = call[0];
  FileHandle* file = object.is(Tag::ScalarRef) ? object.as<Scalar>().value.object_if<FileHandle>() : nullptr;
  if (!file) return;
  const int os_error = thread_state().os_error;
  file->close(Closing::Freed);
  thread_state().os_error = os_error;
}

}  // namespace

void OpenHandles::add(FileHandle& file) {
  file.next_open_ = std::exchange(first_, &file);
  file.open_link_ = &first_;
  if (file.next_open_) file.next_open_->open_link_ = &file.next_open_;
}

void OpenHandles::remove(FileHandle& file) {
  if (!file.open_link_) return;
  *file.open_link_ = file.next_open_;
  if (file.next_open_) file.next_open_->open_link_ = file.open_link_;
  file.open_link_ = nullptr;
}

std::vector<Ref<FileHandle>> OpenHandles::all() const {
  std::vector<Ref<FileHandle>> files;
  for (FileHandle* file = first_; file; file = file->next_open_) files.emplace_back(file);
  return files;
}

FileHandle& ensure_file(Io& io) {
  if (!io.handle) io.handle = make<FileHandle>();
  return *file_of(io);
}

int FileHandle::descriptor_number() const {
  const Descriptor* descriptor = top ? top->descriptor() : nullptr;
  return descriptor ? descriptor->number() : -1;
}

std::string_view stdio_mode(FileAccess access) {
  constexpr std::string_view modes[] = {"r", "w", "a", "r+", "a+"};
  return modes[static_cast<std::size_t>(access)];
}

int FileHandle::error() const {
  for (const Layer* layer = top.get(); layer; layer = layer->below.get())
    if (layer->error) return layer->error;
  return 0;
}

void FileHandle::clear_error() {
  for (Layer* layer = top.get(); layer; layer = layer->below.get()) layer->error = 0;
}

void FileHandle::open(Ref<Layer> layers, FileAccess new_access) {
  OpenHandles::remove(*this);
  top = std::move(layers);
  access = new_access;
  was_opened = true;
  has_read = is_source = false;
  io_state().open_handles.add(*this);
}

// If the thread is unwound meanwhile, the handle is still open and has all its output.
bool FileHandle::close_layers(Closing closing) {
  struct Reopener {
    FileHandle& file;
    Ref<Layer> layers;
    const Ref<Descriptor> descriptor = layers->descriptor();
    ~Reopener() {
      if (descriptor) descriptor->patience.reset();
      if (layers && !file.top) file.open(std::move(layers), file.access);
    }
  } reopener{*this, std::move(top)};
  OpenHandles::remove(*this);
  Descriptor* descriptor = reopener.descriptor.get();
  if (is_given_up(descriptor, closing) && descriptor->number() > 2) descriptor->patience = patience_with_stalled_peer;
  const bool is_intact =
      is_left_open(descriptor, closing) ? release_standard(*reopener.layers, *descriptor) : reopener.layers->close();
  reopener.layers = nullptr;
  return is_intact;
}

bool FileHandle::close(Closing closing) {
  if (!top) return failed_with(EBADF);
  const Ref<FileHandle> kept(this);
  if (std::exchange(is_borrowed, false)) {
    top = nullptr;
    OpenHandles::remove(*this);
    return true;
  }
  const int earlier_error = error();
  const Descriptor* descriptor = top->descriptor();
  const bool stays_open = is_left_open(descriptor, closing);
  const bool leaves_child = is_given_up(descriptor, closing);
  const bool was_writing = can_write();
  const int process = child;
  const Ref<CloseAction> action = on_close;
  // A handle that is only dropped may live on in a forked process.
  if (closing == Closing::Freed && descriptor && descriptor->transport) descriptor->transport->abandon();
  bool is_intact = close_layers(closing);
  if (!top) {
    child = 0;
    on_close = nullptr;
  }
  if (is_intact && earlier_error) is_intact = failed_with(earlier_error);
  if (action) is_intact = action->run(closing, is_intact) && is_intact;

  if (process && leaves_child) {
    disown_child(process);
  } else if (process && !stays_open) {
    const int os_error = thread_state().os_error;
    const int status = wait_for_process(process);
    if (closing != Closing::Explicit) return true;
    set_child_status(is_intact || status ? status : -1);
    if (status == -1) return false;
    return (is_intact && status == 0) || failed_with(is_intact ? 0 : os_error);
  }
  if (!is_intact && was_writing && closing != Closing::Explicit && !stays_open) {
    const std::string reason = std::strerror(thread_state().os_error);
    warn_by_default(Warning::Io, "Warning: unable to close filehandle " + (name ? name->to_utf8() + " " : "") +
                                     "properly: " + reason);
  }
  return is_intact;
}

// A destructor can neither wait nor run Perl. So unless closing is sure to be quiet, the handle is handed to a Perl
// object that is dropped at once, and whose DESTROY closes it before the next op.
void FileHandle::close_later() {
  Stash*& closer = io_state().closer_class;
  if (!closer) {
    closer = static_cast<Stash*>(machine().adopt_stash(String::make("IO::File")).leak_counted());
    closer->glob("DESTROY").set_code(Code::make(make<Native>(close_doomed, Native::Arguments::Copied)));
  }
  is_doomed_ = true;
  const Ref<Scalar> holder = Scalar::make(Value::object(Ref<Object>(this)));
  bless(*holder, *closer);
}

void FileHandle::dispose() {
  if (top && !is_doomed_ && !heap().is_tearing_down()) {
    const int os_error = thread_state().os_error;
    const bool is_quiet = !child && !on_close && closes_at_once(*top) && top->flush() && !error();
    if (is_quiet) {
      refs = 1;                   // `close` takes a reference of its own.
      access = FileAccess::Read;  // With all written, there is nothing to warn of.
      close(Closing::Freed);
    }
    thread_state().os_error = os_error;
    if (!is_quiet) return close_later();
  }
  if (Descriptor* descriptor = top && !is_borrowed ? top->descriptor() : nullptr) {
    if (heap().is_tearing_down() || is_left_open(descriptor, Closing::Freed)) descriptor->abandon();
    else descriptor->close();
  }
  OpenHandles::remove(*this);
  delete this;
}

}  // namespace skein
