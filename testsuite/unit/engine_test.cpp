// The worked example of docs/engine.md.
#include "runtime/engine/engine.h"

#include <gtest/gtest.h>

#include "testsuite/generator/stream.h"

namespace tbda::engine {
namespace {

TEST(Engine, DumpsTheExampleOfTheManual) {
  using abi::head;
  using abi::Op;
  format::Function smear;
  smear.loops.resize(1);
  smear.references.resize(2);
  for (format::Reference& reference : smear.references) {
    reference.variable = "a";
    reference.size = sizeof(double);
    reference.place.location.line = 3;
    reference.place.loop = 0;
  }
  smear.references[1].is_write = true;
  const generator::Stream stream{{smear},
                                 {{head(Op::enter), 0, 0},
                                  {head(Op::loop_enter)},
                                  {head(Op::access, 0), 0x1000},
                                  {head(Op::access, 1), 0x1008},
                                  {head(Op::loop_next)},
                                  {head(Op::access, 0), 0x1008}}};
  Engine engine(stream.lookup(), {.tuning = {.checks_invariants = true}});
  engine.consume(stream.words());
  EXPECT_EQ(engine.dump(), R"(site 1 reads a at line 3, in context 1
site 2 writes a at line 3, in context 1
segment 2 at 1.0: an alias
segment 3 at 1.0: context 1 from iteration 0
open: context 1 from segment 3, in iteration 1 at 3.1
0x1000+8: read 1@3.0
0x1008+8: written 2@3.0 read 1@3.1
)");
}

}  // namespace
}  // namespace tbda::engine
