#include "runtime/format/validate.h"

namespace tbda::format {

void validate_model(const Function& function) {
  require(function.model.regions.size() <= function.loops.size(), "model");
}

}  // namespace tbda::format
