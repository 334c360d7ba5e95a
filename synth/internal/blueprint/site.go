package blueprint

// Site is a static site.
type Site struct{}
