// What the serial program prints, to hold a parallel one against.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tbda::parallelize {

class ExpectedOutput {
 public:
  /// From two serial runs. Words in which they differ, such as times, are not compared, nor are
  /// lines that hold one of `ignored`. Nothing if they differ in their number of words.
  static std::optional<ExpectedOutput> of_runs(std::string_view first, std::string_view second,
                                               const std::vector<std::string>& ignored);

  std::size_t compared_words() const;
  std::size_t varying_words() const { return words_.size() - compared_words(); }

  /// The first difference in words, or nothing. With a tolerance, numbers with a point or an
  /// exponent may differ by that share, or by one in their last digit.
  std::string difference(std::string_view output, double tolerance) const;

 private:
  ExpectedOutput(std::string_view output, std::vector<std::string> ignored)
      : ignored_(std::move(ignored)), words_(words_of(output)) {}

  std::vector<std::string> words_of(std::string_view output) const;

  std::vector<std::string> ignored_;
  std::vector<std::string> words_;  // empty where they vary
};

}  // namespace tbda::parallelize
