#!/bin/sh
# Shows what an exam adds, on two answers to one task, in a throw-away repository. The tests are really run. It needs no
# agent, since demo-examiner.js stands in for one.
set -eu
scripts=$(cd "$(dirname "$0")" && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mkdir -p "$folder/shop/.polaris"
cd "$folder/shop"
export POLARIS_CONFIG="$folder/config.yaml" XDG_STATE_HOME="$folder/state"
node -p 'JSON.stringify({ agents: { examiner: { command: "node", args: [process.argv[1]] } } })' "$scripts/demo-examiner.js" > "$POLARIS_CONFIG"

answer() {
  echo "exports.shipping = (total) => $1;" > shop.js
  printf "const { shipping } = require('./shop.js');\nconst { equal } = require('node:assert');\nconst test = require('node:test');\n" > shop.test.js
  printf "test('costs 5', () => equal(shipping(49), 5));\n%s\n" "$2" >> shop.test.js
}
judge() {
  printf '\n--- %s\n' "$1"
  shift
  "$scripts/../bin/polaris-qa" --base HEAD --only checks,guard --task "$task" "$@" 2>/dev/null |
    grep -v -e '^$' -e '^✓ guard' -e '^✓ test' -e 'Broken and noticed' -e 'Failed before' -e '^PASS' -e '^FAIL' | cut -d '(' -f 1 | sed 's/ *$//; s/ is not met: .*/ is not met/'
}

git init --quiet
echo 'qa: { checks: { test: node --test } }' > .polaris/config.yaml
answer 5 ''
git add --all
git -c user.name=Demo -c user.email=demo@example.com -c commit.gpgsign=false commit --quiet --no-verify --message Start

task='Make shipping free from 50 up, and for an empty cart.'
echo "The task: $task"
answer '(total >= 50 ? 0 : 5)' "test('is free', () => equal(shipping(50), 0));"
judge 'Half of it, with a good test of that half' --prove
judge 'The same, with an exam' --exam
answer '(total >= 50 || total === 0 ? 0 : 5)' "test('is free', () => [0, 50].forEach((total) => equal(shipping(total), 0)));"
judge 'All of it' --exam
