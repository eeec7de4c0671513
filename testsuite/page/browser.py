"""A headless browser for the tests of the HTML report: Chromium, or with TBDA_BROWSER=firefox that.

As a program it takes a screenshot: browser.py PAGE[#PLACE] PICTURE [WIDTH HEIGHT]
"""

import os
import shutil
import sys
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from selenium.webdriver.chrome import options as chrome_options
from selenium.webdriver.chrome import service as chrome_service
from selenium.webdriver.chrome import webdriver as chrome
from selenium.webdriver.firefox import options as firefox_options
from selenium.webdriver.firefox import service as firefox_service
from selenium.webdriver.firefox import webdriver as firefox
from selenium.webdriver.remote.webdriver import WebDriver


class Browser(ABC):
    """What WebDriver leaves to each browser."""

    driver: WebDriver

    @abstractmethod
    def take_errors(self) -> list[str]:
        """What pages have logged since the last call. Chromium logs a refused request too."""

    @abstractmethod
    def prefer(self, scheme: str) -> None:
        """Makes the system's colour scheme "light" or "dark"."""

    # Debian's Selenium has no types for its own forms of these two.
    def script(self, text: str, *arguments: object) -> Any:
        return self.driver.execute("w3cExecuteScript", {"script": text, "args": list(arguments)})[
            "value"
        ]

    def act(self, device: str, actions: list[dict[str, object]]) -> None:
        """Performs WebDriver's actions with the device "key" or "pointer"."""
        source = {"type": device, "id": device, "actions": actions}
        self.driver.execute("actions", {"actions": [source]})

    def resize(self, width: int, height: int) -> None:
        """Gives the page this size, whatever the window needs around it."""
        self.driver.set_window_size(width, height)
        inner_width, inner_height = self.script("return [innerWidth, innerHeight]")
        self.driver.set_window_size(2 * width - inner_width, 2 * height - inner_height)


class Chromium(Browser):
    FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-component-update
        --disable-background-networking --disable-sync --disable-dev-shm-usage
        --disable-smooth-scrolling"""

    driver: chrome.WebDriver

    def __init__(self) -> None:
        options = chrome_options.Options()
        options.arguments.extend(self.FLAGS.split())
        if os.geteuid() == 0:
            options.arguments.append("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        service = chrome_service.Service(program("chromedriver", "install chromium-driver"))
        self.driver = chrome.WebDriver(service=service, options=options)

    def take_errors(self) -> list[str]:
        entries = self.driver.execute("getLog", {"type": "browser"})["value"]
        return [entry["message"] for entry in entries]

    def prefer(self, scheme: str) -> None:
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [feature]})


class Firefox(Browser):
    driver: firefox.WebDriver

    def __init__(self) -> None:
        options = firefox_options.Options()
        options.binary_location = program("firefox-esr", "run make check-firefox")
        options.arguments.append("-headless")
        options.set_preference("general.smoothScroll", False)
        # Its console, and its colour scheme, can only be reached from the browser's own context.
        service = firefox_service.Service(
            program("geckodriver", "run make check-firefox"),
            service_args=["--allow-system-access"],
            log_path=os.devnull,
        )
        self.driver = firefox.WebDriver(service=service, options=options)

    def take_errors(self) -> list[str]:
        script = """
            const messages = Services.console.getMessageArray();
            Services.console.reset();
            const errors = messages.filter((each) => each instanceof Ci.nsIScriptError);
            return errors.filter((each) => each.sourceName.startsWith("file:")).map(String);"""
        with self.driver.context(self.driver.CONTEXT_CHROME):
            return list(self.script(script))

    def prefer(self, scheme: str) -> None:
        script = "Services.prefs.setIntPref('layout.css.prefers-color-scheme.content-override', %d)"
        with self.driver.context(self.driver.CONTEXT_CHROME):
            self.script(script % ["dark", "light"].index(scheme))


def program(name: str, remedy: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} is missing; {remedy}")


def start() -> Browser:
    return Firefox() if os.environ.get("TBDA_BROWSER") == "firefox" else Chromium()


def address_of(page: str) -> str:
    path, mark, place = page.partition("#")
    return Path(path).resolve().as_uri() + mark + place


if __name__ == "__main__":
    browser = start()
    with browser.driver:
        browser.resize(*map(int, sys.argv[3:] or ["1280", "900"]))
        browser.driver.get(address_of(sys.argv[1]))
        browser.driver.save_screenshot(sys.argv[2])
