package goal

import (
	"errors"

	"forge/synth/internal/blueprint"
)

// pageSize accepts what the idioms make of "20 results per page".
func (p *parser) pageSize() bool {
	if !p.Word("page_size") {
		return false
	}
	count, found := p.Number()
	listing := blueprint.UsualListing()
	if listing.Usual = int(count); !found || count < 1 || count > float64(listing.Most) || count != float64(listing.Usual) {
		return false
	}
	return p.prove(string(blueprint.NeedPagination), nil) && p.do(phaseWishes, func(m *model) error {
		if m.spec != nil || m.kind == blueprint.KindCLI || m.kind == blueprint.KindWebApp {
			return errors.New("the size of a page can be chosen only for a service that the goal itself describes")
		}
		for _, e := range m.resources() {
			if e.Listing != nil && e.Listing.Usual != listing.Usual {
				return errors.New("all lists have pages of one size")
			}
			e.Listing = &listing
		}
		return nil
	})
}
