#include "scheduler/fibers.hpp"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <vector>

namespace skein {
namespace {

using Stack = boost::context::fiber;

constexpr std::size_t stack_size = std::size_t{8} << 20;
constexpr std::size_t most_stacks = 30'000;  // Each takes two of the 65,530 mappings that Linux allows by default.
constexpr std::size_t most_spares = 64;

std::uintptr_t stack_position() { return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); }

}  // namespace

struct SideStack::Side {
  Fibers::Stacks& stacks;
  Stack own{}, caller{};
  const std::function<void()>* job = nullptr;  // Null between jobs.
};

struct Fibers::Stacks {
  // Leaves this stack in `home`, for whoever is to resume it.
  void switch_to(Stack target, Stack* home) {
    const std::uintptr_t own_limit = limit;
    pending_home = home;
    arrive(std::move(target).resume());
    limit = own_limit;
  }
  void arrive(Stack from) {
    if (pending_home) *pending_home = std::move(from);
    else spares.push_back(std::move(from));
  }
  Stack take_spare() {
    if (spares.empty()) return make_stack([this] { loop(); });
    Stack spare = std::move(spares.back());
    spares.pop_back();
    return spare;
  }
  template <class Body>
  Stack make_stack(Body body) {
    return {std::allocator_arg, boost::context::protected_fixedsize_stack(stack_size), [this, body](Stack&& from) {
              limit = stack_position() - stack_size;
              arrive(std::move(from));
              body();
              pending_home = &ended;
              return std::move(origin);
            }};
  }
  std::unique_ptr<SideStack::Side> take_side() {
    if (idle_sides.empty()) {
      SideStack::Side& side = *idle_sides.emplace_back(std::make_unique<SideStack::Side>(SideStack::Side{*this}));
      side.own = make_stack([this, &side] {
        for (;; switch_to(std::move(side.caller), &side.own)) {
          std::function<void()> (*side.job)();  // Its maker's copy is gone once the job has left.
          side.job = nullptr;
        }
      });
    }
    std::unique_ptr<SideStack::Side> side = std::move(idle_sides.back());
    idle_sides.pop_back();
    return side;
  }

  std::function<void()> loop;
  std::vector<Stack> spares;  // Each is in the loop, between threads.
  std::vector<std::unique_ptr<SideStack::Side>> idle_sides;
  Stack origin;                   // Whoever called `run`.
  Stack ended;                    // Always empty: what a fiber that returns leaves behind.
  Stack* pending_home = nullptr;  // Where the stack that is being left belongs. Null for a spare.
  Stack* keeper = nullptr;        // Between `keep` and `leave`.
  std::size_t kept = 0;
  std::uintptr_t limit = 0;  // The lowest address of the stack in use.
};

// The continuation of a thread whose C++ frames are waiting on a stack of their own.
class Fibers::Fiber final : public Continuation {
 public:
  explicit Fiber(Stacks& stacks) : stacks_(stacks) { ++stacks_.kept; }
  ~Fiber() override { --stacks_.kept; }

  bool eval(Interpreter& interpreter) override {
    Budget unused = 0;
    run(interpreter, unused);
    return true;
  }
  // By the time that it returns, this stack has been a spare, and the thread is no business of its caller's.
  Stop run(Interpreter& interpreter, Budget& /*budget*/) override {
    Stacks& stacks = stacks_;
    Stack target = std::move(stack);
    interpreter.go_to(std::move(back_));
    if (stacks.spares.size() > most_spares) stacks.spares.pop_back();
    stacks.switch_to(std::move(target), nullptr);
    return Stop::Parked;
  }
  void setr(Values results) override { back_->setr(results); }
  bool is_barrier() const override { return true; }

  Stack stack;

 private:
  Stacks& stacks_;
};

Fibers::Fibers(std::function<void()> loop) : stacks_(std::make_unique<Stacks>()) { stacks_->loop = std::move(loop); }
Fibers::~Fibers() = default;

void Fibers::run() { stacks_->switch_to(stacks_->take_spare(), &stacks_->origin); }

bool Fibers::can_suspend() const { return stacks_->kept < most_stacks; }

void Fibers::keep(Interpreter& interpreter) {
  const Ref<Fiber> fiber = make<Fiber>(*stacks_);
  fiber->set_back(interpreter.go_to(fiber));
  stacks_->keeper = &fiber->stack;
}

void Fibers::leave() { stacks_->switch_to(stacks_->take_spare(), stacks_->keeper); }

SideStack::SideStack() = default;
SideStack::~SideStack() = default;

void SideStack::run(Fibers& fibers, const std::function<void()>& job) {
  Fibers::Stacks& stacks = *fibers.stacks_;
  if (!side_) {
    side_ = stacks.take_side();
    side_->job = &job;
    ++stacks.kept;
  }
  stacks.switch_to(std::move(side_->own), &side_->caller);
  if (side_->job) return;
  --stacks.kept;
  if (stacks.idle_sides.size() < most_spares) stacks.idle_sides.push_back(std::move(side_));
  side_ = nullptr;
}

void SideStack::leave() { side_->stacks.switch_to(std::move(side_->caller), &side_->own); }

std::size_t Fibers::headroom() const { return stack_position() - stacks_->limit; }

}  // namespace skein
