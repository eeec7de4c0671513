#pragma once

#include <stdexcept>
#include <string>

namespace tbda {

/// Bad usage or input. The message is for the user: it names the cause and, if any, the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// These two messages continue a sentence that starts with the name of a file.

class Truncated : public Error {
 public:
  Truncated() : Error("is truncated; copy or record it again") {}
};

class Damaged : public Error {
 public:
  explicit Damaged(const std::string& how)
      : Error("is damaged (" + how + "); copy or record it again") {}
};

}  // namespace tbda
