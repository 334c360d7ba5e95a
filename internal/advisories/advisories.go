// Package advisories keeps a local copy of the OSV database, and holds a project's pinned dependencies against it.
package advisories

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"deps.dev/util/semver"
)

// Ecosystem is a registry, by OSV's name for it.
type Ecosystem string

// The ecosystems that Forge knows.
const (
	PyPI Ecosystem = "PyPI"
	NPM  Ecosystem = "npm"
	Go   Ecosystem = "Go"
)

// Ecosystems lists them.
var Ecosystems = []Ecosystem{PyPI, NPM, Go}

var (
	systems    = map[Ecosystem]semver.System{PyPI: semver.PyPI, NPM: semver.NPM, Go: semver.NPM} // Go's are SemVer, once the v is off
	separators = regexp.MustCompile(`[-_.]+`)
)

// key is a package's name as the ecosystem compares it.
func (e Ecosystem) key(name string) string {
	if e == PyPI {
		return separators.ReplaceAllString(strings.ToLower(name), "-")
	}
	return name
}

// Database is the folder of the copy. Each ecosystem is a zip of JSON: its Status, and shards that map packages to
// their advisories, so that a look-up reads little.
type Database string

const statusFile = "status.json"

func (d Database) file(e Ecosystem) string { return filepath.Join(string(d), string(e)+".zip") }

func shardOf(key string) string {
	return fmt.Sprintf("%03x.json", crc32.ChecksumIEEE([]byte(key))%1024)
}

// Status describes the copy of one ecosystem.
type Status struct {
	Ecosystem  Ecosystem `json:"ecosystem"`
	Advisories int       `json:"advisories"`
	// Newest is when the last of them was changed at its source.
	Newest time.Time `json:"newest"`
}

// Advisory is what one OSV record says of one package.
type Advisory struct {
	ID       string   `json:"id"`
	Aliases  []string `json:"aliases,omitempty"`
	Summary  string   `json:"summary,omitempty"`
	Versions []string `json:"versions,omitempty"`
	Ranges   []Range  `json:"ranges,omitempty"`
}

// Range is OSV's: versions are affected from an "introduced" event up to a "fixed" or through a "last_affected" one.
type Range struct {
	Type   string  `json:"type"`
	Events []Event `json:"events"`
}

// Event has one of its fields set.
type Event struct {
	Introduced   string `json:"introduced,omitempty"`
	Fixed        string `json:"fixed,omitempty"`
	LastAffected string `json:"last_affected,omitempty"`
}

func (e Event) version() string { return e.Introduced + e.Fixed + e.LastAffected }

// Match is an advisory that applies to a pin.
type Match struct {
	Pin
	Advisory
	// Fixed is the next version without the fault, if there is one.
	Fixed string
}

// ErrNoCopy says that an ecosystem's advisories have not been fetched.
var ErrNoCopy = errors.New("there is no copy")

// Match returns the advisories for an ecosystem's pins. One that is known under several ids is given once.
func (d Database) Match(e Ecosystem, pins []Pin) (matches []Match, status Status, _ error) {
	archive, err := zip.OpenReader(d.file(e))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, status, ErrNoCopy
	} else if err != nil {
		return nil, status, damaged(e, err)
	}
	defer archive.Close()
	if err := readJSON(archive, statusFile, &status); err != nil {
		return nil, status, damaged(e, err)
	}
	for _, pin := range pins {
		var shard map[string][]Advisory
		if err := readJSON(archive, shardOf(e.key(pin.Name)), &shard); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, status, damaged(e, err)
		}
		var known []string
		for _, advisory := range shard[e.key(pin.Name)] {
			ids := append([]string{advisory.ID}, advisory.Aliases...)
			isRepeat := slices.ContainsFunc(ids, func(id string) bool { return slices.Contains(known, id) })
			if fixed, affected := advisory.affects(systems[e], pin.Version); affected && !isRepeat {
				matches, known = append(matches, Match{pin, advisory, fixed}), append(known, ids...)
			}
		}
	}
	return matches, status, nil
}

func damaged(e Ecosystem, err error) error {
	return fmt.Errorf("the copy of the %s advisories cannot be read (%w); `forge vulndb update` replaces it", e, err)
}

func readJSON(archive fs.FS, name string, into any) error {
	data, err := fs.ReadFile(archive, name)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// affects follows the evaluation in OSV's schema.
func (a Advisory) affects(system semver.System, version string) (fixed string, affected bool) {
	compare := func(x, y string) int {
		if x == "0" || y == "0" { // which is before every version
			return strings.Compare(x, y)
		}
		return system.Compare(strings.TrimPrefix(x, "v"), strings.TrimPrefix(y, "v"))
	}
	for _, r := range a.Ranges {
		events := slices.SortedStableFunc(slices.Values(r.Events), func(a, b Event) int { return compare(a.version(), b.version()) })
		for _, event := range events {
			switch order := compare(event.version(), version); {
			case event.version() == "":
			case order < 0 || order == 0 && event.LastAffected == "":
				affected = event.Introduced != ""
			case affected:
				return event.Fixed, true
			}
		}
		if affected {
			return "", true
		}
	}
	return "", slices.ContainsFunc(a.Versions, func(listed string) bool { return compare(listed, version) == 0 })
}
