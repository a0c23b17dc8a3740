# Collects the demo shop's books. Beside targets and routes, each key is one of crawl's flags.
targets:
  - http://demo:8080/
output: books.jsonl
max-pages: 200

routes:
  default:
    follow:
      - {selector: a.shelf, label: shelf}
  shelf:
    follow:
      - {xpath: "//main//a[@class='book']", label: book}
  book:
    fields:
      title: main h1
      publisher: .publisher
      price: .price
