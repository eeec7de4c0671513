// What the serial program writes to files, to hold a parallel one against.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/parallelize/expected_output.h"
#include "analyzer/parallelize/written_files.h"

namespace tbda::parallelize {

class ExpectedFiles {
 public:
  ExpectedFiles() = default;

  /// The files that two serial runs in a row both wrote. Text is compared as `ExpectedOutput` does,
  /// and other files in the bytes on which the runs agree. Of a log, the part that a run adds
  /// counts.
  ExpectedFiles(const WrittenFiles& first, const WrittenFiles& second,
                const std::vector<std::string>& ignored);

  std::vector<std::string> compared() const;

  /// Those that are not, since the two runs disagree on their name or length.
  const std::vector<std::string>& varying() const { return varying_; }

  FileStamps stamps() const;

  /// Returns whether it has.
  bool drop_unless_equal(const std::string& path, const WrittenFiles& written);

  /// The first difference in words, or nothing.
  std::string difference(const WrittenFiles& written, double tolerance) const;

 private:
  struct File {
    bool is_appended_to = false;
    std::optional<ExpectedOutput> text = {};
    std::string first = {};  // unless it is text
    std::string second = {};

    std::string difference(std::string_view bytes, double tolerance) const;
  };

  std::map<std::string, File> files_;
  std::vector<std::string> varying_;
};

}  // namespace tbda::parallelize
