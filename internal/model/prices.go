package model

import (
	_ "embed"
	"fmt"
	"math"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

const million = 1e6

// rates are in dollars for a million tokens.
type rates struct{ input, output, cached, cacheWrite float64 }

// price is a model's. The zero value is no price.
type price struct {
	rates
	// long replaces the rates for a prompt of more than longFrom tokens, if that is set.
	long     rates
	longFrom int
}

func (p price) isFree() bool { return p.input == 0 && p.output == 0 }

func (p price) at(prompt int) rates {
	if p.longFrom > 0 && prompt > p.longFrom {
		return p.long
	}
	return p.rates
}

// listing is a row of the table.
type listing struct {
	window, maxOutput int
	price
}

//go:embed prices.txt
var priceTable string

var listings = sync.OnceValue(func() map[string]listing {
	table := map[string]listing{}
	for line := range strings.Lines(priceTable) {
		row := strings.Fields(line)
		if len(row) == 0 || strings.HasPrefix(row[0], "#") {
			continue
		}
		var l listing // a test reads every row, so nothing here fails
		l.window, _ = strconv.Atoi(row[1])
		l.maxOutput, _ = strconv.Atoi(row[2])
		l.rates, _ = parseRates(row[3])
		if len(row) > 4 {
			l.longFrom, _ = strconv.Atoi(row[4])
			l.long, _ = parseRates(row[5])
		}
		table[row[0]] = l
	}
	return table
})

// snapshot matches the end of a dated name. No other prefix of a name will do: gpt-5-pro costs twelve times gpt-5.
var snapshot = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:[-@]\d{8}|-\d{4}-\d\d-\d\d|-00\d|-latest|-preview(?:-\d\d-(?:\d\d|\d{4}))?)$`)
})

// aliases returns the names that a model may be listed under, the most exact first.
func aliases(model string) []string {
	model = strings.ToLower(model)
	return []string{model, path.Base(model), snapshot().ReplaceAllString(path.Base(model), "")}
}

func listed(model string) (listing, bool) {
	for _, name := range aliases(model) {
		if l, ok := listings()[name]; ok {
			return l, true
		}
	}
	return listing{}, false
}

// describeListed describes a model from the table, or else as one of the usual size.
func describeListed(model string, usual Traits) description {
	if l, ok := listed(model); ok {
		usual.Window, usual.MaxOutput = l.window, l.maxOutput
	}
	return description{Traits: usual, name: model}
}

func (s *Set) priceOf(ref Ref) price {
	for _, name := range aliases(ref.Model) {
		for _, key := range []string{ref.Provider + "/" + name, name} {
			if p, ok := s.prices[key]; ok {
				return p
			}
		}
	}
	l, _ := listed(ref.Model)
	return l.price
}

// parsePrices reads a list of "[provider/]model=input/output[/cached[/cache write]]".
func parsePrices(list string) (map[string]price, error) {
	prices := map[string]price{}
	for entry := range strings.SplitSeq(list, ",") {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		name, figures, _ := strings.Cut(entry, "=")
		r, ok := parseRates(figures)
		if name = strings.TrimSpace(name); name == "" || !ok {
			return nil, fmt.Errorf("%q is not model=input/output[/cached[/cache write]], in dollars for a million tokens", entry)
		}
		prices[strings.ToLower(name)] = price{rates: r}
	}
	return prices, nil
}

// parseRates takes the price of input for a cache's price that is left out.
func parseRates(text string) (rates, bool) {
	var figures []float64
	for field := range strings.SplitSeq(text, "/") {
		figure, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(field), "$"), 64)
		if err != nil || figure < 0 || math.IsNaN(figure) || math.IsInf(figure, 0) {
			return rates{}, false
		}
		figures = append(figures, figure)
	}
	if len(figures) < 2 || len(figures) > 4 {
		return rates{}, false
	}
	figures = append(figures, figures[0], figures[0])
	return rates{input: figures[0], output: figures[1], cached: figures[2], cacheWrite: figures[3]}, true
}
