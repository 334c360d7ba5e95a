package sqlschema

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// clock is an expression for the present moment.
type clock struct {
	// gives is Date, Time or DateTime; or Integer, for a count since an epoch.
	gives blueprint.Type
	local bool
}

func readClock(p phrase) (clock, bool) {
	p = p.bare()
	switch {
	case p.is("CURRENT_TIMESTAMP|LOCALTIMESTAMP|SYSDATE|SYSTIMESTAMP"), p.is("now|getdate|getutcdate|sysdatetime ()"):
		return clock{gives: blueprint.DateTime}, true
	case p.is("CURRENT_DATE"), p.is("curdate ()"):
		return clock{gives: blueprint.Date}, true
	case p.is("CURRENT_TIME"):
		return clock{gives: blueprint.Time}, true
	case p.is("CAST ()") && p[1].inner.find("AS") > 0:
		return readClock(p[1].inner[:p[1].inner.find("AS")])
	case len(p) > 2 && p[len(p)-2:].is("* _") && p[len(p)-1].text == "1000":
		seconds, ok := readClock(p[:len(p)-2])
		return seconds, ok && seconds.gives == blueprint.Integer
	case p.is("date|time|datetime|unixepoch|julianday|strftime ()"):
		return readClockCall(fold(p[0].text), p[1].inner.split(","))
	}
	return clock{}, false
}

func readClockCall(function string, arguments []phrase) (clock, bool) {
	now := clock{gives: blueprint.Type(function)}
	switch function {
	case "unixepoch", "julianday":
		now.gives = blueprint.Integer
	case "strftime":
		now.gives, arguments = formatType(arguments[0].at(0).value()), arguments[1:]
	}
	for _, argument := range arguments {
		text := fold(argument.at(0).value())
		if len(argument) > 1 || !slices.Contains([]string{"", "now", "current_timestamp", "localtime", "utc", "subsec", "subsecond"}, text) {
			return clock{}, false
		}
		now.local = now.local || text == "localtime"
	}
	return now, now.gives != ""
}

// formatType returns the type of what strftime writes in a format, or "" if it is only a part of a moment.
func formatType(format string) blueprint.Type {
	format = strings.NewReplacer("%F", "%Y-%m-%d", "%T", "%H:%M:%S").Replace(format)
	switch {
	case format == "%s":
		return blueprint.Integer
	case format == "%Y-%m-%d":
		return blueprint.Date
	case strings.HasPrefix(format, "%Y-%m-%d") && strings.Contains(format, "%H:%M"):
		return blueprint.DateTime
	case strings.HasPrefix(format, "%H:%M"):
		return blueprint.Time
	}
	return ""
}

// addClocks handles the columns that default to the present moment. Such a default shows that a text or a number
// holds a moment, since SQLite has no type for one.
func (s *schema) addClocks(e *entity) {
	for _, c := range e.source.columns {
		f, expression := e.field(c.name), parse(c.defaultSQL).bare()
		_, isMoment := layouts[f.Type]
		if isMoment && len(expression) == 1 && slices.Contains([]string{"now", "current_timestamp"}, fold(expression[0].value())) {
			expression = parse("CURRENT_TIMESTAMP") // it was quoted by mistake
		}
		now, ok := readClock(expression)
		switch {
		case !ok || f.Auto != "" || f.Reference != nil:
			continue
		case isMoment:
		case now.gives != blueprint.Integer && (f.Type == blueprint.String || isNumeric(f.Type)):
			retype(f, now.gives)
		case now.gives == blueprint.Integer && !s.computesWith(e, c.name):
			retype(f, blueprint.DateTime)
			s.Assume("%s is stored and served as a date and time, not as a count since an epoch.", e.label(f))
		default:
			continue
		}
		f.DefaultNow = true
		if now.local {
			s.Assume("Defaults of the local time use UTC instead.")
		}
	}
}

// computesWith reports whether SQL that the project keeps or checks may rely on how the column is stored.
func (s *schema) computesWith(e *entity, name string) bool {
	expressions := slices.Clone(e.source.checks)
	for _, c := range e.source.columns {
		expressions = append(expressions, c.generated)
	}
	for _, object := range s.objects {
		if statement := parse(object.SQL); statement.mentions(e.Table) {
			expressions = append(expressions, statement)
		}
	}
	return slices.ContainsFunc(expressions, func(p phrase) bool { return p.mentions(name) })
}
