package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"forge/internal/advisories"
)

func vulndbCommand(c *console) *cobra.Command {
	var zips []string
	var url string
	update := &cobra.Command{
		Use: "update [--from ZIP]...", Short: "Download the OSV advisories for PyPI, npm and Go, or import them from zips",
		Example: "  forge vulndb update\n  forge vulndb update --from PyPI-all.zip",
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := readSettings()
			if err != nil {
				return err
			}
			for _, file := range append(zips, args...) {
				if err := s.advisories().Import(file); err != nil {
					return err
				}
			}
			for _, ecosystem := range advisories.Ecosystems {
				if len(zips)+len(args) > 0 {
					break
				}
				c.progressf("Fetching the %s advisories\n", ecosystem)
				if err := s.advisories().Download(cmd.Context(), url, ecosystem); err != nil {
					return err
				}
			}
			return c.showAdvisories(s.advisories())
		},
	}
	update.Flags().StringArrayVar(&zips, "from", nil, "a `zip` of OSV records to import; may be repeated")
	update.Flags().StringVar(&url, "url", advisories.DefaultURL, "a mirror, with ECOSYSTEM/all.zip under this `address`")
	cmd := group("vulndb", "Keep the local copy of advisories that dependencies are checked against")
	cmd.AddCommand(update, &cobra.Command{
		Use: "status", Short: "Say what the copy holds", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			s, err := readSettings()
			if err != nil {
				return err
			}
			return c.showAdvisories(s.advisories())
		},
	})
	return cmd
}

func (c *console) showAdvisories(database advisories.Database) error {
	held := []advisories.Status{}
	for _, ecosystem := range advisories.Ecosystems {
		_, status, err := database.Match(ecosystem, nil)
		switch {
		case err == nil:
			held = append(held, status)
		case !errors.Is(err, advisories.ErrNoCopy):
			return err
		}
		if !c.json && err == nil {
			noun := map[bool]string{true: "advisory", false: "advisories"}[status.Advisories == 1]
			c.printf("%-5s %d %s, the newest from %s\n", ecosystem, status.Advisories, noun, status.Newest.Format(time.DateOnly))
		} else if !c.json {
			c.printf("%-5s no copy\n", ecosystem)
		}
	}
	if c.json {
		return c.printJSON(held)
	}
	return nil
}
