package advisories

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"forge/internal/task"
	"forge/internal/text"
	"forge/workspaces"
)

// DefaultURL is where OSV publishes an all.zip for each ecosystem.
const DefaultURL = "https://osv-vulnerabilities.storage.googleapis.com"

const (
	maxZipBytes     = 4 << 30
	maxRecordBytes  = 32 << 20
	downloadTimeout = 30 * time.Minute
)

// record is what Forge reads of an OSV record.
type record struct {
	ID, Summary, Withdrawn string
	Aliases                []string
	Modified               time.Time
	Affected               []struct {
		Package struct {
			Ecosystem Ecosystem
			Name      string
		}
		Versions []string
		Ranges   []Range
	}
}

// Download fetches one ecosystem's zip from under a base URL, and imports it.
func (d Database) Download(ctx context.Context, baseURL string, e Ecosystem) error {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	url := strings.TrimSuffix(baseURL, "/") + "/" + string(e) + "/all.zip"
	file, err := os.CreateTemp("", "forge-osv-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(fetch(ctx, url, file), file.Close()); err != nil {
		return task.Errorf(task.Unavailable, "the %s advisories could not be fetched (%v); fetch %s elsewhere, and give it to `forge vulndb update --from`", e, err, url)
	}
	return d.Import(file.Name())
}

func fetch(ctx context.Context, url string, to io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	_, err = io.Copy(to, http.MaxBytesReader(nil, response.Body, maxZipBytes))
	return err
}

// update is what a zip has for one ecosystem.
type update struct {
	packages map[string][]Advisory
	newest   time.Time
	// isOwn tells a zip of this ecosystem from another's, some of whose records name it too.
	isOwn bool
}

// Import merges a zip of OSV records into the copy: a record replaces the one with its id. A zip with a fault changes nothing.
func (d Database) Import(zipFile string) error {
	archive, err := zip.OpenReader(zipFile)
	if err != nil {
		return task.Errorf(task.InvalidRequest, "%s is no zip of OSV records: %v", zipFile, err)
	}
	defer archive.Close()
	updates, ids := map[Ecosystem]*update{}, map[string]bool{}
	for _, e := range Ecosystems {
		updates[e] = &update{packages: map[string][]Advisory{}}
	}
	for _, file := range archive.File {
		if !strings.EqualFold(path.Ext(file.Name), ".json") || strings.HasPrefix(path.Base(file.Name), ".") {
			continue
		}
		r, err := readRecord(file)
		if err != nil {
			return task.Errorf(task.InvalidRequest, "%s: %s is no OSV record: %v", zipFile, file.Name, err)
		}
		ids[r.ID] = true
		r.addTo(updates)
	}
	maps.DeleteFunc(updates, func(_ Ecosystem, u *update) bool { return !u.isOwn })
	if len(updates) == 0 {
		return task.Errorf(task.InvalidRequest, "%s has no advisory for PyPI, npm or Go", zipFile)
	}
	for e, u := range updates {
		err = errors.Join(err, d.merge(e, u, ids))
	}
	return err
}

func readRecord(file *zip.File) (r record, _ error) {
	reader, err := file.Open()
	if err != nil {
		return r, err
	}
	data, err := io.ReadAll(http.MaxBytesReader(nil, reader, maxRecordBytes))
	if err = errors.Join(err, reader.Close()); err == nil {
		err = json.Unmarshal(text.Decode(data), &r)
	}
	if err == nil && r.ID == "" {
		err = errors.New("it has no id")
	}
	return r, err
}

func (r record) addTo(updates map[Ecosystem]*update) {
	named := map[Ecosystem]bool{}
	for _, affected := range r.Affected {
		named[affected.Package.Ecosystem] = true
	}
	for _, affected := range r.Affected {
		e := affected.Package.Ecosystem
		u := updates[e]
		if u == nil {
			continue
		}
		if u.isOwn = u.isOwn || len(named) == 1; r.Modified.After(u.newest) {
			u.newest = r.Modified
		}
		if key := e.key(affected.Package.Name); r.Withdrawn == "" {
			ranges := slices.DeleteFunc(affected.Ranges, func(r Range) bool { return r.Type == "GIT" })
			u.packages[key] = append(u.packages[key], Advisory{r.ID, r.Aliases, r.Summary, affected.Versions, ranges})
		}
	}
}

// merge writes an ecosystem's file anew, in one step, keeping the advisories that the update does not replace.
func (d Database) merge(e Ecosystem, u *update, replaced map[string]bool) error {
	status := Status{Ecosystem: e}
	if old, err := zip.OpenReader(d.file(e)); err == nil { // a damaged one is replaced
		_ = readJSON(old, statusFile, &status)
		names, _ := fs.Glob(old, "???.json")
		for _, name := range names {
			var shard map[string][]Advisory
			_ = readJSON(old, name, &shard)
			for key, kept := range shard {
				u.packages[key] = append(u.packages[key], slices.DeleteFunc(kept, func(a Advisory) bool { return replaced[a.ID] })...)
			}
		}
		old.Close()
	}
	shards, ids := map[string]map[string][]Advisory{}, map[string]bool{}
	for key, list := range u.packages {
		if shards[shardOf(key)] == nil {
			shards[shardOf(key)] = map[string][]Advisory{}
		}
		slices.SortStableFunc(list, func(a, b Advisory) int { return strings.Compare(a.ID, b.ID) })
		shards[shardOf(key)][key] = list
		for _, advisory := range list {
			ids[advisory.ID] = true
		}
	}
	if status.Advisories = len(ids); u.newest.After(status.Newest) {
		status.Newest = u.newest.UTC()
	}
	if err := os.MkdirAll(string(d), 0o755); err != nil {
		return fmt.Errorf("make the folder for advisories (FORGE_CACHE_DIR): %w", err)
	}
	return workspaces.Folder(d).WriteWith(string(e)+".zip", func(w io.Writer) error {
		archive := zip.NewWriter(w)
		err := writeJSON(archive, statusFile, status)
		for name, shard := range shards {
			err = errors.Join(err, writeJSON(archive, name, shard))
		}
		return errors.Join(err, archive.Close())
	})
}

func writeJSON(archive *zip.Writer, name string, value any) error {
	w, err := archive.Create(name)
	if err != nil {
		return err
	}
	return json.NewEncoder(w).Encode(value)
}
