"""What the summary and the view of a loop say."""

import json
import re
import subprocess
from pathlib import Path

from page_case import PROGRAMS, PageCase, make_page, render
from selenium.webdriver.common.keys import Keys

APP = (PROGRAMS / "app.c").read_bytes()


class Views(PageCase):
    def test_one_click_leads_from_the_hottest_loop_to_its_reason(self) -> None:
        self.visit("app.html")
        self.follow("app.c:6")
        self.assertIn("sequential: flow dependence on a at distance 3", self.text(".why"))
        self.assertEqual(self.texts(".why td code"), ["a[i] = b[i] + 1;", "b[i] = a[i - 3];"])
        self.assertEqual(self.texts(".witness > :first-child"), ["7", "8"])
        self.expect(lambda: len(self.find_all(".listing .flow .arc")), 1)
        self.assertIn("994 pairs", self.find("[aria-label=Distances]").text)
        self.assertIn("write a", self.find("[aria-label='Dependence graph']").text)
        self.driver.back()
        self.expect(lambda: self.text("h1"), "app.tbda")

    def test_long_loop_shows_both_ends_of_its_witness(self) -> None:
        body = b"b[i] = a[i - 1];" + b"\n" * 40 + b"} while (a[i++] = b[0], i < 9);"
        text = b"int a[9], b[9];\nint main(void) { int i = 1; do {\n%s }" % body
        make_page("long", "long.c", text)
        self.visit("long.html#loop=1")
        self.assertEqual(self.texts(".source > div > :first-child"), ["2", "3", "⋮", "43"])
        self.expect(lambda: len(self.find_all(".listing .flow .arc")), 1)
        self.find(".gap a").click()
        self.assertEqual(self.text(".target"), "4")

    def test_speedups_can_be_read_without_a_mouse(self) -> None:
        self.visit("app.html#loop=2")
        self.assertEqual(len(self.find_all("[aria-label=Speedup] .curve")), 3)
        self.assertEqual(self.text(".speedups thead"), "Cores 2 4 8 16 64 ∞")
        doall, doacross, _ = (row.split()[-6:] for row in self.texts(".speedups tbody tr"))
        self.assertEqual(doall, ["1×"] * 6)
        self.assertEqual(doacross[0], "2×")

    def test_marks_of_the_chart_tell_each_model_by_its_name(self) -> None:
        self.visit("app.html#loop=2")
        first = self.texts(".speedups tbody td:nth-child(2)")
        tip = self.find("circle.doall").find_element("xpath", "../*[1]")
        self.assertEqual(
            str(tip.get_attribute("textContent")).splitlines(),
            [f"DOALL: {first[0]}", f"DOACROSS: {first[1]}", f"speculation: {first[2]}"],
        )
        self.assertNotEqual(first[0], first[1])

    def test_terms_are_explained_where_they_stand(self) -> None:
        self.visit("mesh.html")
        self.assertIn("DOALL: iterations never wait", self.text(".speedups"))
        self.assertRegex(self.text(".totals"), "may-alias The dependence needs two pointers")
        self.assertRegex(self.text(".totals"), "guard A condition that depends on data")
        self.visit("app.html#loop=1")
        self.assertRegex(self.text("dl"), "isl What .*Integer Set Library.* may-alias The")
        self.assertNotIn("tls", self.script("return document.querySelector('main').textContent"))

    def test_each_term_links_to_its_meaning(self) -> None:
        self.visit("app.html#loop=2")
        self.follow("DOACROSS")
        self.assertRegex(self.text(".target"), "^DOACROSS Iterations overlap")
        self.assertTrue(self.is_in_sight(".target"))
        self.driver.back()
        self.expect(lambda: self.text("h1"), "Loop 2 at app.c:6 in main")
        self.assertEqual(self.find_all(".term:not([title]), .term[title=undefined]"), [])
        self.press("?")
        self.assertEqual(self.text("h1"), "Terms")

    def test_directive_can_be_copied(self) -> None:
        self.visit("app.html#loop=3")
        self.find(".copyable button").click()
        self.expect(lambda: self.text(".copyable button"), "Copied")
        self.find("nav input").send_keys(Keys.CONTROL + "v")
        self.expect(
            lambda: self.find("nav input").get_attribute("value"),
            "#pragma omp parallel for collapse(2)",
        )

    def test_long_fortran_directive_compiles_as_it_is_shown(self) -> None:
        names = [f"a_temporary_with_a_long_name_{n}" for n in range(6)]
        body = "".join(f"{name} = a(i)\na(i) = {name} + 1\n" for name in names)
        start, loop = "real :: a(9) = 0\n", f"do i = 1, 9\n{body}end do\nend\n"
        make_page("private", "private.f90", (start + loop).encode())
        self.visit("private.html#loop=1")
        directive = self.find(".copyable code").get_attribute("textContent")
        self.assertIn(names[-1], str(directive))
        Path("pasted.f90").write_text(f"{start}{directive}\n{loop}")
        subprocess.run(["gfortran", "-fopenmp", "-fsyntax-only", "pasted.f90"], check=True)

    def test_summary_opens_with_the_plan(self) -> None:
        make_page("forces", "forces.c", (PROGRAMS / "forces.c").read_bytes())
        self.visit("forces.html")
        self.assertRegex(self.text("section:first-of-type"), r"^Plan The program can run \d")
        self.assertIn("tbda parallelize forces.tbda --apply", self.texts("section code"))
        self.assertRegex(
            self.texts(".plan tbody tr")[0], r"^1 \d+% forces.c:12 .* needs 1 atomic update"
        )
        self.follow("forces.c:12")
        self.assertRegex(self.text(".step"), r"Step 1 of the plan saves \d+%")
        self.assertIn("The directive alone would be wrong", self.texts(".why li")[0])
        self.assertIn("#pragma omp", self.text(".patch .added"))
        self.assertIn("mesh->force", self.text(".variables"))
        self.press("/mesh->mass")
        self.assertEqual(self.lines_in_tree(), [12])

    def test_directive_is_selected_where_there_is_no_clipboard(self) -> None:
        self.visit("app.html#loop=3")
        self.script("delete Navigator.prototype.clipboard")
        self.find(".copyable button").click()
        self.expect(lambda: self.text(".copyable button"), "Press Ctrl+C")
        self.assertEqual(
            self.script("return String(getSelection())"), "#pragma omp parallel for collapse(2)"
        )

    def test_filtered_page_says_so_in_every_view(self) -> None:
        render("app", "part", "--function", "copy", "--file", "*.c")
        for place in "", "#loop=1", "#file=0":
            self.visit(f"part.html{place}")
            self.assertEqual(self.lines_in_tree(), [3])
            self.assertEqual(
                self.text(".banner"),
                "Written with --function copy --file *.c,"
                " this page lists 1 of the program's 4 loops.",
            )
        render("app", "part", "--verdict", "parallel", "--evidence", "proved")
        self.visit("part.html")
        self.assertIn("--verdict parallel --evidence proved", self.text(".banner"))
        self.assertEqual(set(self.texts("nav .verdict")), {"parallel (proved)"})
        self.visit("app.html")
        self.assertEqual(self.texts(".banner"), [])

    def test_text_stays_text(self) -> None:
        comment = "// </script><!-- <script> <img src=x> \"'&amp; café"
        text = APP.replace(b"+ 1;", b"+ 1; " + comment.encode("latin-1"))
        make_page("odd", "<i> \"&lt;'.c", text.replace(b"\n", b"\r\n"))
        render("odd", "odd", "--file", "<i>*")
        self.visit("odd.html#loop=2&filter=<i>")
        self.assertEqual(self.text("h1"), "Loop 2 at <i> \"&lt;'.c:6 in main")
        self.assertEqual(self.texts(".why td code")[0], "a[i] = b[i] + 1; " + comment)
        self.assertIn("--file <i>*", self.text(".banner"))
        self.assertEqual(self.texts("img, i"), [])

    def test_changed_source_is_said_to_be(self) -> None:
        make_page("edited", "edited.c", APP)
        Path("edited.c").write_bytes(b"\n" + APP)
        render("edited", "edited")
        self.visit("edited.html#loop=2")
        self.assertIn("edited.c has changed since the build", self.text(".notice"))
        self.assertIn("flow dependence on a", self.text(".why"))

    def test_errors_of_a_page_would_be_noticed(self) -> None:
        page = Path("app.html").read_text()
        Path("broken.html").write_text(page.replace("<body>", "<body><script>missing()</script>"))
        self.visit("broken.html")
        self.expect(lambda: "missing is not defined" in str(self.browser.take_errors()), True)

    def test_a_wrong_directive_shows_both_lines_and_its_remedy(self) -> None:
        text = b"""int a[99], t;
int main(void) {
#pragma omp parallel for
  for (int i = 0; i < 99; i++) {
    t = i;
    a[i] = t;
  }
}
"""
        make_page("racy", "racy.c", text, "-fopenmp")
        for address in ["racy.html", "racy.html#loop=1"]:
            self.visit(address)
            self.assertEqual(self.text(".directives strong"), "wrong")
            self.assertIn("Add private(t).", self.text(".directives"))
            self.assertIn("racy.c:5: iteration 1 writes t", self.texts(".directives li"))


class LargePrograms(PageCase):
    def test_tree_is_drawn_a_page_at_a_time(self) -> None:
        page = Path("app.html").read_text()
        start, data, end = re.split(r"(?s)(?<=json\">)(.*?)(?=</script>)", page, 1)
        report = json.loads(data)
        report["loops"] = [{**report["loops"][1], "id": id} for id in range(1, 5001)]
        Path("large.html").write_text(start + json.dumps(report) + end)
        self.visit("large.html")
        self.assertEqual(len(self.lines_in_tree()), 200)
        self.find("nav .more").click()
        self.assertEqual(self.text("nav .more"), "4,000 more")
        self.visit("large.html#loop=3000")
        self.assertEqual(self.texts("nav .more"), ["2,899 before", "1,901 more"])
        self.assertTrue(self.find("[aria-selected=true]").is_displayed())

    def test_only_the_hottest_loops_are_analysed_unless_asked(self) -> None:
        # Loops with a volatile access have no static model, which keeps this test quick.
        hot = "".join(
            f"void f{n}(void) {{ for (int i = 0; i < 50; i++) v = v + 1; }}\n" for n in range(400)
        )
        calls = "".join(f"f{n}();" for n in range(400))
        cold = "for (int i = 0; i < 2; i++) a[i] = 0; for (int i = 0; i < 1; i++) a[i] = 0;"
        text = f"volatile int v; int a[2];\n{hot}int main(void) {{ {calls}\n{cold} }}"
        make_page("many", "many.c", text.encode())
        self.visit("many.html")
        self.assertIn("Only the 400 loops with the most work", self.text(".notice"))
        self.visit("many.html#loop=401")
        self.assertEqual(self.text(".why .verdict"), "parallel (untried)")
        self.assertIn("--loop 401 or --all", self.text(".notice"))
        # Here only a proof gives the verdict, and that must be the one of the other reports.
        self.visit("many.html#loop=402")
        self.assertEqual(self.text(".why .verdict"), "parallel (proved)")
        for options in ["--all"], ["--loop", "401"]:
            render("many", "asked", *options)
            self.visit("asked.html#loop=401")
            self.assertEqual(self.text(".why .verdict"), "parallel (proved)")
            self.assertEqual(self.texts(".notice"), [])
