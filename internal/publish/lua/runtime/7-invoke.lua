-- What #invoke calls.

local function as_wikitext(shown)
	local function reference(c) return "&#" .. c:byte() .. ";" end
	local function references(run) return (run:gsub(".", reference)) end
	shown = shown:gsub("%c", " "):gsub("&([%w#])", "&amp;%1"):gsub("[|<]", reference)
	for _, markup in ipairs({ "^[*#:;=! ]", "^%-%-", "%[[[/]", "{{", "%-{", "''+", "~~+", "__+", "!!+" }) do
		shown = shown:gsub(markup, references)
	end
	for _, word in ipairs({ "ISBN", "RFC", "PMID" }) do shown = shown:gsub(word .. " ", word .. "&#32;") end
	return (shown:gsub("(%a):(%S)", "%1&#58;%2"))
end

local function input_named(name)
	if input[name] then return name end
	for known in pairs(input) do
		if loosely(known) == loosely(tostring(name)) then return known end
	end
end

-- A template's other arguments are its own business, but an unknown one in the #invoke is a mistake.
local function read_arguments(frame)
	local given, options = {}, {}
	if not (frame and (frame.args or frame.getParent)) then frame = { args = frame } end -- a call from another module
	local parent = frame.getParent and frame:getParent()
	for _, source in ipairs({ parent or {}, frame }) do
		for name, v in pairs(source.args or {}) do
			local known = input_named(name)
			if type(v) == "string" then v = v:match("^%s*(.-)%s*$") end
			if v == "" then -- left at its default
			elseif known and input[known].is_fixed then
				fail(known .. " is fixed in this module, and cannot be given")
			elseif known then
				given[known] = v
			elseif name == "digits" or name == "statistic" then
				options[name] = tostring(v)
			elseif source == frame and type(name) == "number" then
				fail(text('"', v, '" needs the name of an input, as in name=', v))
			elseif source == frame then
				fail("there is no input " .. name)
			end
		end
	end
	for name, v in pairs(given) do given[name] = admit(name, v) end
	return setmetatable({ given, {} }, Model), options
end

local function answer(name, format, frame)
	local m, options = read_arguments(frame)
	local kind, places = format:match("^(%a+)%(?(%d*)%)?$")
	local own_kind, own_places = kind, tonumber(places)
	if options.digits then
		places = options.digits:match("^%d%d?$") or fail("digits must be a whole number from 0 to 99")
		if kind == "plain" or kind == "fraction" then kind = "decimal" end
	end
	local v
	if statistic then statistic.reset(frame) end
	if random[name] and m[1][name] == nil then v = statistic.summary(m, name, own_kind, own_places) else v = value_of(m, name) end
	if type(v) == "table" and not getmetatable(v) then -- a random result
		if not options.statistic then return as_wikitext(v.summary) end
		if not contains({ "mean", "least", "most" }, options.statistic) then fail("statistic must be mean, least or most") end
		v = N(v[options.statistic] or fail(name .. " has no " .. options.statistic))
	end
	return as_wikitext(describe(v, function(x) return formats[kind](x, tonumber(places)) end))
end

local p = {}
for name, format in pairs(show) do
	p[name] = function(frame) return answer(name, format, frame) end
end
for name, reason in pairs(left_out) do
	p[name] = function() fail(name .. " is not in this module: " .. reason) end
end
return p
