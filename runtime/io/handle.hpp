// What a Perl handle is, and how a builtin gets from its argument to one.
#pragma once

#include <vector>

#include "runtime/io/layer.hpp"
#include "vm/object/glob.hpp"
#include "vm/object/io.hpp"

namespace skein {

enum class FileAccess : std::uint8_t { Read, Write, Append, ReadWrite, ReadAppend };

std::string_view stdio_mode(FileAccess access);

// Who closes a handle: the program, or the runtime because the handle is reopened or freed.
enum class Closing : std::uint8_t { Explicit, Implicit, Freed };

// What is left to do once a file has been closed, such as moving an edited copy into place.
class CloseAction : public Object {
 public:
  virtual bool run(Closing closing, bool is_intact) = 0;
};

// Where `write` has got to on a handle, and the formats that it uses there.
struct Page : Object {
  std::int64_t number = 0;            // $%
  std::int64_t length = 60;           // $=
  std::int64_t lines_left = 0;        // $-
  Ref<String> format_name, top_name;  // $~ and $^. Null unless they have been set.
  Ref<Glob> format, top;              // What those names meant when they were set.
};

// The only kind of Handle. It outlives any one file: $| and the format settings survive `close` and `open`.
class FileHandle final : public Handle {
 public:
  bool is_open() const { return static_cast<bool>(top); }
  bool can_read() const { return top && access != FileAccess::Write && access != FileAccess::Append; }
  bool can_write() const { return top && access != FileAccess::Read; }
  int descriptor_number() const;  // -1 if it is closed or in memory.

  // It must be closed.
  void open(Ref<Layer> layers, FileAccess new_access);
  bool flush() { return !top || top->flush(); }
  // Also waits for the command of a pipe. Only an explicit close sets $?; another one warns if output was lost.
  bool close(Closing closing = Closing::Explicit);
  int error() const;  // The errno of a read or write that has failed, or zero.
  void clear_error();

  Ref<Layer> top;  // Null while it is closed. Hold a Ref of your own across anything that may wait or run Perl.
  FileAccess access = FileAccess::Read;
  bool autoflush = false;     // $|
  bool was_opened = false;    // Tells a closed handle from an unopened one in warnings.
  bool has_read = false;      // Reading the whole of an empty file gives "" once.
  bool is_borrowed = false;   // Opened on "-": the layers are those of STDIN or STDOUT, and closing leaves them open.
  bool is_source = false;     // DATA, while it reads the program's own text.
  int child = 0;              // The process at the other end of a pipe open.
  Ref<CloseAction> on_close;  // May be null.
  Ref<String> name;           // Of the glob that it was opened through. May be null.
  Ref<Object> directory;      // The stream of `opendir`, or null.
  Ref<Object> arguments;      // Where <> has got to in @ARGV, or null.
  Ref<Page> page;             // Null until `write` or one of its variables is used.

 private:
  friend class OpenHandles;
  void dispose() override;
  void close_later();
  bool close_layers(Closing closing);

  bool is_doomed_ = false;
  FileHandle* next_open_ = nullptr;
  FileHandle** open_link_ = nullptr;  // The pointer that points to this handle while it is open.
};

// The handles of one machine that are open, newest first.
class OpenHandles {
 public:
  void add(FileHandle& file);
  static void remove(FileHandle& file);
  std::vector<Ref<FileHandle>> all() const;

 private:
  FileHandle* first_ = nullptr;
};

inline FileHandle* file_of(const Io& io) { return static_cast<FileHandle*>(io.handle.get()); }
FileHandle& ensure_file(Io& io);

// A builtin's handle argument.
struct HandleArgument {
  HandleArgument() = default;
  explicit HandleArgument(Glob& named) : glob(named), io(named.body->io) {}

  FileHandle* file() const { return io ? file_of(*io) : nullptr; }
  FileHandle* open_file() const { return file() && file()->is_open() ? file() : nullptr; }
  int descriptor_number() const { return file() ? file()->descriptor_number() : -1; }
  bool is_tied() const { return io && io->tied.is_defined(); }
  FileHandle& ensure_file();  // There must be a glob or an Io.
  std::string name() const;   // "STDIN" or "$fh", in UTF-8; empty if it has none.

  Ref<Glob> glob;  // Null for a reference to an IO, and for a name that no glob has.
  Ref<Io> io;      // Null if the glob has none.
};

// Takes a glob, a reference to a glob or an IO, or an object that overloads *{}. Gives nothing for any other value,
// which `stat` and its kind then take as a path.
std::optional<HandleArgument> handle_if_any(const Value& plain);
// Also takes a name, but adds none to a package. Fails on other references and, under `use strict`, on undef, as perl
// does.
HandleArgument to_handle(const Value& plain);
// The same, for a handle whose settings are to last: a name gets a glob.
HandleArgument to_lasting_handle(const Value& plain);
// The same, for a handle that is about to be opened: a name gets a glob, and the glob an Io.
HandleArgument to_new_handle(const Value& plain);

// Sets $! to EBADF and warns "stat() on closed filehandle FH", or "on unopened". `operation` is "stat()" or "-f".
void report_not_open(const HandleArgument& handle, std::string_view operation);

// Opens a handle on a descriptor, which it then owns, with the layers of `use open`. Closes what was open.
void open_on_descriptor(HandleArgument& handle, int descriptor, FileAccess access);
// Perl's binmode, with layers such as ":raw:utf8". The handle must be open.
bool apply_layers(FileHandle& file, std::string_view layers);
// Perl's `readline` in scalar context. It honours ties and $/, and waits if it must.
Value read_line(const HandleArgument& handle);

}  // namespace skein
