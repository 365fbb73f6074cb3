package config

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"
)

func TestSecretsNeverPrint(t *testing.T) {
	cfg := Default()
	for _, secret := range []*Secret{&cfg.Database.URL, &cfg.Storage.SecretKey, &cfg.BBAgil.ClientSecret, &cfg.BBAgil.CPFConsulta, &cfg.Web.Password} {
		*secret = "hunter2"
	}
	var out strings.Builder
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%d"} {
		fmt.Fprintf(&out, verb, cfg)
	}
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "all", cfg, "one", cfg.Web.Password)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "all", cfg, "one", cfg.Web.Password)
	if err := json.NewEncoder(&out).Encode(cfg); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(out.String(), "hunter2") || cfg.Web.Password.Reveal() != "hunter2" {
		t.Errorf("revealed %q, printed %s", cfg.Web.Password.Reveal(), &out)
	}
}
