name: Page

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - uses: actions/cache@v4
        with:
          path: build/page-parts
          key: page-parts-${{ hashFiles('web/parts.toml') }}
      - run: python web/build.py
      - run: pip install -e ".[test]" playwright
      - run: sudo apt-get update && sudo apt-get install -y webkit2gtk-driver xauth xvfb
      - run: command -v chromium # Without it, the tests would be skipped.
      - run: pytest tests/web
        env:
          CI: "" # The corpus is not in the repository, so its tests are skipped instead of failing.
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: dist/sigmaconv.html

  pages:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: page
          path: site
      - run: cp site/sigmaconv.html site/index.html
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v4
