package cli

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"ptxplay/internal/base/number"
)

func TestListsAsProgramsWriteThem(t *testing.T) {
	data, err := os.ReadFile("testdata/lists.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Type                number.Type
		Text, Values, Error string
	}
	if err := json.Unmarshal(data, &cases); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		values, _ := readList(c.Type, c.Text)
		_, err := parseData(c.Type, c.Text)
		if c.Error != "" && (err == nil || !strings.Contains(err.Error(), c.Error)) {
			t.Errorf("%q gave %q and %v, want %s", c.Text, values, err, c.Error)
		}
		if c.Error == "" && (err != nil || strings.Join(values, " ") != c.Values) {
			t.Errorf("%q gave %q and %v, want %s", c.Text, values, err, c.Values)
		}
	}
}
