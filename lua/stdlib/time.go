package stdlib

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/luagfx/luagfx/lua"
	"github.com/luagfx/luagfx/lua/internal/number"
)

// C keeps a year as an int that counts from 1900, which bounds every date.
const (
	firstYear = math.MinInt32 + 1900
	lastYear  = math.MaxInt32 + 1900
	// maxSeconds is beyond those years, and well within what package time can do.
	maxSeconds = 1 << 57
)

var greenwich = time.FixedZone("GMT", 0)

func isRepresentable(t time.Time) bool {
	return int64(t.Year()) >= firstYear && int64(t.Year()) <= lastYear
}

func osDiffTime(_ *lua.State, args lua.Args) lua.Value {
	return lua.Float(float64(args.Int(1)) - float64(args.Int(2)))
}

func osDate(L *lua.State, args lua.Args) lua.Value {
	format, universal := strings.CutPrefix(args.OptString(1, "%c"), "!")
	seconds := args.OptInt(2, time.Now().Unix())
	t := localTime(max(-maxSeconds, min(seconds, maxSeconds)))
	if universal {
		t = t.In(greenwich)
	}
	if !isRepresentable(t) {
		L.Errorf("date result cannot be represented in this installation")
	}
	if format == "*t" {
		fields := L.NewTable(0, 9).Value()
		setDateFields(L, fields, t)
		return fields
	}
	b := takeBuffer(L)
	defer b.release()
	if invalid := addDate(b, format, t); invalid != "" {
		args.Errorf(1, "invalid conversion specifier '%s'", invalid)
	}
	return b.result()
}

func setDateFields(L *lua.State, fields lua.Value, t time.Time) {
	for _, field := range []struct {
		name  string
		value int
	}{
		{"year", t.Year()}, {"month", int(t.Month())}, {"day", t.Day()},
		{"hour", t.Hour()}, {"min", t.Minute()}, {"sec", t.Second()},
		{"yday", t.YearDay()}, {"wday", int(t.Weekday()) + 1},
	} {
		L.SetIndex(fields, lua.String(field.name), integer(field.value))
	}
	L.SetIndex(fields, lua.String("isdst"), lua.Bool(t.IsDST()))
}

func osTime(L *lua.State, args lua.Args) lua.Value {
	fields := args.OptTable(1).Value()
	if fields.IsNil() {
		return lua.Int(time.Now().Unix())
	}
	const required = -1
	field := func(name string, absent int, origin int64) int {
		v := L.Index(fields, lua.String(name))
		n, ok := v.ToInt()
		switch {
		case !ok && !v.IsNil():
			L.Errorf("field '%s' is not an integer", name)
		case !ok && absent == required:
			L.Errorf("field '%s' missing in date table", name)
		case !ok:
			return absent
		case n < math.MinInt32+origin || n > math.MaxInt32+origin:
			L.Errorf("field '%s' is out-of-bound", name)
		}
		return int(n)
	}
	wall := time.Date(field("year", required, 1900), time.Month(field("month", required, 1)), field("day", required, 0),
		field("hour", 12, 0), field("min", 0, 0), field("sec", 0, 0), 0, time.UTC)
	t := fromWallClock(wall.Unix(), L.Index(fields, lua.String("isdst")))
	if !isRepresentable(t) {
		L.Errorf("time result cannot be represented in this installation")
	}
	setDateFields(L, fields, t)
	return lua.Int(t.Unix())
}

// fromWallClock finds when local clocks show a time, given as if they showed UTC. As
// with mktime, a flag other than nil says whether that is a daylight saving time,
// even in the wrong season, and a time that the clocks skip moves forward.
func fromWallClock(wall int64, daylight lua.Value) time.Time {
	const day = 24 * 60 * 60
	withOffsetAt := func(instant int64) time.Time {
		_, offset := localTime(instant).Zone()
		return localTime(wall - int64(offset))
	}
	holds := func(t time.Time) bool { return withOffsetAt(t.Unix()).Equal(t) }
	t := withOffsetAt(wall - day)
	if later := withOffsetAt(wall + day); !holds(t) && holds(later) {
		t = later
	}
	if daylight.IsNil() || holds(t) && t.IsDST() == daylight.Truthy() {
		return t
	}
	for distance := int64(day); distance < 366*day; distance += 6 * day {
		for _, near := range []int64{t.Unix() - distance, t.Unix() + distance} {
			if localTime(near).IsDST() == daylight.Truthy() {
				return withOffsetAt(near)
			}
		}
	}
	if daylight.Truthy() {
		return t.Add(-time.Hour)
	}
	return t
}

// The conversions of C99's strftime, in its own locale.
var (
	dateAbbreviations = [256]string{
		'c': "%a %b %e %H:%M:%S %Y", 'D': "%m/%d/%y", 'F': "%Y-%m-%d", 'h': "%b", 'n': "\n", 'r': "%I:%M:%S %p",
		'R': "%H:%M", 't': "\t", 'T': "%H:%M:%S", 'x': "%m/%d/%y", 'X': "%H:%M:%S",
	}
	dateLayouts = [256]string{
		'a': "Mon", 'A': "Monday", 'b': "Jan", 'B': "January", 'd': "02", 'e': "_2", 'H': "15", 'I': "03", 'j': "002",
		'm': "01", 'M': "04", 'p': "PM", 'S': "05", 'z': "-0700", 'Z': "MST", '%': "%",
	}
	// dateModifiers gives the conversions that each may precede, to no effect here.
	dateModifiers = [256]string{'E': "cCxXyY", 'O': "deHImMSuUVwWy"}
)

// addDate formats a time. It returns the format from its first invalid conversion on.
func addDate(b *buffer, format string, t time.Time) (invalid string) {
	for i := 0; i < len(format); i++ {
		if format[i] != '%' {
			b.addByte(format[i])
			continue
		}
		start := i
		i++
		if strings.IndexByte(dateModifiers[byteOrZero(format, i)], byteOrZero(format, i+1)) >= 0 {
			i++
		}
		verb := byteOrZero(format, i)
		if longer := dateAbbreviations[verb]; longer != "" {
			addDate(b, longer, t)
		} else if layout := dateLayouts[verb]; layout != "" {
			var text [32]byte
			b.addBytes(t.AppendFormat(text[:0], layout))
		} else if n, digits := dateNumber(verb, t); digits > 0 {
			b.add(fmt.Sprintf("%0*d", digits, n))
		} else {
			return format[start:]
		}
	}
	return ""
}

// dateNumber serves the conversions that package time has no layout for. digits is 0 for any other.
func dateNumber(verb byte, t time.Time) (n, digits int) {
	weekYear, week := t.ISOWeek()
	sinceSunday := int(t.Weekday())
	sinceMonday := (sinceSunday + 6) % 7
	switch verb {
	case 'C':
		return int(number.FloorDiv(int64(t.Year()), 100)), 1
	case 'y':
		return int(number.Mod(int64(t.Year()), 100)), 2
	case 'Y':
		return t.Year(), 1
	case 'g':
		return int(number.Mod(int64(weekYear), 100)), 2
	case 'G':
		return weekYear, 1
	case 'V':
		return week, 2
	case 'u':
		return sinceMonday + 1, 1
	case 'w':
		return sinceSunday, 1
	case 'U':
		return (t.YearDay() + 6 - sinceSunday) / 7, 2
	case 'W':
		return (t.YearDay() + 6 - sinceMonday) / 7, 2
	}
	return 0, 0
}
