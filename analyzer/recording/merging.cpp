#include "analyzer/recording/merging.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <map>
#include <set>
#include <utility>

#include "analyzer/core/progress.h"
#include "runtime/format/file.h"
#include "runtime/format/merge.h"

namespace tbda::recording {
namespace {

using Identities = std::set<std::uint64_t>;

bool overlap(const Identities& few, const Identities& many) {
  return std::ranges::any_of(few, [&](std::uint64_t identity) { return many.contains(identity); });
}

const format::SourceFile& file_of(const format::Function& function) {
  return function.files[function.location.file];
}

/// Finds a function whose source differs between profiles. One program may hold several versions,
/// of a file that was compiled twice, so profiles differ only if they have none in common.
class Versions {
 public:
  void add(const std::string& path, const format::Profile& profile) {
    std::map<Key, Identities> own;
    for (const format::Function& function : profile.functions) {
      own[key_of(function)].insert(function.identity);
    }
    for (const format::Function& function : profile.functions) {
      const Identities& identities = own[key_of(function)];
      Known& known = known_.try_emplace(key_of(function), Known{path, identities}).first->second;
      // Which copy of a library's template a program holds is the linker's choice.
      if (file_of(function).is_system) continue;
      if (!overlap(identities, known.identities)) {
        throw Error(fmt::format(
            "{} and {} are profiles of different source: {} in {} differs; profile one build",
            known.first_profile, path, function.name, file_of(function).name));
      }
      known.identities.insert(identities.begin(), identities.end());
    }
  }

 private:
  using Key = std::pair<std::string, std::string>;

  struct Known {
    std::string first_profile;
    Identities identities;
  };

  static Key key_of(const format::Function& function) {
    return {file_of(function).path, function.symbols.front()};
  }

  std::map<Key, Known> known_;
};

/// Groups the profiles that share a function of the user's, directly or through other profiles.
class Kinship {
 public:
  void add(const std::string& path, const format::Profile& profile) {
    Family own{path};
    for (const format::Function& function : profile.functions) {
      if (file_of(function).is_system) continue;
      if (own.source.empty()) own.source = file_of(function).path;
      own.identities.insert(function.identity);
    }
    if (own.identities.empty()) return;
    Family* eldest = nullptr;
    families_.remove_if([&](Family& family) {
      if (!overlap(own.identities, family.identities)) return false;
      if (eldest == nullptr) eldest = &family;
      if (eldest != &family) eldest->identities.merge(family.identities);
      return eldest != &family;
    });
    eldest != nullptr ? eldest->identities.merge(own.identities) : families_.push_back(own);
  }

  void require_one_family() const {
    if (families_.size() < 2) return;
    const Family& a = families_.front();
    const Family& b = families_.back();
    throw Error(fmt::format(
        "{} and {} are profiles of different source, such as {} and {}; --unrelated joins them",
        a.first_profile, b.first_profile, a.source, b.source));
  }

 private:
  struct Family {
    std::string first_profile;
    std::string source = {};  // one of its files
    Identities identities = {};
  };

  std::list<Family> families_;
};

}  // namespace

Merged merge_profiles(const std::vector<std::string>& paths, bool allows_unrelated) {
  format::Merger merger;
  Versions versions;
  Kinship kinship;
  std::vector<Contribution> contributions;
  Progress progress("merging", paths.size());
  for (const std::string& path : paths) {
    const format::Profile profile = format::read_profile(path);
    versions.add(path, profile);
    kinship.add(path, profile);
    const std::size_t before = merger.edge_count();
    format::naming(path, [&] { merger.add(profile); });
    contributions.push_back({path, profile.edges.size(), merger.edge_count() - before});
    progress.advance();
  }
  if (!allows_unrelated) kinship.require_one_family();
  return {merger.result(), std::move(contributions)};
}

}  // namespace tbda::recording
