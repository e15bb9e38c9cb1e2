local function branches(n)
  while n > 0 do
    if n == 1 then break end
    if n % 2 ~= 0 then
      n = n - 1
    elseif n >= 100 then
      n = n // 2
    end
  end
  repeat n = n + 1 until n > 3
  return n
end

local function closing(list, open)
  for i = 1, #list do
    if not list[i] then goto continue end
    list[i] = function() return i end
    ::continue::
  end
  for _, name in ipairs(list) do
    local file <close> = open(name)
    if file then return file:read() end
  end
  return open()
end

return branches, closing
