# Bad files of 20 GB, which are sparse. Whoever reads much of one runs out of memory.

# padded FILE BYTES: `huge` has so many of its bytes, and then zeros.
padded() {
  head -c "$2" "$1" >huge
  truncate -s 20G huge
  trap 'rm huge' EXIT
}

in_little_memory() { (ulimit -v 500000 && tbda "$@"); }

test_padded_profile() {
  profile "$PROGRAMS/chain.c"
  for bytes in 1G 100 12 0; do
    padded app.tbda $bytes
    for command in report compare limit scops census parallelize 'query /' 'diff app.tbda' 'merge -o out'; do
      expect_error 'huge is (damaged|not a TBDA profile)' in_little_memory $command huge
    done
  done
}

test_profile_of_endless_empty_blocks() {
  printf 'TBDAPROF\1\0\0\0\x28\xb5\x2f\xfd' >start
  padded start 1G
  expect_error 'huge is damaged' in_little_memory report huge
}

test_padded_trace_is_refused_by_its_end() {
  tbda cc gcc "$PROGRAMS/chain.c" -o app
  tbda run --trace app.trace ./app
  padded app.trace 1G
  expect_error 'huge is .*damaged at its end' in_little_memory analyze huge -o out
  expect_error 'huge is .*damaged at its end' in_little_memory limit huge
}

test_chunk_of_impossible_size() {
  printf 'TBDATRAC\1\0\0\0\3\0\0\0\0\0\0\0\xff\xff\xff\xff' >start
  padded start 1G
  expect_error 'is damaged' in_little_memory analyze <(cat huge || true) -o out
}

test_padded_program() {
  padded /bin/true 64
  expect_error '^tbda: huge ' in_little_memory census huge
}

test_source_that_has_become_huge() {
  echo 'int a[9]; int main(void) { for (int i = 1; i < 9; i++) a[i] = a[i - 1]; }' >app.c
  profile app.c
  padded app.c 1G
  ln -sf huge app.c
  expect_status 0 in_little_memory report app.tbda
  expect_match 'has changed since the build' stderr
}
