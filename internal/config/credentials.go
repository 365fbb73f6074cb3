package config

import "strings"

// CheckCredentials returns an [*Error] that names the settings without which
// the bank cannot be called. They are optional until something needs the bank.
func (b BBAgil) CheckCredentials() error {
	var keys, variables []string
	for _, setting := range []struct{ key, variable, value string }{
		{"bbagil.token_url", "SCA_TOKEN_URL", b.TokenURL},
		{"bbagil.client_id", "SCA_CLIENT_ID", b.ClientID},
		{"bbagil.client_secret", "SCA_CLIENT_SECRET", b.ClientSecret.Reveal()},
	} {
		if strings.TrimSpace(setting.value) == "" {
			keys, variables = append(keys, setting.key), append(variables, setting.variable)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	return Errorf(strings.Join(keys, ", "), "must be set to call the bank, in the settings or as %s", strings.Join(variables, ", "))
}
