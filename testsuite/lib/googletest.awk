# Restates GoogleTest's output as DejaGnu's results, with what a failed test printed below it.

/^\[ RUN      \]/ { test = $4; printed = ""; next }
/^\[       OK \]/ { print "PASS: " test; test = ""; next }
/^\[  SKIPPED \]/ && test { print "UNSUPPORTED: " test; test = ""; next }
/^\[  FAILED  \]/ && test { print "FAIL: " test printed; test = ""; next }
/^EXIT: / {
  if (test) print "FAIL: " test " did not finish" printed
  print
}
{ printed = printed "\n    " $0 }
