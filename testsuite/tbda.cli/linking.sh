# The runtime in programs that are put together in different ways.

test_runtime_exports_only_hooks_and_interceptors() {
  local folder wrapped
  folder=$(dirname "$(command -v tbda)")/../lib
  wrapped=$(grep -oP -- '--wrap=\K\w+' "$folder/tbda/link.specs" | sort)
  expect_equal "$(nm -Dj --defined-only "$folder/libtbda.so" | grep -v ^__tbda_ | sort)" "$wrapped"
  expect_equal "$(objdump -p "$folder/libtbda.so" | awk '/NEEDED/ && !/ld-/ { print $2 }')" libc.so.6
}

test_library_in_a_plain_program_with_its_constructor_and_destructor() {
  tbda cc gcc -O2 -fPIC -shared -Wl,-z,defs "$PROGRAMS/library.c" -o library.so
  gcc "$PROGRAMS/client.c" ./library.so -o app
  tbda run ./app
  expect_chain 3
}

test_static_archive_and_partial_link() {
  tbda cc gcc -r "$PROGRAMS/library.c" -o library.o
  ar rcs library.a library.o
  for linking in -no-pie -static; do
    profile "$linking" "$PROGRAMS/client.c" library.a
    expect_chain 3
  done
}

test_static_position_independent_program() {
  need_plain_build -static-pie
  tbda cc gcc -r "$PROGRAMS/library.c" -o library.o
  ar rcs library.a library.o
  profile -static-pie "$PROGRAMS/client.c" library.a
  expect_chain 3
  echo "print '(i0)', 3; end" >app.f90
  tbda cc gfortran -static-pie app.f90 -o app
  expect_equal "$(tbda run ./app)" 3
}

test_library_loaded_and_unloaded_by_a_plain_host() {
  tbda cc gcc -fPIC -shared "$PROGRAMS/library.c" -o library.so
  gcc "$PROGRAMS/host.c" -o app
  tbda run ./app
  expect_chain 6
  expect_report '.loops | length == 1'
}

test_plain_gcc_after_tbda_env() {
  eval "$(tbda env)"
  for linking in -pie -static; do
    gcc -w "$linking" -fplugin=tbda.so "$PROGRAMS/endings.c" -ltbda -o app
    tbda run ./app atexit
    expect_chain 2
  done
}

test_allocations_of_uninstrumented_code() {
  gcc -c "$PROGRAMS/allocators.c"
  for linking in -pie -static; do
    profile "$linking" "$PROGRAMS/allocations.c" allocators.o
    # In each of the seven ways, the pointer and the element flow on nine times.
    expect_report 'carried("reuse"; "output") == 0 and carried("move"; "flow") == 2 * 7 * 9'
  done
}

test_runtime_leaves_the_programs_own_allocator_alone() {
  expect_equal "$(profile -fno-builtin "$PROGRAMS/own_libc.c")" 0
  expect_chain 1000
}

test_static_cxx_shares_no_code_of_its_library_with_the_runtime() {
  cat >app.cpp <<'C'
#include <iostream>
int main() { for (int i = 0; i < 3; i++) std::cout << std::string(20, 'x'); }
C
  tbda cc g++ -O2 -static app.cpp -o app
  tbda run ./app
  expect_report 'loop_in("main").iterations == 3'
}

test_static_cxx_keeps_its_own_exceptions() {
  echo 'int main() { for (int i = 0; i < 9; i++) try { throw i; } catch (int) {} }' >app.cpp
  tbda cc g++ -static app.cpp -o app
  tbda run ./app
  expect_report 'loop_in("main").iterations == 9'
  # The runtime's own exceptions work too, even after the program's destructors.
  prlimit --fsize=0 ./app 2>&1 | cat >output
  expect_match 'cannot write' output
}

test_beside_address_sanitizer() {
  profile -fsanitize=address "$PROGRAMS/chain.c" 2>stderr
  expect_empty stderr
  expect_chain 1
}

# libgfortran and libstdc++ use every function of pthreads once the program holds one.
test_static_libraries_that_look_for_threads() {
  printf '%s\n' 'integer a(9)' 'do i = 1, 9' 'a(i) = i' 'end do' 'call random_number(x)' \
    "open (7, status='scratch', asynchronous='yes')" "write (7, *, asynchronous='yes') a" 'close (7)' \
    "print '(i0)', a(3)" end >app.f90
  gfortran -c -fPIC app.f90 -o plain.o
  tbda cc gfortran -static app.f90 -o app
  expect_equal "$(tbda run ./app)" 3
  expect_report '(.partial | not) and .loops[0].iterations == 9'
  tbda cc --speculate gcc -O2 -c -Dmain=unused "$PROGRAMS/speculation/indirect.c"
  tbda cc --speculate gfortran -static plain.o indirect.o -o app
  expect_equal "$(./app)" 3
  eval "$(tbda env)"
  gfortran -static -fplugin=tbda.so app.f90 -ltbda -o app
  expect_equal "$(tbda run ./app)" 3
}

test_link_without_the_default_libraries() {
  profile -nodefaultlibs "$PROGRAMS/chain.c" -lc
  expect_chain 1
  profile -static -nodefaultlibs "$PROGRAMS/chain.c" -Wl,--start-group -lc -lgcc -lgcc_eh -Wl,--end-group
  expect_chain 1
}
