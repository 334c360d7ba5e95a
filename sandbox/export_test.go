package sandbox

// WithLandlockABI makes the kernel's Landlock seem no newer than this version. 0 leaves it as it is.
func (c Config) WithLandlockABI(abi int) Config {
	c.maxABI = abi
	return c
}
