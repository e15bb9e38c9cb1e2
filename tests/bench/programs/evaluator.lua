-- A small language: a lexer, a parser, and its tree both walked and compiled to closures.
local function lex(source)
	local tokens, i = {}, 1
	while i <= #source do
		local c = source:sub(i, i)
		if c == " " then
			i = i + 1
		elseif c:match "%w" then
			local text = source:match("^%w+", i)
			tokens[#tokens + 1], i = { kind = tonumber(text) and "number" or "name", text = text }, i + #text
		else
			tokens[#tokens + 1], i = { kind = c }, i + 1
		end
	end
	return tokens
end

local PRECEDENCE = { ["<"] = 1, ["+"] = 2, ["-"] = 2, ["*"] = 3, ["%"] = 3 }
local function parse(tokens)
	local at = 0
	local function take() at = at + 1 return tokens[at] end
	local function expression(least)
		local token = take()
		local left
		if token.kind == "(" then
			left = expression(0)
			take()
		else
			left = { type = token.kind, value = tonumber(token.text) or token.text }
		end
		while tokens[at + 1] and (PRECEDENCE[tokens[at + 1].kind] or 0) > least do
			local op = take().kind
			left = { type = "binary", op = op, left = left, right = expression(PRECEDENCE[op]) }
		end
		return left
	end
	return expression(0)
end

local OPERATORS = {
	["+"] = function(a, b) return a + b end, ["-"] = function(a, b) return a - b end, ["*"] = function(a, b) return a * b end,
	["%"] = function(a, b) return a % b end, ["<"] = function(a, b) return a < b and 1 or 0 end,
}
local walk = {}
local function evaluate(node, scope) return walk[node.type](node, scope) end
function walk.number(node) return node.value end
function walk.name(node, scope) return scope[node.value] end
function walk.binary(node, scope) return OPERATORS[node.op](evaluate(node.left, scope), evaluate(node.right, scope)) end

local function compile(node)
	local value = node.value
	if node.type == "number" then return function() return value end end
	if node.type == "name" then return function(scope) return scope[value] end end
	local op, left, right = OPERATORS[node.op], compile(node.left), compile(node.right)
	return function(scope) return op(left(scope), right(scope)) end
end

local sum = 0
for round = 1, 3000 do
	local tree = parse(lex(("(x * %d + y) %% 97 + (x < y) * (y - 3) + speed * (x + 1) %% %d"):format(round, round % 50 + 2)))
	local fn = compile(tree)
	for x = 1, 150 do
		local scope = { x = x, y = round % 200, speed = 3 }
		sum = sum + evaluate(tree, scope) + fn(scope)
	end
end
print(sum)
