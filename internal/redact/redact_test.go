package redact_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"forge/internal/redact"
)

// Secrets are assembled here so that scanners do not take this file for a leak.
var (
	filler  = strings.Repeat("aB3dE6gH", 5)
	keyBody = strings.Repeat("MIIEvQIBADANBgkq", 4)
	pemHead = "-----BEGIN RSA " + "PRIVATE KEY-----"
	pemFoot = "-----END RSA " + "PRIVATE KEY-----"
)

const ownKey = `own "key"/1`

// masked gives each text with its secrets between « and ».
var masked = []string{
	"key «sk-" + filler + "» used",
	"«sk-ant-api03-" + filler + "»",
	"\x1b[31m«ghp_" + filler + "»\x1b[0m",
	"id «AKIA" + "IOSFODNN7EXAMPLE»",
	"«AIza" + filler + "» «xoxb-" + filler + "» «sk_live_" + filler + "»",
	"jwt «eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxIn0." + filler + "»",
	"Authorization: Bearer «abc»",
	"curl -H 'authorization: Basic «dXNlcjpwYXNz»'",
	"sent Bearer «t0ken.value»",
	"postgres://forge:«p@ss:word»@db:5432/forge",
	"redis://:«hunter»@cache",
	`{"user":"ann","password":"«two \"quoted\" words»","n":1}`,
	`{'api_key': '«abc»'}`,
	`{"body":"{\"client_secret\": \"«abc»\"}"}`,
	"DB_PASSWORD=«letmein»",
	"DB_PASSWORD=«abc&def123» run",
	`{"pwd": "«hunter»", "db_pass":"«a»", "password_confirmation":"«b»", "SECRET_KEY_BASE": "«c»", "api_keys": ["«d", "e»"]}`,
	`{"password": "«, !»"}`,
	"postgres://u:«pa/ss#9»@h/db https://«t0ken0123456789abc»@example.com/x",
	"tool --password «hunter22» && curl -u admin:«hunter» example.com",
	"pytest tests/test_a.py --key «test»",
	"export OPENAI_API_KEY=«plain»; run",
	"GET /x?page=2&access_token=«abcdef»&y=1",
	"X-API-Key: «abcdef»",
	"password: «hunter22»",
	"mysql --password=«letmein» db",
	"the key is «" + ownKey + "», twice «" + ownKey + "»",
	`{"k":"«own \"key\"/1»"} ?k=«own+%22key%22%2F1»`,
	pemHead + "\n«" + keyBody + "»\n«" + keyBody + "»\n«AbCd»\n" + pemFoot + "\nafterwards",
	pemHead + "\r\n«" + keyBody + "»\r\n«AbCd»\r\n" + pemFoot,
	"k.pem:1:" + pemHead + "\nk.pem:2:«" + keyBody + "»\nk.pem:3:«Ab==»\nk.pem:4:" + pemFoot,
	`{"k":"` + pemHead + `\n«` + keyBody + `»\n«AbCd»\n` + pemFoot + `\n"}`,
}

var ordinary = []string{
	"commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
	"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
	"id 123e4567-e89b-12d3-a456-426614174000",
	"token = next(tokens)",
	"login(password=password, token=self.token1)",
	"if token == other: secret = items[10]",
	"password: str",
	`print("token:", tok, "line:", n)`,
	`input("Enter password: ") or print("none")`,
	`token = token_v2; self.password = password1; token = "("`,
	`MAX_TOKEN=100 {"next_token": "page2", "PWD": "/srv"} PWD=/srv`,
	"sk-learn-compatible-estimators",
	"--password TEXT  the password; git://git@example.com http://[::1]:80/a@b",
	`{"token_type": "bearer", "max_tokens": 100000, "password": ""}`,
	"uses bearer authentication",
	"invalid token: expired",
	"http://localhost:8080/users/ann@example.com",
	"tests/test_tasks.py::test_task-with-a-rather-long-name PASSED",
	"API_KEY=$API_KEY",
	"naïve 日本語 \xff text",
}

var (
	toRaw    = strings.NewReplacer("«", "", "»", "")
	redactor = redact.New(ownKey, "", "a", "test")
)

func toMasked(marked string) string {
	parts := strings.Split(marked, "«")
	for i, part := range parts[1:] {
		_, rest, _ := strings.Cut(part, "»")
		parts[i+1] = redact.Mask + rest
	}
	return strings.Join(parts, "")
}

func TestSecretsAreMasked(t *testing.T) {
	for _, marked := range masked {
		assert.Equal(t, toMasked(marked), redactor.String(toRaw.Replace(marked)))
	}
}

func TestOrdinaryTextStaysWhole(t *testing.T) {
	for _, text := range ordinary {
		assert.Equal(t, text, redactor.String(text))
	}
}

func TestEverySplitPoint(t *testing.T) {
	for _, marked := range masked {
		raw, want := toRaw.Replace(marked)+"\n", toMasked(marked)+"\n"
		for cut := range len(raw) {
			stream := redactor.Stream()
			require.Equal(t, want, stream.Next([]byte(raw[:cut]))+stream.Next([]byte(raw[cut:])), "writes split at %d", cut)
			require.Equal(t, want, redactor.Window(raw, 0, cut)+redactor.Window(raw, cut, len(raw)), "cut at %d", cut)
		}
	}
}

func TestAnyMixInAnyPiecesIsRedactedAlike(t *testing.T) {
	mix := rapid.SliceOfN(rapid.SampledFrom(append(masked, ordinary...)), 1, 8)
	for seed := range 300 {
		marked := strings.Join(mix.Example(seed), "\n") + "\n"
		stream, size := redactor.Stream(), 1+seed%37
		var got strings.Builder
		for rest := []byte(toRaw.Replace(marked)); len(rest) > 0; rest = rest[min(size, len(rest)):] {
			got.WriteString(stream.Next(rest[:min(size, len(rest))]))
		}
		require.Equal(t, toMasked(marked), got.String(), "seed %d", seed)
	}
}
