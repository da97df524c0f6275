name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The container is an older system, so that the program needs no new C library.
          - { os: ubuntu-24.04, container: "rust:1.95-bookworm", name: linux-x86_64, program: lifescope }
          - { os: windows-latest, name: windows-x86_64, program: lifescope.exe }
          - { os: macos-latest, name: macos-arm64, program: lifescope }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    env:
      FOLDER: lifescope-${{ github.ref_name }}-${{ matrix.name }}
      PROGRAM: ${{ matrix.program }}
      # The sound library needs this version, so an older system should refuse the program plainly.
      MACOSX_DEPLOYMENT_TARGET: "14.2"
      # Links that the program makes lead to this repository's page.
      LIFESCOPE_PAGE: https://${{ github.repository_owner }}.github.io/${{ github.event.repository.name }}/
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --locked --release
      - name: Pack
        run: |
          mkdir "$FOLDER" archives
          cp -R "target/release/$PROGRAM" README.md CHANGELOG.md LICENSE-APACHE LICENSE-MIT docs "$FOLDER"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "archives/$FOLDER.zip" "$FOLDER"
          else
            tar -czf "archives/$FOLDER.tar.gz" "$FOLDER"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.name }}
          path: archives

  # One wheel for each system serves Python 3.10 and all later versions.
  wheels:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          manylinux: "2_28"
          args: --release --out wheels
      - name: Try the wheel
        run: |
          python -m pip install wheels/*.whl
          python python/examples/collisions.py
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: wheels

  publish:
    needs: [build, wheels]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes lifescope-*
        env:
          GH_TOKEN: ${{ github.token }}
