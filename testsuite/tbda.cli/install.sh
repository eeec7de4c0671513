# `make install` and `make deb`, and what they install. Nothing here writes outside its folder.

# The tree is built, and other tests are using it.
make_built() {
  MAKEFLAGS= make -s -C "$TESTSUITE/.." -o all BUILD="$(dirname "$(command -v tbda)")/.." "$@"
}

# The library is static, the program is not instrumented, and both use the plain signature.
profile_cmake_project() {
  local prefix=$1
  printf '%s\n' 'cmake_minimum_required(VERSION 3.15)' 'project(app C)' 'find_package(tbda 0.1 REQUIRED)' \
    "add_library(library \"$PROGRAMS/library.c\")" "add_executable(app \"$PROGRAMS/client.c\")" \
    'target_link_libraries(library m)' 'target_link_libraries(app library)' 'tbda_instrument(library)' \
    'add_custom_target(profile tbda::tbda run $<TARGET_FILE:app>)' >CMakeLists.txt
  cmake -B build -DCMAKE_PREFIX_PATH="$prefix"
  MAKEFLAGS= cmake --build build --target app profile
  expect_chain 3 build/app.tbda
  ldd build/app | grep -F "$prefix/lib/libtbda.so"
}

test_install_and_uninstall() {
  local places=(DESTDIR="$PWD/l'été 1" PREFIX=/opt/tbda) plugins
  plugins=$(gcc -print-file-name=plugin)
  make_built install "${places[@]}"
  expect_equal "$(readlink "l'été 1$plugins/tbda.so")" /opt/tbda/lib/tbda.so
  PATH="$PWD/l'été 1/opt/tbda/bin:$PATH" profile "$PROGRAMS/pool.c"
  expect_report 'carried("announced"; "output") == 0'
  "l'été 1/opt/tbda/bin/tbda-gcc" "$PROGRAMS/chain.c" -o driven
  ldd driven | grep -F "l'été 1/opt/tbda/lib/libtbda.so"
  make_built uninstall "${places[@]}"
  expect_equal "$(find "l'été 1" ! -type d)" ''
}

test_uninstall_leaves_the_link_of_another_copy() {
  make_built install DESTDIR="$PWD" PREFIX=/new GCC_PLUGIN_DIR=/plugins
  make_built uninstall DESTDIR="$PWD" PREFIX=/old GCC_PLUGIN_DIR=/plugins
  expect_equal "$(readlink plugins/tbda.so)" /new/lib/tbda.so
}

test_short_plugin_name_and_pkg_config() {
  make_built install DESTDIR=/. PREFIX="$PWD/prefix" GCC_PLUGIN_DIR="$PWD/plugins"
  export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig
  expect_equal "tbda $(pkg-config --modversion tbda)" "$(tbda --version)"
  for flags in "$(pkg-config --cflags tbda)" '-iplugindir=plugins -fplugin=tbda'; do
    gcc $flags "$PROGRAMS/chain.c" $(pkg-config --libs tbda) -o app
    tbda run ./app
    expect_chain 1
  done
}

# The licence and the maintainer's address are for whoever publishes the package to choose.
test_lintian_asks_only_for_a_licence_and_an_address() {
  DEB_MAINTAINER= make_built deb DEB_ROOT="$PWD/work/root" DEB_FOLDER="$PWD" \
    GCC_PLUGIN_DIR="$(/usr/bin/gcc -print-file-name=plugin)"
  expect_status 2 lintian --no-cfg --fail-on error tbda_*.deb
  expect_equal "$(awk '/^E:/ { print $3 }' stdout | sort | xargs)" 'malformed-contact no-copyright-file'
}

test_cmake_project_with_the_debian_package() {
  make_built deb DEB_ROOT="$PWD/work/root" DEB_FOLDER="$PWD"
  dpkg-deb --field tbda_*.deb Depends >depends
  expect_match "libzstd.*gcc-$(gcc -dumpversion | cut -d. -f1) \(>= $(gcc -dumpfullversion)\)" depends
  dpkg-deb --extract tbda_*.deb 'my root'
  profile_cmake_project "$PWD/my root/usr"
  ls 'my root'/usr/{bin/tbda-{gcc,g++,gfortran},share/man/man1/tbda-{gcc,g++,gfortran}.1.gz}
}

test_man_page_describes_every_option() {
  local page
  page=$(dirname "$(command -v tbda)")/../share/man/man1/tbda.1
  expect_status 0 groff -man -ww -Tascii -P-cbou -rLL=200n "$page"
  expect_empty stderr
  expect_match '^ +--memory-limit MIB$' stdout
  expect_match '^ +tbda merge -o all\.tbda' stdout
  expect_status 0 groff -man -ww -Tascii -P-cbou "${page%.1}-g++.1"
  expect_empty stderr
  expect_match 'tbda-g\+\+ arguments' stdout
}

test_completion() {
  source "$(dirname "$(command -v tbda)")/../share/bash-completion/completions/tbda"
  completions() {
    COMP_WORDS=(tbda "$@") COMP_CWORD=$#
    trap - ERR  # to find nothing is no failure here
    _tbda tbda || true
    echo "${COMPREPLY[*]}"
  }
  expect_equal "$(completions me)" merge
  expect_equal "$(completions --v)" --version
  expect_equal "$(completions run --m)" --memory-limit
  expect_equal "$(completions analyze --pairs '')" 'direct all'
  expect_equal "$(completions analyze --pairs = d)" direct
  expect_equal "$(completions report app)" ''
}
