// Reference counting. Everything that a Value can point to starts with a Counted header and is owned through Ref.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace skein {

// How to destroy a cell. `Free` marks the unused cells of a pool, so that the heap can be walked.
enum class Kind : std::uint8_t { Free, String, Scalar, Array, Hash, Code, Glob, Io, ClassObject, GlobBody, Object };
// From Scalar to this, each has pages of its own and a Tag for references.
constexpr Kind last_referent_kind = Kind::ClassObject;

struct Counted {
  explicit Counted(Kind cell_kind) : kind(cell_kind) {}
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;

  std::uint32_t refs = 1;  // A new cell belongs to its maker: see Ref::adopt.
  Kind kind : 8;
  mutable std::uint32_t flags : 24 = 0;  // Their meaning is the derived type's.
};

// Frees a cell whose count reached zero. It never runs Perl: an object that needs DESTROY is queued instead.
void destroy(Counted* cell) noexcept;

[[gnu::always_inline]] inline void release(Counted* cell) noexcept {
  if (--cell->refs == 0) destroy(cell);
}

// An owning pointer. It can be copied and destroyed where T is incomplete, which keeps headers light.
template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(std::nullptr_t) {}
  Ref(T* cell) : cell_(cell) { retain(); }
  Ref(T& cell) : cell_(&cell) { ++cell_->refs; }
  Ref(const Ref& other) : cell_(other.cell_) { retain(); }
  Ref(Ref&& other) noexcept : cell_(std::exchange(other.cell_, nullptr)) {}
  template <class Derived>
    requires(!std::is_same_v<T, Derived> && std::is_convertible_v<Derived*, T*>)
  Ref(Ref<Derived> other) : cell_(other.leak_counted()) {}
  [[gnu::always_inline]] ~Ref() {
    if (cell_) release(cell_);
  }
  Ref& operator=(Ref other) noexcept {
    std::swap(cell_, other.cell_);
    return *this;
  }

  // Takes over a count that the caller holds, such as the first count of a new cell.
  static Ref adopt(T* cell) {
    Ref ref;
    ref.cell_ = cell;
    return ref;
  }
  // Hands the count to the caller.
  Counted* leak_counted() { return std::exchange(cell_, nullptr); }

  T* get() const { return static_cast<T*>(cell_); }
  T& operator*() const { return static_cast<T&>(*cell_); }
  T* operator->() const { return &**this; }
  explicit operator bool() const { return cell_ != nullptr; }
  bool operator==(const Ref& other) const { return cell_ == other.cell_; }

 private:
  void retain() {
    if (cell_) ++cell_->refs;
  }

  Counted* cell_ = nullptr;
};

// A counted C++ object with a destructor of its own: compiled code, a pattern, a handle, a continuation.
// Its heap keeps a list of them, so that the members of a cycle are destroyed with the heap.
// A destructor must not run Perl, throw, or follow a Ref: during that teardown the target may be gone.
class Object : public Counted {
 public:
  inline Object();  // heap.hpp has these four.
  inline virtual ~Object();
  // Called when the count reaches zero. A pooled type overrides it to keep the object.
  virtual void dispose() { delete this; }

  inline static void* operator new(std::size_t size);
  inline static void operator delete(void* memory, std::size_t size);

 private:
  friend class Heap;
  Object* next_;
  Object** link_;  // The pointer that points to this object.
};

template <class T, class... Arguments>
Ref<T> make(Arguments&&... arguments) {
  return Ref<T>::adopt(new T(std::forward<Arguments>(arguments)...));
}

}  // namespace skein
