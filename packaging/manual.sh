#!/bin/bash
# Prints the man page: the template, with the --help of each command in place of @COMMANDS@.
# usage: manual.sh TEMPLATE TBDA
set -euo pipefail

template=$1 tbda=$2

describe() {
  echo ".SS tbda $1"
  "$tbda" "$1" --help | sed -E '
    s/\\/\\e/g; s/-/\\-/g; s/`([^`]*)`/\\fB\1\\fR/g
    /^(Positionals:|Options:|)$|^  \\-h,/d
    1s/$/./
    s/^Usage: (.*)/.PP\n.B \1/
    /^Examples:/,$ { s/^Examples:/.PP\n&/; s/^  (.*)/.RS\n.EX\n\1\n.EE\n.RE/; b }
    s/^ {20,}//; s/ REQUIRED( |$)/  /
    s/^  ([^ ]+( [^ ]+)?)( {2,}(.*))?$/.TP\n.B \1\n\4/; s/\n$//'
}

sed "s/@VERSION@/$("$tbda" --version)/; /@COMMANDS@/,\$d" "$template"
commands=$("$tbda" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')
[[ $commands ]] || { echo "$tbda --help lists no command" >&2; exit 1; }
for command in $commands; do
  describe "$command"
done
sed '1,/@COMMANDS@/d' "$template"
