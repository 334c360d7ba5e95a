package secrets

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

// This file is about what is not source code.

const exampleFile = ".env.example"

var (
	settingsFile = regexp.MustCompile(`(?i)\.(json|ya?ml|toml|ini|cfg|conf|properties|sh|tf|tfvars)$|^(Dockerfile|Makefile)`)
	// passedOver matches the environment's own files, and lock files.
	passedOver = regexp.MustCompile(`^\.env($|\.)|\.lock$|-lock\.|^go\.sum$`)
	setting    = regexp.MustCompile(`^[\s-]*(?:export |ENV )?["']?([\w.-]+)["']?\s*[:=]\s*["']?([^\s"',$][^\s"',]*)["']?,?\s*$`)
)

// leaveSettings reports the secrets in files that no program of Forge's rewrites.
func leaveSettings(p *rewrite.Project, result *rewrite.Result) {
	for _, name := range p.Files {
		if syntax.LanguageOf(name) != "" || toolchain.IsForeign(name) || !sweep.Covers(p, name) || passedOver.MatchString(path.Base(name)) {
			continue
		}
		data, err := p.Folder.Read(name, rewrite.MaxSourceBytes)
		if err != nil || slices.Contains(data, 0) {
			continue // too large to be settings, or not text
		}
		isSettings := settingsFile.MatchString(path.Base(name))
		for i, line := range strings.Split(string(text.Decode(data)), "\n") {
			match := setting.FindStringSubmatch(line)
			isNamed := isSettings && match != nil && isNamedSecret(match[1], match[2], false, path.Ext(name) == ".json")
			if isNamed || holdsSecret(line, isSettings) || strings.HasPrefix(line, "-----BEGIN") && strings.Contains(line, "PRIVATE KEY") {
				result.Leave(name, i+1, "a secret is in a file that is not source code; take it out, have its reader use the environment, and rotate it")
			}
		}
	}
}

// holdsSecret reports whether a line has a secret by its look. In prose, a password in a URL is taken for an example.
func holdsSecret(line string, isSettings bool) bool {
	if len(line) > 1<<12 {
		return false
	}
	_, _, name := byLook(line)
	return name != "" && (isSettings || !strings.HasSuffix(name, "PASSWORD"))
}

// addExamples lists variables, without values, in the project's example of an environment.
func addExamples(p *rewrite.Project, variables []string) error {
	if len(variables) == 0 || !p.MayChange("") {
		return nil
	}
	var content string
	if p.Folder.Has(exampleFile) {
		data, err := p.Folder.Read(exampleFile, rewrite.MaxSourceBytes)
		if err != nil {
			return nil //nolint:nilerr // it is a link or too large, and the summary names the variables too
		}
		content = string(data)
	}
	end := "\n"
	if strings.Contains(content, "\r\n") {
		end = "\r\n"
	}
	for _, name := range variables {
		if regexp.MustCompile(`(?m)^(export )?` + regexp.QuoteMeta(name) + `=`).MatchString(content) {
			continue
		} else if content != "" && !strings.HasSuffix(content, "\n") {
			content += end
		}
		content += name + "=" + end
	}
	return p.Folder.Write(exampleFile, []byte(content))
}
