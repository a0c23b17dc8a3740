# Keeps a site's Markdown fresh in this repository. Copy it to .github/workflows/, and name your site.
name: Refresh pages
on:
  schedule: [{cron: "17 2 * * *"}]
  workflow_dispatch:
permissions:
  contents: write
concurrency: refresh
jobs:
  refresh:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: {go-version: stable, cache: false}
      - run: go install github.com/yoink-browser/yoink/cmd/yoink-browser@latest
      - uses: actions/cache@v4
        with:
          path: last.jsonl
          key: pages-${{ github.run_id }}
          restore-keys: pages-
      - name: Crawl
        run: |
          touch last.jsonl # on the first night it is empty, and every page is new
          yoink-browser crawl https://example.com -o pages/ --since last.jsonl --checkpoint next.db
          yoink-browser export next.db -o last.jsonl
          yoink-browser export next.db -o sitemap.xml
      - name: Commit what has changed
        run: |
          git add pages sitemap*.xml
          if ! git diff --cached --quiet; then
            git -c user.name=refresh -c user.email=refresh@example.com commit -m "Refresh the pages"
            git push
          fi
