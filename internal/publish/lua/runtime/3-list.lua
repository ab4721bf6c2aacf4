-- Lists and records. A record keeps the names of its fields at [1], at [2] whether it is a table's row,
-- and at [3] the cells that hold an error, such as #DIV/0!, which it is a mistake to read.

local function stored(v) return type(v) == "number" and N(v) or v end

function list(values)
	for i, v in ipairs(values) do values[i] = stored(v) end
	return setmetatable(values, List)
end

local Fault = {}

function faulty(cell) return setmetatable({ cell }, Fault) end

local function put_field(into, name, v)
	if getmetatable(v) == Fault then into[3][name] = v[1] else into[name] = stored(v) end
end

function record(names_and_values)
	local made = { {}, false, {} }
	for i = 1, #names_and_values, 2 do
		table.insert(made[1], names_and_values[i])
		put_field(made, names_and_values[i], names_and_values[i + 1])
	end
	return setmetatable(made, Record)
end

function Record.__index(of, name)
	local lower = tostring(name):lower()
	if of[3][lower] then fail("a cell of the column " .. lower .. " holds " .. of[3][lower] .. ", so it cannot be used") end
	if rawget(of, lower) == nil then fail("there is no field " .. tostring(name)) end
	return rawget(of, lower)
end

function rows(lines)
	local made, has_number_keys = {}, false
	for i = 2, #lines do
		local fields = { lines[1], true, {} }
		for j, name in ipairs(lines[1]) do put_field(fields, name, lines[i][j]) end
		made[i - 1] = setmetatable(fields, Record)
		has_number_keys = has_number_keys or getmetatable(key_of(fields)) == Number
	end
	made[Number] = has_number_keys or nil -- a number is then a key, and not a position
	return setmetatable(made, List)
end

local function kind_of(v)
	if type(v) == "number" or type(v) == "boolean" then return Number end
	return type(v) == "string" and "text" or getmetatable(v)
end

-- Lua's own < goes by the language of the wiki's server.
local function order_of_texts(a, b)
	if a == b then return 0 end
	local at = 1
	while a:byte(at) == b:byte(at) do at = at + 1 end
	return (a:byte(at) or -1) < (b:byte(at) or -1) and -1 or 1
end

-- Gives -1, 0 or 1, or nil for values that differ but have no order.
local function order_of(a, b)
	if kind_of(a) ~= Record or kind_of(b) ~= Record then a, b = key_of(a), key_of(b) end
	local kind = kind_of(a)
	if kind ~= kind_of(b) then return nil end
	if kind == Number then return order(N(a), N(b)) end
	if kind == "text" then return order_of_texts(a, b) end
	if kind == Record then
		for _, name in ipairs(a[1]) do
			if as_held(b, name) == nil or not equal(as_held(a, name), as_held(b, name)) then return nil end
		end
		return #a[1] == #b[1] and 0 or nil
	end
	for i = 1, math.min(#a, #b) do
		local here = order_of(a[i], b[i])
		if here ~= 0 then return here end
	end
	return sign(#a - #b).n
end

function equal(a, b) return order_of(a, b) == 0 end
function compare(a, b) return order_of(a, b) or fail(text(a, " and ", b, " cannot be put in order")) end

local function position(within, index)
	index = key_of(index)
	if kind_of(index) == List then -- a key of several fields
		local rest = {}
		for i = 2, #index do rest[#rest + 1] = index[i] ~= "" and text(index[i]) or nil end
		rest = table.concat(rest, ", ")
		index = text(index[1], rest == "" and "" or rest:find("^%(.*%)$") and " " .. rest or " (" .. rest .. ")")
	end
	if type(index) ~= "string" and not rawget(within, Number) then
		index = N(index)
		if index.d == 1 and 1 <= index.n and index.n <= #within then return index.n end
		fail(text("there is no item ", index, " in a list of ", #within))
	end
	local found
	for i, item in ipairs(within) do
		local key = kind_of(item) == Record and as_held(item, item[1][1])
		if kind_of(item) == Record and (equal(key, index) or item[2] and (text(key) == index or text(item) == index)) then
			found = found and fail(text("several rows have the key ", index)) or i
		end
	end
	return found or fail(text("no row has the key ", index))
end

function List.__index(within, index) return rawget(within, position(within, index)) end

function changed(whole, part, to)
	local copy = {}
	for key, v in pairs(whole) do copy[key] = v end
	if kind_of(whole) == List then part = position(whole, part) end
	if not (kind_of(to) == Record and to[2]) then copy[Number] = nil end -- a data table stays one while its items are rows
	if whole[part] ~= nil then copy[part] = stored(to) end
	return setmetatable(copy, getmetatable(whole))
end

-- Goes through a list. With a number of parts, each item is a list that is taken apart.
function items(within, parts)
	local i = 0
	return function()
		i = i + 1
		local item = rawget(within, i)
		if not parts or item == nil then return item end
		if #item ~= parts then fail(text("each item must have ", parts, " parts")) end
		return unpack(item)
	end
end

-- Lists what make gives for each item, leaving out nil.
function each(within, make, parts)
	local made, next_item = {}, items(within, parts)
	for _ = 1, #within do
		local item = make(next_item())
		if item ~= nil then made[#made + 1] = item end
	end
	return list(made)
end

function flatten(lists)
	local made = {}
	for _, inner in ipairs(lists) do
		for _, item in ipairs(inner) do made[#made + 1] = item end
	end
	return list(made)
end

function List.__add(a, b) return flatten({ a, b }) end

function plus(a, b)
	a, b = key_of(a), key_of(b)
	if type(a) == "string" and type(b) == "string" then return a .. b end
	return kind_of(a) == List and a + b or N(a) + b
end

function range(from, to, step)
	from, step = N(from), N(step == nil and 1 or step)
	local made, last = {}, floor((to - from) / step)
	if last > N(200000) then fail("a range is too long for a wiki page") end
	for i = 0, last.n do made[i + 1] = from + i * step end
	return list(made)
end

function in_range(x, from, to, step)
	if kind_of(key_of(x)) ~= Number then return false end
	x, from, to = N(x), N(from), N(to)
	local steps = step == nil and x - from or (x - from) / step
	if step ~= nil and N(step) < N(0) then from, to = to, from end
	return from <= x and x <= to and steps == floor(steps)
end

function contains(within, v)
	return any(each(within, function(item) return equal(item, v) end))
end

local function folding(start, combine)
	return function(within)
		local total = stored(start)
		for _, item in ipairs(within) do total = combine(total, item) end
		return total
	end
end

function truth(v)
	if type(v) == "boolean" then return v end
	return equal(v, 1) or not equal(v, 0) and fail(text(v, " is neither true nor false"))
end

sum, product, count = folding(0, Number.__add), folding(1, Number.__mul), folding(0, Number.__add)
any = folding(false, function(so_far, item) return so_far or truth(item) end)
all = folding(true, function(so_far, item) return so_far and truth(item) end)

local CHARACTER = "[^\128-\191][\128-\191]*"

function len(v) return N(type(v) == "string" and select(2, v:gsub(CHARACTER, "")) or #v) end

function reverse(within)
	local made = {}
	for i, item in ipairs(within) do made[#within + 1 - i] = item end
	return list(made)
end

-- Equal items keep their order, and records go by their fields in turn.
function sort(within)
	local function sortable(item)
		return kind_of(item) == Record and each(item[1], function(name) return as_held(item, name) end) or item
	end
	local places = {}
	for i = 1, #within do places[i] = i end
	table.sort(places, function(i, j)
		local here = i == j and 0 or compare(sortable(within[i]), sortable(within[j]))
		return here < 0 or here == 0 and i < j
	end)
	return each(places, function(i) return within[i] end)
end

function split(whole, separator)
	whole, separator = key_of(whole), key_of(separator)
	local made = {}
	local pattern = separator == "" and CHARACTER or "(.-)" .. separator:gsub("%p", "%%%0")
	local rest = whole:gsub(pattern, function(part) made[#made + 1] = part return "" end)
	if whole ~= "" and separator ~= "" then made[#made + 1] = rest end
	return list(made)
end
