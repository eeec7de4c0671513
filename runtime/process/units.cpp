#include "runtime/process/units.h"

#include <algorithm>
#include <atomic>
#include <string>

namespace tbda::process {
namespace {

/// A link in a list that is whole at every moment, and so also after a fork.
struct Registration {
  std::string notes;  // a copy, since a library may be unloaded
  std::vector<std::uint32_t> numbers;
  const Registration* earlier;
};

constinit std::atomic<const Registration*> latest = nullptr;

}  // namespace

Units::Units() {
  for (const std::string_view notes : all_notes()) catalog_.add(notes);
}

const std::uint32_t* Units::add(std::string_view notes) {
  const std::lock_guard lock(mutex_);
  for (const Registration* known = latest; known != nullptr; known = known->earlier) {
    if (known->notes == notes) return known->numbers.data();
  }
  latest = new Registration{std::string(notes), catalog_.add(notes), latest};
  return latest.load()->numbers.data();
}

const format::Function* Units::find(std::uint32_t number) const {
  const std::lock_guard lock(mutex_);
  return catalog_.find(number);
}

std::vector<std::string_view> Units::all_notes() {
  std::vector<std::string_view> notes;
  for (const Registration* unit = latest; unit != nullptr; unit = unit->earlier) {
    notes.emplace_back(unit->notes);
  }
  std::reverse(notes.begin(), notes.end());
  return notes;
}

}  // namespace tbda::process
