// Handles to Perl's variables. Each owns its variable and converts to a reference to it; copies share the variable.
// They honour ties and read-only flags, and so may run Perl and throw Error.
#pragma once

#include <iterator>
#include <utility>

#include "value.hpp"

namespace skein::api {

class Variable {
 public:
  const Value& reference() const { return reference_; }

 protected:
  explicit Variable(Value reference) : reference_(std::move(reference)) {}

 private:
  Value reference_;
};

class Scalar : public Variable {
 public:
  Value get() const;
  void set(const Value& value) const;
  void append(const Value& text) const;
  void append_format(std::string_view format, const List& arguments) const;  // As Perl's sprintf.
  void weaken() const;

 private:
  friend class Value;
  using Variable::Variable;
};

// Goes through a copy of a container's contents, so that nothing that Perl does meanwhile can invalidate it.
template <class Item>
class Cursor {
 public:
  using value_type = Item;
  using difference_type = std::ptrdiff_t;

  explicit Cursor(std::vector<Item> items) : items_(std::make_shared<std::vector<Item>>(std::move(items))) {}
  const Item& operator*() const { return (*items_)[position_]; }
  const Item* operator->() const { return &**this; }
  Cursor& operator++() {
    ++position_;
    return *this;
  }
  void operator++(int) { ++position_; }
  bool operator==(std::default_sentinel_t /*end*/) const { return position_ == items_->size(); }

 private:
  std::shared_ptr<std::vector<Item>> items_;
  std::size_t position_ = 0;
};

// A negative index counts from the end.
class Array : public Variable {
 public:
  std::size_t size() const;
  bool empty() const { return size() == 0; }
  Value fetch(std::int64_t index) const;
  Value operator[](std::int64_t index) const { return fetch(index); }
  void store(std::int64_t index, const Value& value) const;
  Scalar element(std::int64_t index) const;  // The element itself, created if need be.
  bool exists(std::int64_t index) const;
  Value remove(std::int64_t index) const;  // Perl's `delete`.

  void push(const List& values) const;
  void unshift(const List& values) const;
  Value pop() const;
  Value shift() const;
  void reserve(std::size_t size) const;
  void resize(std::size_t size) const;
  void clear() const;

  Cursor<Value> begin() const { return Cursor<Value>(reference().elements()); }
  std::default_sentinel_t end() const { return {}; }

 private:
  friend class Value;
  using Variable::Variable;
};

class Hash : public Variable {
 public:
  std::size_t size() const;
  bool empty() const { return size() == 0; }
  Value fetch(const Value& key) const;
  Value operator[](const Value& key) const { return fetch(key); }
  void store(const Value& key, const Value& value) const;
  Scalar element(const Value& key) const;
  bool exists(const Value& key) const;
  Value remove(const Value& key) const;
  void clear() const;

  Cursor<std::pair<Value, Value>> begin() const;  // Keys and their values.
  std::default_sentinel_t end() const { return {}; }

 private:
  friend class Value;
  using Variable::Variable;
};

}  // namespace skein::api
