local check = require "check"
local gives, fails = check.gives, check.fails

local moment = 1709210096 -- a leap day
gives(os.date("!%Y-%m-%d %H:%M:%S", moment), os.date("!%c", 0))("2024-02-29 12:34:56", "Thu Jan  1 00:00:00 1970")
gives(os.date("!%a %A %b %B %C %D %e %F %g %G %h %I %j", moment))("Thu Thursday Feb February 20 02/29/24 29 2024-02-29 24 2024 Feb 12 060")
gives(os.date("!%p %r %R %T %u %U %V %w %W %x %y %z %Z", moment))("PM 12:34:56 PM 12:34 12:34:56 4 08 09 4 09 02/29/24 24 +0000 GMT")
gives(os.date("!%G-%V %U %W%n%t%%%Ey%Od", 1609459200))("2020-53 00 00\n\t%2101")
local fields = os.date("!*t", moment)
gives(fields.year, fields.month, fields.day, fields.hour, fields.min, fields.sec)(2024, 2, 29, 12, 34, 56)
gives(fields.yday, fields.wday, fields.isdst)(60, 5, false)
fails("invalid conversion specifier '%Ez'", os.date, "%Ez")
fails("invalid conversion specifier '%'", os.date, "%")
fails("date result cannot be represented", os.date, "%Y", math.maxinteger)

gives(os.time(os.date("*t", moment)), os.difftime(5, 7))(moment, -2.0)
local overflowing = { year = 2023, month = 14, day = 30, min = -1 }
os.time(overflowing)
gives(overflowing.year, overflowing.month, overflowing.day, overflowing.hour, overflowing.min)(2024, 3, 1, 11, 59)
fails("field 'day' missing in date table", os.time, { year = 2000, month = 1 })
fails("field 'month' is not an integer", os.time, { year = 2000, month = 1.5 })
fails("field 'year' is out-of-bound", os.time, { year = 1 << 40 })
fails("time result cannot be represented", os.time, { year = (1 << 31) + 1899, month = 13, day = 1 })
assert(os.time() > moment)
local start = os.clock()
repeat until os.clock() > start

gives(type(os.getenv("PATH")), os.getenv("a name that is not set"))("string", nil)
gives(os.setlocale(), os.setlocale("C", "numeric"), os.setlocale("no such locale"))("C", "C", nil)
fails("invalid option 'colour'", os.setlocale, "C", "colour")

local name = os.tmpname()
gives(check.contents(name), os.remove(name), os.remove(name))("", true, nil, name .. ": No such file or directory", 2)
gives(os.rename(check.save("old", "moved"), check.path("new")), check.contents(check.path("new")))(true, "moved")
gives(os.rename(check.path("old"), check.path("new")))(nil, "No such file or directory", 2)

gives(os.execute())(true)
gives(os.execute("exit 0"))(true, "exit", 0)
gives(os.execute("exit 7"))(nil, "exit", 7)
if not check.windows then gives(os.execute("kill -TERM $$"))(nil, "signal", 15) end

return "done"
