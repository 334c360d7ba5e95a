package cli

import (
	"errors"
	"fmt"
	"slices"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// errUntested marks a rule that the tool has, and that no scenario could be found to show.
var errUntested = errors.New("no test could be made for")

// evidence names what the battery must observe for the need to hold, or says why the project cannot show it.
func (t *tool) evidence(need blueprint.Need) ([]task.Evidence, error) {
	switch need.Kind {
	case blueprint.NeedCLI:
		return append(t.lead().tests("help"), task.CheckPassed(task.Smoke)), nil
	case blueprint.NeedTests:
		return []task.Evidence{task.CheckPassed(task.Tests)}, nil
	case blueprint.NeedReadme:
		return []task.Evidence{task.FileExists("README.md")}, nil
	case blueprint.NeedTyped:
		return []task.Evidence{builds}, nil
	case blueprint.NeedLinted:
		return []task.Evidence{task.CheckPassed(task.Lint)}, nil
	case blueprint.NeedPinned:
		return []task.Evidence{t.Language.pinned, builds}, nil
	case blueprint.NeedPersistence, blueprint.NeedOpenAccess: // no step presents a credential
		return t.stores(string(t.storage))
	case blueprint.NeedStorage:
		return t.stores(need.Name)
	case blueprint.NeedTechnology:
		if evidence := t.Language.technologies[need.Name]; evidence != nil {
			return evidence, nil
		} else if need.Name == "sqlite" {
			return t.stores(need.Name)
		}
		return nil, fmt.Errorf("the %s command-line tool does not use %s", t.Language.Name, need.Name)
	}
	e := t.entity(need.Entity)
	switch {
	case need.Entity == "":
		return nil, fmt.Errorf("a command-line tool has no %s", render.Words(string(need.Kind)))
	case e == nil:
		return nil, fmt.Errorf("the project has no %s", need.Entity)
	case need.Field != "" && e.Field(need.Field) == nil:
		return nil, fmt.Errorf("%s have no %s", e.Plural, need.Field)
	case len(e.Rows) == 0:
		return nil, fmt.Errorf("%w %s: no record was found that keeps all their rules", errUntested, e.Plural)
	}
	names, err := e.scenariosOf(need)
	if evidence := e.tests(names...); err != nil || len(evidence) > 0 {
		return evidence, err
	}
	return nil, fmt.Errorf("%w this need of %s", errUntested, e.Plural)
}

func (t *tool) stores(storage string) (evidence []task.Evidence, _ error) {
	if storage != string(t.storage) {
		return nil, fmt.Errorf("the records are kept in %s, not in %s", t.storage, storage)
	}
	for _, e := range t.Entities {
		evidence = append(evidence, e.tests("storage", "damaged_file")...)
	}
	if len(evidence) == 0 {
		return nil, fmt.Errorf("%w the storage: no valid record was found", errUntested)
	}
	return evidence, nil
}

// tests returns those of the named scenarios that the entity has.
func (e *entity) tests(names ...string) (found []task.Evidence) {
	for _, name := range names {
		if e.Suite.scenario(name) != nil {
			found = append(found, task.TestPassed(e.tool.Language.testID(e.tool, e.Plural, name)))
		}
	}
	return found
}

// scenariosOf names the scenarios that would show a need of the entity.
func (e *entity) scenariosOf(need blueprint.Need) ([]string, error) {
	operations := map[blueprint.Operation]string{
		blueprint.Create: "add", blueprint.List: "list", blueprint.Read: "show", blueprint.Update: "update", blueprint.Delete: "delete",
	}
	switch need.Kind {
	case blueprint.NeedEntity:
		return append(slices.DeleteFunc([]string{"add", "list", "show", "update", "delete"}, func(name string) bool { return !e.has(name) }), "storage"), nil
	case blueprint.NeedField:
		return append(e.covering(need.Field, "bad_values", "limits", "defaults", "duplicates", "references"), "add", "update"), e.untested(need.Field)
	case blueprint.NeedRules:
		return []string{"duplicates", "comparisons"}, e.untested("")
	case blueprint.NeedValidation:
		return []string{"bad_values", "show"}, nil
	case blueprint.NeedOperation:
		return e.scenariosOfCommand(operations[blueprint.Operation(need.Name)])
	case blueprint.NeedCommand:
		return e.scenariosOfCommand(need.Name)
	case blueprint.NeedNoOperation:
		if e.has(operations[blueprint.Operation(need.Name)]) {
			return nil, fmt.Errorf("%s do have the operation %s", e.Plural, need.Name)
		}
		return []string{"withheld_commands"}, nil
	case blueprint.NeedImport, blueprint.NeedExport:
		if need.Name != "csv" && need.Name != "json" {
			return nil, fmt.Errorf("the formats are CSV and JSON, not %s", need.Name)
		}
		return []string{string(need.Kind) + "_" + need.Name}, e.lacks(string(need.Kind))
	case blueprint.NeedPagination:
		return []string{"page"}, e.lacks("list")
	case blueprint.NeedFilter, blueprint.NeedSort:
		return e.covering(need.Field, string(need.Kind)), e.lacks("list")
	case blueprint.NeedSearch:
		return e.covering(need.Field, "search"), e.lacks("search")
	}
	return nil, fmt.Errorf("a command-line tool has no %s", render.Words(string(need.Kind)))
}

func (e *entity) scenariosOfCommand(name string) ([]string, error) {
	if c := commandNamed(name); c != nil {
		return c.scenarios, e.lacks(name)
	} else if e.Suite.scenario(scenarioOf(name)) == nil {
		return nil, fmt.Errorf("%s have no command %q", e.Plural, name)
	}
	return []string{scenarioOf(name)}, nil
}

// covering returns those of the scenarios that show something about the field, or about any if it is empty.
func (e *entity) covering(field string, names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		s := e.Suite.scenario(name)
		return s == nil || len(s.fields) == 0 || field != "" && !slices.Contains(s.fields, field)
	})
}

func (e *entity) lacks(command string) error {
	if !e.has(command) {
		return fmt.Errorf("%s have no command %q", e.Plural, command)
	}
	return nil
}

func (e *entity) untested(field string) error {
	if rule := e.Suite.untested[field]; rule != "" {
		return fmt.Errorf("%w %s in %s", errUntested, rule, e.Plural)
	}
	return nil
}
