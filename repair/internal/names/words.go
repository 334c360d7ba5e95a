package names

import (
	"path"
	"regexp"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/repair/internal/rewrite"
)

var (
	word       = regexp.MustCompile(`[\pL_$][\pL\d_$]*`)
	identifier = regexp.MustCompile(`^#?[\pL_$][\pL\d_$]*$`)

	// templates are the files whose code can name a project's symbols, but which Forge does not parse.
	templates = text.Words(`.html .htm .vue .svelte .astro .mdx .jinja .jinja2 .j2 .ejs .hbs .njk .pug .tmpl .gohtml .tpl .templ .pyi .pyx .ipynb .s`)
	prose     = text.Words(`.md .rst .txt .adoc`)
)

// findWord returns the offset of a whole word, or -1.
func findWord(source, name string) int {
	if strings.Contains(source, name) {
		for _, span := range word.FindAllStringIndex(source, -1) {
			if source[span[0]:span[1]] == strings.TrimPrefix(name, "#") {
				return span[0]
			}
		}
	}
	return -1
}

func addWords(set text.Set, source string) {
	for _, name := range word.FindAllString(source, -1) {
		set[name] = true
	}
}

// otherFiles returns the text files that are neither sources nor lock files, with no tree.
func otherFiles(p *rewrite.Project) (files []*syntax.File) {
	for _, name := range p.Files {
		if syntax.LanguageOf(name) != "" || toolchain.IsForeign(name) || isLockFile(name) {
			continue
		}
		if data, err := p.Folder.Read(name, rewrite.MaxSourceBytes); err == nil && !strings.Contains(string(data), "\x00") {
			files = append(files, &syntax.File{Path: name, Source: string(data)})
		}
	}
	return files
}

func isLockFile(name string) bool {
	return path.Ext(name) == ".lock" || path.Base(name) == "go.sum" || strings.Contains(name, "-lock.")
}
