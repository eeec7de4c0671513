#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <random>

namespace tbda::generator {

/// Uses none of the standard distributions, whose results differ between libraries.
class Random {
 public:
  explicit Random(std::uint64_t seed) : bits_(seed) {}

  std::int64_t below(std::uint64_t limit) { return bits_() % limit; }
  std::int64_t between(std::int64_t low, std::int64_t high) { return low + below(high - low + 1); }
  bool percent(int chance) { return below(100) < chance; }

  template <class Choices>
  auto one_of(const Choices& choices) {
    return std::data(choices)[below(std::size(choices))];
  }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return one_of<std::initializer_list<T>>(choices);
  }

 private:
  std::mt19937_64 bits_;
};

}  // namespace tbda::generator
