// What a program takes for its own, though it belongs to the process: the working directory, the umask, descriptors 0
// to 2, and the process id.
//
// Where programs share a process, one that is about to change any of these *claims* it first. From then on its own
// version is put in place whenever its threads run. A program that changes nothing costs nothing.
#pragma once

#include <sys/types.h>

#include <array>
#include <memory>
#include <optional>

#include "vm/base/heap.hpp"

namespace skein {

class Surroundings final : public Object {
 public:
  Surroundings();
  ~Surroundings() override;

  // These do nothing in a process that is not shared. They fail with a Perl error if no descriptor is left.
  void claim_directory();
  void claim_umask();
  void claim_descriptor(int number);  // Nor does this, for one above 2.

  // $$. Programs make names from it, so no two have the same. For all but one it is the id of an idle OS thread, which
  // the kernel keeps unique and accepts in `kill` and /proc.
  int process_id();
  int parent_process_id() const;  // As the program that forked this one knows itself.
  bool is_own_id(int pid);        // Whether a signal for that id is for this program alone.
  // Its id is the process's, and what it sends there is for all. It may change what cannot be kept apart.
  void answer_for_process() { answers_for_process_ = true; }
  bool answers_for_process() const { return answers_for_process_; }

  int successor = 0;  // The command that it has run with `exec`, whose exit status is to be its own.

  void move_in();
  void move_out();
  void take_over_process();  // In the child of a fork: what is in place stays.

 private:
  // A directory or a standard stream. A descriptor is -1 if the stream is closed.
  struct Claim {
    int common;    // What the process had.
    int own = -1;  // The program's, while it is moved out.
  };
  class Identity;

  void release_claims();

  std::optional<Claim> directory_;
  std::array<std::optional<Claim>, 3> streams_;
  std::optional<mode_t> other_umask_;  // The one that is not in place.
  bool has_claims_ = false;
  std::unique_ptr<Identity> identity_;  // Null until it is first asked for in a shared process.
  bool answers_for_process_ = false;
  int parent_ = 0, parent_alias_ = 0;
};

Surroundings& surroundings();  // The running program's.

// For what cannot be kept apart, such as the user or the root directory: fails if other programs share the process.
void require_whole_process(std::string_view operation);
// For what would end the process at once. Unless the running program has that to itself, it ends the program alone.
void end_program_if_not_alone(int status);

}  // namespace skein
