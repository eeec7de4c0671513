// Outside of a team, the code says where it is with an `Op::resume` before each directive.
#pragma once

#include "runtime/engine/decoder.h"
#include "runtime/races/steps.h"

namespace tbda::races {

/// An activation of the function with this number.
struct Place {
  std::uint32_t function = abi::none;
  abi::Word token = 0;

  /// Of an `Op::enter` or `Op::resume`.
  static Place of(const engine::Event& event, const abi::Word* record) {
    return {abi::index_of(event.head(record)), event.operand(record, 0)};
  }
};

class Announcements {
 public:
  explicit Announcements(engine::Decoder& decoder) : decoder_(decoder) {}

  /// Takes the records between the steps that lie outside of a team.
  void follow(Records plain) {
    if (plain.empty()) return;
    const Records last = plain.subspan(start_of_record(plain, plain.size() - 1));
    for_each_event(decoder_, last, [&](const engine::Event& event, const abi::Word* record) {
      if (event.op == abi::Op::resume) place_ = Place::of(event, record);
    });
  }

  /// That of the step which comes next.
  Place place() const { return place_; }

 private:
  engine::Decoder& decoder_;
  Place place_;
};

}  // namespace tbda::races
