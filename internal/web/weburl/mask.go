package weburl

import "regexp"

const masked = "xxxxx"

var (
	// Up to the last @ of the authority.
	userinfoPassword = regexp.MustCompile(`(://[^\s/?#:"<>\[]*:)[^\s/?#"<>]+@`)
	// A password typed with a raw /, ? or # makes the URL invalid, and so lands in an error message.
	// What follows the colon is no port, which tells it from http://host:8080/@name.
	unescapedPassword = regexp.MustCompile(`(://[^\s/?#:"<>\[]*:)\d*[^\s/?#"<>\d@,;][^\s"<>@]*@`)
	// PostgreSQL URLs may have it as a parameter.
	queryPassword = regexp.MustCompile(`(?i)([?&](?:ssl)?password=)[^\s&#"<>]+`)
)

// Mask returns text with the password of every URL in it replaced by xxxxx.
func Mask(text string) string {
	text = userinfoPassword.ReplaceAllString(text, "${1}"+masked+"@")
	text = unescapedPassword.ReplaceAllString(text, "${1}"+masked+"@")
	return queryPassword.ReplaceAllString(text, "${1}"+masked)
}
