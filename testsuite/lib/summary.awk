# Shows the failures in the runners' summaries, each with its indented details, and the totals.
# A test that could not run, or whose failure is excused, is shown too and counts as skipped.

FNR == 1 { failed_here = 0 }
/^    / { if (showing) print; next }
{ showing = 0 }
/^PASS: / { passed++ }
/^(UNSUPPORTED|UNTESTED|XFAIL|KFAIL): / { skipped++; print }
/^(FAIL|XPASS|KPASS|ERROR|UNRESOLVED): / { failed++; failed_here = showing = 1; print }
/^EXIT: / && $2 != 0 && !failed_here { failed++; print "ERROR: status " $2 " from the runner of " FILENAME }

END {
  printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
  exit failed || !passed
}
