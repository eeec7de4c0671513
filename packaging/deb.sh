#!/bin/bash
# Makes a Debian package of an installed tree, which needs the GCC that the plugin was built for.
# usage: deb.sh TREE VERSION GCC_VERSION OUTPUT_FOLDER
set -euo pipefail
umask 022

tree=$(realpath "$1") version=$2 gcc=$3 output=$4
binaries=("$tree"/usr/{bin/tbda,lib/tbda.so,lib/tbda/{passes.so,planner},lib/libtbda.so})
strip --strip-unneeded "${binaries[@]}"
maintainer=${DEB_MAINTAINER:-TBDA developers}
cat >"$tree/usr/share/doc/tbda/changelog" <<END
tbda ($version) unstable; urgency=medium

  * Version $version. CHANGELOG.md lists its changes.

 -- $maintainer  $(date --utc --rfc-email --date="@${SOURCE_DATE_EPOCH:-$EPOCHSECONDS}")
END
gzip -9n "$tree"/usr/share/{man/man1/*.1,doc/tbda/changelog}
mv "$tree"/usr/share/zsh/{site-functions,vendor-completions}

# dpkg-shlibdeps works only in a source package, for which an empty control file is enough.
mkdir -p "$tree/DEBIAN" "$tree/../debian"
touch "$tree/../debian/control"
libraries=$(cd "$tree/.." && dpkg-shlibdeps --warnings=0 -O "${binaries[@]}")

echo 'activate-noawait ldconfig' >"$tree/DEBIAN/triggers"
cat >"$tree/DEBIAN/control" <<END
Package: tbda
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: $maintainer
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: ${libraries#*=}, gcc-${gcc%%.*} (>= $gcc), gcc-${gcc%%.*} (<< $gcc.1)
Suggests: g++-${gcc%%.*}, gfortran-${gcc%%.*}, graphviz
Section: devel
Priority: optional
Description: trace-based dependence analyzer for GCC
 Finds the data dependences that a C, C++ or Fortran program really has, by
 running it, and tells which of its loops can run in parallel.
END
chmod -R go=rX "$tree"
dpkg-deb --root-owner-group --build "$tree" "$output"
