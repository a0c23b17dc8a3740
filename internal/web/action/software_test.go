package action

import (
	"strings"
	"testing"
)

// These links are spelled as the named programs spell them.

func TestLinksOfRealSoftwareThatAct(t *testing.T) {
	for software, lines := range map[string]string{
		"Rails": `
			/posts/1 | Destroy | data-method=delete | rel=nofollow
			/posts/1/publish | Publish | data-turbo-method=patch
			/letters/5/mark_as_read | Read
			/issues/5/toggle_subscription | Notifications
			/locale/switch?to=de | Deutsch`,
		"Django": `
			/accounts/logout/ | Exit
			/polls/3/vote/ | +1
			/todo/complete/3/ | Done
			/todo/3/done/ | ✓
			/todo/toggle/3 | Milk
			/like/3/ | ♥
			/follow/ann/ | Follow
			/delete-task/3/ |  | class=fa fa-times
			/task-delete/3/ | Bin
			/remove-from-cart/blue-shirt/ | −
			/add-to-cart/blue-shirt/ | Buy
			/notifications/mark-all-as-read/ | ✓
			/notifications/mark-as-read/7/ | ✓
			/friend/accept/7/ | Yes
			/invitations/7/accept | Yes`,
		"WordPress": `
			/wp-admin/post.php?post=1&action=trash&_wpnonce=5f2c91ab | Papierkorb
			/wp-admin/admin-ajax.php?action=woocommerce_mark_order_status&status=completed&order_id=7&_wpnonce=5f2c91ab | Complete
			/wp-admin/admin.php?page=forms&security=5f2c91ab30&id=3 | Go
			/?dismiss_notice=rating | Dismiss
			/cart/?undo_item=0c74b7f78409a4022a2c4c5a5ca3ee19 | Rückgängig`,
		"Drupal": `
			/admin/reports/status/run-cron?token=Zk3p0x_qT7vY2b | Run cron
			/flag/flag/bookmark/3?destination=/node/3&token=Zk3p0x_qT7vY2b | Bookmark this
			/admin/reports/status/run-cron | Run cron
			/?q=user/logout | Exit`,
		"phpBB, SMF, vBulletin, XenForo, MyBB": `
			/viewforum.php?hash=1a2b3c4d&f=2&mark=topics&mark_time=1700000000 | Themen als gelesen markieren
			/viewtopic.php?t=5&bookmark=1&hash=1a2b3c4d | Lesezeichen setzen
			/viewtopic.php?uid=2&t=5&watch=topic&start=0&hash=1a2b3c4d | Thema abonnieren
			/ucp.php?mode=logout&sid=0c74b7f78409a4022a2c4c5a5ca3ee19 | Salir
			/index.php?action=sticky;topic=5.0;e3f1a9c2b=0c74b7f78409a4022a2c4c5a5ca3ee19 | Set Sticky
			/forumdisplay.php?do=markread&markreadhash=1700000000-0c74b7f78409a4022a2c | Go
			/misc/style?style_id=2&t=1700000000%2C0c74b7f78409a4022a2c4c5a5ca3ee19 | Dark
			/usercp.php?action=addsubscription&tid=5&my_post_key=0c74b7f78409a4022a2c4c5a5ca3ee19 | Go`,
		"Moodle, Roundcube, Jira, Trac, Zabbix, Adminer": `
			/course/mod.php?sesskey=Ab3dE6gH&hide=7 | Verbergen
			/?_task=logout&_token=Zk3p0xqT7vY2b | Esci
			/?_task=mail&_action=purge&_mbox=Trash | Go
			/?_task=mail&_action=expunge&_mbox=INBOX | Compact
			/secure/WorkflowUIDispatcher.jspa?id=1&action=21&atl_token=BKDX-1%7C0c74b7f78409 | Start Progress
			/ticket/5?__FORM_TOKEN=0c74b7f78409a402 | Go
			/db.php?table=orders&action=truncate | Go
			/admin/cache/flush | Go
			/admin/clear-cache | Go
			/system/reboot | Go
			/server.php?action=shutdown | Go`,
		"other languages": `
			/x/3/y | Sil
			/x/3/y | Radera
			/x/3/y | Ta bort
			/x/3/y | Slet
			/x/3/y | Slett
			/x/3/y | Poista
			/x/3/y | Smazat
			/x/3/y | Törlés
			/x/3/y | Șterge
			/x/3/y | Hapus
			/x/3/y | Xóa
			/x/3/y | Видалити
			/x/3/y | Διαγραφή
			/x/3/y | حذف
			/x/3/y | מחק
			/x/3/y | ลบ
			/x/3/y | Apagar
			/x/3/y | Rimuovi
			/x/3/y | Cancella
			/x/3/y | Effacer
			/x/3/y | 刪除
			/x/3/y | 削除する
			/x/3/y | 記事を削除
			/x/3/y | 删除评论
			/x/3/y | 삭제하기
			/x/3/y | 取消订单
			/x/3/y | Diesen Beitrag löschen
			/x/3/y | Se désabonner
			/x/3/y | Newsletter abbestellen
			/beitrag/3/loeschen | Go
			/sair | Sair
			/x | Salir
			/x | Esci
			/x | Wyloguj się
			/x | Logga ut
			/x | Log ud
			/x | Kirjaudu ulos
			/x | Çıkış Yap
			/x | Odhlásit se
			/x | Выход
			/x | 退出
			/x | 登出
			/x | 로그아웃
			/x | Terminar sessão
			/x | End session`,
	} {
		t.Run(software, func(t *testing.T) { expectSignedIn(t, lines) })
	}
}

func TestPagesOfRealSoftwareThatAreRead(t *testing.T) {
	expect(t, false, false, `
		/wp-admin/edit.php?post_status=trash&post_type=post | Trash (3)
		/?_task=mail&_mbox=Trash | Trash
		/viewtopic.php?t=5&sid=0c74b7f78409a4022a2c4c5a5ca3ee19 | Teas
		/gitweb.cgi?p=kettle.git;a=commit;h=0c74b7f78409a4022a2c4c5a5ca3ee190c74b7f7 | commit
		/browse?hash=0c74b7f78409a4022a2c4c5a5ca3ee19 | Build
		/download.php?md5=0c74b7f78409a4022a2c4c5a5ca3ee19 | Report
		/index.php?title=Special:Log&type=delete | Deletion log
		/index.php?title=Special:Log/delete&page=Assam | deletion log
		/index.php?title=Special:BlockList | Block list
		/index.php?title=Delete_key&action=history | View history
		/course/view.php?id=3 | Remove stains
		/mod/page/view.php?id=7 | Undo and redo
		/issues?q=is:open&state=closed | Closed
		/issues?mode=archive | Old ones
		/list?mode=block | Tiles
		/calendar?event=run | Fun run
		/calendar?event=spring-run | Spring run
		/list?method=post | Letters
		/orders?cancelled=1 | Cancelled
		/orders?delete_after=30 | Soon
		/acme/kettle/actions/runs/7 | Run 7
		/builds/run/7 | Build 7
		/blog/archive/2031 | 2031
		/explorer/block/7 | Block 7
		/watch/7 | A film
		/pin/7 | A picture
		/news/el-mar-del-norte?page=2 | El mar del norte
		/hotel/del-mar/7 | Del Mar
		/people/7 | Del Shannon
		/acme/kettle/labels/7 | Sil Jansen
		/blog/2031/how-we-log-out | How we log out
		/products/wipe-clean-mat | Wipe clean mat
		/shop?brand=purge&page=2 | 2
		/articles/7 | 删除的文件如何恢复
		/news/7 | 英国退出欧盟
		/node/7 | Disable cookies
		/questions/7/remove-duplicates | Remove duplicates
		/t/disable-notifications/7 | Disable notifications
		/questions/tagged/delete | delete
		/tags/delete?page=2 | 2
		/docs/cart/add | Add
		/blog/add-to-cart | Add to cart buttons
		/account/security?tab=sessions | Security
		/items?lock_version=3 | Items
		/events?drop=spring | Spring drop`)
}

func expectSignedIn(t *testing.T, lines string) {
	t.Helper()
	for link := range strings.Lines(strings.TrimSpace(lines)) {
		if !Acts(linkOf(link), true) {
			t.Errorf("%s is followed", strings.TrimSpace(link))
		}
	}
}
