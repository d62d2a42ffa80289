name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  wheels-and-binaries:
    strategy:
      fail-fast: false
      matrix:
        # A binary needs the glibc that it was built on, so Linux is the older one.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-14, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
        if: runner.os == 'Linux'
      - run: cargo xtask package binary wheel
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/dist
          if-no-files-found: error

  sources:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: r-lib/actions/setup-r@v2
        with:
          use-public-rspm: true
      - uses: r-lib/actions/setup-r-dependencies@v2
        with:
          working-directory: crates/r
      - run: cargo xtask package sdist r
      - name: Check that R's archive was not passed over
        run: ls target/dist/shadowsel_*.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: sources
          path: target/dist

  draft:
    needs: [wheels-and-binaries, sources]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
