package httpapi

import (
	"cmp"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	"github.com/yoink-browser/yoink/internal/app/service"
	"github.com/yoink-browser/yoink/internal/app/service/firecrawl"
	"github.com/yoink-browser/yoink/internal/app/service/jobs"
	"github.com/yoink-browser/yoink/internal/app/service/problem"
)

const crawlPath, batchPath = "/crawl", "/batch/scrape"

// A route is served, and described in the OpenAPI document. body is nil if it takes none.
type route struct {
	method, path, summary string
	body, answer          reflect.Type
	handle                func(http.ResponseWriter, *http.Request) (any, error)
}

func post[Body, Answer any](path, summary string, decode func([]byte, any) error, handle func(*http.Request, Body) (*Answer, error)) route {
	return route{http.MethodPost, path, summary, reflect.TypeFor[Body](), reflect.TypeFor[Answer](), func(w http.ResponseWriter, r *http.Request) (any, error) {
		var body Body
		encoded, err := readBody(w, r)
		if err == nil {
			err = decode(encoded, &body)
		}
		if err != nil {
			return nil, err
		}
		return handle(r, body)
	}}
}

func onJob[Answer any](a API, method, path, summary string, handle func(*http.Request, *jobs.Job) (*Answer, error)) route {
	return route{method, path, summary, nil, reflect.TypeFor[Answer](), func(_ http.ResponseWriter, r *http.Request) (any, error) {
		job, err := a.Jobs.Find(r.PathValue("id"))
		if err != nil {
			return nil, err
		}
		return handle(r, job)
	}}
}

type (
	scraped struct {
		Success bool                `json:"success"`
		Data    *firecrawl.Document `json:"data"`
	}
	mapped struct {
		Success bool                `json:"success"`
		Links   []firecrawl.MapLink `json:"links"`
		Warning string              `json:"warning,omitempty"`
	}
	mappedV1 struct {
		Success bool     `json:"success"`
		Links   []string `json:"links"`
		Warning string   `json:"warning,omitempty"`
	}
	started struct {
		Success     bool     `json:"success"`
		ID          string   `json:"id"`
		URL         string   `json:"url"`
		InvalidURLs []string `json:"invalidURLs,omitempty"`
	}
	cancelled struct {
		Success bool   `json:"success"`
		Status  string `json:"status"`
	}
	active struct {
		Success bool               `json:"success"`
		Crawls  []jobs.ActiveCrawl `json:"crawls"`
	}
)

func get[Answer any](path, summary string, answer func() Answer) route {
	return route{http.MethodGet, path, summary, nil, reflect.TypeFor[Answer](), func(http.ResponseWriter, *http.Request) (any, error) {
		return answer(), nil
	}}
}

func (a API) routes() []route {
	routes := []route{
		post("/v2/map", "List a site's pages", firecrawl.Decode, a.mapSite),
		post("/v1/map", "List a site's URLs", firecrawl.DecodeV1, a.mapSiteV1),
		post("/v1/rows", "Read a list as rows", firecrawl.DecodeExactly, func(r *http.Request, body service.RowsRequest) (*service.Rows, error) {
			return a.Service.Rows(r.Context(), body)
		}),
		post("/v1/extract", "List one page's links", firecrawl.DecodeExactly, func(r *http.Request, body service.ExtractRequest) (*service.Links, error) {
			return a.Service.Extract(r.Context(), body)
		}),
	}
	return slices.Concat(routes, a.versionRoutes("/v2", firecrawl.Decode), a.versionRoutes("/v1", firecrawl.DecodeV1), a.accountRoutes())
}

// versionRoutes are those whose answers are the same in both of Firecrawl's versions.
func (a API) versionRoutes(version string, decode func([]byte, any) error) []route {
	routes := []route{
		post(version+"/scrape", "Read one page", decode, a.scrape),
		post(version+crawlPath, "Start a crawl", decode, a.startCrawl),
		post(version+batchPath, "Start reading a list of pages", decode, a.startBatch),
		get(version+crawlPath+"/active", "List the crawls that are not over", func() active { return active{true, a.Jobs.ActiveCrawls()} }),
	}
	for _, path := range []string{version + crawlPath, version + batchPath} {
		routes = append(routes,
			a.orWatch(onJob(a, http.MethodGet, path+"/{id}", "Get a job's status and documents, or watch it by WebSocket", status)),
			onJob(a, http.MethodGet, path+"/{id}/errors", "List a job's failed pages", func(r *http.Request, job *jobs.Job) (*jobs.Errors, error) {
				return job.Errors(r.Context())
			}),
			onJob(a, http.MethodDelete, path+"/{id}", "Cancel a job", func(_ *http.Request, job *jobs.Job) (*cancelled, error) {
				return &cancelled{true, jobs.Cancelled}, job.Cancel()
			}),
		)
	}
	return routes
}

func (a API) scrape(r *http.Request, body firecrawl.ScrapeRequest) (*scraped, error) {
	doc, err := a.Service.Scrape(r.Context(), body)
	return &scraped{true, doc}, err
}

func (a API) mapSite(r *http.Request, body firecrawl.MapRequest) (*mapped, error) {
	links, warning, err := a.Service.Map(r.Context(), body)
	return &mapped{true, links, warning}, err
}

func (a API) mapSiteV1(r *http.Request, body firecrawl.MapRequest) (*mappedV1, error) {
	links, warning, err := a.Service.Map(r.Context(), body)
	answer := &mappedV1{true, []string{}, warning}
	for _, link := range links {
		answer.Links = append(answer.Links, link.URL)
	}
	return answer, err
}

func (a API) startCrawl(r *http.Request, body firecrawl.CrawlRequest) (*started, error) {
	if _, err := a.Service.Target(r.Context(), body.URL); err != nil {
		return nil, err
	}
	return a.start(r, jobs.Request{Crawl: &body}, nil)
}

func (a API) startBatch(r *http.Request, body firecrawl.BatchRequest) (*started, error) {
	invalid, err := body.DropInvalid()
	if err != nil {
		return nil, err
	}
	return a.start(r, jobs.Request{Batch: &body}, invalid)
}

func (a API) start(r *http.Request, request jobs.Request, invalid []string) (*started, error) {
	if hook := request.Webhook(); hook != nil {
		if _, err := a.Service.Target(r.Context(), hook.URL); err != nil {
			return nil, err
		}
	}
	job, err := a.Jobs.Start(r.Context(), request)
	if err != nil {
		return nil, err
	}
	return &started{true, job.ID, ownURL(r) + "/" + job.ID, invalid}, nil
}

func status(r *http.Request, job *jobs.Job) (*jobs.Status, error) {
	skip, skipErr := strconv.ParseUint(cmp.Or(r.URL.Query().Get("skip"), "0"), 10, 62)
	limit, limitErr := strconv.ParseUint(cmp.Or(r.URL.Query().Get("limit"), "0"), 10, 31)
	if skipErr != nil || limitErr != nil {
		return nil, problem.BadRequest("skip and limit must be whole numbers, from 0")
	}
	return job.Status(r.Context(), ownURL(r), int64(skip), int(limit))
}

// ownURL is the request's URL as its caller wrote it, less the query.
func ownURL(r *http.Request) string {
	scheme := "http"
	if r.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https"
	}
	return scheme + "://" + r.Host + r.URL.Path
}

var (
	modelRoute    = regexp.MustCompile(`^/v2/(extract|agent|crawl/params-preview)\b`)
	firecrawlPath = regexp.MustCompile(`^/v[012]/`)
)

func unknownRoute(r *http.Request) error {
	switch {
	case modelRoute.MatchString(r.URL.Path):
		return problem.BadRequest("%.100s needs a language model, which this service does not have", r.URL.Path)
	case firecrawlPath.MatchString(r.URL.Path):
		return problem.BadRequest("%s %.100s is not supported: /openapi.json lists the routes", r.Method, r.URL.Path)
	}
	return problem.New(http.StatusNotFound, "NOT_FOUND", "there is no route %s %.100s: /openapi.json lists them", r.Method, r.URL.Path)
}
