# Shows the failures in the runners' summaries, each with its indented details, and the totals.

FNR == 1 { failed_here = 0 }
/^    / { if (showing) print; next }
{ showing = 0 }
/^PASS: / { passed++ }
/^(FAIL|XPASS|ERROR|UNRESOLVED): / { failed++; failed_here = showing = 1; print }
/^EXIT: / && $2 != 0 && !failed_here { failed++; print "ERROR: status " $2 " from the runner of " FILENAME }

END {
  printf "%d passed, %d failed\n", passed, failed
  exit failed || !passed
}
