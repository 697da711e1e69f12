"""A real browser, and atwork's pages served to it as a user starts them."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver


def open_chromium():
    if not (driver := shutil.which("chromedriver")):
        pytest.skip("Chromium and chromedriver are not installed")
    options = webdriver.ChromeOptions()
    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    for flag in ("--headless", "--no-sandbox", "--window-size=1360,900", only_loopback):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


@contextmanager
def serving(*arguments):
    """Gives the page's address, and ends with a kill."""
    command = [Path(sys.executable).parent / "atwork", *map(str, arguments), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(
                found[0] for line in process.stdout if (found := re.search(r"http\S+", line))
            )
        finally:
            process.kill()
