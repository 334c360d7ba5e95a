// Package names has the refactorings and fixers that need names resolved by scope: renaming, removing what is unused,
// adding a missing import and correcting a misspelt name. docs/refactor-names.md is their reference.
package names
