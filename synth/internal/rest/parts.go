package rest

import (
	"fmt"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
)

// Expressions holds how a language writes each fact.
type Expressions map[blueprint.Fact]string

// Members writes the members of an object with these parts. nested is a format around those of an inner one.
func (x Expressions) Members(parts []blueprint.Part, nested string) string {
	members := make([]string, len(parts))
	for i, part := range parts {
		value := x[part.Fact]
		if part.Fact == "" {
			value = fmt.Sprintf(nested, x.Members(part.Parts, nested))
		}
		members[i] = render.JSON(part.Name) + ": " + value
	}
	return strings.Join(members, ", ")
}

// NamesStatus reports whether an error says its status in words.
func (s *Service) NamesStatus() bool {
	return blueprint.Tells(s.Errors, blueprint.FactPhrase, blueprint.FactCode)
}

var factTypes = map[blueprint.Fact]string{
	blueprint.FactStatus: "integer", blueprint.FactPhrase: "string", blueprint.FactCode: "string", blueprint.FactMessage: "string",
	blueprint.FactFailed: "boolean", blueprint.FactRows: "array", blueprint.FactTotal: "integer", blueprint.FactLimit: "integer",
	blueprint.FactStart: "integer", blueprint.FactPages: "integer", blueprint.FactMore: "boolean", blueprint.FactSucceeded: "boolean",
}

// FactType returns the name that JSON Schema has for the type of a fact.
func FactType(fact blueprint.Fact) string { return factTypes[fact] }

// partsSchema returns that of an object with these parts, given that of a list's rows.
func partsSchema(parts []blueprint.Part, rows object) object {
	properties, required := object{}, []string{}
	for _, part := range parts {
		switch required = append(required, part.Name); part.Fact {
		case "":
			properties[part.Name] = partsSchema(part.Parts, rows)
		case blueprint.FactRows:
			properties[part.Name] = rows
		default:
			properties[part.Name] = object{"type": factTypes[part.Fact]}
		}
	}
	return record(properties, required)
}

// Requiring returns the routes that require more than their fields do.
func (d Declared) Requiring() []blueprint.Route {
	return slices.DeleteFunc(d.Routes(), func(r blueprint.Route) bool { return len(r.Requires) == 0 })
}
