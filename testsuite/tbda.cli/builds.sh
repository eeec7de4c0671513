# `tbda cc` in real builds.

test_flags() {
  local flags
  for flags in '-O2 -flto' '-O2 -flto=2 -static' '-ffunction-sections -fdata-sections -Wl,--gc-sections' \
    '-s' '-O2 -fPIC' '-O2 -D_FORTIFY_SOURCE=2 -fstack-protector-all' '-g -Wall -Wextra -Werror -pedantic' \
    '-x c++ -fvisibility=hidden' '--coverage' '-pipe -Wl,--as-needed'; do
    echo "$flags"
    profile $flags "$PROGRAMS/chain.c"
    expect_chain 1
  done
}

test_gold() {
  need_plain_build -fuse-ld=gold
  profile -fuse-ld=gold "$PROGRAMS/chain.c"
  expect_chain 1
}

test_stripped_program() {
  tbda cc gcc "$PROGRAMS/chain.c" -o app
  strip --strip-all app
  tbda run ./app
  expect_chain 1
}

test_commands_that_do_not_link_stay_as_they_are() {
  cp "$PROGRAMS"/chain.[ch] .
  for flags in --version -dumpversion '-E chain.c' '-MM chain.c' '-fsyntax-only chain.c'; do
    expect_status 0 tbda cc gcc $flags
    expect_empty stderr
    gcc $flags | cmp - stdout
  done
  expect_status 0 tbda cc gcc -v
  expect_status 1 tbda cc gcc
  expect_match 'no input files' stderr
}

test_precompiled_header_response_file_and_standard_input() {
  cp "$PROGRAMS"/chain.[ch] .
  tbda cc gcc -w chain.h
  echo '-static -Winvalid-pch -Werror chain.c' >flags
  profile @flags
  expect_chain 1
  profile -x c - <chain.c
  expect_chain 1
}

test_compiler_errors_pass_through() {
  echo 'int main(void) { return absent; }' >bad.c
  expect_status 1 tbda cc gcc bad.c
  expect_match "absent.* undeclared" stderr
  expect_error 'cannot run absent-gcc' tbda cc absent-gcc bad.c
  expect_error 'plugin for GCC' tbda cc clang bad.c
}

test_spaces_and_accents_in_every_path() {
  local folder="$PWD/l'été, 100%"
  mkdir -p "$folder/bin"
  cp "$(command -v tbda)" "$folder/bin"
  expect_error 'tbda\.so is missing' "$folder/bin/tbda" env
  cp -r "$(dirname "$(command -v tbda)")"/../{lib,include} "$PROGRAMS"/chain.[ch] "$folder"
  PATH=$folder/bin:$PATH
  tbda cc gcc -flto "$folder/chain.c" -o "$folder/my app"
  tbda run --trace "$folder/my trace" -o "$folder/my profile" "$folder/my app"
  expect_chain 1 "$folder/my profile"
  expect_report '.loops[0].file | endswith("été, 100%/chain.h")' "$folder/my profile"
  eval "$(tbda env)"
  expect_equal "${LIBRARY_PATH%%:*}" "$folder/lib"
}

test_parallel_make_with_two_files_of_one_name() {
  mkdir a b
  local body='static int x; static void f(int n) { for (int i = 0; i < n; i++) x++; }'
  echo "$body void a(void) { f(3); }" >a/util.c
  echo "$body void b(void) { f(5); }" >b/util.c
  echo 'void a(void), b(void); int main(void) { a(); b(); }' >app.c
  printf '%s\n' 'app: app.o a/util.o b/util.o' '%/util.o: ; cd $* && $(CC) -c util.c' >Makefile
  MAKEFLAGS= make -j3 CC='tbda cc gcc'
  tbda run ./app
  expect_report '[.loops[].iterations] == [3, 5]'
}

test_ccache_returns_instrumented_objects() {
  export CCACHE_DIR=$PWD/cache
  unset CCACHE_DISABLE  # which DejaGnu sets
  ccache gcc -c "$PROGRAMS/chain.c"
  tbda cc ccache gcc -c "$PROGRAMS/chain.c"
  rm chain.o
  tbda cc ccache gcc -c "$PROGRAMS/chain.c"
  expect_equal "$(ccache --print-stats | awk '/_cache_hit/ { hits += $2 } END { print hits }')" 1
  profile chain.o
  expect_chain 1
}

test_autoconf() {
  cp "$PROGRAMS"/chain.[ch] .
  printf '%s\n' 'AC_INIT([app], [1])' AC_PROG_CC 'AC_CHECK_FUNCS([strdup absent_function])' \
    'AC_RUN_IFELSE([AC_LANG_PROGRAM([], [])], [], [AC_MSG_ERROR([cannot run])])' \
    'AC_CONFIG_FILES([Makefile])' AC_OUTPUT >configure.ac
  echo 'app: ; @CC@ @CFLAGS@ chain.c -o app # @DEFS@' >Makefile.in
  autoconf
  ./configure CC='tbda cc gcc'
  expect_match HAVE_STRDUP Makefile
  expect_no_match HAVE_ABSENT Makefile
  MAKEFLAGS= make
  tbda run ./app
  expect_chain 1
  expect_equal "$(echo *.tbda)" app.tbda
}

test_cmake() {
  printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(app C)' \
    "add_library(library SHARED \"$PROGRAMS/library.c\")" "add_executable(app \"$PROGRAMS/client.c\")" \
    'target_link_libraries(app library)' >CMakeLists.txt
  CC='tbda cc gcc' cmake -B compiler
  cmake -B launcher -DCMAKE_C_{COMPILER,LINKER}_LAUNCHER='tbda;cc'
  for folder in compiler launcher; do
    MAKEFLAGS= cmake --build $folder
    tbda run $folder/app
    expect_chain 3
  done
}

test_narrow_targets_are_refused() {
  echo 'int a[9]; int main(void) { for (int i = 0; i < 9; i++) a[i] = i; }' >app.c
  printf '%s\n' 'do i = 1, 9' 'end do' end >app.f90
  for target in -m32 -mx32 -m16; do
    gcc $target -c app.c -o plain.o
    for command in 'gcc -c app.c' 'g++ -c app.c' 'gfortran -c app.f90' 'gcc plain.o'; do
      expect_status 1 tbda cc $command $target
      expect_match 'TBDA works only with 64-bit programs' stderr
    done
  done
  profile -m32 -m64 app.c
  expect_report '.loops[0].iterations == 9'
}

test_plugin_arguments_in_response_files() {
  cp "$PROGRAMS"/chain.[ch] .
  echo '-O2 @inner' >outer
  echo '-fplugin-arg-tbda-per-access' >inner
  profile @outer chain.c
  expect_chain 1

  cp app.tbda "l'été 1.tbda"
  echo "\"-fplugin-arg-tbda-use=l'été 1.tbda\"" >inner
  tbda cc gcc @outer chain.c -o fed
  ldd fed >libraries
  expect_no_match libtbda libraries

  echo -fplugin-arg-tbda-speculate >inner
  tbda cc gcc @outer "$PROGRAMS/speculation/indirect.c" -o speculative
  nm speculative >symbols
  expect_match GOMP_parallel symbols

  ln -s "$(dirname "$(command -v tbda)")/../lib/tbda.so" .
  echo -fplugin=./tbda.so >inner
  profile -fplugin-arg-tbda-per-access @outer chain.c
  expect_chain 1
}

test_one_word_drivers() {
  cp "$PROGRAMS"/chain.[ch] .
  for compiler in tbda-gcc tbda-g++; do
    "$(which $compiler)" chain.c -o 'my app'
    tbda run -o app.tbda './my app'
    expect_chain 1
  done

  # Under the compiler's own name, a driver must not find itself.
  printf '%s\n' 'do i = 1, 9' 'print *, i' 'end do' end >app.f90
  ln -s "$(which tbda-gfortran)" gfortran
  PATH=$PWD:$PATH gfortran app.f90 -o app
  tbda run ./app
  expect_report '.loops[0].iterations == 9'
}

test_cmake_with_a_driver_and_link_time_optimisation() {
  printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(app C)' \
    "add_library(library \"$PROGRAMS/library.c\")" "add_executable(app \"$PROGRAMS/client.c\")" \
    'target_link_libraries(app library)' >CMakeLists.txt
  cmake -B build -DCMAKE_C_COMPILER=tbda-gcc -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON
  MAKEFLAGS= cmake --build build
  tbda run build/app
  expect_chain 3
}
