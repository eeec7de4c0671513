// An array that grows through `realloc`. That moves the pages of a large block, where a vector
// would copy them and need both copies for a while.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <type_traits>

namespace tbda::engine {

/// Throws `std::bad_alloc` beyond `most` elements.
template <class T, std::size_t most>
class GrowingArray {
 public:
  static_assert(std::is_trivially_copyable_v<T>);

  GrowingArray() = default;
  GrowingArray(const GrowingArray&) = delete;
  GrowingArray& operator=(const GrowingArray&) = delete;
  ~GrowingArray() { std::free(elements_); }

  std::size_t size() const { return size_; }
  const T* data() const { return elements_; }
  T& operator[](std::size_t index) { return elements_[index]; }
  const T& operator[](std::size_t index) const { return elements_[index]; }

  void push_back(T element) {
    if (size_ == capacity_) [[unlikely]] {
      grow();
    }
    elements_[size_++] = element;
  }
  void truncate(std::size_t size) { size_ = size; }

 private:
  [[gnu::noinline]] void grow() {
    constexpr std::size_t least_growth = 1024;
    const std::size_t capacity = std::min(capacity_ + capacity_ / 4 + least_growth, most);
    void* grown = capacity > capacity_ ? std::realloc(elements_, capacity * sizeof(T)) : nullptr;
    if (grown == nullptr) throw std::bad_alloc();
    elements_ = static_cast<T*>(grown);
    capacity_ = capacity;
  }

  T* elements_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace tbda::engine
