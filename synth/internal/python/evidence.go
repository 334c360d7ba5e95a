package python

import (
	"bytes"
	"fmt"
	"slices"

	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

func serviceTest(name string) task.Evidence {
	return task.TestPassed("tests/test_service.py::test_" + name)
}

var (
	isRunning = []task.Evidence{task.RouteAnswered("GET", "/health"), task.CheckPassed(task.Smoke)}
	isSQLite  = serviceTest("database_is_a_sqlite_file_used_asynchronously")
	isCurrent = serviceTest("libraries_are_of_their_second_major_version")
)

// projectEvidence holds the evidence for the needs that are the same in every project.
var projectEvidence = map[blueprint.NeedKind][]task.Evidence{
	blueprint.NeedService:    isRunning,
	blueprint.NeedTests:      {task.CheckPassed(task.Tests)},
	blueprint.NeedAPIDocs:    {serviceTest("openapi_document_lists_the_routes"), serviceTest("docs_page")},
	blueprint.NeedReadme:     {task.FileExists("README.md")},
	blueprint.NeedTyped:      {task.CheckPassed(task.Build)},
	blueprint.NeedLinted:     {task.CheckPassed(task.Lint)},
	blueprint.NeedPinned:     {serviceTest("dependencies_are_pinned"), task.CheckPassed(task.Build)},
	blueprint.NeedAsync:      {isSQLite},
	blueprint.NeedOpenAccess: {serviceTest("no_route_asks_for_credentials"), task.CheckPassed(task.Smoke)},
}

var technologyEvidence = map[string][]task.Evidence{
	"python":       {task.CheckPassed(task.Syntax), task.CheckPassed(task.Smoke)},
	"python 3":     {task.CheckPassed(task.Syntax), task.CheckPassed(task.Smoke)},
	"fastapi":      {task.DependencyUsed("fastapi"), task.RouteAnswered("GET", "/health")},
	"pydantic":     {task.DependencyUsed("pydantic")},
	"pydantic 2":   {task.DependencyUsed("pydantic"), isCurrent},
	"sqlite":       {isSQLite},
	"aiosqlite":    {isSQLite},
	"sqlalchemy":   {task.DependencyUsed("sqlalchemy")},
	"sqlalchemy 2": {task.DependencyUsed("sqlalchemy"), isCurrent},
	"pytest":       {task.DependencyUsed("pytest"), task.CheckPassed(task.Tests)},
	"uvicorn":      {task.DependencyUsed("uvicorn"), task.CheckPassed(task.Smoke)},
	"httpx":        {task.DependencyUsed("httpx")},
	"ruff":         {task.CheckPassed(task.Lint)},
	"mypy":         {task.CheckPassed(task.Build)},
	"openapi":      {serviceTest("openapi_document_lists_the_routes")},
}

// evidence names what the battery must observe for the need to hold, or says why the project cannot show it.
func (p project) evidence(need blueprint.Need) ([]task.Evidence, error) {
	switch need.Kind {
	case blueprint.NeedTechnology:
		if evidence := technologyEvidence[need.Name]; evidence != nil {
			return evidence, nil
		}
		return nil, fmt.Errorf("the Python service does not use %s", need.Name)
	case blueprint.NeedPersistence:
		evidence := []task.Evidence{isSQLite}
		for _, e := range p.service.Entities {
			evidence = append(evidence, p.tests(e, "survives_restart")...)
		}
		return evidence, nil
	case blueprint.NeedObject:
		if !slices.ContainsFunc(p.service.Objects, func(object blueprint.SchemaObject) bool { return object.Name == need.Name }) {
			return nil, fmt.Errorf("the schema has no %s", need.Name)
		}
		return []task.Evidence{serviceTest("schema_objects_are_installed_once")}, nil
	}
	if evidence := projectEvidence[need.Kind]; evidence != nil {
		return evidence, nil
	}
	e := p.service.entity(need.Entity)
	switch {
	case e == nil:
		return nil, fmt.Errorf("the project has no %s", need.Entity)
	case len(e.Samples) == 0:
		return nil, fmt.Errorf("no row was found that keeps all the rules of %s, so they are untested", e.Plural)
	case need.Field != "" && e.field(need.Field) == nil:
		return nil, fmt.Errorf("%s have no %s", e.Plural, need.Field)
	}
	if evidence := p.tests(e, e.testsOf(need)...); len(evidence) > 0 {
		return evidence, nil
	}
	return nil, fmt.Errorf("no test of %s shows this", e.Plural)
}

// tests returns those of the named tests that the entity has.
func (p project) tests(e *entity, names ...string) []task.Evidence {
	var found []task.Evidence
	for _, name := range names {
		if bytes.Contains(p.files[e.testFile()], []byte("def test_"+name+"(")) {
			found = append(found, task.TestPassed(e.testFile()+"::test_"+name))
		}
	}
	return found
}

// testsOf names the tests that would show a need of the entity.
func (e *entity) testsOf(need blueprint.Need) []string {
	covers := func(fields []*field) bool {
		return slices.ContainsFunc(fields, func(f *field) bool { return need.Field == "" || f.Name == need.Field })
	}
	switch need.Kind {
	case blueprint.NeedEntity:
		return []string{"table_has_its_columns", "create", "list", "read", "update", "delete"}
	case blueprint.NeedField:
		return e.field(need.Field).tests()
	case blueprint.NeedRules:
		return []string{"refuses_a_duplicate", "refuses_a_broken_rule", "patch_refuses_a_broken_rule", "table_declares"}
	case blueprint.NeedOperation:
		return []string{need.Name} // each operation's test has its name
	case blueprint.NeedNoOperation:
		return []string{render.When(!e.Serves(blueprint.Operation(need.Name)), "operation_is_not_served")}
	case blueprint.NeedValidation:
		return []string{"refuses_bad_values", "requires_fields", "missing_row", "list_refuses_bad_parameters"}
	case blueprint.NeedPagination:
		return []string{"list_pages"}
	case blueprint.NeedFilter:
		return []string{render.When(covers(e.Cases.Filtered), "list_filters")}
	case blueprint.NeedSort:
		return []string{render.When(covers(e.Cases.Sorted), "list_sorts")}
	case blueprint.NeedSearch:
		return []string{render.When(covers(e.Searchable()), "list_searches")}
	}
	return nil
}

// tests names the tests that show the field's type and rules.
func (f *field) tests() []string {
	c := f.Owner.Cases
	has := func(cases []sample.Case) bool {
		return slices.ContainsFunc(cases, func(found sample.Case) bool { return found.Field == f.Name })
	}
	sets := func(rows []sample.Row) bool {
		return slices.ContainsFunc(rows, func(row sample.Row) bool { _, isSet := row[f.Name]; return isSet })
	}
	tests := []string{
		"table_has_its_columns", "create", "read",
		render.When(sets(c.Refused), "refuses_bad_values"),
		render.When(sets(c.Accepted), "accepts_values_at_the_limits"),
		render.When(slices.Contains(c.Required, f.Name), "requires_fields"),
		render.When(has(c.Defaults), "default"),
		render.When(has(c.DefaultsNow), "default_is_now"),
		render.When(has(c.Declared), "declared_default"),
		render.When((f.Unique || f.IsKey) && sets(c.Duplicates), "refuses_a_duplicate"),
		render.When(slices.Contains(c.Constraints, uniqueName([]string{f.Name})), "table_declares"),
		render.When(slices.Contains(c.Dangling, f.Name), "refuses_references_to_missing_rows"),
		render.When(f.Auto == blueprint.AutoUpdated, "update"),
		render.When(f.Auto == blueprint.AutoComputed, "computed_column_follows_its_expression"),
	}
	for _, d := range c.Deletions {
		tests = append(tests, render.When(d.Field == f, d.Test))
	}
	return tests
}
