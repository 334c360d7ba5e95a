package verify

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/workspaces"
)

// Options shape one run. With the zero value, all checks are made on a repository that has no forge.toml.
type Options struct {
	Config
	Ledger []task.Entry
	// IsNew says that Forge has just written the project. Nothing in its files can then excuse it: .gitignore, the
	// baseline and comments that suppress findings are ignored. A service must have /health and /openapi.json.
	IsNew bool
	// Checks are the only ones to make; nil is all that Config does not skip.
	Checks []task.CheckName
	// NoRun leaves out everything that installs or runs the project's code.
	NoRun bool
	// Since, a git revision, limits the findings that concern one file to the files that have changed.
	Since string
	// NoBaseline reports the findings that the baseline accepts, too.
	NoBaseline bool
	// Inherited are findings that the code had before a change, which are accepted as the baseline's are.
	Inherited []task.Finding
	// TestTimeout is how long the tests may take: 15 minutes.
	TestTimeout time.Duration
	// MaxFindings is how many one check lists: 100.
	MaxFindings int
	// Artifacts is where screenshots go; if it is empty, none is kept.
	Artifacts workspaces.Folder
	Progress  func(message string)
}

// Config is a project's forge.toml.
type Config struct {
	Commands toolchain.Commands `toml:"commands"`
	Verify   Settings           `toml:"verify"`
}

// Settings is its [verify] table.
type Settings struct {
	Profile Profile `toml:"profile"`
	// Kind is service, cli or site, for when Forge cannot tell what the run command starts.
	Kind toolchain.Kind `toml:"kind"`
	// Exclude has patterns, as in .gitignore, of files that are run but not judged.
	Exclude       []string         `toml:"exclude"`
	Skip          []task.CheckName `toml:"skip"`
	MaxComplexity int              `toml:"max_complexity"`
	// Rules gives a rule, Forge's or a linter's, another severity, or "off".
	Rules    map[string]string `toml:"rules"`
	Journeys []Journey         `toml:"journeys"`
}

// Profile says which findings block.
type Profile string

// The profiles. Under each, code that does not parse, build, start or pass its tests fails.
const (
	Lite    Profile = "lite"    // none do
	Default Profile = "default" // errors do
	Strict  Profile = "strict"  // warnings do too
)

const off = "off"

// CheckNames returns the ten, in order.
func CheckNames() []task.CheckName {
	names := make([]task.CheckName, len(checks))
	for i, c := range checks {
		names[i] = c.name
	}
	return names
}

func (o Options) wants(name task.CheckName) bool {
	return slices.Contains(o.Checks, name) || o.Checks == nil && !slices.Contains(o.Verify.Skip, name)
}

// ReadConfig returns a folder's forge.toml, which is empty if it has none.
func ReadConfig(folder workspaces.Folder) (Config, error) {
	source, err := folder.Text(toolchain.ConfigFile)
	if task.CodeOf(err) == task.NotFound {
		return Config{}, nil
	} else if err != nil {
		return Config{}, err
	}
	return ParseConfig(source)
}

// meantForForge matches its tables, their misspellings, and their settings when the heading is missing.
var meantForForge = regexp.MustCompile(`(?i)^(com+and|ver|rule|journey|profile|exclude|skip|kind|max_|setup$|lint$|build$|test$|run$)`)

// ParseConfig reads the text of a forge.toml. A misspelt setting is an error, and a table for something else is not.
func ParseConfig(source string) (config Config, _ error) {
	err := toml.NewDecoder(strings.NewReader(source)).DisallowUnknownFields().Decode(&config)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		err = nil
		for _, field := range unknown.Errors {
			if key := field.Key(); meantForForge.MatchString(key[0]) {
				line, _ := field.Position()
				return config, task.Invalidf("%s:%d: there is no setting %s", toolchain.ConfigFile, line, strings.Join(key, "."))
			}
		}
	}
	if _, isMalformed := errors.AsType[*toml.DecodeError](err); !isMalformed {
		err = errors.Join(err, config.Verify.settle())
	}
	return config, toolchain.TOMLError(toolchain.ConfigFile, err)
}

// settle checks the words in the settings, and puts them in lower case.
func (s *Settings) settle() (err error) {
	var errs [4]error
	s.Profile, errs[0] = ParseProfile(string(s.Profile))
	s.Kind, errs[1] = choose("kind", s.Kind, toolchain.Service, toolchain.CLI, staticSite)
	s.Skip, errs[2] = ParseChecks(s.Skip)
	errs[3] = settleJourneys(s.Journeys)
	rules := map[string]string{}
	for rule, level := range s.Rules {
		chosen, ruleErr := choose("rules."+rule, level, "error", "warning", "info", off)
		rules[ruleKey(rule)], err = chosen, errors.Join(err, ruleErr)
	}
	if s.Rules = rules; s.MaxComplexity < 0 {
		err = errors.Join(err, errors.New("max_complexity is negative"))
	}
	return errors.Join(append(errs[:], err)...)
}

// ParseProfile checks the name of a profile. An empty one stays empty, which means Default.
func ParseProfile(name string) (Profile, error) {
	return choose("profile", Profile(name), Lite, Default, Strict)
}

// ParseChecks checks names of checks, and drops empty ones.
func ParseChecks[T ~string](names []T) (chosen []task.CheckName, _ error) {
	for _, name := range names {
		check, err := choose("check", task.CheckName(name), CheckNames()...)
		if err != nil {
			return nil, err
		} else if check != "" {
			chosen = append(chosen, check)
		}
	}
	return chosen, nil
}

func choose[T ~string](what string, value T, choices ...T) (T, error) {
	if value = T(strings.ToLower(strings.TrimSpace(string(value)))); value != "" && !slices.Contains(choices, value) {
		return "", task.Invalidf("%s %.40q is not one of %v", what, value, choices)
	}
	return value, nil
}
