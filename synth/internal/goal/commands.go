package goal

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// This file reads what only a command-line tool has. Among a list of operations, such an item is "command name detail".

// command accepts one item of such a list: "complete", "CSV export", "import from JSON".
func (p *parser) command() (string, bool) {
	if !p.isCLI {
		return "", false
	}
	start := p.Pos
	if state, found := p.Value("transition"); found && (p.AtPause() || p.Sees("command noun", "one of them", "article") || !p.Sees("plain") && !is("plain", p.Peek(-1)) || p.Peek(-2) == "and") {
		return "transition " + strings.Join(p.Words(start, p.Pos), "-") + " " + state, true
	}
	p.Pos = start
	formats := p.formats()
	if len(formats) == 0 {
		formats = p.lastFormats()
	}
	word := p.Peek(0)
	name, found := p.Value("cli command")
	isTransfer := name == string(blueprint.CommandImport) || name == string(blueprint.CommandExport)
	if !found || len(formats) > 0 && !isTransfer && is("format", p.Token(start-p.Pos).Word) || p.Sees("query link") && name == string(blueprint.CommandSearch) {
		p.Pos = start
		return "", false
	}
	if !isTransfer {
		return "command " + name + " " + word, true
	}
	p.Try(func() bool {
		p.Try(func() bool { return !p.At("to", "from", "as") && (p.Accept("one of them") || p.objects(new([]noun))) })
		p.List(func() bool { return p.Word("to", "from", "as", "in") })
		p.Accept("article")
		more := p.formats()
		formats = append(formats, more...)
		p.Word("file", "files", "format")
		return len(more) > 0
	})
	return name + " " + strings.Join(formats, " "), true
}

func (p *parser) formats() (formats []string) {
	p.List(func() bool { formats = append(formats, p.Peek(0)); return p.Accept("format") })
	return slices.DeleteFunc(formats, func(word string) bool { return !is("format", word) })
}

// lastFormats returns those of "CSV import and export", when the cursor is at its last word.
func (p *parser) lastFormats() []string {
	if is("format", p.Peek(-3)) && is("cli command", p.Peek(-2)) && (p.At("import", "export")) {
		return []string{p.Peek(-3)}
	}
	return nil
}

var commandOf = map[string]blueprint.Command{
	"create": blueprint.CommandAdd, "list": blueprint.CommandList, "read": blueprint.CommandShow, "update": blueprint.CommandUpdate,
	"delete": blueprint.CommandDelete, "search": blueprint.CommandSearch, "clear": blueprint.CommandClear,
}

// offer makes sure of a command that a list of operations names.
func (m *model) offer(e *entity, item string) error {
	words := strings.Fields(item)
	if m.kind != blueprint.KindCLI {
		return errors.New("only a command-line tool has commands")
	}
	switch words[0] {
	case "transition":
		return m.transition(e, words[1], words[2])
	case "verb":
		return m.verb(e, words[1])
	case "command":
		command := commandOf[words[1]]
		m.keepsRecords = m.keepsRecords || command == blueprint.CommandAdd
		if is("alias", words[2]) {
			m.cli.Aliases[words[2]], command = command, blueprint.Command(words[2])
		}
		m.need(blueprint.Need{Kind: blueprint.NeedCommand, Entity: e.Name, Name: string(command)})
	default:
		if len(words) == 1 {
			words = append(words, "csv", "json")
		}
		for _, format := range words[1:] {
			m.need(blueprint.Need{Kind: blueprint.NeedKind(words[0]), Entity: e.Name, Name: format})
		}
	}
	return nil
}

// verbAhead reports whether a word that is no known command stands where one would.
func (p *parser) verbAhead(isLater bool) bool {
	isKnown := p.Sees("provable", "query", "filler", "mark", "feature", "record", "field", "thing") && !p.Sees("past of")
	return p.isCLI && (isLater || p.lead == leadVerb) && !isKnown && p.atOpenWord() && p.Ahead(func() bool {
		p.Pos++
		return p.AtPause() && (isLater || p.At(",", "and")) || p.Sees("one of them") || isLater && p.Sees("article") && p.repeated(p.Token(1).Parts) ||
			p.atOpenWord() && p.repeated(p.Token(0).Parts) && (isLater || p.Peek(-2) == "me")
	})
}

// verb makes a command of a word such as "return", if the entity has a state such as "returned" or the word can mean no more.
func (m *model) verb(e *entity, word string) error {
	past, _ := lookup("past of", word)
	for _, state := range []string{past, word + "d", word + "ed", word + word[len(word)-1:] + "ed", strings.TrimSuffix(word, "y") + "ied", word} {
		if slices.ContainsFunc(e.Fields, func(f blueprint.Field) bool {
			return f.Type == blueprint.Boolean && strings.TrimPrefix(f.Name, "is_") == state || hasValue(f, state)
		}) && blueprint.Snake(word) == word && !strings.Contains(word, "_") {
			return m.transition(e, word, state)
		}
	}
	if state, found := lookup("only a state", word); found {
		return m.transition(e, word, state)
	}
	return fmt.Errorf("the command %q cannot be built without a model", word)
}

func hasValue(f blueprint.Field, state string) bool {
	return slices.ContainsFunc(f.Values, func(value string) bool { return strings.EqualFold(value, state) })
}

// transition adds a command that puts a record in a state or, after "-", takes it out.
func (m *model) transition(e *entity, command, state string) error {
	state, undoes := strings.CutPrefix(state, "-")
	for _, ended := range []string{"closed", "resolved"} { // "reopen" undoes these too
		if undoes && state == "done" && slices.ContainsFunc(e.Fields, func(f blueprint.Field) bool { return f.Name == ended || hasValue(f, ended) }) {
			state = ended
		}
	}
	f, value, err := m.state(e, state)
	if err != nil {
		return err
	}
	if undoes && f.Type == blueprint.Enum {
		value = f.Values[0]
	} else if undoes {
		value = false
	}
	if !slices.ContainsFunc(m.cli.Transitions, func(t blueprint.Transition) bool { return t.Command == command && t.Entity == e.Name }) {
		m.cli.Transitions = append(m.cli.Transitions, blueprint.Transition{Command: command, Entity: e.Name, Field: f.Name, Value: value})
		m.assume("The command %q sets the %s of a %s to %v.", command, f.Name, e.Name, value)
	}
	m.need(blueprint.Need{Kind: blueprint.NeedCommand, Entity: e.Name, Name: command})
	return m.serve(e, []string{string(blueprint.Update)})
}

// settleCLI completes a command-line tool, or says why there is none.
func (m *model) settleCLI(b *blueprint.Blueprint) string {
	hasFields := m.first(func(e *entity) bool { return len(e.traits) > 0 }) != nil
	if len(m.entities) == 0 || !m.keepsRecords && !hasFields && m.storage == "" && m.spec == nil {
		return `a command-line tool can be built without a model only if it keeps records, as in "CLI to track books (title, author)"`
	}
	for _, e := range b.Entities {
		isUnfit := func(f blueprint.Field) bool {
			return f.Is(blueprint.JSON, blueprint.Binary) || f.Auto == blueprint.AutoComputed || f.Name != strings.ToLower(f.Name)
		}
		if id := e.Field("id"); id == nil || id.Auto != blueprint.AutoID || slices.ContainsFunc(e.Fields, isUnfit) || len(b.Objects) > 0 {
			return fmt.Sprintf("a command-line tool cannot keep %s: it needs an automatic id, plain fields, and no views or triggers", e.Plural)
		}
	}
	m.clause = &clause{}
	for _, e := range m.resources() {
		isMoved := slices.ContainsFunc(m.cli.Transitions, func(t blueprint.Transition) bool { return t.Entity == e.Name })
		if f := cmp.Or(e.Field("done"), e.Field("completed")); f != nil && f.Type == blueprint.Boolean && !isMoved && e.Serves(blueprint.Update) {
			_ = m.transition(e, "complete", f.Name) // the field is there, and can be updated
		}
	}
	if m.cli.Storage = cmp.Or(m.storage, blueprint.JSONFile); m.storage == "" {
		m.assume("The records are kept in a JSON file.")
	}
	b.CLI, b.Service = &m.cli, blueprint.Service{}
	return ""
}

// nameFiles asks for the data files that the clause from a position up to the cursor names.
func (p *parser) nameFiles(from int) {
	for _, t := range p.Tokens[from:min(p.Pos, len(p.Tokens))] {
		if name := p.files[t.Start]; name != "" {
			p.do(phaseFiles, func(m *model) error { return m.nameFile(name) })
		}
	}
}

func (m *model) nameFile(name string) error {
	asks := func(kinds ...blueprint.NeedKind) bool {
		return slices.ContainsFunc(m.clause.needs, func(need blueprint.Need) bool { return slices.Contains(kinds, need.Kind) })
	}
	switch {
	case asks(blueprint.NeedImport, blueprint.NeedExport): // those commands take any file
	case !asks(blueprint.NeedStorage, blueprint.NeedPersistence):
		return fmt.Errorf("it is not clear what %s is for", name)
	case m.kind != blueprint.KindCLI && path.Clean(name) != "app.db":
		return errors.New("a service keeps its data in app.db, or in the file that DATABASE_PATH names")
	case !filepath.IsLocal(name) || name[0] == '~':
		return fmt.Errorf("%s is outside the working folder; give it with --file when the tool runs", name)
	case m.cli.File != "" && m.cli.File != name:
		return errors.New("all the records are kept in one file")
	default:
		m.cli.File = name
	}
	return nil
}
