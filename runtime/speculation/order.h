// The order of chunks. Each takes a ticket with its iterations, and commits when its turn has come.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

namespace tbda::speculation {

class Order {
 public:
  /// The first of the next `count` iterations, which is also the ticket.
  std::uint64_t claim(std::uint64_t count) {
    return claimed_.fetch_add(count, std::memory_order_relaxed);
  }

  bool is_turn_of(std::uint64_t ticket) const {
    return turn_.load(std::memory_order_acquire) == ticket;
  }
  bool is_closed() const { return is_turn_of(nobody); }

  /// False if the turn will never come.
  bool await(std::uint64_t ticket) const {
    constexpr int spins_before_yielding = 2000;
    for (int spins = 0; !is_turn_of(ticket);) {
      if (is_closed()) return false;
      if (spins < spins_before_yielding) {
        ++spins;
      } else {
        std::this_thread::yield();
      }
    }
    return true;
  }

  // For the chunk whose turn it is.
  void pass_to(std::uint64_t ticket) { turn_.store(ticket, std::memory_order_release); }
  void close() { pass_to(nobody); }

 private:
  static constexpr std::uint64_t nobody = UINT64_MAX;
  static constexpr std::size_t cache_line = 64;

  alignas(cache_line) std::atomic<std::uint64_t> claimed_ = 0;
  alignas(cache_line) std::atomic<std::uint64_t> turn_ = 0;
};

}  // namespace tbda::speculation
