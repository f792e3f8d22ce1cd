package theme

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/filter"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/test/topics"
)

var epoch = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

// notesOf numbers the notes and their traces from 0, an hour apart.
func notesOf(texts ...string) (notes []*Note) {
	for i, text := range texts {
		notes = append(notes, &Note{ID: strconv.Itoa(i), TraceID: strconv.Itoa(i), Text: text, At: epoch.Add(time.Duration(i) * time.Hour)})
	}
	return notes
}

func repeated(n int, texts ...string) []string { return slices.Repeat(texts, n) }

// commonest is the planted topic that most of a theme's notes have, and how many have it.
func commonest(t *Theme, planted []int) (topic, count int) {
	counts := map[int]int{}
	for _, note := range t.Notes {
		i, _ := strconv.Atoi(note.ID)
		if counts[planted[i]]++; counts[planted[i]] > count {
			topic, count = planted[i], counts[planted[i]]
		}
	}
	return topic, count
}

// A note that is in no theme counts against purity.
func TestPlantedTopicsAreRecovered(t *testing.T) {
	for _, set := range []string{"shop", "work"} {
		for seed, n := range []int{10_000, 10_000, 10_000, 300, 15_000} {
			texts, planted := topics.Notes(set, uint64(seed), n)
			g, pure, found := Group("goal", notesOf(texts...)), 0, map[int]bool{}
			for _, theme := range g.Themes {
				topic, count := commonest(theme, planted)
				pure, found[topic] = pure+count, true
			}
			purity := float64(pure) / float64(n)
			if t.Logf("%s, %d notes: %d themes, purity %.3f", set, n, len(g.Themes), purity); purity <= 0.8 || len(g.Themes) >= 30 || len(found) < 10 {
				t.Errorf("want purity above 0.8 and under 30 themes, with all ten topics among them; %d are", len(found))
			}
		}
	}
}

func labels(g Grouping) (found []string) {
	for _, theme := range g.Themes {
		found = append(found, fmt.Sprint(len(theme.Notes), " ", theme.Label()))
	}
	return slices.Sorted(slices.Values(found))
}

func TestWhatMakesATheme(t *testing.T) {
	for name, c := range map[string]struct{ texts, want []string }{
		"no notes":          {},
		"no words":          {repeated(5, "…", "the"), nil},
		"two are too few":   {repeated(2, "Reset a password."), nil},
		"all the same":      {repeated(3, "Reset a password."), []string{"3 Reset a password."}},
		"a stray is left":   {append(repeated(3, "Reset a password."), "Bake bread."), []string{"3 Reset a password."}},
		"inflections meet":  {[]string{"Charged twice.", "Charges, twice over.", "Charging twice, again."}, []string{"3 Charged twice."}},
		"a negation parts":  {repeated(4, "The issue was resolved.", "The issue wasn't resolved."), []string{"4 The issue was resolved.", "4 The issue wasn't resolved."}},
		"one word differs":  {repeated(4, "The user is angry.", "The user is happy."), []string{"4 The user is angry.", "4 The user is happy."}},
		"other scripts":     {repeated(3, "パスワードを再設定したい", "Где моя посылка"), []string{"3 Где моя посылка", "3 パスワードを再設定したい"}},
		"numbers are noise": {[]string{"Track order 1041.", "Track order 77310.", "Track order 98877."}, []string{"3 Track order 1041."}},
	} {
		if got := labels(Group("goal", notesOf(c.texts...))); !slices.Equal(got, c.want) {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestALabelLeavesOutThePhrasesThatAllTopicsShare(t *testing.T) {
	for _, set := range []string{"shop", "work"} {
		texts, _ := topics.Notes(set, 1, 3000)
		for i := 0; i < len(texts); i += 2 {
			texts[i] = "Forwarded by the night desk: " + texts[i]
		}
		for _, label := range labels(Group("goal", notesOf(texts...))) {
			if strings.Contains(label, "night desk") {
				t.Errorf("%s: %s", set, label)
			}
		}
	}
}

func TestTheOrderOfNotesChangesNothing(t *testing.T) {
	texts, _ := topics.Notes("shop", 9, 1000)
	backwards := notesOf(texts...)
	slices.Reverse(backwards)
	if a, b := labels(Group("goal", notesOf(texts...))), labels(Group("goal", backwards)); !slices.Equal(a, b) {
		t.Errorf("%q, and backwards %q", a, b)
	}
}

func TestThemesKeepTheirIDsAsNotesComeAndGo(t *testing.T) {
	texts, planted := topics.Notes("shop", 5, 12_000)
	known, topicOf := map[string]Identity{}, map[string]int{}
	for _, stretch := range [][2]int{{0, 1000}, {0, 1100}, {0, 4000}, {0, 12_000}, {6000, 12_000}} {
		g := Group("goal", notesOf(texts...)[stretch[0]:stretch[1]])
		changed, gone := g.Identify("acme", slices.Collect(maps.Values(known)))
		kept := map[int]bool{}
		for _, theme := range g.Themes {
			topic, _ := commonest(theme, planted)
			if was, seen := topicOf[theme.ID]; seen && was != topic {
				t.Errorf("%v: the id of topic %d went to topic %d", stretch, was, topic)
			}
			kept[topic], topicOf[theme.ID] = kept[topic] || known[theme.ID].ID != "" || len(known) == 0, topic
		}
		if len(kept) != 10 || slices.Contains(slices.Collect(maps.Values(kept)), false) {
			t.Errorf("%v: the topics that kept an id are %v", stretch, kept)
		}
		for _, id := range gone {
			delete(known, id)
		}
		for _, identity := range changed {
			known[identity.ID] = identity
		}
		if changed, gone := Group("goal", g.Notes).Identify("acme", slices.Collect(maps.Values(known))); len(changed)+len(gone) > 0 {
			t.Errorf("%v: the same notes again changed %d identities, and dropped %d", stretch, len(changed), len(gone))
		}
	}
}

func TestSummariesHistoryExamplesAndFlow(t *testing.T) {
	stage := func(aspect string, texts ...string) Grouping {
		notes := notesOf(texts...)
		for i, note := range notes {
			note.Stored, note.Failed, note.Cost = i > 0, i >= 6, new(signal.Money(10))
		}
		g := Group(aspect, notes)
		g.Identify("acme", nil)
		return g
	}
	goals := stage("goal", slices.Concat(repeated(3, "Reset a password."), repeated(4, "Track a parcel."), []string{"Track a late parcel."})...)
	summaries, notes := goals.Summaries(filter.Window{})
	parcel, password := summaries[0], summaries[1]
	if notes != 8 || parcel.Size != 5 || parcel.Share != 0.625 || parcel.Trend != 0.75 || *parcel.ErrorRate != 0.4 || *password.Cost != 20 || password.Trend != -0.75 {
		t.Errorf("%d notes: %+v", notes, summaries)
	}
	if early, notes := goals.Summaries(filter.Window{To: epoch.Add(4 * time.Hour)}); notes != 4 || early[0].Theme != password.Theme || early[1].Size != 1 {
		t.Errorf("%d notes in the window: %+v", notes, early)
	}
	if got, want := parcel.History(filter.Window{}, 6*time.Hour), []Point{{epoch, 3, 0}, {epoch.Add(6 * time.Hour), 2, 2}}; !slices.Equal(got, want) {
		t.Errorf("history %v, want %v", got, want)
	}
	if got := parcel.Examples(filter.Window{}, 3); len(got) != 3 || got[0].Text != "Track a parcel." || got[1].Text != "Track a late parcel." {
		t.Errorf("examples %+v", got)
	}

	behaviors := stage("behavior", repeated(8, "Used a tool.")...)
	tool := behaviors.Themes[0].ID
	if got, want := Links([]Grouping{goals, behaviors}, filter.Window{}), []Link{{parcel.ID, tool, 5, 2}, {password.ID, tool, 3, 0}}; !slices.Equal(got, want) {
		t.Errorf("links %v, want %v", got, want)
	}
}

func BenchmarkGroup(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		texts, _ := topics.Notes("shop", 1, n)
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				Group("goal", notesOf(texts...))
			}
		})
	}
}
