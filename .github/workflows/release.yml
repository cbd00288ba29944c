name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install build
      - run: python -m build
      - name: Check that the tag is the wheel's version
        run: |
          pip install dist/*.whl
          test "$(sigmaconv --version)" = "sigmaconv ${GITHUB_REF_NAME#v}"
      - run: python web/build.py
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
