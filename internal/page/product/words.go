package product

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// Words in the names of elements.
var (
	priceWords = element.NewVocabulary(`price prices pricing priceblock ourprice prc preis prix precio prezzo preco prijs
		pris cena pret fiyat hinta harga`)
	currentWords = element.NewVocabulary("current now sale special final new our ourprice dealprice saleprice actual offer discounted main")
	oldWords     = element.NewVocabulary(`old oldprice was wasprice strike strikethrough striked struck crossed linethrough
		compare rrp msrp uvp listprice previous before original former barre antes`)
	otherWords = element.NewVocabulary(`shipping delivery postage saving savings save saved installment installments instalment monthly
		financing perunit unitprice baseprice excl excluding subtotal minicart warranty coupon points filter swatch`)
	buyWords   = element.NewVocabulary("tocart tobasket tobag addtocart addcart buybtn buybutton btnbuy buynow buybox")
	centsWords = element.NewVocabulary("cents cent fraction decimal decimals pence")
	skuWords   = element.NewVocabulary("sku productcode itemnumber articlenumber catnumber artnr reference productid")
)

// anyOf joins phrases, which are parted by commas or line breaks and may be patterns.
func anyOf(phrases string) string {
	list := strings.FieldsFunc(phrases, func(r rune) bool { return r == ',' || r == '\n' })
	for i, phrase := range list {
		list[i] = strings.TrimSpace(phrase)
	}
	return "(?:" + strings.Join(slices.DeleteFunc(list, func(phrase string) bool { return phrase == "" }), "|") + ")"
}

const wordStart, wordEnd = `(?:^|\PL)`, `(?:\PL|$)`

// The words around an amount, in lower case.
var (
	priceLabel = regexp.MustCompile(anyOf(`price, now, bid, preis, prix, precio, prezzo, preço, prijs, pris, cena, cijena,
		preț, pret, fiyat, hinta, ár, цена, ціна, τιμή, harga, giá, 価格, 价格, 售價, 特價, 優惠價, 最低價, 판매가`) + `[\s:：]*$`)
	oldLabel = regexp.MustCompile(wordStart + anyOf(`was, rrp, msrp, uvp, pvp?r, statt, avant, antes, invece di, list price, old price,
		original price, originally, retail price, compare at, reg, previous price, ancien prix, prix conseillé, prezzo consigliato,
		prezzo di listino, precio anterior, precio recomendado, preisempf\pL*, adviesprijs, старая цена, 原價, 原价, 定價, 定価, 정가`) + `[\s:：.]*$`)
	nowLabel    = regexp.MustCompile(`(?i)^[\s,]*` + anyOf(`now, por( apenas)?, voor, nu, jetzt( nur)?, ahora, maintenant, ora`) + `[\s:]*$`)
	otherBefore = regexp.MustCompile(`(?:[-+−]|\d ?x|` + wordStart + anyOf(`save, savings?, over, above, under, up to, spend,
		shipping, delivery, postage, approximately, approx, deposit, estimate, payments of, total, subtotal,
		ex(cl\pL*)?\.? (vat|tax), spar\pL+, versand\pL*, netto, ohne mwst, économi\pL+, livraison, dès, dont,
		risparmi\pL*, spedizione, circa, ahorr\pL+, envío, poupe, economize, frete, x de, bespaar, dostawa, bez dph, brez ddv,
		fără tva, экономия, скидка, доставка, 送料, 運費, 배송비`) + `)[\s:：.]*$`)
	otherAfter = regexp.MustCompile(`^\s*\(?(?:/ ?(?:\d|kg|l\b|mo|mes|мес)|` + anyOf(`off, shipping, delivery, postage,
		per month, a month, or more, ex(cl\pL*)?\.? (vat|tax), versand, netto, rabatt, ht, par mois,
		de (frais|livraison|réduction), livraison, d'achat, di spedizione, al mese, de envío, bez dph, 以上, 이상`) + wordEnd + `)`)
)

// Short texts, in lower case.
var (
	buyButton = regexp.MustCompile(`^\PL*` + anyOf(`add to (\pL+ )?(cart|bag|basket|trolley), buy( it)?( now)?$, order now,
		pre-?order, place bid, in den (warenkorb|einkaufswagen), (jetzt )?kaufen$, ajouter au panier, acheter,
		aggiungi al carrello, acquista, compra(r|lo)?( \pL+)?$, (añadir|agregar) a, adicionar (ao|à),
		in (\pL+ )?winkel, bestel, (dodaj )?do koszyka, kup teraz, (\pL+ )?do košík, koupit, kúpiť, kosárba,
		adaug[aă] [iî]n co, sepete ekle, lägg i, legg i, læg i, köp$, kjøp$, køb$, lisää ostoskoriin,
		(dodaj )?[vu] (košarico|korpu|košaricu), (добавить )?в корзину, купить, купити, купи$, добави в, (προσθήκη )?στο καλάθι,
		カートに, 加入購物車, 加入购物车, 立即購買, 立即购买, 장바구니, (바로 ?)?구매, thêm vào giỏ, mua ngay, beli, أضف`))
	soldOut = regexp.MustCompile(`^\PL*(?:\pL+ ?: ?)?` + anyOf(`(sorry\W+)?(this (item|product) is )?(currently |temporarily |now )?(out of stock|sold out),
		(currently )?not in stock,
		(this (item|product) is )?(currently unavailable|no longer available|currently not available|discontinued),
		(unavailable|not available|sold)\W*$, this (ad|listing) (has expired|is no longer),
		(derzeit|zurzeit|momentan|leider) nicht (verfügbar|lieferbar|auf lager), ausverkauft,
		nicht (mehr )?(verfügbar|lieferbar|auf lager)\W*$, (actuellement |produit )?(indisponible|épuisé)\W*$,
		(en )?rupture de stock, (attualmente )?non disponibile\W*$, esaurito, (producto )?(agotado|no disponible)\W*$,
		sin stock, (produto )?(esgotado|indisponível), uitverkocht, niet (meer )?(op voorraad|leverbaar),
		(produkt )?niedostępny, brak w magazynie, vyprodáno, vypredané, není skladem, elfogyott, stoc epuizat, tükendi,
		stokta yok, slut i lager, slutsåld, utsolgt, udsolgt, ni na zalogi, нет в наличии, немає в наявності, изчерпан, εξαντλ,
		在庫切れ, 売り切れ, 已?售完, 缺貨, 缺货, 품절$, hết hàng, stok habis`))
	preOrder  = regexp.MustCompile(`^\PL*` + anyOf(`(available (for|to) )?pre-?order( now)?, (jetzt )?vorbestellen, précommander, preordina`) + `\PL*$`)
	backOrder = regexp.MustCompile(`^\PL*(?:\pL+ ?: ?)?(available )?(on )?back-?order(ed)?\PL*$`)
	available = regexp.MustCompile(`^\PL*(?:\pL+ ?: ?)?` + anyOf(`in stock, only \d+ left, available\W*$, auf lager,
		sofort (lieferbar|verfügbar), lieferbar, en stock, disponib(le|ile)\W*$, disponibilità immediata, disponível,
		em (stock|estoque), op voorraad, dostępny, dobavljivo, skladem, skladom, na sklade, raktáron, [iî]n stoc,
		stokta, (finns )?i lager, på lager, varastossa, na zalogi, (есть )?в наличии, в наявності, в наличност, 在庫あり, 有貨, 有货, còn hàng`))
)

// Labels, in any case.
var (
	skuLabel = regexp.MustCompile(`(?i)^[(\[]?(?:` + anyOf(`sku, asin,
		(\pL+ )?(item|product|article|stock|catalog(ue)?|web|style|ad|listing) ?(number|no|nr|code|id),
		(item|product|article|style|ad) ?#, ref, réf, r[eé]f[eé]r[eê]n[cz](e|ia)?( produit)?, nr ref,
		art(ikel|icle)?[. -]*(nummer|nr|no|n°), art, code( produit| article)?,
		(bestell|produkt|vare|anzeigen)-?(nummer|nr), anzeige, num[eé]ro (de l'|d')?(objet|article|oggetto)( \pL+)?,
		c[oó]d(ice|igo)?\.?( d[eo]l?)?( articolo| prodotto| produ[cs]?to| produs)?, id( produto| produktu)?,
		k[oó]d( produktu| zboží| tovaru| towaru)?, (nr|numer) katalogowy, indeks, symbol, cikkszám, šifra( \pL+)?,
		(ürün|stok) kodu, tuotenumero, артикул, арт, код( товара| товару| на продукта)?, κωδικός( προϊόντος)?,
		mã sản phẩm`) + `(?:[\s:：#.]|$)|(?:item|product|ad) ?#|` +
		anyOf(`商品(番号|コード|編號|编号|貨號), 品番, 货号, 상품 ?(번호|코드)`) + `)`)
	gtinLabel  = regexp.MustCompile(`(?i)^(?:ean|gtin|upc|isbn|barcode|jan)(?:-?1[234]\b|[- ](?:code|nummer))?\b`)
	brandLabel = regexp.MustCompile(`(?i)^` + anyOf(`brand, marke, marque, marca, merk, marka, märke, značka, бренд, ブランド,
		品牌, 브랜드`) + `\s*(?:[:：]|$)`)
)
