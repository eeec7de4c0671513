# A loop that is called parallel gives the same result in any order. FIRST_SEED and SEEDS run more.

test_parallel_verdicts_hold_in_reverse_and_shuffled_order() {
  local first=${FIRST_SEED:-0}
  python3 "$TESTSUITE/generator/reorder.py" $(seq "$first" $((first + ${SEEDS:-4} - 1))) >counts
  expect_json '.parallel > 100 and .skipped < .parallel / 10' counts
  expect_json '[.private, .lastprivate, ."conditional-lastprivate", .reduction] | min > 5' counts
}
