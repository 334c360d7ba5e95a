package goal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// phase orders the steps of all clauses, so that each step sees what it depends on.
type phase int

const (
	phaseDescribed phase = iota // which subjects have fields, and what is said of the project as a whole
	phaseListed                 // entities that are named outright
	phaseImplied                // entities that are named as parts of others
	phaseSubjects               // entities that sentences are about
	phaseTopics                 // entities that the project's own name suggests
	phaseMembers                // fields and references
	phaseRules                  // limits on fields, and operations to leave out
	phaseWishes                 // what only needs the finished model
	phaseFiles                  // what depends on all that its clause needs
	phaseCount
)

type step struct {
	when phase
	run  func(*model) error
}

// model is the blueprint in the making.
type model struct {
	spec        *blueprint.Blueprint
	entities    []*entity
	owned       []ownership
	title       string
	assumptions []string
	// isTitleMadeUp is set if the title comes from the project's topic.
	isTitleMadeUp bool
	target
	access access
	// actors are the kinds of people who are said to use the project, besides "users".
	actors        []string
	mentionsUsers bool
	// described holds the last words of the names of the entities that are given fields.
	described map[string]bool
	// short holds the last two words of the names that the goal itself shortens to one.
	short map[string]bool
	// hasFields is set if the goal lists any.
	hasFields bool
	// antecedent is what the background spoke of. It is the entity of fields that have no other.
	antecedent noun
	cli        blueprint.CLI
	// keepsRecords is set if something says that the entities are stored, and not found elsewhere.
	keepsRecords bool
	// clause is the one whose step is running.
	clause  *clause
	clauses []*clause
	earlier *firstReading
}

type entity struct {
	blueprint.Entity
	// traits holds what the caller said of each field. A field that is not here was not named by the caller.
	traits map[string][]trait
	// listed entities can be called by their last word alone.
	listed bool
	// described is set if fields are listed where it is named.
	described bool
	// long is the name that it was first given, if that is not its own.
	long string
	// guessed names the reference that was added though the goal does not ask for it.
	guessed string
	// partial marks an entity whose fields were given as "shops with their address".
	partial bool
	// link marks an entity that only joins two others.
	link bool
	// extended marks an entity whose fields were listed as features of the project: "todo API with due dates".
	extended bool
	// invented marks an entity whose fields the goal left open.
	invented bool
	// isAccounts marks the entity that people log in as, once login is settled.
	isAccounts bool
}

func newModel(spec *blueprint.Blueprint) *model {
	m := &model{spec: spec, described: map[string]bool{}, cli: blueprint.CLI{Aliases: map[string]blueprint.Command{}}}
	if spec != nil {
		m.service = spec.Service
		for _, e := range spec.Entities {
			e.Fields, e.Without = slices.Clone(e.Fields), slices.Clone(e.Without)
			m.entities = append(m.entities, &entity{Entity: e, traits: map[string][]trait{}, listed: true})
		}
	}
	return m
}

func (m *model) run(clauses []*clause) {
	m.clauses = clauses
	for now := range phaseCount {
		if now == phaseWishes {
			m.settleLogin()
		}
		if now == phaseRules {
			m.settleOwnerships()
		}
		if now == phaseRules && m.spec == nil {
			m.fillFromVocabulary()
		}
		for _, c := range clauses {
			m.runSteps(c, now)
		}
	}
}

func (m *model) runSteps(c *clause, now phase) {
	m.clause = c
	for _, s := range c.steps {
		if s.when == now {
			c.blame(s.run(m))
		}
	}
}

func (m *model) blueprint() *blueprint.Blueprint {
	b := &blueprint.Blueprint{Entities: []blueprint.Entity{}, Service: m.service}
	if m.spec != nil {
		b.Title, b.Objects = m.spec.Title, slices.Clone(m.spec.Objects)
	}
	for _, e := range m.entities {
		b.Entities = append(b.Entities, e.Entity)
	}
	if main := m.resources(); b.Title == "" && len(main) > 0 {
		b.Title = titleOf(nounOf(main[0].Plural))
	}
	b.Title = cmp.Or(m.title, b.Title, "Service")
	return b
}

func titleOf(n noun) string {
	var title strings.Builder
	for _, word := range n {
		title.WriteString(strings.ToUpper(word[:1]) + word[1:] + " ")
	}
	return title.String() + "API"
}

func (m *model) need(need blueprint.Need) {
	if !slices.Contains(m.clause.needs, need) {
		m.clause.needs = append(m.clause.needs, need)
	}
}

func (m *model) needOf(kind blueprint.NeedKind, e *entity, field string) {
	m.need(blueprint.Need{Kind: kind, Entity: e.Name, Field: field})
}

func (m *model) assume(format string, args ...any) {
	if sentence := fmt.Sprintf(format, args...); !slices.Contains(m.assumptions, sentence) {
		m.assumptions = append(m.assumptions, sentence)
	}
}

// named returns the entity with exactly this name, in the singular or the plural.
func (m *model) named(n noun) *entity {
	name, joined := n.singular().name(), strings.Join(n.singular(), "")
	return m.first(func(e *entity) bool {
		return e.Name == name || e.long == name || e.Name == joined || e.Plural == n.name() || name == e.Name+"_member" && e.Plural == e.Name || m.spec != nil && strings.ReplaceAll(e.Name, "_", "") == joined
	})
}

// shortened also finds "job application" by "application".
func (m *model) shortened(n noun) *entity {
	if e := m.named(n); e != nil {
		return e
	}
	suffix := "_" + n.singular().name()
	return m.first(func(e *entity) bool { return e.listed && strings.HasSuffix(e.Name, suffix) })
}

// find also finds "task" by "todo".
func (m *model) find(n noun) *entity {
	if e := m.shortened(n); e != nil {
		return e
	}
	meaning, found := lookup("synonym", n.singular()...)
	return m.first(func(e *entity) bool {
		other, _ := lookupEnding("synonym", nounOf(e.Name))
		return found && e.listed && other == meaning
	})
}

func (m *model) first(matches func(*entity) bool) *entity {
	if i := slices.IndexFunc(m.entities, matches); i >= 0 {
		return m.entities[i]
	}
	return nil
}

// declare returns the entity with this name, which is new if there was none.
func (m *model) declare(n noun) (*entity, error) {
	if e := m.named(n); e != nil {
		return e, nil
	}
	name := n.singular().name()
	plural := blueprint.Plural(name)
	switch {
	case m.spec != nil:
		if e := m.shortened(n); e != nil {
			return e, nil
		}
		return nil, fmt.Errorf("the schema has no table for %q", n.String())
	case len(m.entities) == blueprint.MaxEntities:
		return nil, fmt.Errorf("a project holds at most %d entities", blueprint.MaxEntities)
	case blueprint.ReservedPath(plural) || strings.HasPrefix(plural, "sqlite_") || m.named(nounOf(plural)) != nil:
		return nil, fmt.Errorf("the name %q is reserved", plural)
	}
	e := &entity{traits: map[string][]trait{}, Entity: blueprint.Entity{
		Name: name, Plural: plural, Table: plural, Key: []string{"id"}, Fields: []blueprint.Field{blueprint.ID()},
	}}
	m.entities = append(m.entities, e)
	return e, nil
}

// field finds a field by the words that a later sentence may use: "stock" for stock_count, "owner" for owner_id.
func (e *entity) field(n noun) *blueprint.Field {
	name := n.singular().name()
	for _, exact := range []string{n.name(), name, name + "_id", strings.TrimPrefix(name, e.Name+"_"), strings.TrimPrefix(name, nounOf(e.Name).head()+"_"), "is_" + name} {
		if f := e.Field(exact); f != nil {
			return f
		}
	}
	var found *blueprint.Field
	for i := range e.Fields {
		if f := &e.Fields[i]; strings.HasSuffix(f.Name, "_"+name) || strings.HasPrefix(f.Name, name+"_") {
			if found != nil {
				return nil
			}
			found = f
		}
	}
	return found
}

// resources returns the entities that the caller thinks of as such: all but links and accounts.
func (m *model) resources() []*entity {
	return slices.DeleteFunc(slices.Clone(m.entities), func(e *entity) bool { return e.link || e.isAccounts })
}
