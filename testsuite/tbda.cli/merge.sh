# Makes 1.tbda, 2.tbda and 3.tbda. Only the first has no flow from one iteration to another.
record() {
  cat >app.c <<'END'
#include <stdlib.h>
int a[200];
int main(int argc, char** argv) {
  int step = atoi(argv[1]) - 1;
  for (int i = 0; i < 100; i++) a[i + step] = a[i] + 1;
}
END
  tbda cc gcc app.c -o app
  for input in 1 2 3; do tbda run -o $input.tbda ./app $input; done
}

test_order_and_grouping_do_not_matter() {
  record
  tbda merge -o app.tbda 1.tbda 2.tbda 3.tbda
  expect_report 'loop_in("main").iterations == 300 and carried("main"; "flow") == 99 + 98'
  tbda merge 3.tbda 1.tbda -o other.tbda
  tbda merge -o other.tbda 2.tbda other.tbda
  cmp app.tbda other.tbda
  tbda run -o tree.tbda sh -c './app 1; ./app 2; ./app 3'
  cmp app.tbda tree.tbda
}

test_new_edges_are_counted() {
  record
  expect_status 0 tbda merge -o app.tbda --format=json 1.tbda 2.tbda 3.tbda
  expect_json '.edges == 2 and [.profiles[] | [.file, .edges, .new_edges]]
    == [["1.tbda", 1, 1], ["2.tbda", 1, 1], ["3.tbda", 1, 0]]' stdout
  expect_status 0 tbda merge -o app.tbda 1.tbda 2.tbda
  expect_match '^ +1 +1 +2 +2\.tbda$' stdout
  expect_match 'last profile still added 1 edge,' stdout
  expect_status 0 tbda merge -o app.tbda 2.tbda 3.tbda 3.tbda
  expect_match 'last 2 profiles added no edge' stdout
}

test_builds_at_other_levels_are_the_same_source() {
  record
  tbda cc gcc -O3 "$PWD/app.c" -o app
  tbda run ./app 2
  tbda merge -o app.tbda app.tbda 2.tbda
  expect_report '[.loops[].iterations] == [200]'
}

test_thousand_profiles_in_little_memory() {
  record
  prlimit --data=$((32 << 20)) --nofile=16 tbda merge -o app.tbda $(printf '2.tbda %.0s' {1..1000})
  expect_report 'carried("main"; "flow") == 99000'
}

test_edited_source_is_refused_by_name() {
  record
  sed -i 's/i < 100/i < 50/; 1i /* moved */' app.c
  tbda cc gcc app.c -o app
  tbda run ./app 1
  expect_error '1\.tbda and app\.tbda are .* different source: main in app\.c' \
    tbda merge --unrelated -o all.tbda 1.tbda 2.tbda app.tbda
  [[ ! -e all.tbda ]]
}

test_other_program_is_refused_unless_wanted() {
  record
  profile "$PROGRAMS/chain.c"
  expect_error '1\.tbda and app\.tbda are .*app\.c and .*chain\.[ch]; --unrelated' \
    tbda merge -o all.tbda 1.tbda app.tbda
  tbda merge --unrelated -o all.tbda 1.tbda app.tbda
  expect_chain 1 all.tbda
  tbda merge -o linked.tbda 1.tbda app.tbda all.tbda
  expect_chain 2 linked.tbda
}

test_bad_parts_are_named_and_the_output_is_kept() {
  record
  tbda run --trace app.trace ./app 1
  tbda analyze app.trace --pairs=all -o all.tbda
  head -c 100 1.tbda >short.tbda
  cp 3.tbda out.tbda
  expect_error 'all\.tbda relates other pairs' tbda merge -o out.tbda 1.tbda all.tbda
  expect_error 'short\.tbda is truncated' tbda merge -o out.tbda 1.tbda short.tbda
  expect_error 'app\.trace is a trace' tbda merge -o out.tbda app.trace
  expect_error 'cannot read absent' tbda merge -o out.tbda absent
  expect_error 'output is required' tbda merge 1.tbda 2.tbda
  cmp 3.tbda out.tbda
}
