#!/bin/bash
# usage: install.sh install|uninstall BUILD     (module.mk exports the places and the lists of files)
set -euo pipefail

action=$1 build=$2
# No shell has expanded the tilde of `make PREFIX=~/.local`, if that shell was not bash.
prefix=$(realpath --canonicalize-missing --no-symlinks "${prefix/#\~/$HOME}")
root=$stage$prefix
link=$stage$plugin_folder/tbda.so

put_in() {
  for file in $programs; do install -D --mode=755 "$build/$file" "$root/$file"; done
  for file in $data; do install -D --mode=644 "$build/$file" "$root/$file"; done
  for file in $documents; do install -D --mode=644 "$file" "$root/share/doc/tbda/$file"; done
  [[ $plugin_folder ]] || return 0
  if ! { mkdir -p "${link%/*}" && ln -sf "$prefix/lib/tbda.so" "$link"; } 2>/dev/null; then
    echo "GCC's folder $plugin_folder is not writable, so \`gcc -fplugin=tbda\` will not work." >&2
    echo "\`tbda cc\` will, and so will \`gcc -fplugin=tbda.so\` after \`eval \"\$(tbda env)\"\`." >&2
  fi
}

take_out() {
  for file in $programs $data; do rm -f "$root/$file"; done
  rm -rf "$root"/{lib/tbda,lib/cmake/tbda,share/doc/tbda}
  # It may belong to a copy under another prefix.
  if [[ $(readlink "$link") == "$prefix/lib/tbda.so" ]]; then rm "$link"; fi
}

if [[ $action == install ]]; then put_in; else take_out; fi

# The loader finds a library in /usr/local/lib only through its cache.
if [[ ! $stage ]] && ((EUID == 0)); then /sbin/ldconfig; fi
