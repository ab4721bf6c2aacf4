-- Writing values. Lua's own ways lose digits and round halves to even, so they are not used.

-- Gives at least that many significant digits of a positive number, and how many stand before the point.
local function digits_of(n, d, wanted)
	if not d then
		local first, rest, exponent = string.format("%.40e", n):match("^(%d)%.(%d+)e(.*)$")
		return first .. rest .. string.rep("0", wanted), tonumber(exponent) + 1
	end
	local rest = math.fmod(n, d)
	local digits = n >= d and string.format("%.0f", (n - rest) / d) or ""
	local point = #digits
	while #digits < wanted do
		local digit, sum = 0, 0
		for _ = 1, 10 do -- ten additions, as ten times the rest might not fit
			if sum >= d - rest then digit, sum = digit + 1, sum - (d - rest) else sum = sum + rest end
		end
		if digit > 0 or digits ~= "" then digits = digits .. digit else point = point - 1 end
		rest = sum
	end
	return digits, point
end

-- Keeps some digits, with halves going up.
local function shortened(digits, point, kept)
	if kept < 0 then return "", point end
	local head = digits:sub(1, kept)
	if digits:sub(kept + 1, kept + 1) < "5" then return head, point end
	local before, last = head:match("^(.*)([0-8])9*$")
	if not last then return "1", point + 1 end
	return before .. (tonumber(last) + 1), point
end

local function with_point(digits, point, places)
	if point < 1 then digits, point = string.rep("0", 1 - point) .. digits, 1 end
	digits = digits .. string.rep("0", point + places - #digits)
	return digits:sub(1, point) .. (places > 0 and "." .. digits:sub(point + 1, point + places) or "")
end

-- An interval can be written only if both its ends read alike.
local function written(x, wanted, write)
	local function signed(n, d)
		local shown = n == 0 and write("0", 0) or write(digits_of(math.abs(n), d, wanted))
		return n < 0 and shown:find("[1-9]") and "-" .. shown or shown
	end
	if x.d then return signed(x.n, x.d) end
	return signed(x.lo) == signed(x.hi) and signed(x.lo) or undecided()
end

local function fixed(x, places)
	return written(x, places + 17, function(digits, point)
		digits, point = shortened(digits, point, point + places)
		return with_point(digits, point, places)
	end)
end

local function significant(x, wanted)
	return written(x, wanted + 1, function(digits, point)
		digits, point = shortened(digits, point, wanted)
		digits = digits:gsub("0+$", "")
		if point < -6 then return with_point(digits, 1, #digits - 1) .. "e" .. (point - 1) end
		return with_point(digits, point, math.max(#digits - point, 0))
	end)
end

local function as_fraction(x)
	if not x.d then undecided() end
	return string.format(x.d == 1 and "%.0f" or "%.0f/%.0f", x.n, x.d)
end

-- Gives the whole decimal, if it ends within 18 places.
local function as_decimal(x)
	local d, places = x.d, 0
	while d and places < 18 and gcd(d, 10) > 1 do d, places = d / gcd(d, 10), places + 1 end
	return d == 1 and fixed(x, places) or nil
end

local function in_full(x)
	local decimal = as_decimal(x)
	return decimal and #decimal <= 20 and decimal or as_fraction(x)
end

-- Gives ten significant digits unless told, or more where a fraction would look like a whole number.
local function plainly(x, digits)
	digits = digits or 10
	local decimal, lo, hi = as_decimal(x), ends(x)
	if decimal and (x.d == 1 or #decimal:gsub("^[-0.]+", "") <= 11) then return decimal end
	if not x.d and math.ceil(lo) <= hi then undecided() end
	local wanted = math.abs(lo) < 1e14 and math.max(digits, #string.format("%.0f", math.floor(math.abs(lo))) + 1) or digits
	while x.d and not significant(x, wanted):find("[.e]") do wanted = wanted + 1 end
	return significant(x, wanted)
end

local function grouped(x, places)
	local minus, whole, rest = fixed(x, places):match("^(-?)(%d+)(.*)$")
	return minus .. whole:reverse():gsub("%d%d%d", "%0,"):gsub(",$", ""):reverse() .. rest
end

local formats = {
	plain = plainly,
	fraction = as_fraction,
	decimal = fixed,
	grouped = grouped,
	percent = function(x, places) return fixed(x * 100, places) .. "%" end,
	odds = function(x, places) return x.n == 0 and "never" or "1 in " .. fixed(1 / x, places) end,
}

local function describe(v, write_number, is_inside)
	v = getmetatable(v) == Record and v[1].label and v[v[1].label] or key_of(v)
	if type(v) == "string" then return is_inside and '"' .. v:gsub('[\\"{}]', "\\%0"):gsub("\n", "\\n"):gsub("\t", "\\t") .. '"' or v end
	if type(v) == "boolean" then return tostring(v) end
	local kind, parts = getmetatable(v), {}
	if kind ~= List and kind ~= Record then return write_number(N(v)) end
	for i, part in ipairs(kind == List and v or v[1]) do
		parts[i] = kind == List and describe(part, write_number, true) or part .. ": " .. describe(as_held(v, part), write_number, true)
	end
	return string.format(kind == List and "[%s]" or "{%s}", table.concat(parts, ", "))
end

-- Writes a value so that no other is written alike, not even another row with the same key.
local function exactly(v)
	if type(v) ~= "table" then return type(v) == "string" and string.format("%q", v) or tostring(v) end
	local kind, parts = getmetatable(v), {}
	if kind == Number then return string.format(v.d and "%.0f/%.0f" or "%.17g to %.17g", v.n or v.lo, v.d or v.hi) end
	for i, part in ipairs(kind == List and v or v[1]) do
		parts[i] = kind == List and exactly(part) or exactly(part) .. exactly(as_held(v, part))
	end
	return (kind == List and "[" or v[2] and "<" or "{") .. table.concat(parts, ",") .. "]"
end

function join(parts, separator)
	local texts = {}
	for i, part in ipairs(parts) do texts[i] = describe(part, in_full) end
	return table.concat(texts, key_of(separator))
end

function text(...) return join({ ... }, "") end
