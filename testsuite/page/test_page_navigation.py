"""Addresses, the history, and the keys that move between views."""

import re

from page_case import PROGRAMS, PageCase, make_page
from selenium.webdriver.common.keys import Keys


class Navigation(PageCase):
    def is_dark(self) -> bool:
        colour = self.find("body").value_of_css_property("background-color")
        return int(re.findall(r"\d+", colour)[0]) < 128

    def scroll_to(self, position: int) -> None:
        self.script("document.querySelector('main').scrollTop = arguments[0]", position)
        self.assertEqual(self.scroll_position(), position)

    def go_back_to(self, heading: str) -> None:
        self.driver.back()
        self.expect(lambda: self.text("h1"), heading)

    def test_places_can_be_shared(self) -> None:
        self.visit("app.html#loop=4")
        self.assertEqual(self.text("h1"), "Loop 4 at app.c:11 in main")
        self.assertIn("#4", self.text("[aria-selected=true]"))
        self.visit("app.html#file=0&line=12")
        self.assertIn("copy(a, b);", self.text(".target"))

    def test_wrong_address_does_no_harm(self) -> None:
        for place in "loop=99", "file=9", "edges=none", "term=constructor", "__proto__=1":
            self.visit(f"app.html#{place}&sort=toString&pane=wide&theme=pink")
            self.assertIn("no such place", self.text(".notice"))
            self.assertEqual(self.lines_in_tree(), [6, 3, 10, 11])

    def test_reload_and_shared_links_keep_the_settings(self) -> None:
        def settings() -> tuple[object, ...]:
            fields = [self.find(field).get_attribute("value") for field in ("input", "select")]
            return *fields, self.lines_in_tree(), self.is_dark()

        self.browser.prefer("light")
        self.visit("app.html#loop=3")
        self.press(f"/app.c main{Keys.ENTER}t")
        self.choose_verdict("parallel")
        self.find("nav th button").click()
        wanted = ("app.c main", "parallel", [10, 11], True)
        addresses = [self.driver.current_url, str(self.find("h1 a").get_attribute("href"))]
        self.driver.refresh()
        self.assertEqual(settings(), wanted)
        for address in addresses:
            self.open_afresh(address)
            self.assertEqual(settings(), wanted)
            self.assertEqual(self.text("[aria-sort=ascending]"), "Loop")

    def test_address_entered_in_an_open_page_counts_in_full(self) -> None:
        self.visit("app.html#loop=2&theme=light")
        self.script("location.hash = 'loop=1&filter=copy&theme=dark'")
        self.expect(self.lines_in_tree, [3])
        self.assertTrue(self.is_dark())
        self.assertEqual(self.text("h1"), "Loop 1 at app.c:3 in copy")

    def test_back_restores_the_filter_and_the_scroll_position(self) -> None:
        self.browser.prefer("light")
        self.visit("app.html#loop=2")
        self.scroll_to(300)
        self.press(f"/cells{Keys.ENTER}jt")
        self.assertEqual(self.scroll_position(), 0)
        self.scroll_to(50)
        self.go_back_to("Loop 2 at app.c:6 in main")
        self.assertEqual(self.lines_in_tree(), [6, 3, 10, 11])
        self.assertEqual(self.find("nav input").get_attribute("value"), "")
        self.assertEqual(self.scroll_position(), 300)
        self.assertTrue(self.is_dark())
        self.driver.forward()
        self.expect(self.lines_in_tree, [10, 11])
        self.assertEqual(self.scroll_position(), 50)

    def test_back_keeps_a_filter_that_lists_the_loop(self) -> None:
        self.visit("app.html#loop=3")
        self.press(f"/cells{Keys.ENTER}j")
        self.go_back_to("Loop 3 at app.c:10 in main")
        self.assertEqual(self.lines_in_tree(), [10, 11])

    def test_jump_to_a_line_shows_its_arcs_its_file_and_the_way_back(self) -> None:
        text = (PROGRAMS / "app.c").read_bytes().replace(b"+ 1;", b"+ 1;  // " + b"wide " * 60)
        make_page("tall", "tall.c", b"\n" * 200 + text + b"\n" * 200)
        self.visit("tall.html#loop=2")
        self.scroll_to(40)
        self.follow("tall.c:208")
        self.assertGreater(self.scroll_position(), 3000)
        self.assertEqual(self.text("h1"), "tall.c:208")
        for part in ".target", ".listing .flow .arc", "h1", ".back":
            self.assertTrue(self.is_in_sight(part), part)
        self.follow("← Loop 2 at tall.c:206")
        self.assertEqual(self.text("h1"), "Loop 2 at tall.c:206 in main")
        self.assertEqual(self.scroll_position(), 40)
        self.visit("tall.html#file=0&line=203")
        self.assertEqual(self.text(".back"), "← Loop 1 at tall.c:203")
        self.visit("tall.html#file=0&line=1")
        self.assertEqual(self.text(".back"), "← Summary")

    def test_scroll_keys_work_after_j_and_k(self) -> None:
        for start_in_tree in False, True:
            self.visit("app.html#loop=2")
            if start_in_tree:
                self.find("nav tbody tr").click()
            for step, key in ("j", Keys.PAGE_DOWN), ("k", Keys.DOWN), ("j", Keys.END), ("k", " "):
                self.press(step)
                self.assertIn("Loop 1" if step == "j" else "Loop 2", self.text("h1"))
                self.assertEqual(self.scroll_position(), 0)
                self.press(key)
                self.expect(lambda: self.scroll_position() > 0, True)

    def test_light_and_dark(self) -> None:
        for scheme in "dark", "light":
            self.browser.prefer(scheme)
            self.visit("app.html")
            self.assertEqual(self.is_dark(), scheme == "dark")
            self.press("t")
            self.assertEqual(self.is_dark(), scheme == "light")
