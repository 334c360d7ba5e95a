package openapi_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/synth/internal/openapi"
)

// withProperty returns a document whose one resource has a property x with this schema.
func withProperty(version, schema string) string {
	return `openapi: ` + version + `
paths:
  /things:
    post:
      requestBody: &thing
        content: {application/json: {schema: {required: [x], properties: {id: {type: integer, readOnly: true}, x: ` + schema + `}}}}
      responses: {201: *thing}
  /things/{id}:
    get: {responses: {200: *thing}}
components:
  schemas:
    Short: {type: string, maxLength: 9}
    a/b c: {type: boolean}
    Loop: {$ref: '#/components/schemas/Loop'}
`
}

func TestProperties(t *testing.T) {
	tests := []struct{ version, schema, want, unmet string }{
		{"3.0.3", `{type: integer, minimum: 1, exclusiveMinimum: true, maximum: 9}`, "integer min:{value:1 exclusive} max:{value:9}", ""},
		{"3.1.0", `{type: integer, minimum: 0, exclusiveMinimum: 1, exclusiveMaximum: 0x10}`, "integer min:{value:1 exclusive} max:{value:16 exclusive}", ""},
		{"3.0.3", `{type: integer, format: int64, maximum: 9223372036854775807}`, "integer", ""},
		{"3.0.3", `{type: string, nullable: true, enum: [a, null]}`, "enum optional values:[a]", ""},
		{"3.0.3", `{type: string, enum: [yes, no, 2024-01-01]}`, "enum values:[yes no 2024-01-01]", ""},
		{"3.0.3", `{$ref: '#/components/schemas/Short', minLength: 2}`, "string max_length:9", ""},
		{"3.1.0", `{$ref: '#/components/schemas/Short', minLength: 2}`, "string min_length:2 max_length:9", ""},
		{"3.0.3", `{allOf: [{$ref: '#/components/schemas/Short'}, {maxLength: 4}], nullable: true}`, "string optional max_length:4", ""},
		{"3.0.3", `{$ref: '#/components/schemas/a~1b%20c'}`, "boolean", ""},
		{"3.1.0", `{type: string, contentEncoding: base64}`, "binary", ""},
		{"3.1.0", `{type: string, format: our-own}`, "string", ""},
		{"3.1.0", `{type: string, format: date, default: 2024-01-01}`, "date default:2024-01-01", ""},
		{"3.1.0", `{type: string, pattern: '^[\w-.]+\.\d{2}$'}`, `string pattern:^[\\w-.]+\\.\\d{2}$`, ""},
		{"3.1.0", `{type: string, pattern: '^\p{L}+$'}`, "string", "pattern in thing.x"},
		{"3.1.0", `{type: string, pattern: '(?i)a'}`, "string", "pattern in thing.x"},
		{"3.1.0", `{type: string, pattern: '^a{4}$', maxLength: 2}`, "string", "the limits of thing.x"},
		{"3.1.0", `{type: string, format: email, pattern: '@a'}`, "email", "pattern in thing.x"},
		{"3.1.0", `{type: string, not: {const: a}}`, "string", "not in thing.x"},
		{"3.1.0", `{type: string, maxLength: 0}`, "string", "maxLength 0 in thing.x"},
		{"3.1.0", `{type: [string, integer]}`, "json", "more than one type in thing.x"},
		{"3.1.0", `{type: boolean, const: true}`, "boolean", "enum in thing.x"},
		{"3.1.0", `{type: integer, maximum: 5, default: 6}`, "integer max:{value:5}", "the default of thing.x"},
		{"3.1.0", `{type: array, items: {type: [string, "null"]}}`, "json items:{name:x column:x type:string}", "null in thing.x[]"},
	}
	for _, test := range tests {
		t.Run(test.schema, func(t *testing.T) {
			reading := mustRead(t, withProperty(test.version, test.schema))
			require.Equal(t, test.want, describe(*reading.Blueprint.Entity("thing").Field("x")))
			require.Equal(t, test.unmet, strings.Join(unmet(reading), "; "))
		})
	}
}

// doubling returns so many levels of YAML, each of which has the one before twice.
func doubling(levels int, first, form string) string {
	var text strings.Builder
	text.WriteString("x-levels:\n  l0: &l0 " + first + "\n")
	for n := 1; n <= levels; n++ {
		fmt.Fprintf(&text, "  l%d: &l%[1]d "+form+"\n", n, n-1)
	}
	return text.String()
}

func TestRefusals(t *testing.T) {
	tests := []struct{ name, text, cause string }{
		{"Swagger", `{"swagger": "2.0", "paths": {}}`, "Swagger 2 document; convert it"},
		{"other JSON", `[1, 2]`, `no "openapi" version`},
		{"later version", "info: {}\nopenapi: 4.0.0", `line 2 of the document: the version "4.0.0"`},
		{"no operations", "openapi: 3.0.0\npaths: {}", "no operations"},
		{"another file", withProperty("3.0.0", `{$ref: 'other.yaml#/X'}`), `line 6 of the document: "other.yaml#/X" is outside`},
		{"an address", withProperty("3.0.0", `{$ref: 'https://example.invalid/x'}`), "is outside the document"},
		{"dangling", withProperty("3.0.0", `{$ref: '#/components/schemas/Long'}`), "points at nothing"},
		{"cycle", withProperty("3.0.0", `{$ref: '#/components/schemas/Loop'}`), "line 14 of the document: its references form a cycle"},
		{"broken JSON", "{\n\"openapi\": \"3.0.0\"\n\"paths\": {}}", "line 3 of the document: it is not JSON"},
		{"broken YAML", "openapi: 3.0.0\npaths:\n\t/a: {}", "not YAML: line 3"},
		{"no-break space", "openapi:\u00a03.0.0\npaths: {}", "not YAML: line 2"},
		{"key twice", "openapi: 3.0.0\npaths: {}\npaths: {}", `line 3 of the document: the key "paths" appears twice`},
		{"key twice in JSON", "{\"a\": 1,\n\"a\": 2}", "line 2 of the document: the key"},
		{"two documents", "openapi: 3.0.0\n---\nopenapi: 3.0.0", "more than one"},
		{"Latin-1", "openapi: 3.0.0\ninfo: {title: caf\xe9}", "not UTF-8"},
		{"anchor in itself", "openapi: 3.0.0\npaths: &a {b: *a}", "holds itself"},
		{"merges", "big: &big {" + repeated(500, "k%d: 1, ") + "}\n" + repeated(500, "m%d: {<<: *big}\n"), "merge keys copy more"},
		{"wide", "wide: &wide {allOf: [" + repeated(3000, "{maximum: %d}, ") + "]}\n" + withProperty("3.0.0", "*wide"), "expand to more than"},
		{"deep", doubling(100, "{type: string}", "{allOf: [*l%[2]d]}") + withProperty("3.0.0", "*l100"), "lead to one another"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			require.True(t, openapi.Recognizes(test.text))
			_, err := openapi.Read(test.text)
			require.ErrorContains(t, err, test.cause)
			require.Equal(t, task.InvalidRequest, task.CodeOf(err))
		})
	}
}

func repeated(times int, form string) string {
	var text strings.Builder
	for n := range times {
		fmt.Fprintf(&text, form, n)
	}
	return text.String()
}

func TestAliasesDoNotMultiply(t *testing.T) {
	reading := mustRead(t, doubling(50, "{type: string}", "{allOf: [*l%[2]d, *l%[2]d]}")+withProperty("3.0.0", "*l50"))
	require.Equal(t, "string", describe(*reading.Blueprint.Entity("thing").Field("x")))

	reading = mustRead(t, doubling(50, "{type: string}", "{properties: {a: *l%[2]d, b: *l%[2]d}}")+withProperty("3.0.0", "*l50"))
	require.Contains(t, unmet(reading), "the content of thing.x.a.a.a.a.a")
}

func TestRecognizes(t *testing.T) {
	for _, text := range []string{"%YAML 1.2\n---\nopenapi: 3.0.0", "# one\n\n--- # two\n'openapi' : 3.0.0", "\uFEFF  {}", "components:\n  schemas: {}"} {
		require.True(t, openapi.Recognizes(text), text)
	}
	for _, text := range []string{"CREATE TABLE t (openapi TEXT);", "-- openapi: 3.0.0\nCREATE TABLE t (x);", "# note: a comment\nCREATE TABLE t (x);"} {
		require.False(t, openapi.Recognizes(text), text)
	}
}

// A document with lines missing, or with a word in the place of another, is read or refused, and never crashes the reader.
func TestDamagedDocuments(t *testing.T) {
	words := strings.Fields("string integer array object boolean null true 0 -1 1e99 [] {} id items required default enum")
	forEachSample(t, func(t *testing.T, _, text string) {
		for seed := range uint64(150) {
			random, lines := rand.New(rand.NewPCG(seed, 0)), strings.Split(text, "\n")
			for range 4 {
				at := random.IntN(len(lines))
				if lines[at] = strings.Replace(lines[at], words[random.IntN(4)], words[random.IntN(len(words))], 1); random.IntN(4) == 0 {
					lines[at] = ""
				}
			}
			reading, err := openapi.Read(strings.Join(lines, "\n"))
			if err != nil {
				require.Equal(t, task.InvalidRequest, task.CodeOf(err), "seed %d", seed)
				require.NotContains(t, err.Error(), "cannot be served", "seed %d", seed)
				continue
			}
			for _, claim := range reading.Claims {
				require.NotEqual(t, claim.Unmet == "", len(claim.Needs) == 0, "seed %d: %+v", seed, claim)
			}
		}
	})
}

func TestWhoChoosesTheKey(t *testing.T) {
	tests := []struct{ name, parameter, schema, want, unmet string }{
		{"an optional id", "thingId", `{properties: {id: {type: integer}}}`, "id integer auto:id", ""},
		{"a required id", "id", `{required: [id], properties: {id: {type: string}}}`, "id string", ""},
		{"a read-only one", "id", `{required: [thing_id], properties: {thing_id: {type: string, readOnly: true}, x: {}}}`, "thing_id string auto:random", ""},
		{"none", "id", `{properties: {x: {}}}`, "id integer auto:id", ""},
		{"a name", "sku", `{properties: {id: {type: integer}, sku: {type: string}}}`, "sku string", ""},
		{"a name that nothing has", "sku", `{properties: {id: {type: integer}}}`, "id integer auto:id", "the parameter sku of /things"},
		{"no UUID", "id", `{properties: {id: {type: string, maxLength: 8}}}`, "id string auto:random", "the form of thing.id"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			reading := mustRead(t, fmt.Sprintf(`openapi: 3.1.0
paths:
  /things: {post: {requestBody: &thing {content: {application/json: {schema: %s}}}, responses: {201: *thing}}}
  /things/{%s}: {get: {responses: {200: *thing}}}`, test.schema, test.parameter))
			thing := reading.Blueprint.Entity("thing")
			require.Equal(t, test.want, thing.Key[0]+" "+describe(*thing.Field(thing.Key[0])))
			require.Equal(t, test.unmet, strings.Join(unmet(reading), "; "))
		})
	}
}
