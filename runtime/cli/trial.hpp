// One run of an exploration, in a child process. What it prints is kept, and each run is given the same standard input.
#pragma once

#include <sys/types.h>

#include <string>

namespace skein {

class Trials {
 public:
  static constexpr int most_seconds = 60;

  struct Outcome {
    int status = 0;                // As waitpid(2) gives it.
    bool was_stopped = false;      // For taking too long.
    int output = -1, errors = -1;  // Files.
  };

  Trials();
  // Forks. True in the child, which is to run the program; false in the parent once that has ended.
  bool begin();

  const Outcome& last() const { return last_; }
  Outcome keep();  // The last, whose files are then the caller's to discard.
  static void discard(const Outcome& outcome);
  static void show_output(const Outcome& outcome);

 private:
  void await(pid_t child, int feed);

  off_t input_start_;  // Negative unless standard input can be rewound.
  // If it cannot, it is read as the runs need it, and kept.
  bool copies_input_;
  std::string input_;
  bool has_all_input_ = false;

  Outcome last_;
};

}  // namespace skein
