# tbda census, tbda query and the XML report.

build_and_run() {
  cat >app.c <<'C'
#include <stdio.h>
#include <stdlib.h>
int a[100];
void clear(int* p) { for (int i = 0; i < 100; i++) p[i] = 0; }
int main(void) {
  int sum = 0, n = 3;
  clear(a);
  for (int i = 0; i < 100; i++) { int t = a[i]; if (t > 5) return 1; }
  for (int i = 0, j = 9; i < j; i++, j--) sum += a[i];
  for (int i = 0; i < 2; i++) { free(malloc(8)); printf("%d\n", sum); }
  while (n > 0) n -= 1 + a[n];
}
C
  profile app.c >/dev/null
}

test_a_binary_needs_no_run() {
  build_and_run
  strip app
  tbda census app --format=json | jq '.programs[0]' >row
  expect_json '.lines == 7 and .loops == 5 and .for_loops == 4 and .verdicts == null' row
  expect_json '.traits | map_values(.loops) == {classical: 3, pointers: 2, memory: 1, io: 1, private_only: 1}' row
  expect_json '.traits.classical | .share == 0.75 and .work_share == null' row
}

test_a_profile_adds_work_and_verdicts() {
  build_and_run
  tbda census app app.tbda --format=json >rows
  expect_json '[.programs[].traits | map_values(.loops)] | .[0] == .[1]' rows
  expect_json '.programs[1] | .verdicts.parallel.loops == 3 and .traits.classical.work_share > 0.9' rows
  tbda census app app.tbda >text
  expect_match '^app\.tbda +7 +5 +4 +75% \(9[0-9]%\)' text
}

test_csv_has_the_same_columns_in_every_row() {
  build_and_run
  cp app '=a "b", é'
  tbda census '=a "b", é' app.tbda --format=csv >rows.csv
  python3 -c '
import csv
rows = list(csv.reader(open("rows.csv", encoding="utf-8")))
assert len({len(row) for row in rows}) == 1 and rows[1][:2] == ["./=a \"b\", \u00e9", "7"], rows'
}

test_queries_give_the_columns_of_the_census() {
  build_and_run
  expect_equal "$(tbda query 'count(//loop[@form="for"][@classical="true"])' app)" 3
  expect_equal "$(tbda query 'sum(//function/@lines)' app)" 7
  expect_equal "$(tbda query '//loop[variable/@operator="+"]/@line' app.tbda)" 9
  expect_equal "$(tbda query app.tbda 'string(//loop[edge/@conflict="true"]/@form)')" while
  tbda query '//function[@name="clear"]' app --format=json >result
  expect_json '.result | length == 1 and .[0].line == "4"' result
}

test_xml_is_well_formed_with_any_file_name() {
  echo 'int a[9]; int main(void) { for (int i = 1; i < 9; i++) a[i] = a[i - 1]; }' >'<é> & "x".c'
  profile '<é> & "x".c'
  tbda report app.tbda --format=xml -o app.xml
  python3 -c '
import xml.etree.ElementTree as tree
root = tree.parse("app.xml").getroot()
assert root.find("unit").get("file") == "<\u00e9> & \"x\".c"
assert root.find("unit/function/loop/edge").get("distance") == "1"'
}

test_bad_input() {
  build_and_run
  gcc app.c -o plain
  head -c 2000 app >cut
  expect_error "plain holds no notes.*tbda cc" tbda census plain
  expect_error 'cut is (truncated|damaged)' tbda census cut
  expect_error 'would overwrite app\.tbda' tbda census app app.tbda -o app.tbda
  expect_error 'not an XPath.*character' tbda query '//loop[' app
}
