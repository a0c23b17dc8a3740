package shop

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	productsPerList = 20
	featuredCards   = 11
	listsOnHome     = 8
)

// A catalog is a number of products, from which every page follows.
type catalog int

type card struct {
	ID    int    `json:"id"`
	Name  string `json:"name"`
	Price string `json:"price"`
	Image string `json:"image"`
}

// A view is the data of one page. The API sends it as JSON, and the server-rendered shop draws it.
type view interface {
	Heading() string
	Cards() []card
	// Lists gives the numbers of the lists that the page links to.
	Lists() []int
}

type home struct {
	Featured []card `json:"featured"`
	Numbers  []int  `json:"lists"`
}

func (home) Heading() string { return "Featured" }
func (h home) Cards() []card { return h.Featured }
func (h home) Lists() []int  { return h.Numbers }

type list struct {
	Number   int    `json:"number"`
	Products []card `json:"products"`
	Pager    []int  `json:"pager"`
}

func (l list) Heading() string { return fmt.Sprintf("Products, page %d", l.Number) }
func (l list) Cards() []card   { return l.Products }
func (l list) Lists() []int    { return l.Pager }

type product struct {
	card
	Description string `json:"description"`
	List        int    `json:"list"`
	Related     []card `json:"related"`
}

func (p product) Heading() string { return p.Name }
func (p product) Cards() []card   { return p.Related }
func (p product) Lists() []int    { return []int{p.List} }

func listPath(number int) string { return fmt.Sprintf("/list/%d", number) }
func productPath(id int) string  { return fmt.Sprintf("/product/%d", id) }
func imagePath(id int) string    { return fmt.Sprintf("/images/%d.jpg", id) }

// views returns every page, by path.
func (c catalog) views() map[string]view {
	views := map[string]view{"/": c.home()}
	for number := 1; number <= c.lists(); number++ {
		views[listPath(number)] = c.list(number)
	}
	for id := 1; id <= int(c); id++ {
		views[productPath(id)] = c.product(id)
	}
	return views
}

func (c catalog) lists() int { return (int(c) + productsPerList - 1) / productsPerList }

func (c catalog) home() home {
	h := home{Featured: c.pick(featuredCards, 0)}
	for number := 1; number <= min(listsOnHome, c.lists()); number++ {
		h.Numbers = append(h.Numbers, number)
	}
	return h
}

func (c catalog) list(number int) list {
	l := list{Number: number, Pager: []int{}}
	for id := (number-1)*productsPerList + 1; id <= min(number*productsPerList, int(c)); id++ {
		l.Products = append(l.Products, cardOf(id))
	}
	for _, neighbour := range []int{number - 1, number + 1} {
		if neighbour >= 1 && neighbour <= c.lists() {
			l.Pager = append(l.Pager, neighbour)
		}
	}
	return l
}

// product has 8 to 18 related products. With the home page and its list, that makes 10 to 20 links.
func (c catalog) product(id int) product {
	p := product{card: cardOf(id), List: (id-1)/productsPerList + 1, Related: c.pick(8+id%11, id)}
	p.Description = strings.TrimSpace(strings.Repeat("The "+p.Name+" is made to last, and is easy to clean and to mend. ", 3+id%4))
	return p
}

// pick chooses distinct products other than the one with the given id, and always the same ones for it.
func (c catalog) pick(count, id int) []card {
	random := rand.New(rand.NewPCG(uint64(id), 1))
	taken := map[int]bool{id: true}
	cards := []card{}
	for len(cards) < min(count, int(c)-1) {
		if other := 1 + random.IntN(int(c)); !taken[other] {
			taken[other] = true
			cards = append(cards, cardOf(other))
		}
	}
	return cards
}

var (
	materials = []string{"Oak", "Copper", "Linen", "Glass", "Steel", "Clay", "Wool"}
	things    = []string{"lamp", "bowl", "stool", "vase", "tray", "basket", "clock", "shelf", "jug", "rug", "frame"}
)

func cardOf(id int) card {
	return card{
		ID:    id,
		Name:  fmt.Sprintf("%s %s no. %d", materials[id%len(materials)], things[id%len(things)], id),
		Price: fmt.Sprintf("$%d.%02d", 5+id*37%190, id*13%100),
		Image: imagePath(id),
	}
}
