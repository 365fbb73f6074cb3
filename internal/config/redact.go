package config

import (
	"cmp"
	"net/url"
	"os"
	"slices"
	"strings"
)

// shortestRedacted keeps a password such as "a" from blotting out every word.
const shortestRedacted = 4

// Redact hides the secret settings wherever text, such as a command's output, repeats them.
func (c *Config) Redact(text string) string {
	secrets := []string{os.Getenv("PGPASSWORD")}
	if address, err := url.Parse(c.Database.URL.Reveal()); err == nil {
		password, _ := address.User.Password()
		secrets = append(secrets, password, address.Query().Get("password"))
	}
	for _, s := range c.settings() {
		if secret, ok := s.value.Interface().(Secret); ok {
			secrets = append(secrets, secret.Reveal())
		}
	}
	// One secret may hold another.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range secrets {
		if len(secret) >= shortestRedacted {
			text = strings.ReplaceAll(text, secret, Secret(secret).String())
		}
	}
	return text
}
