# Selenium comes from Debian, so another Python on the path may not have it.
test_page_in_chromium() { /usr/bin/python3 -B "$TESTSUITE/page/test_page.py"; }
