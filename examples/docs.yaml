# A docs site to a folder of Markdown files, with an llms.txt that lists them.
targets: [http://127.0.0.1:8077/docs/]
include: '*/docs/*'
output: docs-markdown/
# The main content is found by itself. This only drops a box inside it.
without: .feedback
