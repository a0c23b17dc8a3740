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

const (
	nouns = `archive ban block clone duplicate flag lock merge pin refund run spam star start watch`
	// unspacedVerbs are written with no space before or after their object.
	unspacedVerbs = `削除 删除 刪除 移除 取消 삭제`
)

var (
	// verbs name an action wherever they stand alone.
	verbs = setOf(`delete del remove rm destroy erase trash untrash purge discard wipe cancel revert rollback undo restore undelete
		approve unapprove reject decline unsubscribe revoke deactivate disable uninstall unpublish unwatch unfollow unstar unlike
		unblock unban upvote downvote disconnect unlink terminate impersonate
		expunge flush reboot shutdown dismiss
		löschen loeschen entfernen stornieren kündigen abbestellen supprimer effacer annuler désabonner désinscrire
		eliminar borrar cancelar excluir remover apagar elimina rimuovi cancella annulla verwijder verwijderen annuleren
		radera slet slett poista usuń anuluj smazat odstranit törlés șterge sil hapus xóa
		удалить отменить отписаться видалити διαγραφή حذف מחק ลบ ` + unspacedVerbs)
	// verbsThatEnd may follow their object, or a particle.
	verbsThatEnd = setOf(`löschen entfernen stornieren kündigen abbestellen désabonner désinscrire verwijderen annuleren bort sil`)
	// mildVerbs need a second sign, since they lead to a page as often. nounVerbs are those that also name a kind of page.
	mildVerbs = setOf(`accept activate clear close complete confirm done empty enable follow hide install join kill leave like mark
		move publish reopen resend reset restart send stop subscribe suspend toggle truncate unlock unpin vote ` + nouns)
	nounVerbs = setOf(nouns)
	// socialVerbs come before the name of a person or a post, and slugVerbs before a kind of thing in a path.
	socialVerbs = setOf(`follow like subscribe vote`)
	slugVerbs   = setOf(`delete remove destroy cancel approve reject`)
	// editVerbs ask for an editor, and editors end the name of a program that is one.
	editVerbs = setOf(`edit create`)
	editors   = setOf(`editor customize`)
	// backOffices end the name of a folder from which a site is run.
	backOffices = setOf(`adm admin administrator`)
	// abbreviations are also words of names.
	abbreviations = setOf(`del rm`)
	// pointers follow a verb in a command, and prose marks a title.
	pointers   = setOf(`this my all selected as me it now permanently forever from`)
	prose      = setOf(`a an the how why what when your to of in and or with for after before policy`)
	belongings = setOf(`account profile user member subscription membership plan order booking item entry post comment message
		note file page cart session all bin read unread cache cron`)

	// The names of parameters: those that say what to do, which page to show, and what to look for.
	operations = setOf(`action act do op operation cmd command task mode method func function event`)
	routers    = setOf(`r route page p view controller`)
	searches   = setOf(`q s query search term keyword keywords highlight tag`)

	// All below one of manuals is for reading. So is the page right below one of indexes.
	manuals  = setOf(`docs doc documentation help manual reference ref guide guides tutorial faq kb library man api src blob tree`)
	indexes  = setOf(`wiki tag tags tagged topic topics category blog glossary`)
	programs = setOf(`php asp aspx ashx jsp jspa do action cgi cfm pl json`)

	// signOutLabels mean that only when they stand alone.
	signOutLabels = strings.Split("sair,salir,esci,wyloguj,wyloguj się,logga ut,logg ut,log ud,kirjaudu ulos,çıkış,çıkış yap,odhlásit,"+
		"odhlásit se,kijelentkezés,terminar sessão,encerrar sessão,end session,выход,вийти,退出,登出,注销,로그아웃", ",")

	pageTurners     = setOf(`next previous prev older newer more`)
	crosses         = setOf(`× ✕ ✖ ✗ ❌ x X [x]`)
	changingMethods = setOf(`post put patch delete`)

	viewer      = regexp.MustCompile(`^(view|show|read|browse|commit|issue|pull|ticket|bug|topic|thread|post|article|item|node)`)
	confirmCall = regexp.MustCompile(`(?i)confirm\w*\s*\(|are you sure`)
	antiForgery = regexp.MustCompile(`(?i)csrf|xsrf|nonce$|authenticity|verificationtoken|^(sesskey|sectok|form_?key|formhash|crumb)$|post_?key$`)
	// namelessToken matches a parameter that only its shape gives away: WordPress's, phpBB's, SMF's, Joomla's and XenForo's.
	namelessToken = regexp.MustCompile(`^(security=[\da-f]{10}|hash=[\da-f]{8}|[\da-f]{7,12}=[\da-f]{32}|[\da-f]{32}=1|.*=\d{10}[,-][\da-f]{32,})$`)
	// switcher matches the path of what changes a visitor's settings, and then sends them back.
	switcher    = regexp.MustCompile(`\b(set|switch|change) ?` + settings + `\b|\b` + settings + ` (set|switch|change)\b`)
	otherToken  = regexp.MustCompile(`(?i)page|next|prev|continu|cursor|skip|sync|access|api|share|amz`)
	cartChange  = regexp.MustCompile(`\b(add|remove) ?(to|from)? ?` + carts + `\b|\b` + carts + ` (index )?(add|remove)\b`)
	signOutText = regexp.MustCompile(`\b(?:user|do)?(?:(?:log|sign) ?(?:me )?(?:out|off)|abmelden|ausloggen|uitloggen)\b|` +
		`(?:se )?d[eé]connex?(?:ion|ter|cter)|cerrar sesi[oó]n|выйти|ログアウト|退出登录`)
)

const carts, settings = `(cart|basket|bag|wish ?list|compare|favou?rites?)`, `(lang|language|locale|currency|theme)`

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
	if slices.Contains(signOutLabels, strings.TrimSpace(words)) {
		return []string{signOut}
	}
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
