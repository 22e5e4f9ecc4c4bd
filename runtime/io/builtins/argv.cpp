// The files behind <>, and editing them in place. An edit goes to a new file beside the original, which it replaces
// only once it is complete; so a program that dies half way leaves the original as it was.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "runtime/io/builtins/builtins.hpp"
#include "vm/base/ascii.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

struct ArgumentProgress : Object {
  bool has_started = false;
  bool is_editing = false;
  Ref<Glob> previous_output;  // What was selected before the first edit.
};

std::string reason() { return std::strerror(thread_state().os_error); }

// A suffix with * in it is a pattern for the backup's name.
std::string backup_name(const std::string& path, std::string_view suffix) {
  if (suffix.empty() || suffix == "*") return "";
  if (suffix.find('*') == std::string_view::npos) return path + std::string(suffix);
  std::string name;
  for (const char byte : suffix) name += byte == '*' ? path : std::string(1, byte);
  return name;
}

class Replacement final : public CloseAction {
 public:
  Replacement(std::string original, std::string work, std::string backup, mode_t mode)
      : original_(std::move(original)), work_(std::move(work)), backup_(std::move(backup)), mode_(mode) {}
  ~Replacement() override { ::close(directory_); }

  bool run(Closing closing, bool is_intact) override {
    if (::getpid() != process_) return true;
    const bool is_clean_end = machine().phase >= Phase::End && thread_variables().child_status == 0;
    if (closing == Closing::Freed && !is_clean_end) return discard(closing, "");
    if (!is_intact) return discard(closing, "Failed to close in-place work file " + work_ + ": " + reason());
    ::fchmodat(directory_, work_.c_str(), mode_, 0);  // Not sooner, since writing clears the set-id bits.
    if (!backup_.empty() && !keep_backup())
      return discard(closing, "Can't rename " + original_ + " to " + backup_ + ": " + reason() + ", skipping file");
    if (rename(work_, original_)) return true;
    return discard(closing, "Cannot complete in-place edit of " + original_ + ": failed to rename work file '" + work_ +
                                "' to '" + original_ + "': " + reason() + "\n");
  }

 private:
  bool rename(const std::string& from, const std::string& to) const {
    return succeeded(::renameat(directory_, from.c_str(), directory_, to.c_str()));
  }
  // A link leaves no moment at which the original's name is missing.
  bool keep_backup() const {
    return ::linkat(directory_, original_.c_str(), directory_, backup_.c_str(), 0) == 0 || rename(original_, backup_);
  }
  bool discard(Closing closing, const std::string& message) const {
    ::unlinkat(directory_, work_.c_str(), 0);
    if (closing == Closing::Implicit) fail(message);
    return message.empty();
  }

  std::string original_, work_, backup_;
  mode_t mode_;
  int directory_ = ::open(".", O_PATH | O_CLOEXEC);  // The program may change directory meanwhile.
  int process_ = ::getpid();
};

HandleArgument edited_output() { return HandleArgument(machine().glob("ARGVOUT")); }

bool start_edit(const HandleArgument& input, const std::string& path) {
  struct stat status;
  if (::fstat(input.descriptor_number(), &status) != 0 || !S_ISREG(status.st_mode)) {
    warn_by_default(Warning::Inplace, "Can't do inplace edit: " + path + " is not a regular file");
    return false;
  }
  std::string work = path.substr(0, path.rfind('/') + 1) + "XXXXXXXX";
  const int number = ::mkostemp(work.data(), O_CLOEXEC);
  if (!succeeded(number)) {
    warn_by_default(Warning::Inplace, "Cannot make temp name: " + reason());
    return false;
  }
  // Only a privileged user can give the copy away; anyone else's edit goes ahead, but must not become set-id.
  const bool has_same_owner = ::fchown(number, status.st_uid, status.st_gid) == 0;
  const mode_t mode = status.st_mode & (has_same_owner ? 07777 : 0777);

  HandleArgument output = edited_output();
  open_on_descriptor(output, number, FileAccess::Write);
  const Ref<String> suffix = to_string(io_state().in_place_suffix);
  output.file()->on_close = make<Replacement>(path, work, backup_name(path, suffix->view()), mode);
  thread_variables().selected_output = output.glob;
  return true;
}

bool open_argument(HandleArgument& handle, ArgumentProgress& progress, const std::string& path, ArgumentNames names) {
  const bool edits = io_state().in_place_suffix.is_defined();
  const bool is_literal = edits || names == ArgumentNames::Literal;
  std::string bare = path;
  std::erase_if(bare, is_space);
  if (!is_literal && (bare == "|-" || bare == "-|")) {
    warn_by_default(Warning::Inplace, "Forked open '" + path + "' not meaningful in <>");
    return false;
  }
  if (!(is_literal ? open_path(handle, path, FileAccess::Read) : open_by_specification(handle, path))) {
    warn_by_default(Warning::Inplace, "Can't open " + path + ": " + reason());
    return false;
  }
  if (!edits) return true;
  if (!std::exchange(progress.is_editing, true)) progress.previous_output = thread_variables().selected_output;
  return start_edit(handle, path);
}

void close_quietly(const HandleArgument& handle) {
  if (FileHandle* file = handle.open_file()) file->close(Closing::Implicit);
}

}  // namespace

bool is_argv(const HandleArgument& handle) {
  const Glob& argv = *io_state().argv;
  return handle.glob && (handle.glob.get() == &argv || handle.glob->body == argv.body);
}

bool open_next_argument(HandleArgument& handle, ArgumentNames names) {
  const Ref<FileHandle> file(handle.ensure_file());
  if (!file->arguments) file->arguments = make<ArgumentProgress>();
  auto& progress = static_cast<ArgumentProgress&>(*file->arguments);
  const Ref<Array> paths(handle.glob->array());

  if (!file->is_open() && !progress.has_started) {
    file->line_number = 0;
    if (size_of(*paths) == 0) {
      progress.has_started = true;
      assign(handle.glob->body->scalar, "-");
      return open_by_specification(handle, "-");
    }
  }
  progress.has_started = true;
  if (progress.is_editing) close_quietly(edited_output());
  while (size_of(*paths) > 0) {
    const Value path = shift(*paths);
    assign(handle.glob->body->scalar, path);
    close_quietly(handle);
    if (open_argument(handle, progress, std::string(to_string(path)->view()), names)) return true;
  }
  close_quietly(handle);
  progress.has_started = false;
  if (std::exchange(progress.is_editing, false))
    thread_variables().selected_output = std::move(progress.previous_output);
  return false;
}

}  // namespace skein
