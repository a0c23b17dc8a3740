# A shop behind a login to a spreadsheet, with each product's PDF.
targets: [http://127.0.0.1:8077/shop/]

login:
  url: http://127.0.0.1:8077/login
  steps:
    - {fill: "[name=user]", with: ann}
    - {fill: "[name=password]", with: "${SHOP_PASSWORD}"}
    - press: Enter
  until: "#account"

routes:
  default:
    click: text=Show more
    follow: {selector: a.product, label: product}
  product:
    fields:
      name: {selector: h1, required: true}
      price: {selector: .price, type: number}
      sku: {jsonld: Product.sku}
      stock: {response: '*/api/stock*', path: left}
      manual: {selector: a.manual, type: url}

download: '*.pdf'
download-dir: shop-files

output: shop.csv
columns: [url, data.name, data.price, data.sku, data.stock, data.manual, file.path]
excel: true
