#include "runtime/engine/routes.h"

#include <memory>

namespace tbda::engine {

Route& RouteTable::free_slot(Word key) const {
  std::uint32_t index = home(key);
  while (slots_[index].key != Route::unused) index = (index + 1) & mask_;
  return slots_[index];
}

void Routes::clear() {
  for (RouteTable* table : tables_) {
    pool_.release(table->slots_, table->slots().size_bytes());
    *table = {};
  }
  tables_.clear();
}

void Routes::forget_marks() {
  for (const RouteTable* table : tables_) {
    for (Route& route : table->slots()) route.marked = {};
  }
}

Route& Routes::add(RouteTable& table, Word key) {
  const std::span<Route> old = table.slots();
  if (2 * (table.used_ + 1) > old.size()) {
    table.slots_ = static_cast<Route*>(pool_.allocate(2 * old.size_bytes()));
    table.mask_ = 2 * old.size() - 1;
    std::ranges::uninitialized_fill(table.slots(), Route{});
    for (const Route& route : old) {
      if (route.key != Route::unused) table.free_slot(route.key) = route;
    }
    table.used_ == 0 ? tables_.push_back(&table) : pool_.release(old.data(), old.size_bytes());
  }
  ++table.used_;
  return table.free_slot(key) = {key};
}

}  // namespace tbda::engine
