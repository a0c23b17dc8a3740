# Fails a pull request that breaks a link. Copy it to .github/workflows/, and name your build's command and folder.
# The runner's own Chrome is used.
name: Check links
on: [pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: {go-version: stable, cache: false}
      - run: go install github.com/yoink-browser/yoink/cmd/yoink-browser@latest
      - run: npm ci && npm run build
      # Another site's outage should not block a merge, so those links are left out.
      - run: yoink-browser check dist --no-external -f table --html links.html
      - if: failure()
        uses: actions/upload-artifact@v4
        with: {name: links, path: links.html}
