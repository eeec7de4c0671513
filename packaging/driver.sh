#!/bin/bash
# Prints a script that runs the tool, through the `tbda cc` beside it if asked.
# usage: driver.sh TOOL [cc]
set -euo pipefail

tool="'${1//\'/\'\\\'\'}'"
echo '#!/bin/sh'
if [[ ${2:-} ]]; then
  echo 'self=$(readlink -f -- "$0") || exit'
  echo "exec \"\${self%/*}/tbda\" cc $tool \"\$@\""
else
  echo "exec $tool \"\$@\""
fi
