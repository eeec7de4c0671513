"""The page in a window of 1024 pixels."""

from page_case import PageCase
from selenium.webdriver.common.keys import Keys

DOWN = {"type": "pointerDown", "button": 0}
UP = {"type": "pointerUp", "button": 0}


class Layout(PageCase):
    def pane_width(self) -> int:
        return int(self.find("nav").rect["width"])

    def point_at_divider(self, *actions: dict[str, object]) -> None:
        start = {"type": "pointerMove", "origin": self.find("[role=separator]"), "x": 0, "y": 0}
        self.browser.act("pointer", [start, *actions])

    def overflowing(self, selector: str) -> list[str]:
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.innerText)"""
        return list(self.script(script, selector))

    def test_rows_of_the_tree_can_be_told_apart(self) -> None:
        self.visit("mesh.html")
        self.assertEqual(self.script("return innerWidth"), 1024)
        self.assertEqual(self.overflowing("nav td, nav td > div, nav .place > *"), [])
        self.visit("wide.html")
        self.assertEqual(self.overflowing("nav .place > *"), [self.texts("nav .place > *")[0]] * 2)
        self.assertEqual(self.overflowing("nav .place"), [])
        self.assertEqual(self.lines_in_tree(), [10, 11])

    def test_nothing_scrolls_sideways(self) -> None:
        places = "", "loop=1", "loop=2", "file=0&line=12", "edges=exercised", "term=all"
        for pane in "", "2000":
            for place in places:
                with self.subTest(pane=pane, place=place):
                    self.visit(f"wide.html#{place}&pane={pane}")
                    panes = "html, header, nav .rows, main, .listing, .source, .copyable code"
                    self.assertEqual(self.overflowing(panes), [])

    def test_pane_is_resized_by_mouse_and_keys(self) -> None:
        self.visit("app.html")
        usual = self.pane_width()
        self.point_at_divider(
            DOWN, {"type": "pointerMove", "origin": "pointer", "x": 100, "y": 0}, UP
        )
        dragged = self.pane_width()
        self.assertEqual(dragged, usual + 100)
        self.press(Keys.LEFT)
        self.assertEqual(self.pane_width(), dragged - 20)
        self.driver.refresh()
        self.assertEqual(self.pane_width(), dragged - 20)
        self.point_at_divider(DOWN, UP, DOWN, UP)
        self.assertEqual(self.pane_width(), usual)

    def test_arcs_follow_lines_that_wrap(self) -> None:
        script = """
            const arc = document.querySelector(".listing .flow .arc")?.getBoundingClientRect();
            const rows = [...document.querySelectorAll(".witness")];
            const levels = rows.map((row) => row.getBoundingClientRect().top + 10);
            return Math.abs(arc?.top - levels[0]) < 8 && Math.abs(arc?.bottom - levels[1]) < 8;"""
        self.visit("wide.html#loop=2&pane=280")
        self.expect(lambda: self.script(script), True)
        height = self.find(".witness").rect["height"]
        self.find("[role=separator]").send_keys(Keys.RIGHT * 15)
        self.assertGreater(self.find(".witness").rect["height"], height)
        self.expect(lambda: self.script(script), True)
