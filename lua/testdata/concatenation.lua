-- Strings that grow in place leave every earlier string as it was.
math.randomseed(3)
for _ = 1, 20 do
	local strings, models = { ("seed"):rep(40) }, { { ("seed"):rep(40) } }
	for step = 1, 150 do
		local from = math.random(6) == 1 and math.random(#strings) or #strings
		local s, model, piece = strings[from], table.move(models[from], 1, #models[from], 1, {}), ("<%d>"):format(step)
		local way = math.random(8)
		if way <= 3 then
			s, model[#model + 1] = s .. piece, piece
		elseif way <= 5 then
			s = piece .. s
			table.insert(model, 1, piece)
		elseif way == 6 then
			s, model[#model + 1] = step .. s .. 0.5 .. piece, "0.5" .. piece
			table.insert(model, 1, step)
		elseif way == 7 or #s > 2000 then
			s, model = s:sub(1, -2), { table.concat(model):sub(1, -2) }
		else
			s, model = s .. s, table.move(model, 1, #model, #model + 1)
		end
		strings[step + 1], models[step + 1] = s, model
	end
	for i, s in ipairs(strings) do equal(s, table.concat(models[i])) end
end
equal(("x"):rep(200) .. "" .. "", ("x"):rep(200))
return "done"
