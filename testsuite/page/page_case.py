"""The tests use the HTML report as a person would, in an empty folder and with tbda on the path."""

import atexit
import functools
import re
import subprocess
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

from browser import Browser, address_of, start
from selenium.common.exceptions import TimeoutException
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

PROGRAMS = Path(__file__).parent / "programs"


def make_page(name: str, source: str, text: bytes, *flags: str) -> None:
    Path(source).write_bytes(text)
    compiler = "gfortran" if source.endswith(".f90") else "gcc"
    subprocess.run(["tbda", "cc", compiler, *flags, source, "-o", name], check=True)
    subprocess.run(["tbda", "run", "-o", f"{name}.tbda", "--", f"./{name}"], check=True)
    render(name, name)


def render(profile: str, page: str, *options: str) -> None:
    command = ["tbda", "report", f"{profile}.tbda", "--format=html", "-o", f"{page}.html"]
    subprocess.run([*command, *options], check=True)


@functools.cache
def make_shared_pages() -> None:
    sources = {"app": "app.c", "mesh": "mesh.c", "wide": "a_kernel_with_a_rather_long_name.f90"}
    for name, source in sources.items():
        make_page(name, source, (PROGRAMS / source).read_bytes())


@functools.cache
def shared_browser() -> Browser:
    browser = start()
    atexit.register(browser.driver.quit)
    browser.resize(1024, 600)
    return browser


class PageCase(unittest.TestCase):
    def setUp(self) -> None:
        make_shared_pages()
        self.browser = shared_browser()
        self.driver = self.browser.driver

    def tearDown(self) -> None:
        self.assertEqual(self.browser.take_errors(), [])

    def visit(self, page: str) -> None:
        self.open_afresh(address_of(page))

    def open_afresh(self, address: str) -> None:
        self.driver.get("about:blank")
        self.driver.get(address)

    def expect(self, actual: Callable[[], object], wanted: object) -> None:
        """For what a browser does only after a command has returned: scrolling, layout, history."""
        try:
            WebDriverWait(self.driver, 10, 0.02).until(lambda _: actual() == wanted)
        except TimeoutException:
            self.assertEqual(actual(), wanted)

    def find_all(self, selector: str) -> list[WebElement]:
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector: str) -> WebElement:
        self.expect(lambda: bool(self.find_all(selector)), True)
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def follow(self, words: str) -> None:
        self.find("main").find_element(By.PARTIAL_LINK_TEXT, words).click()

    def script(self, text: str, *arguments: object) -> Any:
        return self.browser.script(text, *arguments)

    def texts(self, selector: str) -> list[str]:
        """As they are laid out, with single spaces."""
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText)"
        return [" ".join(text.split()) for text in self.script(script, selector)]

    def text(self, selector: str) -> str:
        return " ".join(self.texts(selector))

    def lines_in_tree(self) -> list[int]:
        return [int(re.sub(".*:", "", place)) for place in self.texts("nav .place")]

    def press(self, keys: str) -> None:
        strokes = [(stroke, key) for key in keys for stroke in ("keyDown", "keyUp")]
        self.browser.act("key", [{"type": stroke, "value": key} for stroke, key in strokes])

    def choose_verdict(self, words: str) -> None:
        self.find("select").find_element(By.XPATH, f"option[. = '{words}']").click()

    def scroll_position(self) -> int:
        return int(self.script("return Math.round(document.querySelector('main').scrollTop)"))

    def is_in_sight(self, selector: str) -> bool:
        """Whether all of the element lies within the main pane."""
        script = """
            const [part, pane] = [...arguments].map((each) => each.getBoundingClientRect());
            return part.top >= pane.top && part.bottom <= pane.bottom &&
                   part.left >= pane.left && part.right <= pane.right;"""
        return bool(self.script(script, self.find(selector), self.find("main")))
