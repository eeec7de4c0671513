# Selenium comes from Debian, so another Python on the path may not have it.
test_page_in_a_browser() { /usr/bin/python3 -B -m unittest discover --verbose -s "$TESTSUITE/page"; }
