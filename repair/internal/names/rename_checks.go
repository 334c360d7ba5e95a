package names

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/scope"
)

var (
	pythonKeywords = text.Words(`False None True and as assert async await break class continue def del elif else except finally for
		from global if import in is lambda nonlocal not or pass raise return try while with yield`)
	javaScriptKeywords = text.Words(`arguments await break case catch class const continue debugger default delete do else enum eval
		export extends false finally for function if implements import in instanceof interface let new null package private
		protected public return static super switch this throw true try typeof undefined var void while with yield`)

	// commonMembers are those of strings, collections, files, dates and the like, in either language.
	commonMembers = text.Words(`add append apply args at bind call catch clear close code commit concat connect copy count cursor data
		date day days decode delete discard emit encode end endswith endsWith entries error every execute exists extend fill filter
		finally find findIndex flat flush forEach format get group has headers hour includes index indexOf info insert items join
		json keys length log lower map match message method minute month name next now on open parent path pop push put read
		reduce remove replace resolve result reverse search second seek send set shift size slice some sort splice split stack
		start startswith startsWith status stem strip suffix test text then time title toString trim type unshift update upper
		url value values wait write year`)

	// protocolMembers are called by the language, or by a common base class, with no mention in the project.
	protocolMembers = regexp.MustCompile(`^(__\w+__|constructor|toString|toJSON|valueOf|then)$`)
	frameworkHooks  = regexp.MustCompile(`^(run|get|post|put|patch|delete|save|clean|render|handle|dispatch|default|emit|format|filter|forward|setup|` +
		`Meta|Config|model_\w+|(do|on|visit|handle|clean|validate|get)_\w+|(setUp|tearDown|component|ngOn)\w*|_(read|write|transform|flush)|\w+Callback)$`)
)

// invalid returns why the symbol cannot have the new name anywhere, or "".
func (r *scopedRenaming) invalid() string {
	isBare := slices.ContainsFunc(r.family, func(b *scope.Binding) bool { return b.Scope.Names[b.Name] == b })
	switch {
	case r.isPython() && pythonKeywords[r.to], !r.isPython() && isBare && javaScriptKeywords[r.to]:
		return r.to + " is a keyword"
	case r.isPython() && strings.ContainsAny(r.to, "$#"), strings.HasPrefix(r.to, "#") && !strings.HasPrefix(r.from, "#"):
		return fmt.Sprintf("%q is not a valid name here", r.to)
	case rankOf(r.chosen) != local && protocolMembers.MatchString(r.from) && r.from != "__version__":
		return "the language looks " + r.from + " up by its name"
	case r.chosen.IsMember() && protocolMembers.MatchString(r.to):
		return r.to + " has a meaning of its own in the language"
	case scope.IsCalledByPytest(r.chosen.Scope) && r.chosen.Kind == scope.Parameter && len(r.family) == 1:
		return "pytest passes " + r.from + " by its name"
	case syntax.IsTest(r.chosen.Scope.Module.Path) && r.isPython() && isTestName(r.from) && !isTestName(r.to) && rankOf(r.chosen) != local:
		return "the test would no longer be run as " + r.to
	}
	return ""
}

func isTestName(name string) bool { return strings.HasPrefix(strings.ToLower(name), "test") }

// checkCollisions refuses a name that is taken, or that would change what some mention means.
func (r *scopedRenaming) checkCollisions() {
	for _, b := range r.family {
		if taken := r.takenBeside(b); taken != nil {
			r.leave(taken.Sites[0], "%s is already defined here", r.to)
			return
		}
	}
	for _, m := range r.renamed {
		r.checkMention(m)
	}
	for _, m := range r.program.Named(r.to) {
		if m.Way == scope.Bare && r.wouldCapture(m) {
			r.leave(m, "%s means something else here, which the new name would hide", r.to)
		} else if m.Way == scope.Dotted && len(m.Targets) == 0 && !m.IsUnsure && r.chosen.IsMember() && r.isOnRelative(m) {
			r.leave(m, "the class already has a %s, which is used here", r.to)
		}
	}
}

func (r *scopedRenaming) takenBeside(b *scope.Binding) *scope.Binding {
	if taken := b.Scope.Own(r.to); taken != nil && b.Scope.Names[b.Name] == b {
		return taken
	} else if b.Scope.Member(b.Name) != b {
		return nil
	}
	for _, holder := range r.program.Relatives(b.Scope) {
		if taken := holder.Member(r.to); taken != nil {
			return taken
		}
	}
	return nil
}

func (r *scopedRenaming) isOnRelative(m *scope.Mention) bool {
	names, _ := r.program.Offered(m)
	return slices.Contains(names, r.from) && slices.Contains(slices.Collect(m.Scope.Ancestors()), r.chosen.Scope)
}

func (r *scopedRenaming) checkMention(m *scope.Mention) {
	isMangled := r.isPython() && strings.HasPrefix(r.to, "__") && !strings.HasSuffix(r.to, "__")
	isInside := m.Path() == r.chosen.Scope.Module.Path && r.chosen.Scope.Node.Holds(m.Node)
	switch {
	case isMangled && (r.chosen.IsMember() && !isInside || rankOf(r.chosen) == topLevel && m.Node.Enclosing("class_definition").Child("body").Holds(m.Node)):
		r.leave(m, "Python would mangle %s differently here", r.to)
	case m.Way == scope.Defining && m.Node.Parent.Parent.Is("import_statement") && m.Node.Parent.Is("dotted_name"):
		r.leave(m, "%s is also the name of an imported module", r.from)
	case m.Way != scope.Bare && m.Way != scope.Defining:
	case m.Node.Role == "name" && strings.HasPrefix(m.Node.Parent.Kind, "jsx_") && unicode.IsLower(rune(r.to[0])):
		r.leave(m, "JSX would take <%s> for an HTML element", r.to)
	case m.Way == scope.Bare && r.isPython() && strings.HasPrefix(r.to, "_") && m.Targets[0].Scope.Module != m.Scope.Module && m.Targets[0].Scope.Module.Listed == nil:
		r.leave(m, "a star import would not bring %s here", r.to)
	case m.Targets[0].Scope.Names[r.from] == m.Targets[0]:
		for s := range m.Scope.Chain() {
			if taken := s.Own(r.to); taken != nil {
				r.leave(m, "%s here would mean the one at %s", r.to, placeOf(taken))
			}
			if s == m.Targets[0].Scope {
				break
			}
		}
	}
}

// wouldCapture reports whether a mention of the new name would find the renamed symbol first.
func (r *scopedRenaming) wouldCapture(m *scope.Mention) bool {
	for s := range m.Scope.Chain() {
		if len(m.Targets) > 0 && m.Targets[0].Scope == s {
			return false
		} else if r.has(s.Own(r.from)) {
			return true
		}
	}
	return false
}

// checkReach refuses if something may reach the symbol by its name in a way that cannot be followed.
func (r *scopedRenaming) checkReach() {
	for _, module := range r.program.Modules {
		isNear := rankOf(r.chosen) != local || module == r.chosen.Scope.Module
		if module.Fault != nil && isNear && module.Language == r.chosen.Scope.Module.Language && findWord(module.Source, r.from) >= 0 {
			r.result.Leave(module.Path, module.Fault.Line, "it mentions %s, and Forge cannot parse it", r.from)
		}
	}
	if rankOf(r.chosen) != local {
		r.leaveUnread(r.program.Unread)
		r.leaveTemplates(r.useInTemplate)
	}
	switch {
	case r.chosen.Kind == scope.Parameter && r.isPython():
		r.checkParameter()
	case isClassMember(r.chosen):
		r.checkMember()
		r.checkFormats()
	}
	r.checkLookups()
}

func (r *scopedRenaming) useInTemplate(file *syntax.File) int {
	extension, module := path.Ext(file.Path), r.chosen.Scope.Module
	pattern := `(?s)import\b[^;]*?\b` + regexp.QuoteMeta(r.from) + `\b[^;]*?\bfrom\b`
	switch isPython := extension == ".pyi" || extension == ".pyx" || extension == ".ipynb"; {
	case isPython && r.isPython():
		return findWord(file.Source, r.from)
	case isPython || r.isPython() && !r.chosen.IsMember():
		return -1
	case r.isPython() || isClassMember(r.chosen):
		pattern = `(\{\{|\{%|<%|<script)[^}%]*\w\.` + regexp.QuoteMeta(r.from) + `\b`
	case module.IsScript:
		pattern = `(\bon\w+=["'][^>]*|<script[^>]*>[^<]*)\b` + regexp.QuoteMeta(r.from) + `\b`
	case len(module.Exports()) == 0:
		return -1
	}
	if span := regexp.MustCompile(pattern).FindStringIndex(file.Source); span != nil {
		return span[1]
	}
	return -1
}

func (r *scopedRenaming) checkParameter() {
	function := r.chosen.Scope.Node
	for _, decorator := range function.Parent.Parts() {
		isRoute := routeDecorator.MatchString(decorator.Text) && r.chosen.Sites[0].Node.Parent.Child("value").Child("function").Source() != "Depends"
		if decorator.Is("decorator") && (isRoute || findWord(decorator.At(0).Child("arguments").Source(), r.from) >= 0) {
			r.leave(r.chosen.Sites[0], "its decorator passes %s by name", r.from)
			return
		}
	}
	r.checkSplats()
}

var routeDecorator = regexp.MustCompile(`^@[\w.]+\.(get|post|put|patch|delete|route|command)\(`)

// checkSplats refuses if a dictionary that may hold the old name as a key is spread into the symbol.
func (r *scopedRenaming) checkSplats() {
	key := r.quoted()
	if key == nil {
		return
	}
	for _, module := range r.program.Modules {
		for splat := range module.Root.Find("dictionary_splat") {
			if !splat.Parent.Is("argument_list") {
				continue
			} else if targets, _ := r.program.KeywordTargets(splat.Parent.Parent, r.from); slices.ContainsFunc(targets, r.has) {
				r.result.Leave(module.Path, splat.Line, "%s may pass %s by name, as the key at %s suggests", splat.Text, r.from, key)
			}
		}
	}
}

// quoted returns a place where the old name is a whole string or a keyword of dict, and is not being renamed, or nil.
func (r *scopedRenaming) quoted() *place {
	for _, module := range r.program.Modules {
		if module.Language != r.chosen.Scope.Module.Language || !strings.Contains(module.Source, r.from) {
			continue
		}
		for n := range module.Root.Find("string", "keyword_argument") {
			isName := syntax.Unquoted(n) == r.from || n.At(0).Source() == r.from && n.Parent.Parent.At(0).Source() == "dict"
			if isName && !slices.ContainsFunc(r.renamed, func(m *scope.Mention) bool { return m.Node == n }) {
				return &place{module.Path, n.Line}
			}
		}
	}
	return nil
}

func (r *scopedRenaming) checkMember() {
	site := r.chosen.Sites[0]
	base := r.program.LibraryBase(r.chosen.Scope)
	callsSuper := slices.ContainsFunc(r.program.Named(r.from), func(m *scope.Mention) bool {
		return len(m.Targets) == 0 && strings.HasPrefix(m.Node.Parent.Text, "super") && m.Path() == site.Path() && r.chosen.Scope.Node.Holds(m.Node)
	})
	switch {
	case base != "" && (callsSuper || frameworkHooks.MatchString(r.from)):
		r.leave(site, "%s may override a member of %s, which is not the project's", r.from, base)
	case base != "" && r.chosen.Kind == scope.Field && r.chosen.Scope.Names[r.from] != nil && r.quoted() != nil:
		r.leave(site, "%s reads its fields by name, and %q is a string at %s", base, r.from, r.quoted())
	case r.isPython() && r.chosen.Kind == scope.Field:
		r.checkSplats()
	}
	if slices.ContainsFunc(r.family, func(b *scope.Binding) bool { return b.Scope.Form == scope.OfShape }) {
		for _, b := range r.program.Bindings(r.from) {
			if !r.has(b) && r.program.IsUntyped(b) {
				r.leave(b.Sites[0], "this object has the key %s and no declared type, so it may be one of those renamed", r.from)
			}
		}
	}
}

// checkFormats refuses if a string for str.format may reach the member, as "{user.mail}" does.
func (r *scopedRenaming) checkFormats() {
	field := regexp.MustCompile(`\{[\w.\[\]]*\.` + regexp.QuoteMeta(r.from) + `[}!:.\[]`)
	for _, module := range r.program.Modules {
		for part := range module.Root.Find("string_content") {
			if r.isPython() && field.MatchString(part.Text) {
				r.result.Leave(module.Path, part.Line, "a format string may read %s", r.from)
			}
		}
	}
}

// checkLookups refuses if the old name is a string, and the symbol's holder is asked for a name that is computed.
func (r *scopedRenaming) checkLookups() {
	if rankOf(r.chosen) == local {
		return
	}
	for _, module := range r.program.Modules {
		for _, lookup := range r.program.Computed(module, r.from) {
			if slices.ContainsFunc(lookup.Targets, r.has) && r.isComputable(lookup.Key) {
				r.result.Leave(module.Path, lookup.Key.Line, "the name that is looked up here is computed, and may be %s", r.from)
			}
		}
	}
}

// isComputable reports whether a key starts like the old name, or could be a string that spells it.
func (r *scopedRenaming) isComputable(key *syntax.Node) bool {
	for part := range key.Find("string_content", "string_fragment") {
		return strings.HasPrefix(r.from, strings.TrimSuffix(part.Text, "%s")) || strings.HasSuffix(r.from, part.Text)
	}
	return r.quoted() != nil
}
