// IO slots, and opening handles.
#include <fcntl.h>

#include <unordered_map>

#include "runtime/io/builtin_layers.hpp"
#include "runtime/io/io.hpp"
#include "runtime/io/state.hpp"
#include "runtime/xs/activation.hpp"
#include "runtime/xs/api/stdio_layer.hpp"
#include "runtime/xs/values.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

// Those that C has opened, and has neither closed nor given to an IO.
struct OwnHandles : Object {
  std::unordered_map<const FileHandle*, Ref<FileHandle>> all;
};

void give_to(Io& io, FileHandle& file) {
  io.handle = file;
  machine().state<OwnHandles>().all.erase(&file);
}

// The fields that C may assign to.
class IoPart final : public AnnexPart {
 public:
  void refresh(Io& io) {
    settle(io);
    FileHandle* file = file_of(io) && file_of(io)->is_open() ? file_of(io) : nullptr;
    const bool is_socket =
        file && file->top->descriptor() && file->top->descriptor()->type() == Descriptor::Type::Socket;
    const char type = !file ? ' ' : is_socket ? 's' : file->child ? '|' : "<>a++"[static_cast<int>(file->access)];
    given_ =
        fields = {file, file && file->can_write() ? file : nullptr, type, file && file->autoflush ? flush_flag : U8{0}};
  }
  void settle(Referent& owner) override {
    auto& io = static_cast<Io&>(owner);
    const Fields old = std::exchange(given_, fields);
    FileHandle* assigned = fields.input != old.input && fields.input ? fields.input
                           : fields.output != old.output             ? fields.output
                                                                     : nullptr;
    if (assigned) give_to(io, *assigned);
    else if (old.input && !fields.input) let_go(io);
    if (fields.flags != old.flags) ensure_file(io).autoflush = fields.flags & flush_flag;
  }

  struct Fields {
    FileHandle *input, *output;
    char type;
    U8 flags;
  } fields{};

 private:
  static constexpr U8 flush_flag = 4;

  static void let_go(Io& io) {
    if (file_of(io) && file_of(io)->is_open()) machine().state<OwnHandles>().all[file_of(io)] = file_of(io);
    io.handle = nullptr;
  }

  Fields given_{};
};

IoPart::Fields& fields_of(IO* io) {
  if (!io || io->kind != Kind::Io) fail("Bad filehandle in a call from compiled code");
  auto& part = Activation::current().settle_later(*io).part<IoPart>();
  part.refresh(*io);
  return part.fields;
}

FileAccess access_for(std::string_view mode) {
  const bool is_both = mode.find('+') != mode.npos;
  if (mode.find('a') != mode.npos) return is_both ? FileAccess::ReadAppend : FileAccess::Append;
  return is_both ? FileAccess::ReadWrite : mode.find('w') != mode.npos ? FileAccess::Write : FileAccess::Read;
}

PerlIO* own_handle(Ref<Layer> layers, FileAccess access) {
  const Ref<FileHandle> file = make<FileHandle>();
  file->open(std::move(layers), access);
  return (machine().state<OwnHandles>().all[file.get()] = file).get();
}

}  // namespace

XS_API IO* newIO() { return static_cast<IO*>(Io::make().leak_counted()); }

XS_API IO* sv_2io(SV* sv) {
  if (sv->kind == Kind::Io) return static_cast<IO*>(sv);
  const Value value = value_of(sv);
  if (!value.is_defined()) fail("Can't use an undefined value as filehandle reference");
  std::optional<HandleArgument> handle = in_perl([&] { return handle_if_any(value); });
  if (!handle && !value.is_reference()) handle = to_handle(value);
  if (handle && handle->io) return handle->io.get();
  fail("Bad filehandle: " + (handle && handle->glob ? handle->glob->name->to_utf8() : to_utf8(value)));
}

XS_API PerlIO** skein_handle_cell(IO* io, bool is_output) {
  return is_output ? &fields_of(io).output : &fields_of(io).input;
}
XS_API char* skein_handle_type(IO* io) { return &fields_of(io).type; }
XS_API U8* skein_handle_flags(IO* io) { return &fields_of(io).flags; }
XS_API IV* skein_line_number(IO* io) { return &ensure_file(*io).line_number; }

XS_API PerlIO* skein_standard_handle(int number) {
  const IoState& state = io_state();
  return &ensure_file((number == 0   ? state.standard_input
                       : number == 1 ? state.standard_output
                                     : state.standard_error)
                          ->io());
}

XS_API PerlIO* PerlIO_fdopen(int descriptor, const char* mode) {
  if (::fcntl(descriptor, F_GETFD) < 0) return nullptr;
  return own_handle(make_descriptor_layers(Descriptor::share(descriptor)), access_for(mode));
}

XS_API PerlIO* PerlIO_open(const char* path, const char* mode) {
  const FileAccess access = access_for(mode);
  const int direction = access == FileAccess::Read ? O_RDONLY : std::strchr(mode, '+') ? O_RDWR : O_WRONLY;
  const int creation = std::strchr(mode, 'w') ? O_CREAT | O_TRUNC : std::strchr(mode, 'a') ? O_CREAT | O_APPEND : 0;
  const int descriptor = ::open(path, direction | creation | O_CLOEXEC, 0666);
  return descriptor < 0 ? nullptr : own_handle(make_descriptor_layers(Descriptor::adopt(descriptor)), access);
}

XS_API PerlIO* PerlIO_tmpfile() { return PerlIO_importFILE(std::tmpfile(), "w+"); }

XS_API PerlIO* PerlIO_importFILE(FILE* stream, const char* mode) {
  if (!stream) return nullptr;
  const int direction = ::fcntl(::fileno(stream), F_GETFL) & O_ACCMODE;
  PerlIO* file = PerlIO_fdopen(::fileno(stream), mode && *mode           ? mode
                                                 : direction == O_RDONLY ? "r"
                                                 : direction == O_WRONLY ? "w"
                                                                         : "r+");
  if (file) StdioLayer::push(*file, stream);
  return file;
}

XS_API int PerlIO_close(PerlIO* handle) {
  if (!handle || !handle->is_open()) return errno = EBADF, -1;
  const Ref<FileHandle> file = handle;
  machine().state<OwnHandles>().all.erase(handle);
  return in_perl([&] { return file->close(Closing::Implicit); }) ? 0 : -1;
}

XS_API bool do_openn(GV* gv, const char* mode, I32 size, int is_raw, int flags, int permissions, PerlIO* supplied,
                     SV** paths, I32 count) {
  Glob& glob = glob_of(gv);
  if (supplied) {
    give_to(glob.io(), *supplied);
    return true;
  }
  List arguments{Value::reference(glob), std::string_view(mode, size)};
  for (SV* path : std::span(paths, count)) arguments.push(value_of(path));
  if (is_raw) arguments.push(flags), arguments.push(permissions);
  const char* opener = is_raw  ? "sub { sysopen $_[0], $_[1], $_[2], $_[3] }"
                       : count ? "sub { open $_[0], $_[1], @_[2 .. $#_] }"
                               : "sub { open $_[0], $_[1] }";
  return in_perl([&] { return truth(call_scalar(*to_code(evaluate(*String::make(opener))), arguments)); });
}

XS_API bool do_close(GV* gv, bool is_explicit) {
  const Ref<FileHandle> file = HandleArgument(glob_of(gv)).open_file();
  return file && in_perl([&] { return file->close(is_explicit ? Closing::Explicit : Closing::Implicit); });
}

}  // namespace skein::xs
