# Files that earlier versions wrote can still be read.

expect_sample() {
  expect_report '[.loops[] | [.line, .iterations]] == [[7, 102], [13, 3], [14, 51]]
    and [.edges[] | select(.kind == "flow" and .sink.line == 14).distances]
      == [[{vector: [0, 3], count: 42}]]' "$1"
}

test_profile_of_version_1() { expect_sample "$TESTSUITE/fixtures/v1.tbda"; }

test_trace_of_version_1() {
  tbda analyze "$TESTSUITE/fixtures/v1.trace" -o app.tbda
  expect_sample app.tbda
}
