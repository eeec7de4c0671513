# version NAME: builds the program on standard input in a folder of its own, and makes NAME.tbda.
version() {
  mkdir "$1"
  { echo 'int a[100], b[100], c[100];' && cat; } >"$1/app.c"
  (cd "$1" && profile app.c && mv app.tbda "../$1.tbda")
}

old_version() {
  version old <<'END'
void fill(void) {
  for (int i = 1; i < 100; i++) a[i] = b[i] + 1;
  for (int i = 1; i < 100; i++) b[i] = b[i - 1] + 1;
  for (int i = 1; i < 100; i++) c[i] = a[i] * b[i];
}
int main(void) { fill(); }
END
}

expect_changes() {
  expect_status "$1" tbda diff old.tbda new.tbda --format=json
  expect_equal "$(jq -r '[.loops[] | "\(.change) \(.old.line) \(.new.line)"] | join(", ")' stdout)" "$2"
}

test_moved_reordered_and_renamed_code_is_matched() {
  old_version
  version new <<'END'


void prepare(void) {
  for (int i = 1; i < 100; i++) b[i] = b[i - 1] + 1;
  for (int i = 1; i < 100; i++) a[i] = b[i] + 1;

  for (int i = 1; i < 100; i++) c[i] = a[i] * b[i];
}
int main(void) { prepare(); }
END
  expect_changes 0 'unchanged 4 5, unchanged 3 6, unchanged 5 8'
}

test_loop_with_renamed_variables_is_matched() {
  old_version
  version new <<'END'
int x[100], y[100];
void fill(void) {
  for (int k = 1; k < 100; k++) x[k] = y[k] + 1;
  for (int k = 1; k < 100; k++) y[k] = y[k - 1] + 1;
  for (int k = 1; k < 100; k++) c[k] = x[k] * y[k];
}
int main(void) { fill(); }
END
  expect_changes 0 'unchanged 3 4, unchanged 4 5, unchanged 5 6'
}

test_gained_conflict_fails_the_check() {
  old_version
  version new <<'END'
void fill(void) {
  for (int i = 1; i < 100; i++) a[i] = a[i - 1];
  for (int i = 1; i < 100; i++) a[i] = b[i] + 1;
  for (int i = 1; i < 100; i++) b[i] = i + 1;
  for (int i = 1; i < 100; i++) {
    c[i] = a[i] * b[i];
    c[i] += c[i - 1];
  }
}
int main(void) { fill(); }
END
  expect_changes 1 'regressed 5 6, improved 4 5, added null 3, unchanged 3 4'
  expect_status 1 tbda diff old.tbda new.tbda
  expect_match '^regressed +fill +app.c:5 +parallel +app.c:6 +sequential' stdout
  expect_match 'read +8 \| c\[i\] \+= c\[i - 1\];' stdout
  expect_status 1 tbda diff old.tbda new.tbda --format=gcc
  expect_match '^new/app.c:6:3: error: .*flow dependence on c.*; it was parallel' stdout
  expect_status 1 tbda diff old.tbda new.tbda --format=sarif
  expect_json '[.runs[0].results[] | [.ruleId, .level]] == [["regressed", "error"]]' stdout
  expect_status 0 tbda diff old.tbda new.tbda --loop 2
  expect_error 'would overwrite old.tbda' tbda diff old.tbda new.tbda -o old.tbda
}

test_parallel_loop_that_no_longer_runs_fails_the_check() {
  old_version
  version new <<'END'
void fill(void) {
  for (int i = 1; i < 100; i++) a[i] = b[i] + 1;
  for (int i = 1; i < 100; i++) b[i] = b[i - 1] + 1;
}
int main(void) {}
END
  expect_changes 1 'unchecked 3 3, changed 4 4, removed 5 null'
}

test_loop_that_is_gone_is_listed_but_passes() {
  old_version
  version new <<'END'
void fill(void) {
  for (int i = 1; i < 100; i++) a[i] = b[i] + 1;
  for (int i = 1; i < 100; i++) b[i] = b[i - 1] + 1;
}
int main(void) { fill(); }
END
  expect_changes 0 'removed 5 null, unchanged 3 3, unchanged 4 4'
}

test_parallel_loop_that_becomes_unknown_fails_the_check() {
  old_version
  version new < <(sed '1d; s/a\[i\] = b\[i\] + 1;/{ & __asm__ volatile("" ::: "memory"); }/' old/app.c)
  expect_changes 1 'unchecked 3 3, unchanged 4 4, unchanged 5 5'
  expect_status 1 tbda diff old.tbda new.tbda
  expect_match '^unchecked +fill +app.c:3 +parallel +app.c:3 +unknown' stdout
  expect_status 1 tbda diff old.tbda new.tbda --format=sarif
  expect_json '[.runs[0].results[] | [.ruleId, .level]] == [["unchecked", "error"]]' stdout
}

test_parallel_loop_that_is_no_longer_instrumented_fails_the_check() {
  echo 'void fill(void); int main(void) { fill(); }' >main.c
  echo 'int a[99]; void fill(void) { for (int i = 0; i < 99; i++) a[i] = i; }' >fill.c
  profile main.c fill.c
  mv app.tbda old.tbda
  gcc -c fill.c
  profile main.c fill.o
  expect_status 1 tbda diff old.tbda app.tbda --format=sarif
  expect_json '[.runs[0].results[].ruleId] == ["unchecked"]' stdout
}

test_partial_new_profile_fails_the_check() {
  old_version
  version new < <(sed '1s/.*/#include <tbda.h>/; s/fill(); /&tbda_pause(); /' old/app.c)
  expect_status 1 tbda diff old.tbda new.tbda --format=json
  expect_json '.passed == false and (.gaps | length == 1) and .totals.unchanged == 3' stdout
  for format in text gcc sarif; do
    expect_status 1 tbda diff old.tbda new.tbda --format=$format
    expect_match 'the new profile is partial.*paused' stdout
  done
}

test_conflict_that_a_partial_old_profile_cannot_date_fails_the_check() {
  version old <<'END'
#include <tbda.h>
int main(void) {
  tbda_pause();
  for (int i = 1; i < 100; i++) a[i] = a[b[i]] + 1;
}
END
  version new < <(sed '1d; s/tbda_pause()/b[9] = 8/' old/app.c)
  expect_changes 1 'unchecked 5 5'
}
