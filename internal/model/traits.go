package model

import (
	"cmp"
	"context"
	"time"
)

const (
	// describedFor is how long a server's word holds: it may be restarted with another model or window.
	describedFor = time.Minute
	// mostProfiles bounds what is remembered, since callers may name any model.
	mostProfiles = 1024
)

// profile is what is known of one model.
type profile struct {
	described   description
	describedAt time.Time
	// The rest is learnt from refusals. A limit of zero is not known.
	window, maxOutput int
	refusesTools      bool
	quirks            quirk
}

// Traits returns what is known of a model now. It may ask a local server, and is cautious if that fails.
func (s *Set) Traits(ctx context.Context, ref Ref) Traits {
	p, _ := s.profile(ctx, ref) // Complete meets the same error, and reports it
	return s.traits(ref, p)
}

// profile returns a copy, which is usable even with an error.
func (s *Set) profile(ctx context.Context, ref Ref) (profile, error) {
	source, ok := s.providers[ref.Provider]
	if !ok {
		return profile{described: description{Traits: cautious}}, fatalf("that provider is not configured")
	}
	known := s.update(ref, func(*profile) {})
	if !known.describedAt.IsZero() && s.now().Sub(known.describedAt) < describedFor {
		return known, nil
	}
	described, err := source.describe(ctx, ref.Model)
	return s.update(ref, func(p *profile) {
		switch {
		case p.describedAt.IsZero():
			p.described = described
		case err == nil && described != p.described:
			*p = profile{described: described}
		}
		if err == nil {
			p.describedAt = s.now()
		}
	}), err
}

func (s *Set) update(ref Ref, change func(*profile)) profile {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.profiles[ref] == nil {
		if len(s.profiles) >= mostProfiles {
			clear(s.profiles)
		}
		s.profiles[ref] = &profile{}
	}
	change(s.profiles[ref])
	return *s.profiles[ref]
}

// traits lays the settings over the description, and what was learnt over both.
func (s *Set) traits(ref Ref, p profile) Traits {
	t := p.described.Traits
	if ref.Provider == s.config.Provider {
		t.Window = cmp.Or(s.config.Context, t.Window)
		if s.config.Tools != toolsAuto {
			t.HasTools = s.config.Tools == toolsNative
		}
	}
	t.Window = min(t.Window, cmp.Or(p.window, t.Window))
	t.MaxOutput = min(t.MaxOutput, cmp.Or(p.maxOutput, t.MaxOutput), t.Window/2)
	t.HasTools = t.HasTools && !p.refusesTools
	return t
}

// learnWindow takes the window that a refusal named. If it named none, or one that the request seemed to fit, the window
// shrinks all the same, or the caller would write the same request again.
func (s *Set) learnWindow(ref Ref, named, asked int) {
	if named <= 0 || named >= asked {
		named = max(asked*3/4, leastWindow)
	}
	s.update(ref, func(p *profile) { p.window = min(named, cmp.Or(p.window, named)) })
}
