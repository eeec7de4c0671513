#pragma once

#include <cstddef>

namespace harness {

constexpr int most_threads = 8;

enum Access { plain_read, plain_write, atomic_read, atomic_write };

// Whose accesses follow: a member of the team, or nobody's.
constexpr int unwatched = -1;
void watch_accesses_as(int thread);
// At a barrier, which orders all accesses so far before all later ones.
void forget_accesses();
// At the end of a thread's turn: fails if it changed what another thread had written.
void check_rewrites();
// Between these, the calling thread's accesses count as atomic.
void enter_lock();
void leave_lock();

// Fails at a race, or if the stack has grown too far.
void note_access(const volatile void* address, std::size_t size, Access access);

}  // namespace harness
