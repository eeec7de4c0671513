"""Static against observed."""

from page_case import PageCase, make_page


class Comparison(PageCase):
    def test_loop_has_only_its_own_edges_and_remedies(self) -> None:
        self.visit("mesh.html#loop=4")
        self.assertIn("1 edge exercised", self.texts("summary"))
        self.assertIn("flow grid 25 -> 25", self.text("details"))
        self.assertNotRegex(self.text("details"), "27|restrict")
        self.visit("mesh.html#loop=5")
        self.assertEqual(self.texts("details"), [])
        self.assertIn("no dependence between this loop's iterations", self.text("main"))
        self.visit("mesh.html#loop=6")
        self.assertEqual(
            self.texts("summary"),
            ["2 edges never exercised: may-alias. Remedy: add restrict to the parameter to"],
        )
        self.assertEqual(self.texts("details td:nth-child(2)"), ["27 -> 27"] * 2)

    def test_count_in_the_summary_leads_to_its_edges(self) -> None:
        self.visit("mesh.html")
        count = self.find(".totals .number a[href*=may-alias]")
        total = int(count.text)
        count.click()
        self.assertEqual(self.text("h1"), "Edges never exercised: may-alias")
        self.assertEqual(sum(map(int, self.texts("main td:nth-child(3)"))), total)
        self.assertIn("add restrict", self.text("main tbody"))
        self.follow("mesh.c:27")
        self.assertIn("never exercised: may-alias", self.text("details.target[open] summary"))
        self.assertTrue(self.is_in_sight(".target"))

    def test_no_row_is_left_out_in_silence(self) -> None:
        body = "".join(f"a[at[i] + {20 * line}] = i;\n" for line in range(16))
        loop = f"for (int i = 0; i < 2; i++) {{\n{body}}}"
        text = f"int a[400], at[2] = {{0, 1}};\nint main(void) {{ {loop} }}"
        make_page("rows", "rows.c", text.encode())
        self.addCleanup(self.browser.resize, 1024, 600)
        self.browser.resize(1024, 300)
        self.visit("rows.html#loop=1&edges=non-affine")
        self.assertTrue(self.is_in_sight(".target summary"))
        self.assertEqual(self.text(".target summary"), "256 edges never exercised: non-affine")
        self.assertEqual(len(self.texts(".target tbody tr")), 10)
        self.assertEqual(self.text(".target .more"), "Show 190 more rows")
        self.find(".target .more").click()
        self.assertEqual(len(self.texts(".target tbody tr")), 200)
        self.assertIn("56 more rows in tbda compare --loop 1 --all", self.texts(".target p"))

    def test_broken_promise_is_shown_though_no_loop_carries_it(self) -> None:
        text = b"""int a[9];
            void f(int* restrict p, int* restrict q) { for (int i = 0; i < 9; i++) p[i] = q[i]; }
            int main(void) { f(a, a); }"""
        make_page("promise", "promise.c", text)
        self.visit("promise.html#loop=1")
        self.assertEqual(self.texts("summary")[0], "1 edge contradicted by the run")
