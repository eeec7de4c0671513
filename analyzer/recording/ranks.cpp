#include "analyzer/recording/ranks.h"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <optional>

namespace tbda::recording {
namespace {

struct Launcher {
  const char* rank;
  const char* size;
};

// Open MPI, MPICH and its kin, and Slurm's srun.
constexpr std::array<Launcher, 3> launchers{{{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                             {"PMI_RANK", "PMI_SIZE"},
                                             {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}};

std::optional<long> rank_among_several() {
  for (const Launcher& launcher : launchers) {
    const char* rank = std::getenv(launcher.rank);
    const char* size = std::getenv(launcher.size);
    if (rank != nullptr && size != nullptr && std::atol(size) > 1) return std::atol(rank);
  }
  return std::nullopt;
}

bool holds_number(const std::string& text, long number) {
  constexpr const char* digits = "0123456789";
  for (std::size_t at = text.find_first_of(digits); at != std::string::npos;
       at = text.find_first_of(digits, text.find_first_not_of(digits, at))) {
    if (std::strtol(&text[at], nullptr, 10) == number) return true;
  }
  return false;
}

}  // namespace

std::string named_for_rank(const std::string& path) {
  const std::optional<long> rank = rank_among_several();
  std::filesystem::path named = path;
  std::error_code missing;
  if (!rank || holds_number(named.filename(), *rank) || is_other(named, missing)) return path;
  return named.replace_extension("rank" + std::to_string(*rank) + named.extension().string());
}

}  // namespace tbda::recording
