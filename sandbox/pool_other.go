//go:build !linux

package sandbox

import "errors"

func newPool(Config, Tier) (backend, int, error) { return nil, 0, errors.New("it needs Linux") }
