"""Uses the HTML report as a person would. It runs in an empty folder, with tbda on the path."""

import json
import re
import subprocess
import unittest
from pathlib import Path

from browser import address_of, start
from selenium.webdriver.chrome.webdriver import WebDriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

PROGRAM = b"""\
double a[1000], b[1000], cells[9][9];
static void copy(double* to, double* from) {
  for (int i = 0; i < 100; i++) to[i] = from[i];
}
int main(void) {
  for (int i = 3; i < 1000; i++) {
    b[i] = a[i - 3];
    a[i] = b[i] + 1;
  }
  for (int row = 0; row < 9; row++)
    for (int column = 0; column < 9; column++) cells[row][column] = row;
  copy(a, b);
}
"""


def make_page(name: str, source: str, text: bytes) -> None:
    Path(source).write_bytes(text)
    subprocess.run(["tbda", "cc", "gcc", source, "-o", name], check=True)
    subprocess.run(["tbda", "run", "-o", f"{name}.tbda", "--", f"./{name}"], check=True)
    render(name, name)


def render(profile: str, page: str, *options: str) -> None:
    command = ["tbda", "report", f"{profile}.tbda", "--format=html", "-o", f"{page}.html"]
    subprocess.run([*command, *options], check=True)


class Page(unittest.TestCase):
    browser: WebDriver

    @classmethod
    def setUpClass(cls) -> None:
        make_page("app", "app.c", PROGRAM)
        cls.browser = start()
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self) -> None:
        """A request for anything outside the page would be refused, and logged too."""
        self.assertEqual(self.browser.execute("getLog", {"type": "browser"})["value"], [])

    def visit(self, page: str) -> None:
        self.browser.get("about:blank")
        self.browser.get(address_of(page))

    def find(self, selector: str) -> WebElement:
        """Waits for it, since the page draws a new view only after the click has returned."""
        wait = WebDriverWait(self.browser, timeout=10, poll_frequency=0.02)
        wait.until(lambda browser: browser.find_elements(By.CSS_SELECTOR, selector))
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector: str) -> list[str]:
        return [each.text for each in self.browser.find_elements(By.CSS_SELECTOR, selector)]

    def lines_in_tree(self) -> list[int]:
        return [int(line) for line in re.findall(r"\.c:(\d+)", self.find("nav tbody").text)]

    def press(self, keys: str) -> None:
        self.browser.switch_to.active_element.send_keys(keys)

    def test_one_click_leads_from_the_hottest_loop_to_its_reason(self) -> None:
        self.visit("app.html")
        self.assertIn("never exercised: may-alias", self.find("main").text)
        self.find("main tbody a").click()
        self.assertIn("sequential: flow dependence on a at distance 3", self.find(".why").text)
        self.assertEqual(self.texts(".why td code"), ["a[i] = b[i] + 1;", "b[i] = a[i - 3];"])
        self.assertEqual(self.texts(".witness > :first-child"), ["7", "8"])
        self.assertEqual(len(self.texts(".listing .flow .arc")), 1)
        self.assertIn("994 pairs", self.find("[aria-label=Distances]").text)
        self.assertIn("write a", self.find("[aria-label='Dependence graph']").text)
        self.assertEqual(len(self.texts("[aria-label=Speedup] .curve")), 3)
        self.assertIn("GCC isl Observed", self.find("main").text)
        self.browser.back()
        self.assertEqual(self.find("h1").text, "app.tbda")

    def test_long_loop_shows_both_ends_of_its_witness(self) -> None:
        body = b"b[i] = a[i - 1];" + b"\n" * 40 + b"} while (a[i++] = b[0], i < 9);"
        make_page("long", "long.c", b"int a[9], b[9];\nint main(void) { int i = 1; do {\n%s }" % body)
        self.visit("long.html#loop=1")
        self.assertEqual(self.texts(".source > div > :first-child"), ["2", "3", "⋮", "43"])
        self.assertEqual(len(self.texts(".listing .flow .arc")), 1)
        self.find(".gap a").click()
        self.assertEqual(self.find(".target").text.strip(), "4")

    def test_links_can_be_shared(self) -> None:
        self.visit("app.html#loop=4")
        self.assertEqual(self.find("h1").text, "Loop 4 at app.c:11 in main")
        self.assertIn("app.c:11", self.find("[aria-selected=true]").text)
        self.visit("app.html#file=0&line=12")
        self.assertIn("copy(a, b);", self.find(".target").text)
        self.visit("app.html#loop=99")
        self.assertIn("no such place", self.find(".notice").text)

    def test_tree_sorts_and_filters(self) -> None:
        self.visit("app.html")
        self.assertEqual(self.lines_in_tree(), [6, 3, 10, 11])
        self.find("nav th button").click()
        self.assertEqual(self.lines_in_tree(), [3, 6, 10, 11])
        self.find("nav th button").click()
        self.assertEqual(self.lines_in_tree(), [10, 11, 6, 3])
        self.find("select").send_keys("seq")
        self.assertEqual(self.lines_in_tree(), [6])
        render("app", "part", "--function", "copy")
        self.visit("part.html")
        self.assertEqual(self.lines_in_tree(), [3])

    def test_keyboard(self) -> None:
        self.visit("app.html")
        self.press("jjk")
        self.assertIn("app.c:6", self.find("h1").text)
        self.press("/cells" + Keys.ENTER)
        self.assertEqual(self.lines_in_tree(), [10, 11])
        self.find("nav tbody tr").send_keys(Keys.LEFT)
        self.assertEqual(self.lines_in_tree(), [10])
        self.press(Keys.RIGHT + Keys.DOWN)
        self.assertIn("app.c:11", self.find("h1").text)

    def test_light_and_dark(self) -> None:
        def is_dark() -> bool:
            colour = self.find("body").value_of_css_property("background-color")
            return int(re.findall(r"\d+", colour)[0]) < 128

        for scheme in "dark", "light":
            feature = {"name": "prefers-color-scheme", "value": scheme}
            self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [feature]})
            self.visit("app.html")
            self.assertEqual(is_dark(), scheme == "dark")
            self.press("t")
            self.assertEqual(is_dark(), scheme == "light")

    def test_text_stays_text(self) -> None:
        comment = "// </script><!-- <script> <img src=x> \"'&amp; café"
        text = PROGRAM.replace(b"+ 1;", b"+ 1; " + comment.encode("latin-1"))
        make_page("odd", "<i> \"&lt;'.c", text.replace(b"\n", b"\r\n"))
        self.visit("odd.html#loop=2")
        self.assertEqual(self.find("h1").text, "Loop 2 at <i> \"&lt;'.c:6 in main")
        self.assertEqual(self.find(".why td code").text, "a[i] = b[i] + 1; " + comment)
        self.assertEqual(self.texts("img, i"), [])

    def test_changed_source_is_said_to_be(self) -> None:
        make_page("edited", "edited.c", PROGRAM)
        Path("edited.c").write_bytes(b"\n" + PROGRAM)
        render("edited", "edited")
        self.visit("edited.html#loop=2")
        self.assertIn("edited.c has changed since the build", self.find(".notice").text)
        self.assertIn("flow dependence on a", self.find(".why").text)

    def test_large_program_is_drawn_a_page_at_a_time(self) -> None:
        start, data, end = re.split(r"(?s)(?<=json\">)(.*?)(?=</script>)", Path("app.html").read_text(), 1)
        report = json.loads(data)
        report["loops"] = [{**report["loops"][1], "id": id} for id in range(1, 5001)]
        Path("large.html").write_text(start + json.dumps(report) + end)
        self.visit("large.html")
        self.assertEqual(len(self.lines_in_tree()), 200)
        self.find("nav .more").click()
        self.assertEqual(self.find("nav .more").text, "4,000 more")
        self.visit("large.html#loop=3000")
        self.assertEqual(self.texts("nav .more"), ["2,899 before", "1,901 more"])
        self.assertTrue(self.find("[aria-selected=true]").is_displayed())


if __name__ == "__main__":
    unittest.main()
