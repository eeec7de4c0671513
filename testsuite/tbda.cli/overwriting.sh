# Which files a result may replace.

recorded() {
  cp "$PROGRAMS"/chain.[ch] .
  profile chain.c
  tbda run --trace app.trace ./app
}

# expect_spared FILE COMMAND...: the command, with the file as its last word, is refused.
expect_spared() {
  cp "$1" before
  expect_error 'would overwrite' tbda "${@:2}" "$1"
  cmp "$1" before
}

test_a_recording_replaces_nothing_else() {
  recorded
  ln -s chain.c soft.tbda
  ln chain.c hard.tbda
  echo 1 >'données 1'
  for file in chain.c soft.tbda hard.tbda 'données 1'; do
    expect_error 'would overwrite' tbda run -o "$file" ./app
    expect_error 'would overwrite' tbda run --trace "$file" ./app
    expect_spared "$file" merge app.tbda -o
    expect_spared "$file" analyze app.trace -o
  done
  cmp chain.c "$PROGRAMS/chain.c"
}

test_a_recording_replaces_a_recording_or_an_empty_file() {
  recorded
  touch empty
  for file in empty app.trace app.tbda; do
    tbda run -o $file ./app
    expect_chain 1 $file
  done
  tbda run -o /dev/null ./app
  tbda run -o /dev/stdout sh -c './app >/dev/null' | cat >piped
  tbda run -o /dev/stdout sh -c './app >/dev/null' >redirected
  cmp piped redirected
  expect_chain 1 piped
}

test_a_file_that_the_program_writes_is_spared() {
  recorded
  for option in -o --trace; do
    rm -f result
    TMPDIR=. expect_error 'would overwrite result' tbda run $option result sh -c './app >result'
    expect_equal "$(<result)" 100
  done
}

test_no_report_replaces_source_a_recording_or_a_program() {
  recorded
  cp app.tbda other.tbda
  ln chain.h hard.txt
  cp chain.h moved.txt
  echo 'end' >other.F90
  ln -s other.F90 soft.txt
  echo 'all:' >Makefile
  printf '\n#include <vector>\n' >header
  for command in report compare limit scops census parallelize 'query /' 'diff app.tbda'; do
    for file in chain.c hard.txt moved.txt other.F90 soft.txt Makefile header app.tbda other.tbda \
      app.trace app; do
      expect_spared $file $command app.tbda -o
    done
  done
}

test_an_edited_source_of_any_name_is_spared() {
  echo 'int main(void) {}' >program.txt
  profile -x c program.txt -x none
  echo 'int more;' >>program.txt
  expect_spared program.txt report app.tbda -o
}

test_included_files_and_roundabout_paths_are_spared() {
  echo '      parameter (n = 9)' >SIZE
  echo "      include 'SIZE'" >COMMON
  printf "      INCLUDE 'COMMON'\n      print *, n\n      end\n" >app.f
  tbda cc gfortran app.f -o app
  tbda run -o app.tbda ./app
  ar rc library.a app
  for file in SIZE COMMON library.a; do expect_spared $file report app.tbda -o; done
  for file in app.f app.tbda; do expect_error 'would overwrite' tbda report app.tbda -o absent/../$file; done
}

test_a_report_replaces_a_report() {
  recorded
  for format in text json html gcc sarif dot xml text; do
    tbda report app.tbda --format=$format -o out
    tbda report app.tbda --format=$format | cmp - out
  done
  tbda report app.tbda -o /dev/null
  tbda report app.tbda -o /dev/stdout | cmp - out
  tbda report app.tbda -o >(cat >piped)
  wait $!
  cmp piped out
}

test_a_redirection_keeps_what_it_holds() {
  recorded
  echo earlier >log
  tbda report app.tbda -o /dev/stdout >>log
  tbda report app.tbda -o /dev/fd/3 3>>log
  { echo earlier && tbda report app.tbda && tbda report app.tbda; } | cmp - log
}

test_a_process_never_takes_the_name_of_a_file() {
  recorded
  mkdir spool
  sh -c 'echo mine >app.$$.tbda; exec ./app'
  TBDA_PROFILE_SPOOL=spool sh -c 'echo mine >spool/$$.1; exec ./app'
  TBDA_TRACE_SPOOL=spool sh -c 'echo mine >spool/$$.1; exec ./app'
  expect_equal "$(grep -lx mine app.*.tbda spool/* | wc -l)" 3
  TBDA_PROFILE_SPOOL=chain.c TBDA_TRACE_SPOOL=chain.c ./app
  cmp chain.c "$PROGRAMS/chain.c"
}
