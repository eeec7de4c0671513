# The formats for editors, and what all reports share: filters, colour and finding the source.

two_files() {
  mkdir -p project/src
  cat >project/src/main.c <<'END'
int a[100], b[101];
void shift(void);
int main(void) {
  for (int i = 3; i < 100; i++) a[i] = a[i - 3] + 1;
  for (int i = 0; i < 100; i++) b[i == 50 ? 49 : i] = i;
  for (int i = 0; i < 100; i++) a[i] = i;
  shift();
}
END
  cat >project/src/shift.c <<'END'
extern int b[101];
void shift(void) {
  for (int i = 0; i < 100; i++) b[i] = b[i + 1];
}
END
  profile project/src/*.c
}

# expect_loops COMMAND LINES OPTIONS...
expect_loops() {
  tbda "$1" app.tbda --format=json "${@:3}" >report.json
  expect_equal "$(jq -c '[.loops[].line] | sort' report.json)" "$2"
}

# on_terminal COMMAND: leaves what a terminal would get in the file screen.
on_terminal() { TERM=xterm script --quiet --return --command "$1" /dev/null >screen; }

test_gcc_format() {
  two_files
  tbda report app.tbda --format=gcc >notes
  expect_status 1 grep -vE '^project/src/[a-z]+\.c:[0-9]+:[0-9]+: note: ' notes
  expect_match '^project/src/main.c:4:3: note: .* is sequential: flow dependence on a at distance 3' notes
  expect_match '^project/src/main.c:4:41: note: +the later read is here' notes
  expect_match '^project/src/main.c:6:3: note: +#pragma omp parallel for' notes
}

test_cpp_is_shown_as_the_user_wrote_it() {
  cat >app.cpp <<'END'
#include <numeric>
int a[100];
namespace geo { namespace { template <class T> struct Mesh {
  T sum(int n) const { return [&] { T s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }(); }
}; } }
int main() {
  std::partial_sum(a, a + 100, a);
  return geo::Mesh<int>().sum(100);
}
END
  tbda cc g++ app.cpp -o app
  tbda run ./app
  expect_status 0 tbda report app.tbda
  expect_match ' in geo::Mesh::sum::\{lambda#1\}: ' stdout
  expect_status 0 tbda report app.tbda --format=gcc
  expect_match '^app.cpp:7:[0-9]+: note: loop . in std::partial_sum, .* is sequential' stdout
}

test_sarif_counts_characters_and_escapes_paths() {
  printf 'int a[9];\r\nint main(void) {\r\n/* \xc3\xa9 */ for (int i = 1; i < 9; i++) a[i] = a[i - 1];\r\n}\r\n' \
    >$'a "b" #\xe9.c'
  profile ./*.c
  tbda report app.tbda --format=sarif >report.sarif
  expect_json '.version == "2.1.0" and [.runs[0].tool.driver.rules[].id] == ["sequential"]' report.sarif
  jq '.runs[0].results[0]' report.sarif >result.json
  expect_json '.ruleId == "sequential" and (.relatedLocations | length >= 2)' result.json
  expect_json '.locations[0].physicalLocation == {artifactLocation: {uri: "a%20%22b%22%20%23%E9.c"},
    region: {startLine: 3, startColumn: 9}}' result.json
}

test_sarif_has_what_github_needs() {
  echo 'int a[9]; int main(void) { for (int i = 1; i < 9; i++) a[i] = a[i - 1];
    for (int i = 0; i < 9; i++) a[i] = i; }' >app.c
  profile app.c
  tbda report app.tbda --format=sarif >report.sarif
  expect_json '.runs[0].tool.driver.rules | length == 2
    and all(.[] | .shortDescription, .fullDescription, .help; .text | length > 0)' report.sarif
  expect_json '.runs[0].results | length == 2 and all(.relatedLocations != []
    and [.message.text | scan("[^\\\\]\\]\\((\\d+)\\)")[] | tonumber] == [.relatedLocations[].id])' report.sarif
}

test_characters_that_xml_forbids_reach_no_output() {
  local name=$'a\xef\xbf\xbf\xef\xbf\xbe\xed\xa0\x80\x01\x1b.c'
  echo 'int a[9]; int main(void) { for (int i = 1; i < 9; i++) a[i] = a[i - 1]; }' >"$name"
  profile "$name"
  tbda report app.tbda --format=xml >tree.xml
  tbda query //unit app.tbda >unit.xml
  tbda report app.tbda --format=dot | dot -Tsvg >graph.xml
  python3 -c 'import sys, xml.etree.ElementTree as tree
for name in sys.argv[1:]: assert "a\ufffd\ufffd" in tree.tostring(tree.parse(name).getroot(), "unicode"), name' *.xml
}

test_filters() {
  two_files
  for command in report limit compare; do
    expect_loops $command '[3]' --file shift.c
    expect_loops $command '[4,5,6]' --file 'src/m*'
    expect_loops $command '[3]' --function shift
    expect_loops $command '[5]' --loop 2
    expect_error 'no file that matches `ain.c`' tbda $command app.tbda --file ain.c
  done
  expect_loops report '[3]' --kind anti
  expect_json '[.edges[].kind] | unique == ["anti"]' report.json
  expect_loops report '[5]' --max-probability 0.05
  expect_loops report '[4]' --min-probability 0.9 --kind flow
  expect_loops limit '[5]' --kind output
  tbda compare app.tbda --format=json --kind anti >report.json
  expect_json '[.edges[].kind] | unique == ["anti"]' report.json
  tbda report app.tbda --format=gcc --file shift.c >notes
  expect_no_match main.c notes
  expect_error 'is above' tbda report app.tbda --min-probability 0.5 --max-probability 0.1
}

test_colour_is_for_terminals() {
  two_files
  tbda report app.tbda >plain
  expect_no_match $'\e' plain
  on_terminal 'NO_COLOR= tbda report app.tbda'
  expect_match $'\e\\[31msequential' screen
  sed $'s/\e\\[[0-9]*m//g; s/ *\r$//' screen | cmp - plain
  on_terminal 'NO_COLOR=1 tbda report app.tbda; tbda report app.tbda --color=never'
  expect_no_match $'\e' screen
  tbda report app.tbda --color=always >coloured
  expect_match $'\e\\[32mparallel' coloured
}

test_long_work_shows_progress_on_a_terminal() {
  two_files
  mkfifo slow.tbda
  (sleep 1.5 && cat app.tbda >slow.tbda) &
  on_terminal 'tbda merge -o all.tbda app.tbda slow.tbda'
  expect_match 'tbda: merging \[#+\] 100%' screen
}

test_moved_source_is_named_and_found() {
  two_files
  mv project elsewhere
  expect_status 0 tbda report app.tbda
  expect_match 'project/src/main.c has moved since the build.*--source' stderr
  expect_no_match 'a\[i - 3\]' stdout
  expect_status 0 tbda report app.tbda --source elsewhere
  expect_empty stderr
  expect_match 'a\[i - 3\]' stdout
  expect_status 0 tbda report app.tbda --source elsewhere --format=gcc
  expect_match '^elsewhere/src/main.c:4:3:' stdout
  expect_error 'nowhere is not a folder' tbda report app.tbda --source nowhere
}

test_changed_source_is_not_quoted() {
  two_files
  cp -r project before
  sed -i '1i // a new line' project/src/main.c
  expect_status 0 tbda report app.tbda --loop 1
  expect_match 'project/src/main.c has changed since the build' stderr
  expect_no_match 'int main' stdout
  expect_status 0 tbda report app.tbda --loop 1 --source before
  expect_match 'a\[i - 3\]' stdout
}

test_dot_keeps_names_as_text() {
  printf 'int a[9];\nint main(void) { for (int i = 1; i < 9; i++) a[i] = a[i - 1]; }\n' \
    >$'"<b>&amp;\\N\xe9.c'
  profile ./*.c
  tbda report app.tbda --format=dot | dot -Tsvg >graph.svg
  python3 -c 'import sys, xml.etree.ElementTree as tree
print(*tree.parse("graph.svg").getroot().itertext())' >labels
  grep -qF '"<b>&amp;\Né.c:2' labels
}
