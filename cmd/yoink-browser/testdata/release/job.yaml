targets: [http://shop.test/]
explain: true
save-html: true
exclude: ["*/admin"]
user-data: {shop: 7}
routes:
  default:
    follow:
      - {selector: a.item, label: product}
      - {selector: "a:not(.item)"}
  product:
    fields: {price: .price}
