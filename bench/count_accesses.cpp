// Prints how many accesses to memory the profile in the first argument has counted.
#include <iostream>

#include "runtime/format/file.h"

int main(int /*argc*/, char** argv) {
  const tbda::format::Profile profile = tbda::format::read_profile(argv[1]);
  for (const std::string& gap : profile.gaps) std::cerr << "partial profile: " << gap << '\n';
  std::uint64_t accesses = 0;
  for (const tbda::format::Site& site : profile.sites) {
    const auto& function = profile.functions[profile.contexts[site.context].function];
    if (function.references[site.reference].storage == tbda::format::Storage::memory) {
      accesses += site.executions;
    }
  }
  std::cout << accesses << '\n';
  return profile.gaps.empty() ? 0 : 1;
}
