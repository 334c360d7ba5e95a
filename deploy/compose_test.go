package deploy_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/testkit"
)

type composed struct {
	Services map[string]struct {
		Restart     string
		Privileged  bool
		CapAdd      []string `json:"cap_add"`
		CapDrop     []string `json:"cap_drop"`
		SecurityOpt []string `json:"security_opt"`
		Environment map[string]string
		Networks    map[string]any
		Ports       []struct {
			Published string
			Target    int
		}
		Volumes []struct{ Type, Target string }
	}
	Networks map[string]struct{ External bool }
}

// checkout copies the files that `make up` reads into a new folder, so that no .env of the developer's counts.
func checkout(t *testing.T) string {
	t.Helper()
	files := map[string]string{}
	for _, name := range []string{"compose.yaml", "compose.standalone.yaml", ".env.example", "Makefile", "deploy/key.sh"} {
		files[name] = read(t, "../"+name)
	}
	return string(testkit.Folder(t, files))
}

func compose(t *testing.T, dir, file string) (project composed) {
	t.Helper()
	// The Makefile installs this one where Docker has none.
	program := []string{filepath.Join(filepath.Dir(testkit.CacheDir(t)), "compose", "bin", "docker-compose")}
	if _, err := os.Stat(program[0]); err != nil {
		program = []string{"docker", "compose"}
	}
	command := exec.CommandContext(t.Context(), program[0], append(program[1:], "--file", file, "config", "--format", "json")...)
	command.Dir, command.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}
	require.NoError(t, json.Unmarshal([]byte(succeed(t, command)), &project))
	return project
}

func TestForgeJoinsTheMesh(t *testing.T) {
	t.Parallel()
	dir := checkout(t)
	project := compose(t, dir, "compose.yaml")
	forge := project.Services["forge"]
	assert.True(t, project.Networks["friday_mesh"].External)
	assert.Contains(t, forge.Networks, "friday_mesh")
	require.Len(t, forge.Ports, 1)
	assert.Equal(t, "8002", forge.Ports[0].Published)
	assert.Equal(t, 8000, forge.Ports[0].Target)
	assert.Equal(t, "http://friday:10000", forge.Environment["FRIDAY_URL"])
	assert.Equal(t, "http://memora:8000", forge.Environment["MEMORA_URL"])

	require.NoError(t, os.WriteFile(filepath.Join(dir, ".env"), []byte("MEMORA_URL=\nFORGE_WORKERS=3\n"), 0o600))
	forge = compose(t, dir, "compose.yaml").Services["forge"]
	assert.Empty(t, forge.Environment["MEMORA_URL"])
	assert.Equal(t, "3", forge.Environment["FORGE_WORKERS"])
}

func TestAloneForgeIsReachedOnlyThroughCaddy(t *testing.T) {
	t.Parallel()
	project := compose(t, checkout(t), "compose.standalone.yaml")
	forge := project.Services["forge"]
	assert.NotContains(t, project.Networks, "friday_mesh")
	assert.Equal(t, project.Services["caddy"].Networks, forge.Networks)
	assert.Empty(t, forge.Ports)
	assert.NotContains(t, forge.Environment, "FRIDAY_URL")
	assert.NotEmpty(t, forge.Environment["FORGE_TRUSTED_PROXIES"])
}

func TestNeitherFileGivesPrivilegesOrAnOpenServer(t *testing.T) {
	t.Parallel()
	dir := checkout(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, ".env"), []byte("FORGE_ENV=development\nAPI_KEY_REQUIRED=false\n"), 0o600))
	for _, file := range []string{"compose.yaml", "compose.standalone.yaml"} {
		forge := compose(t, dir, file).Services["forge"]
		assert.Equal(t, "production", forge.Environment["FORGE_ENV"], file)
		assert.Equal(t, "true", forge.Environment["API_KEY_REQUIRED"], file)
		assert.False(t, forge.Privileged, file)
		assert.Empty(t, forge.CapAdd, file)
		assert.Equal(t, []string{"ALL"}, forge.CapDrop, file)
		assert.Subset(t, forge.SecurityOpt, []string{"no-new-privileges:true", "seccomp=./deploy/seccomp.json"}, file)
		assert.Equal(t, "unless-stopped", forge.Restart, file)
		require.Len(t, forge.Volumes, 1, file)
		assert.Contains(t, read(t, "../Dockerfile"), "FORGE_DATA_DIR="+forge.Volumes[0].Target+" ", file)
	}
}

// makeUp runs `make up` with a docker that has no network yet and only notes its calls, which it returns.
func makeUp(t *testing.T, dir string, arguments ...string) []string {
	t.Helper()
	bin := t.TempDir()
	docker := "#!/bin/sh\necho \"$*\" >>\"$0.calls\"\n[ \"$2\" != inspect ]\n"
	require.NoError(t, os.WriteFile(filepath.Join(bin, "docker"), []byte(docker), 0o700))
	command := exec.CommandContext(t.Context(), "make", append(arguments, "up")...)
	command.Dir, command.Env = dir, []string{"PATH=" + bin + ":" + os.Getenv("PATH")}
	succeed(t, command)
	return strings.Split(strings.TrimSpace(read(t, filepath.Join(bin, "docker.calls"))), "\n")
}

// It is not parallel: a script cannot be run while another test's fork still holds it open for writing.
func TestMakeUpMakesTheNetworkAndOneKey(t *testing.T) {
	dir := checkout(t)
	env := filepath.Join(dir, ".env")
	key := func() string { return compose(t, dir, "compose.yaml").Services["forge"].Environment["FORGE_API_KEY"] }
	calls := makeUp(t, dir)
	require.Len(t, calls, 3)
	assert.Equal(t, "network create friday_mesh", calls[1])
	assert.Regexp(t, `^compose --file compose.yaml up `, calls[2])
	first := key()
	assert.Regexp(t, `^[0-9a-f]{64}$`, first)
	info, err := os.Stat(env)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	calls = makeUp(t, dir, "COMPOSE_FILE=compose.standalone.yaml")
	require.Len(t, calls, 1)
	assert.Regexp(t, `^compose --file compose.standalone.yaml up `, calls[0])
	assert.Equal(t, first, key())

	require.NoError(t, os.WriteFile(env, []byte("FORGE_API_KEY=\"\"\r\nFORGE_WORKERS=3"), 0o600))
	makeUp(t, dir)
	assert.Regexp(t, `^FORGE_WORKERS=3\n\nFORGE_API_KEY=[0-9a-f]{64}\n$`, read(t, env))
	assert.NotEqual(t, first, key())
}
