# tbda compare and tbda scops.

NESTS=$PROGRAMS/static/nests.c

test_compare_gives_reasons_and_remedies() {
  profile "$NESTS"
  expect_status 0 tbda compare --check app.tbda
  expect_match 'never: may-alias' stdout
  expect_match 'Remedy: add restrict to the parameter `to`' stdout
  expect_match 'Remedy: rule out k >= 1 && n >= k \+ 1' stdout
  expect_match 'nests\.c:23 .*(input or output|printf)' stdout
  tbda compare --format=json app.tbda -o compare.json
  expect_json '[.edges[] | select(.variable == "grid") | [.count, .predicted_count, .distance]]
    == [[342, 342, [1, 0]], [342, 342, [0, 1]]]' compare.json
}

test_restrict_is_withheld_where_one_pointer_stood_for_two() {
  cat >app.c <<'C'
int p[2000], q[2000];
void copy(int* to, int* from, int* other, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i];
  for (int k = 0; k < 3; k++) { int* either = k == 1 ? other : to + n; ++*either; }
}
int main(void) { copy(p, q, p + 999, 999); }
C
  profile app.c
  expect_status 0 tbda compare --all app.tbda
  expect_match 'to\[i\] = from' stdout
  expect_no_match 'add restrict' stdout
}

test_restrict_is_advised_only_where_the_run_kept_its_promise() {
  profile "$PROGRAMS/static/remedies.c"
  tbda compare --format=json app.tbda -o compare.json
  expect_json '[.edges[] | select(.remedy // "" | test("parameter `to`")).sink.line] | unique
    == [35, 39]' compare.json
  expect_json '[.edges[] | select(.sink.line == 9).remedy | values] | unique
    == ["add restrict to the parameter `y`"]' compare.json
}

test_split_is_advised_only_where_it_is_legal_and_frees_work() {
  profile "$PROGRAMS/static/splits.c"
  for loop in {1..7}; do tbda report app.tbda --loop "$loop"; done >loops
  expect_equal "$(grep -c '^  sequential' loops)" 7
  expect_equal "$(sed -n 's/.*free a parallel part: //p' loops | xargs)" 'line 11. line 18.'
}

test_many_strides_stay_within_the_budget() {
  profile "$PROGRAMS/static/many_strides.c"
  tbda compare --check --format=json app.tbda -o compare.json
  expect_json '(.edges | length) == 68 and all(.edges[]; .predicted_count == .count or .variable == "s")
    and .regions[0].out_of_time == false' compare.json
}

test_check_fails_on_a_broken_promise() {
  profile "$PROGRAMS/static/broken_promise.c"
  expect_status 0 tbda compare app.tbda
  expect_status 1 tbda compare --check app.tbda
  expect_match 'UNPREDICTED: 99 pairs' stdout
  expect_match 'contradicts the static model in 1 edge' stderr
}

test_scops_needs_no_run() {
  tbda cc gcc -c "$NESTS" -o nests.o
  expect_status 0 tbda scops nests.o --function wave --matrices
  expect_match 'write +\{ S[0-9]+\[i0, i1\] -> grid\[1 \+ i0, 1 \+ i1\] \}' stdout
  expect_match 'i0 +i1 +n +1' stdout
  expect_no_match 'copy' stdout
  tbda scops nests.o --function copy --format=json -o scops.json
  expect_json '.regions[0].statements[0].domain.matrices
    == [{columns: ["i0", "n", "1"], equalities: [], inequalities: [[-1, 1, -1], [1, 0, 0]]}]' scops.json
}

test_reschedule_shows_what_unseen_edges_cost() {
  profile "$NESTS"
  tbda scops app.tbda --reschedule --format=json -o scops.json
  local nests='def marks(f; nest): [.regions[] | select(.function == f)[nest].lines[].marks | values];'
  for function in copy shift; do
    expect_json "$nests marks(\"$function\"; \"nest_under_all\") == []" scops.json
    expect_json "$nests marks(\"$function\"; \"nest_under_exercised\") == [\"parallel\"]" scops.json
  done
  expect_json "$nests"' marks("wave"; "nest_under_all") | .[0] == "tileable (c0 to c1)"' scops.json
  expect_status 0 tbda scops app --reschedule --function search
  expect_match 'No nest: data decides' stdout
}

test_scops_names_bad_input() {
  gcc "$NESTS" -o plain
  expect_error 'plain holds no notes' tbda scops plain
  head -c 100 plain >cut
  expect_error 'cut is (damaged|truncated|cut)' tbda scops cut
  expect_error 'is not a TBDA profile' tbda scops "$NESTS"
  tbda cc gcc "$NESTS" -o app
  expect_error absent tbda scops app --function absent
}

test_compare_follows_calls_into_other_files() {
  cat >app.c <<'C'
void relax(double* v, int i, int back);
double a[100], b[100];
int main(void) {
  for (int i = 1; i < 50; i++) {
    relax(a, i + 50, 50);
    relax(b, i, 1);
  }
}
C
  cat >util.c <<'C'
static void put(double* to, double x) { *to = x; }
void relax(double* v, int i, int back) { put(v + i, v[i - back] + 1); }
C
  tbda cc gcc app.c util.c -o app
  tbda run -o app.tbda -- ./app
  expect_status 0 tbda compare --check app.tbda
  expect_match 'main at app\.c:4, with its callees' stdout
  expect_match 'util\.c:1 via 6 -> util\.c:2 via 6 .* 48 pairs' stdout
  tbda compare --format=json app.tbda -o compare.json
  expect_json '[.loops[0].model, .regions[0].linked] == ["scop", true]' compare.json
  expect_json '[.edges[] | [.source.file, .source.function, .source.calls[].line, .sink.calls[].line,
    .predicted_count]] == [["util.c", "put", 6, 2, 6, 48]]' compare.json

  gcc -c util.c
  tbda cc gcc app.c util.o -o app
  tbda run -o app.tbda -- ./app
  tbda compare --format=json app.tbda -o compare.json
  expect_json '.loops[0] | [.model, .obstacle.reason, .obstacle.line] == ["none", "calls relax", 5]' \
    compare.json
}

test_compare_ranks_remedies_and_sums_up_rows() {
  cat >app.c <<'C'
#include "get.h"
double p[900], q[900], r[900], s[900];
void light(double* to, double* from) { for (int i = 0; i < 100; i++) to[i] = from[i]; }
void heavy(double* u, double* v, double* in) {
  for (int i = 0; i < 400; i++) {
    u[i] = get(in, i);
    v[i] = in[i] + 1;
  }
}
void chain(double* to, double* from) { for (int i = 1; i < 900; i++) to[i] = to[i - 1] + from[i]; }
int main(void) { light(p, q); heavy(p, q, r); chain(s, r); }
C
  echo 'static inline double get(double* a, int i) { return a[i]; }' >get.h
  profile app.c
  tbda compare app.tbda --format=json -o compare.json
  expect_json '[.remedies[] | [.function, .remedy, (.freed_loops | length)]] == [
    ["heavy", "add restrict to the parameters `u` and `v`", 1],
    ["light", "add restrict to the parameter `to`", 1],
    ["chain", "add restrict to the parameter `to`", 0]]' compare.json
  expect_json '([.remedies[].edges] | add) == ([.edges[] | select(.remedy and .carrier)] | length)' compare.json
  expect_status 0 tbda compare app.tbda --function heavy
  expect_match 'frees the loop at app\.c:5\.' stdout
  expect_equal "$(grep -c 'never: may-alias' stdout)" 1
  expect_status 0 tbda compare app.tbda --function heavy --all
  expect_match 'anti in -> u +get\.h:1 -> 6 ' stdout
}

test_compare_abridges_parameters() {
  {
    echo "int a[99]; void f($(printf 'int n%s, ' {1..20}) int n) {"
    echo "  for (int i = 0; i < n; i++) a[i $(printf '+ n%s ' {1..20})] = 0; }"
    echo "int main(void) { f($(printf '1, %.0s' {1..20}) 9); }"
  } >app.c
  profile app.c
  expect_status 0 tbda compare app.tbda
  expect_match '^  Parameters: .* and 15 more$' stdout
  expect_status 0 tbda compare app.tbda --all
  expect_equal "$(grep -oE 'n[0-9]+ = 1' <(tr -s '\n ' ' ' <stdout) | wc -l)" 20
}
