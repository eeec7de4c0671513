# The models of library functions, against the bytes that the real ones touch.

FOOTPRINTS=$PROGRAMS/footprints

# expect_true_models CASES SIZE COMPILER FLAGS...: for cases that work on so many bytes.
expect_true_models() {
  local cases=$FOOTPRINTS/$1 size=$2 compiler=$3 flags=("${@:4}" "-DMEMORY_SIZE=$2")
  # Line N + 2 writes byte N.
  {
    echo 'void probe(unsigned char *memory, const unsigned char *values) {'
    for ((byte = 0; byte < size; byte++)); do echo "memory[$byte] = values[$byte];"; done
    echo '}'
  } >probe.c
  tbda cc gcc -c probe.c
  gcc -O1 -c "-DMEMORY_SIZE=$size" "$FOOTPRINTS/judge.c"
  tbda cc "$compiler" "${flags[@]}" "$cases" probe.o judge.o -lm -o app
  tbda run -o app.tbda -- ./app
  tbda report --format=json app.tbda -o report.json
  jq -r '.edges[] | select(.source.function == "probe" and .sink.function != "probe")
    | "\((.sink.context[0] // .sink).line) \(.kind) \(.source.line - 2)"' report.json >models

  echo 'void probe(void) {}' | gcc -x c -c - -o no_probe.o
  "$compiler" "${flags[@]}" "$cases" no_probe.o judge.o -lm -o plain
  expect_status 0 ./plain models
  expect_equal "$(<stdout)" "$(grep -c '^ *CASE' "$cases") cases, 0 faults"
}

test_c_library() { expect_true_models libc.c 320 gcc -fno-builtin -w; }

test_fortran_library() { expect_true_models libgfortran.F90 640 gfortran; }

test_trees_of_the_cxx_library() {
  g++ -std=c++20 -I"$TESTSUITE/.." "$FOOTPRINTS/trees.cpp" \
    "$TESTSUITE/../runtime/process/cxx_objects.cpp" -o trees
  expect_equal "$(./trees)" "0 faults"
}
