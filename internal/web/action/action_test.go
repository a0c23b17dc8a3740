package action

import (
	"strings"
	"testing"
)

// linkOf reads "address | text | cue | cue". A cue named rel is the rel.
func linkOf(line string) Link {
	parts := append(strings.Split(strings.TrimSpace(line), " | "), "")
	link := Link{URL: "https://delete.example" + parts[0], Text: parts[1]}
	for _, cue := range parts[2:] {
		if rel, isRel := strings.CutPrefix(cue, "rel="); isRel {
			link.Rel = rel
		} else if cue != "" {
			link.Cues += cue + "\n"
		}
	}
	return link
}

func expect(t *testing.T, asGuest, signedIn bool, lines string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		if guest, member := Acts(linkOf(line), false), Acts(linkOf(line), true); guest != asGuest || member != signedIn {
			t.Errorf("%s: acts for a guest %v, and signed in %v", strings.TrimSpace(line), guest, member)
		}
	}
}

func TestLinksThatActForAnyone(t *testing.T) {
	expect(t, true, true, `
		/?add-to-cart=7
		/shop?add_to_wishlist=7
		/cart/add/7
		/cart/add?id=7
		/index.php?route=checkout/cart/add&id=3
		/p?action=addToBasket&id=7
		/cart?remove_item=0c74b7f78409a4022a2c4c5a5ca3ee19
		/w?title=Assam&action=rollback&token=9f2c41d07be6
		/admin.php?do=deleteuser&u=3
		/list;op=remove;id=3
		/list?delete=3
		/index.php?r=post/delete&id=1
		/n/3/x | Delete | onclick=return confirm('Sure?')`)
}

func TestLinksThatActWithALogin(t *testing.T) {
	expect(t, false, true, `
		/logout
		/users/sign_out
		/Account/LogOff
		/logout.php
		/logout.html
		/?action=logout
		/#/log-out
		/index.php?title=Special:UserLogout&returnto=Assam
		/bye | → SIGN OUT
		/bye | Déconnexion
		/bye | Log out (ann)
		/bye |  | class=fa fa-sign-out
		/x?_wpnonce=5f2c91ab
		/x?sesskey=Ab3dE6gH
		/x?token=9f2c41d07be6
		/x;csrfToken=9f2c
		/x?0123456789abcdef0123456789abcdef=1
		/w?title=Assam&action=watch
		/w?title=Assam&action=markpatrolled
		/notes/1/delete
		/notes/1/delete.html
		/docs/12/delete
		/api/notes/1/remove
		/notes/1/archive
		/delete/1
		/users/delete/ann
		/deleteNote?id=3
		/user_delete.php?id=3
		/account/deactivate
		/settings/delete-account
		/unsubscribe
		/#/orders/3/cancel
		/n/3/x | Delete
		/x/3 | Delete note
		/x?o=3 | Cancel order
		/x?o=3 | Approve
		/x?o=3 | Move to trash
		/x?o=3 | Mark all as read
		/x?o=3 | Beitrag löschen
		/users/ann/block | Block
		/n/3/x | ×
		/n/3/y |  | aria-label=Remove from list
		/n/3/y | Go | title=Delete this page [alt-d]
		/n/3/y |  | class=icon bi-trash
		/n/3/y |  | alt=Revert
		/n/3/y | Go | onclick=return confirmLink(this)
		/n/3/y | Go | data-turbo-confirm=Sure?
		/n/3/y | Go | data-method=POST
		/n/3/y | Go | hx-delete=/n/3
		/n?y=3 | Go | rel=noopener nofollow`)
}

func TestEditorsAreNotOpenedWithALogin(t *testing.T) {
	expect(t, false, true, `
		/admin/post.php?post=7&action=edit | Assam
		/wiki.php?id=assam&do=edit | Edit this page
		/notes/7/edit | Assam
		/admin/post-new.php?post_type=page | Page
		/admin/site-editor.php | Site`)
	expect(t, false, false, `
		/whats-new.php | What's new
		/products/new | New arrivals
		/staff/editor | The editor
		/docs/edit/7.html | Edit
		/search?q=edit | edit`)
}

func TestABackOfficeIsReadOnlyFromWithin(t *testing.T) {
	for line, enters := range map[string]bool{
		"/site-admin/ | Dashboard": true, "/blog/admin/options.php | Settings": true,
		"/django-admin/ | The Django admin": false, "/admin/backups | Backups": false, "/author/admin/ | Ann": false,
		"/admin/index.php": false,
	} {
		link := linkOf(line)
		link.Source = "https://delete.example/post"
		if Acts(link, true) != enters || Acts(link, false) {
			t.Errorf("%s: want %v with a login, and false without", line, enters)
		}
		if link.Source = link.URL + "/index.php"; Acts(link, true) {
			t.Errorf("%s is not followed from within", line)
		}
	}
}

func TestPagesThatAreOnlyRead(t *testing.T) {
	expect(t, false, false, `
		/
		/blog-outline
		/catalog-offers
		/docs/how-to-log-out-users | How to log out users
		/docs/auth/logout.html | Logout
		/docs/15/sql-delete.html | DELETE
		/sql-delete.html | DELETE
		/delete.html | Delete
		/3/library/os.html#os.remove | remove() | title=os.remove
		/docs/delete.html?highlight=rows | delete
		/docs/commands/delete | delete
		/docs/add-to-cart | Add to cart
		/api/remove | remove()
		/help/cancel-an-order | How to cancel an order
		/wiki/Delete | Delete
		/index.php/Delete_key | Delete key | title=Delete key
		/acme/kettle/issues/4 | Delete the cache
		/acme/kettle/issues/5 | Remove dead code
		/acme/kettle/commit/9f2c41d07be6a35c88d1 | Revert "Boil twice"
		/acme/kettle/src/branch/main/delete.go | delete.go
		/2031/05/remove-tea-stains | Remove tea stains
		/viewtopic.php?t=5 | Delete cookies
		/cancellation-policy | Cancellation policy
		/people/mark | Mark Twain
		/archive/2031 | Archive
		/watch?v=7 | Watch
		/search?q=delete
		/search?q=logout
		/posts?status=trash
		/posts?mode=deleted
		/w?title=Assam&action=history
		/list?page_token=Q2hhcHRlcjI
		/list?token=Q2hhcHRlcjI | Next
		/coins?token=gold
		/report.pdf?token=9f2c41d07be6
		/authorize?client_id=shop&nonce=9f2c41d07be6
		/n/3 | Show | data-method=get | hx-get=/n/3
		/about | About | rel=nofollow`)
}

func TestTokensAreNotShown(t *testing.T) {
	got := WithoutTokens("https://a.example/w?title=A&token=9f2c41d07be6%2B&_wpnonce=5f#top")
	if got != "https://a.example/w?title=A&token=***&_wpnonce=***#top" {
		t.Error(got)
	}
}
