// The one way to look along a chain of continuations. A new kind of continuation needs nothing here.
#pragma once

#include "vm/exec/frame.hpp"

namespace skein {

// A continuation that is written in Perl has a method that says what it returns to. To follow only what is Known runs
// no Perl, and ends at such a one if it has not been asked yet.
enum class Links : std::uint8_t { All, Known };

// The continuations from one back, or with Frame only the frames among them.
template <class Link>
class ChainWalk {
 public:
  ChainWalk(Continuation* top, Links links) : at_(top), links_(links) { skip(); }

  ChainWalk begin() const { return *this; }
  std::default_sentinel_t end() const { return {}; }
  Link* first() const { return static_cast<Link*>(at_); }  // Null if there is none.

  Link& operator*() const { return *first(); }
  bool operator==(std::default_sentinel_t /*end*/) const { return !at_; }
  void operator++() {
    step();
    skip();
  }

 private:
  void step() { at_ = links_ == Links::All ? at_->back() : at_->known_back(); }
  void skip() {
    while (std::is_same_v<Link, Frame> && at_ && !as_frame(at_)) step();
  }

  Continuation* at_;
  Links links_;
};

inline Continuation* current_continuation() { return thread_state().interpreter->continuation(); }
inline ChainWalk<Continuation> chain_from(Continuation* top, Links links = Links::All) { return {top, links}; }
inline ChainWalk<Frame> frames_from(Continuation* top, Links links = Links::All) { return {top, links}; }

}  // namespace skein
