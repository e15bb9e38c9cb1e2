-- Checks that every script in the folder above uses.
local check = { separator = package.config:sub(1, 1) }
check.windows = check.separator == "\\"

local function show(list)
  local texts = {}
  for i = 1, list.n do
    texts[i] = type(list[i]) == "string" and ("%q"):format(list[i]) or tostring(list[i])
  end
  return table.concat(texts, ", ")
end

-- check.gives(f())(1, 2) compares all the results, their number and their subtypes.
function check.gives(...)
  local got = table.pack(...)
  return function(...)
    local want = table.pack(...)
    local same = got.n == want.n
    for i = 1, want.n do
      same = same and got[i] == want[i] and math.type(got[i]) == math.type(want[i])
    end
    if not same then error(("got (%s), want (%s)"):format(show(got), show(want)), 2) end
  end
end

function check.fails(text, f, ...)
  local ok, message = pcall(f, ...)
  if ok then error("no error; want " .. text, 2) end
  if not tostring(message):find(text, 1, true) then error(("got error %q, want %q"):format(tostring(message), text), 2) end
end

-- check.path names a file in an empty folder that the runner provides.
function check.path(name) return _G.FOLDER .. "/" .. name end

function check.save(name, contents)
  local file <close> = assert(io.open(check.path(name), "wb"))
  assert(file:write(contents))
  return check.path(name)
end

function check.contents(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

return check
