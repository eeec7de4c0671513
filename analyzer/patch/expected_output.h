// What the serial program prints, to hold a parallel one against.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analyzer/patch/printed_numbers.h"

namespace tbda::parallelize {

bool holds_any(std::string_view text, const std::vector<std::string>& parts);

/// Lines are picked by a text that they hold.
struct LineChoice {
  std::vector<std::string> chosen;  // all lines, if empty
  std::vector<std::string> ignored;

  bool admits(std::string_view line) const;
};

class ExpectedOutput {
 public:
  /// From two serial runs. Nothing if they differ in their number of words.
  static std::optional<ExpectedOutput> of_runs(std::string_view first, std::string_view second,
                                               const LineChoice& lines);

  /// Words in which this serial run differs, such as times, are no longer compared. Returns false,
  /// and changes nothing, if it has another number of words.
  bool leave_out_what_varies(std::string_view output);

  /// Nor is a 1 for which the unpatched program, on more threads, prints their number. Other words
  /// still are, since its own threads may change its results.
  void leave_out_thread_counts(std::string_view output, std::uint32_t threads);

  /// From serial runs that round up and down.
  void measure_noise(std::string_view up, std::string_view down);

  std::size_t compared_words() const;
  std::vector<std::string> varying_lines() const;  // quoted
  std::size_t noisy_words() const;
  bool has_line_with(std::string_view text) const { return text_->find(text) != text_->npos; }

  /// The first difference in words, with its line, or nothing.
  std::string difference(std::string_view output, const Tolerance& tolerance) const;

 private:
  struct Word {
    std::string_view text;
    bool varies = false;
    double noise = 0;
  };

  ExpectedOutput(std::string_view output, LineChoice lines);

  std::vector<std::string_view> words_of(std::string_view output) const;

  LineChoice lines_;
  std::shared_ptr<const std::string> text_;  // stays in place for the words
  std::vector<Word> words_;
};

}  // namespace tbda::parallelize
