package logout

import "testing"

func TestAddresses(t *testing.T) {
	for path, want := range map[string]bool{
		"/logout": true, "/users/sign_out": true, "/Account/LogOff": true, "/logout.php": true, "/?action=logout": true, "/#/log-out": true,
		"/": false, "/blog-outline": false, "/docs/how-to-log-out-users": false, "/catalog-offers": false,
	} {
		if got := Is("https://logout.example" + path); got != want {
			t.Errorf("Is(%s) = %v", path, got)
		}
	}
}

func TestTexts(t *testing.T) {
	for text, want := range map[string]bool{"Log out": true, "→ SIGN OUT": true, "Déconnexion": true, "How to log out users": false, "": false} {
		if got := IsText(text); got != want {
			t.Errorf("IsText(%q) = %v", text, got)
		}
	}
}
