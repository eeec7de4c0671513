#include "analyzer/recording/ranks.h"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <optional>

#include "runtime/format/file.h"

namespace tbda::recording {
namespace {

struct Launcher {
  const char* rank;
  const char* size;
};

// Open MPI, MPICH and its kin, MVAPICH, and Slurm's srun.
constexpr std::array<Launcher, 4> launchers{{{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                             {"PMI_RANK", "PMI_SIZE"},
                                             {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
                                             {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}};

// PMIx and Cray's PALS do not tell the size of the job.
constexpr std::array lone_ranks{"PMIX_RANK", "PALS_RANKID"};

std::optional<long> rank_among_several() {
  bool is_alone = false;
  for (const Launcher& launcher : launchers) {
    const char* rank = std::getenv(launcher.rank);
    const char* size = std::getenv(launcher.size);
    if (rank == nullptr || size == nullptr) continue;
    if (std::atol(size) > 1) return std::atol(rank);
    is_alone = true;
  }
  for (const char* name : lone_ranks) {
    const char* rank = std::getenv(name);
    if (rank != nullptr && (!is_alone || std::atol(rank) > 0)) return std::atol(rank);
  }
  return std::nullopt;
}

}  // namespace

std::string named_for_rank(const std::string& path) {
  const std::optional<long> rank = rank_among_several();
  if (!rank || format::is_stream(path)) return path;
  std::filesystem::path named = path;
  return named.replace_extension("rank" + std::to_string(*rank) + named.extension().string());
}

}  // namespace tbda::recording
