name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
        node: [22, 24]
        include:
          - { os: ubuntu-latest, node: 20 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - if: runner.os == 'Linux'
        run: scripts/bubblewrap.sh
      - run: npm ci
      - run: npm test
      - if: ${{ !cancelled() }}
        run: npm run test:real -- real/sandbox
