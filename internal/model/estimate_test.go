package model

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheEstimateIsNeverFarUnderARealCount(t *testing.T) {
	// The least and the most that the tokenizers of SmolLM2, DeepSeek and Claude 2 count.
	for _, c := range []struct {
		least, most int
		text        string
	}{
		{21, 21, "Such a test counts as evidence only if it failed against a stub, was frozen, and passes afterwards."},
		{32, 36, "def mean(values: list[float]) -> float:\n    if not values:\n        raise ValueError(\"no values\")\n    return sum(values) / len(values)\n"},
		{29, 37, "func (s *Server) handleGetUser(w http.ResponseWriter, r *http.Request) {\n\tid := r.PathValue(\"id\")\n}\n"},
		{18, 23, `{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`},
		{25, 47, "48213, 907, 15530, 2024-11-05 13:45:09, 3.14159"},
		{43, 59, "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"},
		{15, 38, "写一个命令行工具，读取文本文件，统计每个词出现的次数。"},
		{18, 49, "テキストファイルを読み込み、単語ごとの出現回数を数える。"},
		{16, 41, "Напиши программу, которая читает файл и считает слова."},
		{13, 16, "✅ passed 🎉🚀 ❌ failed 🐍"},
	} {
		assert.GreaterOrEqual(t, estimateText(c.text), c.most*4/5, c.text)
		assert.LessOrEqual(t, estimateText(c.text), c.most*2, c.text)
		assert.LessOrEqual(t, fewestTokens(Request{System: c.text}), c.least, c.text)
	}
}

func TestTheEstimateCountsEveryPartOfARequest(t *testing.T) {
	words := strings.Repeat("word ", 1000)
	for _, request := range []Request{
		{System: words},
		{Schema: json.RawMessage(words)},
		{Messages: []Message{{Role: Result, Text: words}}},
		{Messages: []Message{{Role: Assistant, Calls: []Call{{Arguments: words}}}}},
		{Tools: []Tool{{Description: words}}},
		{Tools: []Tool{{Schema: json.RawMessage(words)}}},
	} {
		assert.Greater(t, Estimate(request), 1000)
	}
}
