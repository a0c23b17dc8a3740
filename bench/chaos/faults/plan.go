// Package faults stands in front of a web site and makes it fail, in ways that a seed decides.
package faults

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"path"
	"strings"
	"time"
)

// A Target is a class of requests.
type Target string

// The targets. Other requests, such as those for images, fail only when the whole site does.
const (
	Document Target = "documents"
	Script   Target = "scripts"
	API      Target = "API calls"
	Robots   Target = "robots.txt"
	Site     Target = "the whole site"
)

func targetOf(name string) Target {
	switch {
	case name == "/robots.txt":
		return Robots
	case strings.HasPrefix(name, "/api/"):
		return API
	case path.Ext(name) == ".js":
		return Script
	case path.Ext(name) == "":
		return Document
	}
	return Site
}

// An Outage fails every request for its target, for a time.
type Outage struct {
	Target Target
	Fault  Fault
	// After is the number of requests for the target that pass first. A count hits a fast crawl as surely as a slow one.
	After  int
	Length time.Duration
}

func (o Outage) String() string {
	return fmt.Sprintf("%s on %s for %s, after %d requests", o.Fault, o.Target, o.Length, o.After)
}

// A Plan says what fails.
type Plan struct {
	Outages []Outage
	// Glitches has, for each target, the share of its paths whose first request fails.
	Glitches map[Target]float64
	// Seed picks those paths and their faults.
	Seed uint64
}

// NewPlan draws one or two outages, of a second up to the longest, for a site of that many pages.
func NewPlan(seed uint64, pages int, longest time.Duration) Plan {
	random := rand.New(rand.NewPCG(seed, 1))
	plan := Plan{Seed: seed, Glitches: map[Target]float64{Document: 0.04, API: 0.04, Script: 0.15, Robots: 0.3}}
	for range 1 + random.IntN(2) {
		o := Outage{
			Target: pick(random, []Target{Site, Site, Site, Document, API, API, Script, Robots}),
			Fault:  pick(random, Faults),
			Length: (time.Second + time.Duration(random.Int64N(max(1, int64(longest-time.Second))))).Round(time.Millisecond),
		}
		// All but robots.txt works before it fails, since what has never worked is broken, not out.
		latest := map[Target]int{Site: 2 * pages, Script: 2}
		if o.Target != Robots {
			o.After = 1 + random.IntN(cmp.Or(latest[o.Target], pages))
		}
		plan.Outages = append(plan.Outages, o)
	}
	return plan
}

// glitch depends on the path alone, so a seed gives the same faults in whatever order the requests come.
func (p Plan) glitch(name string) (Fault, bool) {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	random := rand.New(rand.NewPCG(p.Seed, hash.Sum64()))
	return pick(random, Faults), random.Float64() < p.Glitches[targetOf(name)]
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }
