// Package rest is what the services of all three stacks share: their schema, OpenAPI document and manual, and the
// files around their code.
package rest

import (
	"embed"
	"slices"
	"strings"
	"text/template"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

// Service is a blueprint, ready for a stack's templates.
type Service struct {
	*blueprint.Blueprint
	// Title is one printable line.
	Title, Slug string
	// Tables are the entities, in order, with their sample rows.
	Tables []*sample.Table
}

// New prepares a valid blueprint, and leaves it as it was.
func New(original *blueprint.Blueprint) *Service {
	s := &Service{Blueprint: storable(original)}
	s.Title, s.Slug = render.Title(original, "Service")
	tables := sample.Tables(s.Blueprint)
	for _, e := range s.Entities {
		s.Tables = append(s.Tables, tables[e.Name])
	}
	return s
}

// Table returns the one of this entity, or nil.
func (s *Service) Table(name string) *sample.Table {
	if i := slices.IndexFunc(s.Tables, func(t *sample.Table) bool { return t.Name == name }); i >= 0 {
		return s.Tables[i]
	}
	return nil
}

// Accounts returns the table of those who log in, or nil.
func (s *Service) Accounts() *sample.Table {
	if s.Login == nil {
		return nil
	}
	return s.Table(s.Login.Entity)
}

// HasPages reports whether the service also serves a front end, from web/dist.
func (s *Service) HasPages() bool { return s.Kind == blueprint.KindWebApp }

// Serves reports whether some entity serves one of the operations.
func (s *Service) Serves(operations ...blueprint.Operation) bool {
	return slices.ContainsFunc(s.Tables, func(t *sample.Table) bool { return slices.ContainsFunc(operations, t.Serves) })
}

// hasField reports whether any entity has such a field.
func (s *Service) hasField(wanted func(*blueprint.Entity, *blueprint.Field) bool) bool {
	for _, t := range s.Tables {
		for i := range t.Fields {
			if wanted(t.Entity, &t.Fields[i]) {
				return true
			}
		}
	}
	return false
}

// Has reports whether any entity uses one of the features: a type, a way to fill a field, or one of the words below.
// Templates leave out the code for what none uses.
func (s *Service) Has(features ...string) bool {
	return s.hasField(func(e *blueprint.Entity, f *blueprint.Field) bool {
		return slices.ContainsFunc(features, func(feature string) bool {
			switch feature {
			case "parameters":
				return e.Filter(f) != "" && e.Filter(f) != f.Name
			case "columns":
				return f.Column != f.Name
			case "private":
				return e.Private
			case "public":
				return e.Public
			case "shared":
				return f.Auto == blueprint.AutoOwner && !e.Private
			case "sql": // a write runs the caller's own, which may fail or do nothing
				return len(s.Objects) > 0 || f.Auto == blueprint.AutoComputed
			}
			return documents(e, feature) || uses(f, feature)
		})
	})
}

// documents reports whether an entity has a feature that comes from an OpenAPI document.
func documents(e *blueprint.Entity, feature string) bool {
	switch feature {
	case "documented":
		return e.Documented != nil
	case "listings":
		return e.Listing != nil && e.Serves(blueprint.List)
	case "pages":
		return e.Listing != nil && e.Listing.ByPage && e.Serves(blueprint.List)
	case "envelopes":
		return e.Listing != nil && e.Listing.Envelope != nil && e.Serves(blueprint.List)
	case "locations":
		return e.Locates()
	case "closed":
		return e.RefusesUnknown && (e.Serves(blueprint.Create) || e.Serves(blueprint.Update))
	}
	return slices.ContainsFunc(e.Documented, func(r blueprint.Route) bool {
		has := feature == "merges" && r.Merges || feature == "requires" && len(r.Requires) > 0 || feature == "slashes" && strings.HasSuffix(r.Path, "/")
		return has && e.Serves(r.Operation)
	})
}

// uses reports whether a field, or one inside it, has a feature.
func uses(f *blueprint.Field, feature string) bool {
	has := string(f.Type) == feature || string(f.Auto) == feature
	switch feature {
	case "references":
		has = f.Reference != nil && f.Auto == ""
	case "defaults":
		has = f.Default != nil
	case "now":
		has = f.DefaultNow
	case "bounds":
		has = f.Min != nil || f.Max != nil
	case "repeats":
		has = f.Repeats
	case "item filters":
		has = f.IsFilteredByItem()
	case "checked filters":
		has = f.ChecksFilter
	case "patterns":
		has = f.Pattern != ""
	case "refuses null":
		has = f.RefusesNull
	case "omits null":
		has = f.OmitsNull
	case "lists":
		has = f.Items != nil
	case "records":
		has = len(f.Members) > 0
	case "objects": // with any members
		has = f.IsObject && len(f.Members) == 0
	case "json": // whose content is free
		has = has && len(f.Inner()) == 0
	}
	return has || slices.ContainsFunc(f.Inner(), func(inner blueprint.Field) bool { return uses(&inner, feature) })
}

// Stack is what the shared files say of a stack.
type Stack struct {
	// About is the README's first sentence or two.
	About            string
	Setup, Test, Run string
	// Schema is the file or folder that declares the tables.
	Schema string
	// Layout has paths and what they hold; those with no path are left out.
	Layout [][2]string
	// Ignored are lines of .gitignore.
	Ignored []string
}

//go:embed all:templates
var templateFiles embed.FS

var templates = render.NewTemplates(templateFiles, "templates", template.FuncMap{
	"describe": describe, "rules": rules, "paths": paths, "curlBody": curlBody,
})

// Surroundings returns the README, forge.toml and the lists of ignored files.
func (s *Service) Surroundings(stack Stack) (render.Files, error) {
	if s.HasPages() {
		stack.Setup += " && npm ci --ignore-scripts --prefix web && npm run build --prefix web"
		stack.Test += " && npm test --prefix web"
		stack.Ignored = append(stack.Ignored, "web/node_modules/", "web/dist/", "web/coverage/")
	}
	return templates.Render(struct {
		*Service
		Tools Stack
	}{s, stack})
}

// PagesStage is the part of a Dockerfile that builds the front end into /web/dist, or is empty.
func (s *Service) PagesStage() string {
	return render.When(s.HasPages(), `FROM node:22-slim AS web
WORKDIR /web
COPY web/package.json web/package-lock.json ./
RUN npm ci --ignore-scripts
COPY web/ ./
RUN npm run build

`)
}
