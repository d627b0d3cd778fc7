#!/usr/bin/env bash
# Installs Polaris under a throw-away prefix, from a packed tarball or with "git" from this checkout's last commit,
# and runs the main job with that copy.
set -euo pipefail
cd "$(dirname "$0")/.."
prefix=$(mktemp -d)
trap 'rm -rf "$prefix"' EXIT

if [[ ${1:-} == git ]]; then
  npm install --global --prefix "$prefix" --install-links --allow-git=all "git+file://$PWD"
else
  npm install --global --prefix "$prefix" "$prefix/$(npm pack --silent --pack-destination "$prefix")"
fi

MANPATH="$prefix/share/man" man polaris-loop | grep -- --max-iterations
POLARIS_TEST_BIN="$prefix/bin" npx vitest run loop/cycle ask/turn mcp/search real/loop
