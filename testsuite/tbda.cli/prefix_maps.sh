# `-ffile-prefix-map` and its kin keep the folder of a build out of the program.

# make_project FOLDER
make_project() {
  mkdir -p "$1"/{src,out}
  cat >"$1/src/app.c" <<'END'
double a[9000];
int main(void) {
  for (int i = 0; i < 9000; i++) a[i] = i * 0.5;
  int n = 0;
  while /* of the sums */
    (++n < 9) a[n] += a[n - 1];
}
END
  printf '%s\n' 'real a(9)' 'do i = 1, 9' 'a(i) = i' 'end do' end >"$1/src/app.f90"
  cp "$PROGRAMS/speculation/indirect.c" "$1/src"
}

test_builds_in_two_folders_give_the_same_bytes() {
  make_project one
  make_project "l'été 2"
  ln -s "l'été 2" link
  for command in 'gcc -g src/app.c -ffile-prefix-map="$PWD"=.' \
    'g++ -O2 "$PWD/src/app.c" -ffile-prefix-map="$PWD"=/project' \
    'gcc "$PWD/src/app.c" -fdebug-prefix-map="$PWD"/=' \
    'gcc src/app.c -fmacro-prefix-map="$PWD"=.' \
    'gfortran -g src/app.f90 -ffile-prefix-map="$PWD"=.' \
    '--speculate gcc -O2 "$PWD/src/indirect.c" -ffile-prefix-map="$PWD"=.'; do
    echo "$command"
    for folder in one link; do (cd $folder && eval "tbda cc $command -o app"); done
    cmp one/app link/app
  done
  for folder in one link; do
    (cd $folder/out && tbda cc gcc -g ../src/app.c -ffile-prefix-map="$PWD"=. -o app)
  done
  cmp one/out/app link/out/app
}

test_sources_are_still_found() {
  make_project project
  for new in . /elsewhere; do
    tbda cc gcc "$PWD/project/src/app.c" -ffile-prefix-map="$PWD/project=$new" -o app
    tbda run ./app
    expect_report "[.files[].path] == [\"$new/src/app.c\" | ltrimstr(\"./\")] and .loops[1].line == 5"
    for command in 'project report' 'project/out report' '. report --source project'; do
      expect_status 0 env -C ${command/ / tbda } "$PWD/app.tbda"
      expect_match '3 \| for \(int i' stdout
      expect_empty stderr
    done
    env -C project tbda parallelize ../app.tbda >changes.patch
    expect_match '^\+\+\+ b/src/app\.c' changes.patch
  done
  tbda parallelize app.tbda --source project --apply
  expect_match 'pragma omp parallel for' project/src/app.c
  expect_error 'has changed since' tbda parallelize app.tbda --source project
}

test_two_files_that_get_one_path_stay_apart() {
  mkdir a b
  echo $'double x[9000]; void a(void) {\n  for (int i = 1; i < 9000; i++) x[i] = i;\n}' >a/util.c
  echo $'double y[9000]; void b(void) {\n  for (int i = 1; i < 9000; i++) y[i] = y[i - 1];\n}' >b/util.c
  echo 'void a(void), b(void); int main(void) { a(); b(); }' >app.c
  for folder in a b; do (cd $folder && tbda cc gcc -c util.c -ffile-prefix-map="$PWD"=.); done
  profile app.c {a,b}/util.o
  expect_report '[.loops[].file] == ["util.c", "util.c"] and loop_in("b").verdict == "sequential"'
  tbda parallelize app.tbda --source a --apply
  expect_match 'pragma omp parallel for' a/util.c
}
