package manifest_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"forge/synth/internal/manifest"
)

func TestALockHoldsWhatItsPackageReaches(t *testing.T) {
	files, err := manifest.NPM{Name: "a", Dependencies: []string{"cors"}, DevDependencies: []string{"zod"}}.Files()
	require.NoError(t, err)
	packages := gjson.GetBytes(files["package-lock.json"], "packages")
	require.JSONEq(t, `["", "node_modules/cors", "node_modules/object-assign", "node_modules/vary", "node_modules/zod"]`, packages.Get("@keys").Raw)
	require.True(t, packages.Get("node_modules/zod.dev").Bool())
	require.False(t, packages.Get("node_modules/vary.dev").Exists())

	_, err = manifest.NPM{Dependencies: []string{"left-pad"}}.Files()
	require.ErrorContains(t, err, "left-pad")
}
