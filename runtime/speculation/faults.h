// Stale data may lead a chunk to a wild address or a division by zero.
#pragma once

#include <csignal>

namespace tbda::speculation {

/// While one exists, a fault in a chunk's body abandons the chunk. Any other signal goes where the
/// program wants it. There is one at a time.
class FaultHandlers {
 public:
  FaultHandlers();
  FaultHandlers(const FaultHandlers&) = delete;
  FaultHandlers& operator=(const FaultHandlers&) = delete;
  ~FaultHandlers();
};

/// A fault whose signal the thread blocks would kill the process.
class FaultsUnblocked {
 public:
  FaultsUnblocked();
  FaultsUnblocked(const FaultsUnblocked&) = delete;
  FaultsUnblocked& operator=(const FaultsUnblocked&) = delete;
  ~FaultsUnblocked();

 private:
  sigset_t before_{};
};

}  // namespace tbda::speculation
