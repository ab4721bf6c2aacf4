-- Numbers. One is either an exact fraction { n, d } of whole numbers below 2^53, or else an
-- interval { lo, hi } that is sure to hold it. What an interval leaves open is an error.

local Number, List, Record = {}, {}, {}
local LIMIT = 2 ^ 53

function fail(message) error(message, 0) end

local function undecided()
	fail("this needs more digits than Lua's numbers have, so it cannot be worked out exactly")
end

local function gcd(a, b)
	while b ~= 0 do a, b = b, math.fmod(a, b) end
	return math.abs(a)
end

local function fits(x) return -LIMIT < x and x < LIMIT end

-- Small whole numbers are made only once, as most arithmetic is on them.
local integers = {}

local function integer(n)
	local known = integers[n]
	if known then return known end
	known = setmetatable({ n = n + 0, d = 1 }, Number) -- adding 0 turns -0 into 0
	if -5000 < n and n < 5000 then integers[n] = known end
	return known
end

local function fraction(n, d)
	local common = gcd(n, d)
	return common == d and integer(n / d) or setmetatable({ n = n / common, d = d / common }, Number)
end

-- The ends move outwards by more than any one operation can be off.
function between(lo, hi)
	lo, hi = lo - math.abs(lo) / 2 ^ 50 - 1e-300, hi + math.abs(hi) / 2 ^ 50 + 1e-300
	if not (-math.huge < lo and hi < math.huge) then fail("a number is too large for Lua") end
	return setmetatable({ lo = lo, hi = hi }, Number)
end

function about(x) return between(x, x) end

local function ends(x)
	if x.d == 1 then return x.n, x.n end
	if x.d then x = about(x.n / x.d) end
	return x.lo, x.hi
end

-- Reads "12", "-0.5", "1/3", "25%" or "1e-6", and gives nil for anything else.
local function parse(written)
	local top, bottom = written:match("^([^/]-) */ *([^/]+)$")
	if top then
		top, bottom = parse(top), parse(bottom)
		return top and bottom and top / bottom
	end
	local body, percent = written:match("^(.-) *(%%?)$")
	local minus, whole, decimals, rest = body:match("^([-+]?)(%d*)%.?(%d*)(.*)$")
	local exponent = rest == "" and 0 or tonumber(rest:match("^[eE]([-+]?%d%d?%d?)$") or "")
	if not exponent or whole .. decimals == "" then return nil end
	decimals = decimals:gsub("0+$", "")
	local n = tonumber(minus .. "0" .. whole .. decimals)
	exponent = exponent - #decimals - 2 * #percent
	return exponent == 0 and N(n) or N(n) * N(10) ^ exponent
end

-- Gives a field of a record without reading it, so that a cell with an error in it is just its text.
local function as_held(of, name) return of[3][name] or rawget(of, name) end

-- A data table's row stands for its first field.
local function key_of(v)
	if getmetatable(v) == Record and v[2] then return as_held(v, v[1][1]) end
	return v
end

-- A plain number stands for the decimal that was typed, such as 1.15.
local function literal(v)
	if math.floor(v) == v then return fits(v) and integer(v) or about(v) end
	local typed = string.format("%.15g", v)
	return tonumber(typed) == v and parse(typed) or fail(typed .. " has already been rounded by Lua; write N(1) / 3, not 1 / 3")
end

local literals = {}

function N(v)
	if getmetatable(v) == Number then return v end
	if type(v) == "number" then
		literals[v] = literals[v] or literal(v)
		return literals[v]
	end
	if type(v) == "boolean" then return N(v and 1 or 0) end
	return type(v) == "string" and parse(v) or key_of(v) ~= v and N(key_of(v)) or fail("a number is needed here")
end

function Number.__add(a, b)
	a, b = N(a), N(b)
	if a.d == 1 and b.d == 1 and fits(a.n + b.n) then return integer(a.n + b.n) end
	if a.d and b.d then
		local common = gcd(a.d, b.d)
		local x, y, d = a.n * (b.d / common), b.n * (a.d / common), a.d * (b.d / common)
		if fits(x) and fits(y) and fits(x + y) and fits(d) then return fraction(x + y, d) end
	end
	local a_lo, a_hi = ends(a)
	local b_lo, b_hi = ends(b)
	return between(a_lo + b_lo, a_hi + b_hi)
end

function Number.__unm(a) return a.d and fraction(-a.n, a.d) or between(-a.hi, -a.lo) end
function Number.__sub(a, b) return N(a) + -N(b) end

function Number.__mul(a, b)
	a, b = N(a), N(b)
	if a.d == 1 and b.d == 1 and fits(a.n * b.n) then return integer(a.n * b.n) end
	if a.n == 0 or b.n == 0 then return N(0) end
	if a.d and b.d then
		local g, h = gcd(a.n, b.d), gcd(b.n, a.d)
		local n, d = (a.n / g) * (b.n / h), (a.d / h) * (b.d / g)
		if fits(n) and fits(d) then return fraction(n, d) end
	end
	local a_lo, a_hi = ends(a)
	local b_lo, b_hi = ends(b)
	local w, x, y, z = a_lo * b_lo, a_lo * b_hi, a_hi * b_lo, a_hi * b_hi
	return between(math.min(w, x, y, z), math.max(w, x, y, z))
end

-- Gives -1, 0 or 1. Fractions that are too close for floats are compared as continued fractions.
local function order(a, b)
	if a.d == 1 and b.d == 1 then return a.n < b.n and -1 or a.n > b.n and 1 or 0 end
	if not (a.d and b.d) then
		local a_lo, a_hi = ends(a)
		local b_lo, b_hi = ends(b)
		return a_hi < b_lo and -1 or a_lo > b_hi and 1 or undecided()
	end
	if a.n == b.n and a.d == b.d then return 0 end
	if a.n / a.d ~= b.n / b.d then return a.n / a.d < b.n / b.d and -1 or 1 end
	local whole = trunc(a)
	a, b = a - whole, b - whole
	return a.n == 0 and -sign(b).n or b.n == 0 and sign(a).n or order(1 / b, 1 / a)
end

function Number.__lt(a, b) return order(a, b) < 0 end
function Number.__le(a, b) return order(a, b) <= 0 end
function Number.__eq(a, b) return order(a, b) == 0 end

function sign(x) return N(order(N(x), N(0))) end

function Number.__div(a, b)
	b = N(b)
	local side = sign(b).n
	if side == 0 then fail("division by zero") end
	return N(a) * (b.d and fraction(side * b.d, side * b.n) or between(1 / b.hi, 1 / b.lo))
end

function Number.__mod(a, b) return a - b * floor(N(a) / b) end

-- A way to round is told by when it goes up from the whole number below, given the rest in parts of d.
local function rounding(goes_up)
	local function to_whole(n, d)
		local rest = math.fmod(n, d)
		local below = (n - rest) / d
		if rest < 0 then below, rest = below - 1, rest + d end
		return rest > 0 and goes_up(below, rest, d) and below + 1 or below
	end
	local function rounded(x, step)
		x = N(x)
		if step ~= nil then
			return N(step) > N(0) and rounded(x / step) * step or fail("the step to round to must be above 0")
		end
		if x.d then return integer(to_whole(x.n, x.d)) end
		local whole = to_whole(x.lo, 1)
		return whole == to_whole(x.hi, 1) and N(whole) or undecided()
	end
	return rounded
end

floor = rounding(function() return false end)
ceil = rounding(function() return true end)
trunc = rounding(function(below) return below < 0 end)
round = rounding(function(below, rest, d) return 2 * rest > d or 2 * rest == d and below >= 0 end)
round_even = rounding(function(below, rest, d) return 2 * rest > d or 2 * rest == d and math.fmod(below, 2) ~= 0 end)

local function extreme(side, pick)
	return function(first, ...)
		local best
		for _, x in ipairs(select("#", ...) == 0 and first or { first, ... }) do
			x = N(x)
			local lo, hi = ends(x)
			local best_lo, best_hi = ends(best or x)
			if best and not (x.d and best.d) and lo <= best_hi and best_lo <= hi then
				best = between(pick(lo, best_lo), pick(hi, best_hi))
			elseif not best or order(x, best) == side then
				best = x
			end
		end
		return best or fail("an empty list has no least or greatest item")
	end
end

min, max = extreme(-1, math.min), extreme(1, math.max)

function abs(x) return max(x, -N(x)) end

function clamp(x, lo, hi)
	if N(lo) > N(hi) then fail("the lower limit is above the upper one") end
	return min(max(x, lo), hi)
end

function exp(x)
	local lo, hi = ends(N(x))
	return N(x).n == 0 and N(1) or between(math.exp(lo), math.exp(hi))
end

function ln(x)
	x = N(x)
	if x <= N(0) then fail("only a number above 0 has a logarithm") end
	local lo, hi = ends(x)
	return x.d and x.n == x.d and N(0) or between(math.log(lo), math.log(hi))
end

local function is_exactly(x, y) return x.d ~= nil and x.n == y.n and x.d == y.d end

function Number.__pow(x, y)
	x, y = N(x), N(y)
	if y.d == 1 then
		if y.n < 0 then return (1 / x) ^ -y end
		if y.n <= 1 then return y.n == 0 and N(1) or x end
		local half = x ^ math.floor(y.n / 2)
		return math.fmod(y.n, 2) == 0 and half * half or half * half * x
	end
	if x < N(0) then fail("a negative number cannot be raised to a fractional power") end
	if x.n == 0 then return y > N(0) and x or 1 / x end
	if x.d and y.d and y.d < 64 then
		local root = N(math.floor(x.n ^ (1 / y.d) + 0.5)) / math.floor(x.d ^ (1 / y.d) + 0.5)
		if is_exactly(root ^ y.d, x) then return root ^ y.n end
	end
	return exp(y * ln(x))
end

function sqrt(x) return N(x) ^ 0.5 end

local function logarithm(base)
	return function(x)
		local near = ln(x) / ln(base)
		local whole = math.floor(ends(near) + 0.5)
		return N(x).d and is_exactly(N(base) ^ whole, N(x)) and N(whole) or near
	end
end

log2, log10 = logarithm(2), logarithm(10)
