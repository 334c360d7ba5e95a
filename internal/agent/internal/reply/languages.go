package reply

import (
	"path"
	"strings"

	"forge/internal/text"
)

// languageOf gives the usual name for a fence's tag or a file's extension.
var languageOf = func() map[string]string {
	byTag := map[string]string{}
	for language, tags := range map[string]string{
		"python": "py pyi python3 py3", "go": "golang", "javascript": "js jsx mjs cjs node nodejs node.js",
		"typescript": "ts tsx mts cts", "html": "htm jinja jinja2 j2 ejs hbs tmpl gohtml vue svelte", "css": "scss less",
		"json": "jsonc json5 jsonl webmanifest", "yaml": "yml", "toml": "", "ini": "cfg conf properties", "xml": "svg",
		"sql": "sqlite", "markdown": "md mdx", "dockerfile": "docker", "makefile": "make mk", "graphql": "gql",
		"proto": "protobuf", "rust": "rs", "ruby": "rb", "java": "", "c": "h cpp hpp", "php": "", "lua": "",
		"shell": "sh bash zsh fish powershell ps1 bat cmd", "console": "terminal output stdout shell-session sh-session pycon",
		"text": "txt plaintext plain log csv tsv rst env dotenv gitignore lock mod sum in", "diff": "patch udiff",
		"tool": "tool_call tool_code tool_use",
	} {
		for tag := range strings.FieldsSeq(language + " " + tags) {
			byTag[tag] = language
		}
	}
	return byTag
}()

var (
	// bareNames are the files that have no extension.
	bareNames = text.Words(`Dockerfile Containerfile Makefile GNUmakefile Procfile Caddyfile Justfile Pipfile Gemfile
		LICENSE NOTICE README CHANGELOG CODEOWNERS VERSION makefile justfile py.typed go.work`)
	// products are words of prose that look like files.
	products = text.Words(`Node.js Node.JS Express.js Next.js Nuxt.js Nest.js Vue.js React.js Angular.js Ember.js Alpine.js
		Three.js Chart.js D3.js Day.js Moment.js Backbone.js Solid.js Koa.js`)
	// properties are words of code that look like files.
	properties = text.Words(`console.log process.env res.json response.json request.json`)
)

func languageOfFile(name string) string {
	base := strings.ToLower(path.Base(name))
	if stem, _, _ := strings.Cut(base, "."); (stem == "dockerfile" || stem == "makefile") && languageOf[extensionOf(base)] == "" {
		return stem
	}
	if base == "readme" {
		return "markdown"
	}
	return languageOf[extensionOf(base)]
}

func extensionOf(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }

// fits reports whether a block's language is the one that a file's name implies.
func fits(name, language string) bool {
	switch own := languageOfFile(name); own {
	case "", "text":
		return language == "" || language == "text" || language == extensionOf(name) || path.Base(name) == "go.mod" && language == "go"
	case "javascript", "typescript":
		return language == "javascript" || language == "typescript"
	default:
		return language == own
	}
}
