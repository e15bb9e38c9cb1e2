package stdlib

import (
	"encoding/binary"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"
)

// localTime is the time that the user's clocks show. Package time reads only zone names from TZ, and
// takes all else for UTC, where C also reads a POSIX rule such as "EST5EDT,M3.2.0,M11.1.0". On Windows it reads neither.
func localTime(seconds int64) time.Time {
	if time.Local.String() == "UTC" || runtime.GOOS == "windows" && isRule(os.Getenv("TZ")) {
		return time.Unix(seconds, 0).In(zoneOfTZ())
	}
	return time.Unix(seconds, 0)
}

// isRule tells a rule, which has an offset, from a zone's name, such as "Etc/GMT+1".
func isRule(setting string) bool {
	zone, _, _ := strings.Cut(setting, ",")
	return strings.ContainsAny(zone, "0123456789") && !strings.Contains(zone, "/")
}

var zoneOfTZ = sync.OnceValue(func() *time.Location { return zoneOfRule(strings.TrimPrefix(os.Getenv("TZ"), ":")) })

// zoneOfRule lets package time parse a rule, as the footer of a zone file (RFC 9636) that has
// no transitions and only UTC. That is what remains if the rule is not one.
func zoneOfRule(rule string) *time.Location {
	const utc = "\x00\x00\x00\x00\x00\x00UTC\x00" // offset, daylight flag, place of the name; the name
	block := []byte("TZif2" + strings.Repeat("\x00", 15+4*4))
	block = binary.BigEndian.AppendUint32(block, 1) // kinds of local time
	block = binary.BigEndian.AppendUint32(block, 4) // bytes of their names
	zone, err := time.LoadLocationFromTZData(rule, []byte(strings.Repeat(string(block)+utc, 2)+"\n"+rule+"\n"))
	if err != nil {
		return time.UTC
	}
	return zone
}
