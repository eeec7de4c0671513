# The analysis may run on a thread of its own, which neither the result nor the program shows.

test_one_core_gives_the_same_report() {
  cat >app.cpp <<'END'
#include <memory>
int main() {
  const auto shared = std::make_shared<int>(0);
  for (int i = 0; i < 50000; i++) *std::shared_ptr<int>(shared) += i % 2;
}
END
  tbda cc g++ -O2 app.cpp -o app
  for setting in 0 1; do
    TBDA_SECOND_CORE=$setting tbda run -o app.tbda -- ./app
    tbda report --format=json app.tbda -o $setting.json
  done
  cmp 0.json 1.json
  expect_report 'carried("main"; "flow") >= 49999'
}

test_unshare_finds_a_single_thread() {
  cat >app.c <<END
#define _GNU_SOURCE
#include <sched.h>
#include "$PROGRAMS/chain.h"
int main(void) {
  chain();
  int refused = unshare(CLONE_THREAD);
  chain();
  return refused;
}
END
  gcc app.c -o plain
  ./plain || skip 'this machine forbids unshare'
  profile app.c
  expect_chain 2
}
