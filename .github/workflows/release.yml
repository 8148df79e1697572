# A tag such as v0.2.0 builds an archive with Stockfish in it and a wheel for each platform, tries
# both, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUST: "1.95"
  # The one with which the screen's false alarms were measured.
  STOCKFISH: "17.1"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest images that are not being retired, and an engine that old laptops can run.
          # On x86-64, release/build-engine adds a quicker one for the others.
          - { name: linux-x86_64, runner: ubuntu-24.04, engine: ARCH=x86-64-sse41-popcnt }
          - { name: linux-aarch64, runner: ubuntu-24.04-arm, engine: ARCH=armv8 }
          - { name: macos-aarch64, runner: macos-15, engine: ARCH=apple-silicon COMP=clang }
          - { name: macos-x86_64, runner: macos-15-intel, engine: ARCH=x86-64-sse41-popcnt COMP=clang }
          - { name: windows-x86_64, runner: windows-2022, engine: ARCH=x86-64-sse41-popcnt COMP=mingw, ending: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      BUNDLE: dist/kempelen-${{ matrix.name }}
      ENDING: ${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/checkout@v6
        with:
          repository: official-stockfish/Stockfish
          ref: sf_${{ env.STOCKFISH }}
          path: stockfish
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Rust
        run: rustup toolchain install "$RUST" --profile minimal && rustup default "$RUST"

      - name: Build Stockfish
        if: runner.os != 'Windows'
        run: release/build-engine stockfish ${{ matrix.engine }}
      - if: runner.os == 'Windows'
        uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          install: make mingw-w64-ucrt-x86_64-gcc
      - name: Build Stockfish with MinGW
        if: runner.os == 'Windows'
        shell: msys2 {0}
        run: release/build-engine stockfish ${{ matrix.engine }}

      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: ${{ env.RUST }}
          manylinux: "2_28"
          args: --release --locked --manifest-path crates/python/Cargo.toml --target-dir target-wheel --out wheels
      - name: Build the command
        run: cargo build --release --locked
        env:
          # So that it needs no Visual C++ runtime on the laptop.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      - name: Pack
        run: release/pack "target/release/kempelen$ENDING" stockfish "$BUNDLE"
      - name: Try both
        run: |
          python release/try.py --engine "Stockfish $STOCKFISH" "$GITHUB_WORKSPACE/$BUNDLE/kempelen$ENDING"
          python -m pip install wheels/*.whl
          python -c "import kempelen; assert len(kempelen.screen('examples/simulated-event.pgn', engine=False)) == 10"
      - name: Gather the files
        run: rm -r "$BUNDLE" && cp wheels/*.whl dist
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Attach the files
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum kempelen-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes kempelen-* SHA256SUMS
