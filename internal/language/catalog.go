package language

import (
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A catalog's files hold pairs of lines: English, and then Chinese. Lines that are blank or begin with # are left out.
// The English may have these blanks, which the Chinese takes up as {1}, {2} and so on:
//
//	{n}      a figure
//	{w}      one word, kept as it is: a name, a duration, a path
//	{names}  a series of such words
//	{server} the name of one of the lab's
//	{sentence} a text that the catalog has, and that ends in a full stop
//	{value}  a setting's, perhaps in requests/s
//	{raw}    anything, kept as it is
//	{x}      a text that the catalog has too
//	{x?}     that, or else anything
//
// A series of texts that the catalog has counts as one.
type catalog struct {
	exact    map[string]string
	patterns []pattern
}

type pattern struct {
	literals []string // one more than the blanks, which lie between them
	blanks   []string
	chinese  string
}

var (
	blank     = regexp.MustCompile(`\{(n|w|names|value|server|sentence|raw|x|x\?)\}`)
	reference = regexp.MustCompile(`\{\d+\}`)
	figure    = regexp.MustCompile(`^([-+<]?\d[\d,.]*(e\+\d+)?%?( ?[KMGT]?i?B)?|–)$`)
	word      = regexp.MustCompile(`^[^\s,;]*[^\s,;:]$`)
	server    = regexp.MustCompile(`^([a-z]+-\d+|postgres|spare)$`)
	separator = regexp.MustCompile(`; and |, and |; |, | and `)
)

func load(files fs.FS) *catalog {
	c := &catalog{exact: map[string]string{}}
	for _, pair := range pairsIn(files) {
		p := pattern{literals: blank.Split(pair[0], -1), blanks: blank.FindAllString(pair[0], -1), chinese: pair[1]}
		if len(p.blanks) == 0 {
			c.exact[pair[0]] = pair[1]
		} else {
			c.patterns = append(c.patterns, p)
		}
	}
	// The pattern with the most words of its own gets the first try.
	slices.SortStableFunc(c.patterns, func(a, b pattern) int { return len(strings.Join(b.literals, "")) - len(strings.Join(a.literals, "")) })
	return c
}

func pairsIn(files fs.FS) (pairs [][2]string) {
	names, _ := fs.Glob(files, "zh/*.txt") // they are built in
	for _, name := range names {
		text, _ := fs.ReadFile(files, name)
		lines := slices.DeleteFunc(strings.Split(string(text), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
		for i := 0; i+1 < len(lines); i += 2 {
			pairs = append(pairs, [2]string{lines[i], lines[i+1]})
		}
	}
	return pairs
}

// maxSteps bounds the search, since a user's text can be anything.
const maxSteps = 200_000

// attempt is one translation. It remembers the parts that it has tried, which many patterns share.
type attempt struct {
	*catalog
	tried map[string]*string
	steps int
}

func (c *catalog) translate(english string) (string, bool) {
	return (&attempt{catalog: c, tried: map[string]*string{}}).text(english)
}

func (a *attempt) text(english string) (string, bool) {
	if said, known := a.exact[english]; known {
		return said, true
	}
	if _, tried := a.tried[english]; !tried {
		a.tried[english] = nil
		for _, p := range a.patterns {
			if parts, ok := a.match(p.literals, p.blanks, english); ok {
				a.tried[english] = new(reference.ReplaceAllStringFunc(p.chinese, func(ref string) string {
					n, _ := strconv.Atoi(strings.Trim(ref, "{}"))
					return parts[n-1]
				}))
				break
			}
		}
		if a.tried[english] == nil {
			if said, ok := a.series(english); ok {
				a.tried[english] = &said
			}
		}
	}
	if said := a.tried[english]; said != nil {
		return *said, true
	}
	return "", false
}

func (a *attempt) match(literals, blanks []string, english string) (parts []string, ok bool) {
	rest, ok := strings.CutPrefix(english, literals[0])
	if !ok || len(blanks) == 0 || !strings.HasSuffix(rest, literals[len(literals)-1]) {
		return nil, ok && len(blanks) == 0 && rest == ""
	}
	for end := 1; end <= len(rest) && a.steps < maxSteps; end++ {
		next := strings.Index(rest[end:], literals[1])
		if next < 0 {
			break
		} else if end += next; len(blanks) == 1 {
			end = len(rest) - len(literals[1])
		}
		if a.steps++; end < 1 {
			break
		}
		if part, ok := a.fill(blanks[0], rest[:end]); ok {
			if later, ok := a.match(literals[1:], blanks[1:], rest[end:]); ok {
				return append([]string{part}, later...), true
			}
		}
		if len(blanks) == 1 {
			break
		}
	}
	return nil, false
}

func (a *attempt) fill(blank, english string) (string, bool) {
	switch blank {
	case "{n}":
		return english, figure.MatchString(english)
	case "{w}":
		return english, word.MatchString(english)
	case "{names}":
		names := separator.Split(english, -1)
		return strings.Join(names, "、"), !slices.ContainsFunc(names, func(name string) bool { return !word.MatchString(name) })
	case "{value}":
		return strings.Replace(english, " requests/s", " 次请求/秒", 1), word.MatchString(strings.TrimSuffix(english, " requests/s"))
	case "{server}":
		return english, server.MatchString(english)
	case "{sentence}":
		if !strings.HasSuffix(english, ".") {
			return "", false
		}
		return a.text(english)
	case "{x}":
		return a.text(english)
	case "{x?}":
		if said, ok := a.text(english); ok {
			return said, true
		}
	}
	return english, true
}

// series tries the shortest first item, since an item may have separators of its own.
func (a *attempt) series(english string) (string, bool) {
	for _, at := range separator.FindAllStringIndex(english, -1) {
		if a.steps++; a.steps > maxSteps {
			return "", false
		}
		if first, ok := a.text(english[:at[0]]); ok {
			if rest, ok := a.text(english[at[1]:]); ok && english[at[0]] == ';' {
				return first + "；" + rest, true
			} else if ok {
				return first + "，" + rest, true
			}
		}
	}
	return "", false
}
