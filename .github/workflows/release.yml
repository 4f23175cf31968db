name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest system that builds it decides which glibc the package needs.
          - { os: ubuntu-22.04, bundles: deb, files: deb/*.deb }
          - { os: windows-latest, bundles: nsis, files: nsis/*.exe }
          - { os: macos-latest, bundles: 'app,dmg', files: dmg/*.dmg }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libwebkit2gtk-4.1-dev librsvg2-dev pkg-config
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - run: npm ci --ignore-scripts
      - run: npx tsx packaging/bundle.ts ${{ matrix.bundles }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/release/bundle/${{ matrix.files }}
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: bundle
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: bundles
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" bundles/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
