#include "analyzer/parallelize/common_blocks.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>

#include "analyzer/openmp/directive.h"
#include "runtime/format/file.h"

namespace tbda::parallelize {

void check_common_block(const std::string& name, const std::set<std::string>& changed) {
  static const std::set<std::string> suffixes{".f",   ".for", ".ftn", ".fpp", ".f77", ".f90",
                                              ".f95", ".f03", ".f08", ".h",   ".inc"};
  std::set<std::filesystem::path> known;
  std::set<std::filesystem::path> folders;
  for (const std::string& path : changed)
    folders.insert(known.insert(std::filesystem::canonical(path)).first->parent_path());
  for (const std::filesystem::path& folder : folders) {
    for (const std::filesystem::directory_entry& entry :
         std::filesystem::directory_iterator(folder)) {
      if (!entry.is_regular_file() || known.contains(canonical(entry.path())) ||
          !suffixes.contains(boost::to_lower_copy(entry.path().extension().string())))
        continue;
      std::string text = boost::to_lower_copy(format::text_of_file(entry.path()).value_or(""));
      std::erase_if(text, [](char c) { return c == ' ' || c == '\t'; });
      if (text.find("/" + name + "/") != std::string::npos)
        throw openmp::Declined("the COMMON block " + name + " would have to be threadprivate in " +
                               entry.path().filename().string() +
                               " too, which has no profiled procedure");
    }
  }
}

}  // namespace tbda::parallelize
