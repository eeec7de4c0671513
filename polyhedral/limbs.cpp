#include "polyhedral/limbs.h"

#include <gmp.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <utility>

namespace tbda::polyhedral {
namespace {

union Cell {
  Cell* next;  // while it is free
  std::array<mp_limb_t, 2> limbs;
};

Cell* free_cells = nullptr;

void* take_limbs(std::size_t bytes) {
  static std::deque<Cell> cells;
  if (bytes <= sizeof(Cell))
    return free_cells != nullptr ? std::exchange(free_cells, free_cells->next)
                                 : &cells.emplace_back();
  void* large = std::malloc(bytes);
  if (large == nullptr) std::abort();  // as GMP does
  return large;
}

void give_back_limbs(void* limbs, std::size_t bytes) {
  if (bytes > sizeof(Cell)) return std::free(limbs);
  static_cast<Cell*>(limbs)->next = std::exchange(free_cells, static_cast<Cell*>(limbs));
}

void* resize_limbs(void* limbs, std::size_t bytes, std::size_t wanted) {
  if (std::max(bytes, wanted) <= sizeof(Cell)) return limbs;
  void* moved = std::memcpy(take_limbs(wanted), limbs, std::min(bytes, wanted));
  give_back_limbs(limbs, bytes);
  return moved;
}

}  // namespace

void pool_small_numbers() { mp_set_memory_functions(take_limbs, resize_limbs, give_back_limbs); }

}  // namespace tbda::polyhedral
