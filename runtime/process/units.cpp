#include "runtime/process/units.h"

#include <algorithm>
#include <atomic>
#include <string>

#include "runtime/format/validate.h"
#include "runtime/openmp/records.h"

namespace tbda::process {
namespace {

/// A link in a list that is whole at every moment, and so also after a fork.
struct Registration {
  std::string notes;  // copies, since a library may be unloaded
  std::string encoded_scripts;
  std::vector<format::Script> scripts;
  std::uint32_t first_script;
  const Registration* earlier;
};

constinit std::atomic<const Registration*> latest = nullptr;

/// A unit counts its functions from 0, and a stream those of the whole process.
void renumber_functions(format::Script& script, const std::vector<std::uint32_t>& numbers) {
  for (std::size_t at = 0; at < script.size(); at += abi::record_size(script[at].constant)) {
    abi::Word& head = script[at].constant;
    const abi::Op op = abi::op_of(head);
    format::require(abi::record_size(head) > 0, "script");
    if (op == abi::Op::enter || op == abi::Op::resume)
      head = abi::head(op, numbers.at(abi::index_of(head)));
  }
}

}  // namespace

Units::Units() {
  for (const std::string_view notes : all_notes()) catalog_.add(notes);
}

std::uint32_t Units::add(std::string_view notes, std::string_view scripts) {
  const std::lock_guard lock(mutex_);
  for (const Registration* known = latest; known != nullptr; known = known->earlier) {
    if (known->notes == notes && known->encoded_scripts == scripts) return known->first_script;
  }
  std::vector<format::Script> decoded = format::decode_scripts(scripts);
  const std::vector<std::uint32_t> numbers = catalog_.add(notes);
  for (const std::uint32_t number : numbers) {
    if (std::ranges::any_of(catalog_.find(number)->directives, &format::Directive::has_records))
      openmp::has_records = true;
  }
  for (format::Script& script : decoded) renumber_functions(script, numbers);
  const Registration* earlier = latest;
  const std::uint32_t first =
      earlier != nullptr ? earlier->first_script + earlier->scripts.size() : 1;
  latest = new Registration{std::string(notes), std::string(scripts), std::move(decoded), first,
                            earlier};
  return first;
}

const format::Script* Units::find_script(std::uint32_t number) {
  const Registration* unit = latest;
  while (unit != nullptr && unit->first_script > number) unit = unit->earlier;
  if (unit == nullptr || number - unit->first_script >= unit->scripts.size()) return nullptr;
  return &unit->scripts[number - unit->first_script];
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
