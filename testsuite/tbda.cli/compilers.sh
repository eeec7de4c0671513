# Two versions of GCC, each with a plugin of its own.

GCC_11_PLUGIN=$(dirname "$(command -v tbda)")/../gcc-11/lib/tbda.so

test_plugin_for_gcc_11_gives_the_same_profile() {
  for flags in -O0 '-O2 -flto'; do
    tbda cc gcc-11 -fplugin="$GCC_11_PLUGIN" $flags "$PROGRAMS/chain.c" -o app
    tbda run -o app.tbda -- ./app
    expect_chain 1
  done
}

test_mismatch_names_both_versions_and_the_remedy() {
  expect_status 1 gcc-12 -fplugin="$GCC_11_PLUGIN" -c "$PROGRAMS/chain.c"
  expect_match "built for GCC $(gcc-11 -dumpfullversion), and this is GCC $(gcc-12 -dumpfullversion)" stderr
  expect_match 'make TARGET_GCC=gcc-12' stderr
}

test_plugin_without_its_passes_names_them() {
  cp "$GCC_11_PLUGIN" .
  expect_status 1 gcc-11 -fplugin=./tbda.so -c "$PROGRAMS/chain.c"
  expect_match 'tbda/passes\.so: cannot open' stderr
}
