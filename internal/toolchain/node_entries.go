package toolchain

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"forge/workspaces"
)

// frontEndServers are start scripts that only serve pages while one works on them.
var frontEndServers = regexp.MustCompile(`^(vite|react-scripts|webpack|parcel|ng|vue-cli-service|astro|expo|electron)\b`)

// webFrameworks tell a service whose own code never listens, or does so in a file with no extension.
var webFrameworks = []string{"express", "fastify", "koa", "hono", "next", "nuxt", "@nestjs/core", "@hapi/hapi"}

// entries prefers the start script, then the declared commands, then the main module.
func (p *nodePart) entries(work workspaces.Folder) (entries []Entry, _ error) {
	start, programs := p.settings.Scripts["start"], p.settings.programs()
	if frontEndServers.MatchString(start) || start == "" && len(programs) == 0 && p.has("index.html") {
		return nil, nil
	}
	serves := p.serves() || slices.ContainsFunc(webFrameworks, func(name string) bool { return p.declared[name] })
	if start != "" && (serves || len(programs) == 0) {
		return []Entry{{Kind: programKind(serves), File: "package.json", Line: "npm start --silent --", Shown: "npm start", IsDeclared: true}}, nil
	} else if dev := p.settings.Scripts["dev"]; dev != "" && p.serves() && len(programs) == 0 && !frontEndServers.MatchString(dev) {
		return []Entry{{Kind: Service, File: "package.json", Line: "npm run --silent dev", IsDeclared: true}}, nil
	}
	for _, file := range slices.Sorted(slices.Values(programs)) {
		entries = append(entries, Entry{Kind: CLI, File: "package.json", Line: "node " + shellescape.Quote("./"+file)})
	}
	if len(entries) > 0 {
		return entries, nil
	}
	if p.settings.Exports != nil && p.settings.Name != "" {
		return []Entry{importing("package.json", p.settings.Name)}, nil
	}
	if main, _ := p.settings.Main.(string); main != "" && (main != "index.js" || work.Sub(p.dir).Has(main)) { // npm init names that one unasked
		return []Entry{p.entryOf(path.Clean(main))}, nil
	}
	var modules []string
	for _, source := range p.code() {
		if source.Serves || source.IsProgram {
			entries = append(entries, p.entryOf(source.Path))
		}
		if strings.HasSuffix(source.Path, "js") && !strings.Contains(source.Path, ".config.") && !strings.HasPrefix(source.Path, ".") {
			modules = append(modules, "./"+source.Path)
		}
	}
	switch {
	case len(entries) > 0 && strings.HasSuffix(entries[0].File, "js"):
		return entries[:1], nil
	case len(modules) > 0:
		return []Entry{importing(modules[0], modules...)}, nil
	}
	return nil, nil
}

func (p *nodePart) entryOf(file string) Entry {
	i := slices.IndexFunc(p.sources, func(s Source) bool { return s.Path == file })
	if i >= 0 && (p.sources[i].Serves || p.sources[i].IsProgram) {
		return Entry{Kind: programKind(p.sources[i].Serves), File: file, Line: "node " + shellescape.Quote("./"+file)}
	}
	return importing("package.json", "./"+file)
}

// importing returns the entry that loads modules. It ends the process, which a module's timer may keep alive.
func importing(file string, modules ...string) Entry {
	const program = `(async () => { for (const name of process.argv.slice(1)) await import(name[0] === "." ? require.resolve(name) : name); process.exit(0); })()`
	return Entry{
		Kind: Library, File: file, Line: shellescape.QuoteCommand(append([]string{"node", "-e", program, "--"}, modules...)),
		Shown: fmt.Sprintf("node: import %.200s", strings.Join(modules, ", ")),
	}
}
