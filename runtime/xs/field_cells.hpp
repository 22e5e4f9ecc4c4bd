// Modules assign to SvFLAGS, SvPVX and SvLEN, which are worked out here, not stored. So C is given the address of a
// copy, and a change to that is carried out at its next call of the API. A scalar is looked at again only if its cell
// has changed, and so still exists.
#pragma once

#include "runtime/xs/types.hpp"

namespace skein::xs {

class FieldCells {
 public:
  using Store = void (*)(SV* sv, UV old_value, UV new_value);

  void* open(SV* sv, UV value, Store store) {
    Cell& cell = cells_[opened_++ % cells_.size()] = {sv, store, value, value};
    return &cell.value;
  }
  void store_changes() {
    for (Cell& cell : std::span(cells_).first(std::min(opened_, cells_.size())))
      if (cell.value != cell.given) [[unlikely]]
        cell.store(cell.sv, std::exchange(cell.given, cell.value), cell.value);
  }
  bool are_in_use() const { return opened_ > 0; }

 private:
  struct Cell {
    SV* sv;
    Store store;
    UV given, value;
  };

  std::size_t opened_ = 0;
  std::array<Cell, 4> cells_;  // Enough for one expression.
};

}  // namespace skein::xs
