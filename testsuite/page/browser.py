"""Headless Chromium, for the tests of the HTML report.

As a program it takes a screenshot: browser.py PAGE[#PLACE] PICTURE
"""

import os
import shutil
import sys
from pathlib import Path

from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1440,1040"""


def start() -> WebDriver:
    driver = shutil.which("chromedriver")
    if driver is None:
        sys.exit("chromedriver is missing; install chromium-driver")
    options = Options()
    for flag in FLAGS.split() + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.arguments.append(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return WebDriver(service=Service(driver), options=options)


def address_of(page: str) -> str:
    path, mark, place = page.partition("#")
    return Path(path).resolve().as_uri() + mark + place


if __name__ == "__main__":
    with start() as browser:
        browser.get(address_of(sys.argv[1]))
        browser.save_screenshot(sys.argv[2])
