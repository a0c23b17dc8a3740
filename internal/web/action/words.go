package action

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

type set map[string]bool

func setOf(words string) set {
	s := set{}
	for word := range strings.FieldsSeq(words) {
		s[word] = true
	}
	return s
}

func (s set) has(word string) bool { return s[word] }

// startsWord also finds a verb that runs into its object, as in deleteuser, but not one in another form, as in deleted.
func (s set) startsWord(word string) bool {
	const shortestVerb, shortestObject = 4, 4
	for end := shortestVerb; end <= len(word)-shortestObject; end++ {
		if s[word[:end]] && !strings.HasPrefix(word[end:], "tion") {
			return true
		}
	}
	return s[word]
}

// signOut is the one word that wordsOf makes of each way to say it.
const signOut = "logout"

var (
	// verbs name an action wherever they stand alone.
	verbs = setOf(`delete del remove rm destroy erase trash untrash purge discard wipe cancel revert rollback undo restore undelete
		approve unapprove reject decline unsubscribe revoke deactivate disable uninstall unpublish unwatch unfollow unstar unlike
		unblock unban upvote downvote disconnect unlink terminate impersonate
		löschen entfernen stornieren kündigen supprimer annuler désabonner eliminar borrar cancelar excluir remover elimina
		verwijder verwijderen usuń удалить отменить 削除 删除 삭제`)
	verbsThatEnd = setOf(`löschen entfernen stornieren kündigen verwijderen`)
	// mildVerbs are also nouns, or lead to a page as often. They need a second sign.
	mildVerbs = setOf(`accept activate archive ban block clear clone close confirm duplicate empty enable flag follow hide install join
		kill leave like lock mark merge move pin publish refund reopen resend reset restart run send spam star start stop
		subscribe suspend toggle unlock unpin vote watch`)
	// pointers follow a verb in a command, and prose marks a title.
	pointers   = setOf(`this my all selected as me it now permanently forever from`)
	prose      = setOf(`a an the how why what when your to of in and or with for policy`)
	belongings = setOf(`account profile user member subscription membership plan order booking item entry post comment message
		note file page cart session all bin read unread`)

	// The names of parameters: those that say what to do, which page to show, and what to look for.
	operations = setOf(`action act do op operation cmd command task mode method func function event`)
	routers    = setOf(`r route page p view controller`)
	searches   = setOf(`q s query search term keyword keywords highlight tag`)

	// All below one of manuals is for reading. So is the page right below one of indexes.
	manuals  = setOf(`docs doc documentation help manual reference ref guide guides tutorial faq kb library man api src blob tree`)
	indexes  = setOf(`wiki tag tags topic topics category blog glossary`)
	programs = setOf(`php asp aspx ashx jsp jspa do action cgi cfm pl json`)

	pageTurners     = setOf(`next previous prev older newer more`)
	crosses         = setOf(`× ✕ ✖ ✗ ❌ x X [x]`)
	changingMethods = setOf(`post put patch delete`)

	viewer      = regexp.MustCompile(`^(view|show|read|browse|commit|issue|pull|ticket|bug|topic|thread|post|article|item|node)`)
	confirmCall = regexp.MustCompile(`(?i)confirm\w*\s*\(|are you sure`)
	antiForgery = regexp.MustCompile(`(?i)csrf|xsrf|nonce$|authenticity|verificationtoken|^(sesskey|sectok|form_?key|formhash|crumb)$`)
	otherToken  = regexp.MustCompile(`(?i)page|next|prev|continu|cursor|skip|sync|access|api|share|amz`)
	cartChange  = regexp.MustCompile(`\b(add|remove) ?(to|from)? ?` + carts + `\b|\b` + carts + ` (index )?(add|remove)\b`)
	signOutText = regexp.MustCompile(`\b(?:user|do)?(?:(?:log|sign) ?(?:me )?(?:out|off)|abmelden|ausloggen|uitloggen)\b|` +
		`(?:se )?d[eé]connex?(?:ion|ter|cter)|cerrar sesi[oó]n|выйти|ログアウト|退出登录`)
)

const carts = `(cart|basket|bag|wish ?list|compare|favou?rites?)`

// wordsOf splits text, a name_like_this or a nameLikeThis into words in lower case.
func wordsOf(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		} else if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	words := spaced.String()
	if slices.ContainsFunc(signOutParts, func(part string) bool { return strings.Contains(words, part) }) {
		words = signOutText.ReplaceAllString(words, signOut)
	}
	return strings.Fields(words)
}

// signOutParts has a part of each match of signOutText, which is slow.
var signOutParts = []string{"log", "sign", "abmelden", "conne", "cerrar", "выйти", "ログアウト", "退出"}

// CommandPattern is a regular expression, for JavaScript's flags "iu", that matches the label of a control that acts.
var CommandPattern = `^[^\p{L}]*(?:(?:` + verbs.alternatives() + `)|(?:` + mildVerbs.alternatives() + `) (?:` +
	pointers.alternatives() + `))(?!\p{L})`

func (s set) alternatives() string { return strings.Join(slices.Sorted(maps.Keys(s)), "|") }
