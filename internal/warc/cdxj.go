package warc

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/yoink-browser/yoink/internal/diskmap"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// addLine adds an exchange's line of the CDXJ index, by which other tools find it.
func addLine(lines *diskmap.Map, e Exchange) error {
	if e.Status == 0 || e.Request.Method == http.MethodHead || e.Request.Method == http.MethodOptions {
		return nil
	}
	mediaType, _, _ := mime.ParseMediaType(e.ContentType)
	if e.IsRevisit {
		mediaType = "warc/revisit"
	}
	fields := map[string]string{
		"url": e.URL, "mime": mediaType, "status": strconv.Itoa(e.Status), "digest": e.Digest,
		"offset": fmt.Sprint(e.Offset), "length": fmt.Sprint(e.Size), "filename": warcName,
	}
	parts := weburl.Split(e.URL)
	query := strings.TrimPrefix(parts.Query, "?")
	if e.Request.Method != http.MethodGet {
		fields["method"], fields["requestBody"] = e.Request.Method, bodyAsQuery(e.Request)
		query = strings.Trim(query+"&__wb_method="+e.Request.Method+"&"+fields["requestBody"], "&")
	}
	encoded, _ := plainjson.Marshal(fields) // plain data
	timestamp := strings.Replace(e.Time.UTC().Format("20060102150405.000"), ".", "", 1)
	line := fmt.Sprintf("%s %s %s", sortKey(parts, query), timestamp, encoded)
	return lines.Put(line, []byte(line))
}

// sortKey returns an address in SURT form: its host backwards, and its parameters in order.
func sortKey(parts weburl.Parts, query string) string {
	host := &url.URL{Host: parts.Host}
	labels := strings.Split(strings.TrimPrefix(host.Hostname(), "www."), ".")
	slices.Reverse(labels)
	key := strings.Join(labels, ",") + strings.TrimSuffix(":"+host.Port(), ":") + ")" + parts.Path
	if query != "" {
		key += "?" + strings.Join(slices.Sorted(strings.SplitSeq(strings.ToLower(query), "&")), "&")
	}
	return strings.NewReplacer(" ", "%20", "\n", "%0a", "\r", "%0d").Replace(strings.ToLower(key))
}

// bodyAsQuery writes a request's body as replay tools do, which match it as a part of the address.
func bodyAsQuery(r Request) string {
	switch mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); {
	case mediaType == "application/x-www-form-urlencoded":
		return string(r.Body)
	case (mediaType == "application/json" || mediaType == "text/plain") && json.Valid(r.Body):
		flat := &flattener{decoder: json.NewDecoder(bytes.NewReader(r.Body)), uses: map[string]int{}}
		flat.decoder.UseNumber()
		flat.value("")
		return strings.Join(flat.pairs, "&")
	}
	return "__wb_post_data=" + base64.StdEncoding.EncodeToString(r.Body)
}

// A flattener lists the leaves of valid JSON, each under the name of its nearest key. A name that repeats gets a number.
type flattener struct {
	decoder *json.Decoder
	uses    map[string]int
	pairs   []string
}

func (f *flattener) value(name string) {
	token, _ := f.decoder.Token()
	if opening, is := token.(json.Delim); is {
		for f.decoder.More() {
			if opening == '{' {
				key, _ := f.decoder.Token()
				name = fmt.Sprint(key)
			}
			f.value(name)
		}
		_, _ = f.decoder.Token()
		return
	}
	text, found := map[any]string{nil: "None", true: "True", false: "False"}[token]
	if !found {
		text = fmt.Sprint(token)
	}
	f.uses[name]++
	if f.uses[name] > 1 {
		name = fmt.Sprintf("%s.%d_", name, f.uses[name])
	}
	f.pairs = append(f.pairs, url.QueryEscape(name)+"="+url.QueryEscape(text))
}
