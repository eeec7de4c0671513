// lib/tbda/planner: reads a request, and prints its plan. The plugin runs it for each nest, since
// some builds of GCC contain an isl of their own.
#include <iostream>

#include "polyhedral/limbs.h"
#include "polyhedral/planner/planner.h"
#include "runtime/format/file.h"

int main() {
  using namespace tbda;
  polyhedral::pool_small_numbers();
  try {
    const format::nest::Request request =
        format::nest::decode_request(format::read_file("/dev/stdin"));
    std::cout << encode(polyhedral::planner::make_plan(request));
  } catch (const std::exception& error) {
    std::cout << encode(format::nest::Plan{std::string("the planner failed: ") + error.what()});
  }
}
