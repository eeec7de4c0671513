"""The tree of loops and its filter."""

from page_case import PageCase
from selenium.webdriver.common.keys import Keys


class Tree(PageCase):
    def lines_matching(self, words: str) -> list[int]:
        self.press(f"/{words}{Keys.ENTER}")
        return self.lines_in_tree()

    def test_sorts(self) -> None:
        self.visit("app.html")
        self.assertEqual(self.lines_in_tree(), [6, 3, 10, 11])
        self.find("nav th button").click()
        self.assertEqual(self.lines_in_tree(), [3, 6, 10, 11])
        self.find("nav th button").click()
        self.assertEqual(self.lines_in_tree(), [10, 11, 6, 3])
        self.find("nav th button + button").click()
        self.assertEqual(self.text("[aria-sort=descending] [aria-pressed=true]"), "Iterations")
        self.assertEqual(self.lines_in_tree(), [6, 3, 10, 11])

    def test_evidence_is_told_apart(self) -> None:
        self.visit("mesh.html#sort=loop")
        kinds = ["parallel (proved)", "parallel (guarded)", "parallel (observed)"]
        self.assertEqual(self.texts("nav .verdict")[:3], kinds)
        self.assertEqual(self.texts(".verdicts .verdict"), [*kinds, "sequential"])
        self.assertLessEqual(set(kinds), set(self.texts(".plan .verdict")))
        for kind, line in zip(kinds, [9, 13, 20]):
            self.choose_verdict(kind)
            self.assertEqual(set(self.texts("nav .verdict")), {kind})
            self.assertIn(line, self.lines_in_tree())
        self.choose_verdict("parallel")
        self.assertEqual(set(self.texts("nav .verdict")), set(kinds))
        self.find(".verdicts a[href*=sequential]").click()
        self.assertEqual(self.lines_in_tree(), [24])
        self.visit("mesh.html#loop=3")
        self.assertRegex(
            self.text(".why"), r"parallel \(observed\) .*An input that .* would break it"
        )

    def test_filter_finds_names(self) -> None:
        self.visit("mesh.html#sort=loop")
        self.assertEqual(self.lines_matching("SWEEP grid"), [24, 25])
        self.assertEqual(self.lines_matching("force"), [9])
        self.assertEqual(self.lines_matching("mesh.mass"), [31])
        self.assertEqual(self.lines_matching("absent"), [])
        self.visit("wide.html")
        self.assertEqual(self.lines_matching("%density"), [10, 11])

    def test_filter_finds_numbers(self) -> None:
        self.visit("app.html#sort=loop")
        self.assertEqual(self.texts("nav td:first-child .faint")[0], "#1 copy")
        self.assertEqual(self.lines_matching("loop 3"), [10])
        self.assertEqual(self.lines_matching("#2"), [6])
        self.assertEqual(self.lines_matching("3"), [3, 10])
        self.assertEqual(self.lines_matching("app.c:11"), [11])

    def test_filter_says_what_it_hides(self) -> None:
        self.visit("app.html#loop=2")
        self.assertFalse(self.find("nav .status").is_displayed())
        self.lines_matching("cells")
        self.assertIn("2 of 4 loops, without the open one", self.text("nav .status"))
        self.find("nav .status button").click()
        self.assertEqual(len(self.lines_in_tree()), 4)

    def test_fold_arrow_only_folds(self) -> None:
        self.visit("app.html#loop=2")
        self.find("[aria-expanded=true] .twist").click()
        self.assertEqual(self.lines_in_tree(), [6, 3, 10])
        self.find("[aria-expanded=false] .twist").click()
        self.assertEqual(self.lines_in_tree(), [6, 3, 10, 11])
        self.assertEqual(self.text("h1"), "Loop 2 at app.c:6 in main")

    def test_arrow_keys(self) -> None:
        self.visit("app.html#filter=cells")
        self.find("nav tbody tr").send_keys(Keys.LEFT)
        self.assertEqual(self.lines_in_tree(), [10])
        self.press(Keys.RIGHT + Keys.DOWN)
        self.assertIn("app.c:11", self.text("h1"))
        self.press(Keys.UP)
        self.assertIn("app.c:10", self.text("h1"))

    def test_escape_leaves_the_filter(self) -> None:
        self.visit("app.html")
        self.press(f"/cells{Keys.ESCAPE}j")
        self.assertEqual(self.find("nav input").get_attribute("value"), "cells")
        self.assertIn("app.c:10", self.text("h1"))
        self.find("select").send_keys(Keys.ESCAPE)
        self.press("j")
        self.assertIn("app.c:11", self.text("h1"))
