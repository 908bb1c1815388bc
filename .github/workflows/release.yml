name: Release archives

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: .ci/release
      - name: Run the unpacked program
        run: tar -xzf dist/*.tar.gz && ./throng-*/throng test hall
      - uses: actions/upload-artifact@v4
        with:
          name: throng-${{ matrix.system }}
          path: dist/*.tar.gz
