# Fails if the summaries hold too many excused failures.

/^(PASS|FAIL|XFAIL): / { plain++ }
/^PASS: / { passed++ }

END {
  share = plain ? 100 * passed / plain : 0
  printf "%d of the %d runs that pass plainly pass under the plugin: %.2f%%, of at least 99.5%%\n", passed, plain, share
  exit share < 99.5
}
