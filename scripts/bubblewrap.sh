#!/bin/sh
# Gives a Debian or Ubuntu machine, such as one of GitHub's runners, a bubblewrap that works.
set -eu

works() { bwrap --unshare-all --ro-bind / / true; }

if ! command -v bwrap >/dev/null; then
  sudo apt-get update --quiet
  sudo apt-get install --yes --quiet bubblewrap
fi
if ! works 2>/dev/null; then
  # Ubuntu 24.04 lets only the programs that a profile names use a user namespace.
  echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap
  sudo apparmor_parser --replace /etc/apparmor.d/bwrap
  works
fi
