-- The model. Each m works a name out once, when it is first asked for. At [1] it keeps the names that have been replaced.

local Model, tables_read = {}, {}

local function table_named(name, from)
	tables_read[from[name]] = tables_read[from[name]] or from[name]()
	return tables_read[from[name]]
end

local function loosely(spelled)
	-- {{PAGENAME}} writes an apostrophe as a character reference.
	spelled = spelled:gsub("&#(%d%d);", string.char):gsub("&amp;", "&"):gsub("&quot;", '"')
	return (spelled:lower():gsub("\226\128\153", "'"):gsub("[%s_]+", " "):gsub("^ ", ""):gsub(" $", ""))
end

local function choice_among(choices, v)
	v = key_of(v)
	for _, choice in ipairs(choices) do
		if key_of(choice) == v or type(v) ~= "string" and equal(choice, v) then return choice end
	end
	v = type(v) == "string" and loosely(v)
	for _, choice in ipairs(v and choices or {}) do
		if loosely(text(choice)) == v or loosely(text(key_of(choice))) == v then return choice end
	end
end

function row(name, key) return choice_among(table_named(name, data), key) end

local TRUTHS = {
	["true"] = true, yes = true, y = true, on = true, ["1"] = true,
	["false"] = false, no = false, n = false, off = false, ["0"] = false,
}

local function as_number(v)
	if type(v) == "string" then return parse((v:gsub("^\226\136\146", "-"))) end -- a wiki's own minus sign
	return kind_of(v) == Number and N(v) or nil
end

-- Gives a value of an input as the model sees it, or says what the input takes.
function admit(name, v)
	local spec = input[name]
	local function refuse(...) fail(text(name, " must be ", text(...), ', not "', v, '"')) end
	if spec.kind == "text" then return text(v) end
	if spec.kind == "bool" then
		local admitted = TRUTHS[text(v):lower()]
		return admitted == nil and refuse("true or false") or admitted
	end
	local choices = spec.rows and table_named(spec.rows, data) or spec.choices
	if type(choices) == "function" then choices = choices() end
	if spec.rows and key_of(v) ~= v then -- a row stays itself if it has this table's columns
		local is_complete = true
		for _, column in ipairs(choices[1][1]) do is_complete = is_complete and (as_held(v, column) or v[column]) ~= nil end
		if is_complete then return v end
	end
	if choices then
		local admitted = choice_among(choices, v)
		if admitted == nil and as_number(v) then admitted = choice_among(choices, as_number(v)) end
		if admitted ~= nil then return stored(admitted) end
		refuse(#choices <= 12 and "one of " .. join(choices, ", ") or "one of its choices, such as " .. text(choices[1]))
	end
	local x = as_number(v)
	if spec.kind == "number" then return x or refuse("a number") end
	if spec.kind == "integer" then return x and x.d == 1 and x or refuse("a whole number") end
	if x and x.d and in_range(x, spec.from, spec.to, spec.step) then return x end
	if spec.step then refuse("a number from ", spec.from, " to ", spec.to, " in steps of ", spec.step) end
	refuse("a whole number from ", spec.from, " to ", spec.to)
end

local function as_method(work)
	return function(m, ...)
		local arguments = list({ ... })
		return stored(work(m, unpack(arguments)))
	end
end

local function work_out(m, name)
	local replacement = m[1][name]
	if type(replacement) == "function" then return as_method(replacement) end
	if replacement ~= nil then return stored(replacement) end
	if rawget(m, 3) and not random[name] then return value_of(m[3], name) end -- the same in every play
	if define[name] then return stored(define[name](m)) end
	if formula[name] then return as_method(formula[name]) end
	if data[name] then return table_named(name, data) end
	if not input[name] then fail("the module defines no " .. tostring(name)) end
	if m[1][input[name].follows] ~= nil then return value_of(m, input[name].follows) end
	local default = input[name].default
	if default == nil then fail(name .. " must be given") end
	if type(default) == "function" then default = default(m) end
	return input[name].from and N(default) or admit(name, default)
end

-- value_of(m, "x") is m.x, for a long chain of names: Lua follows no more than 200 of those by their dots.
function value_of(m, name)
	if rawget(m, name) == nil then rawset(m, name, work_out(m, name)) end
	return rawget(m, name)
end

Model.__index = value_of

function apply(m, name, ...) return m[name](m, ...) end

function with(m, replacements)
	local all_replacements = {}
	for name, v in pairs(m[1]) do all_replacements[name] = v end
	for name, v in pairs(replacements) do all_replacements[name] = v end
	return setmetatable({ all_replacements, {} }, Model)
end

-- Makes a formula that calls itself work each case out once.
local function remembering(name, work)
	return function(m, ...)
		local case = name .. exactly(list({ ... }))
		if m[2][case] == nil then m[2][case] = work(m, ...) end
		return m[2][case]
	end
end

for name in pairs(remembered) do formula[name] = remembering(name, formula[name]) end

-- In a look-up table a number may stand in quotes, and any other value stands in braces.
-- A random result has four parts: its summary, its mean, its least and its most.
function look_up(name, ...)
	local found, place, keys = table_named(name, look_ups), 0, { ... }
	for i, axis in ipairs(found.axes) do
		local key, at = text(keys[i]), nil
		for j, listed in ipairs(axis) do
			if text(listed) == key then at = j break end
		end
		place = place * #axis + (at or fail(text("the table of ", name, " does not cover ", axis.name, " = ", key))) - 1
	end
	local entry = found[place + 1]
	if type(entry) ~= "table" or getmetatable(entry) == Number then return N(entry) end
	if entry.error then fail(entry.error) end
	if #entry == 1 then return entry[1] end
	return { summary = entry[1], mean = entry[2], least = entry[3], most = entry[4] }
end
