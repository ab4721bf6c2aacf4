-- Even rolls with too many outcomes to play one by one. Such a roll is left open: it gives a number that is a
-- sum { constant, terms }, in which each term is a roll { lo, hi } times a factor. Adding and scaling keep it so.
-- A comparison plays its three outcomes, whose chances have a closed form, and narrows the rolls to match.
-- Anything else reads the number's digits, and that plays the rolls after all, so the answer is right either way.

local WIDEST_PLAYED = 32

local function is_open(x) return rawget(x, "terms") ~= nil end
local function open(constant, terms) return setmetatable({ constant = constant, terms = terms }, Number) end
local function width(r) return r.hi - r.lo + 1 end

local played_uniform = roll.uniform

function roll.uniform(lo, hi)
	lo = whole(lo, -LIMIT)
	hi = whole(hi, lo)
	if hi - lo < WIDEST_PLAYED or not fits(hi - lo + 1) then return played_uniform(lo, hi) end
	return open(N(0), { { roll = { lo = lo, hi = hi, path = current }, factor = N(1) } })
end

-- A roll belongs to the play that made it, even while a statistic inside that play is being worked out.
local function turning_of(r, count, chances)
	local inner = current
	if count > MOST_PLAYS then spend(count) end
	current = r.path
	local taken = turning(count, chances)
	current = inner
	return taken
end

-- Keeps a term's roll from first to last steps above the end at which the term is least.
local function narrow(term, first, last)
	local r = term.roll
	if term.factor.n > 0 then r.lo, r.hi = r.lo + first, r.lo + last else r.lo, r.hi = r.hi - last, r.hi - first end
end

-- A comparison of two rolls ties them: their steps add up to between first and last. Playing one sets the other free.
local function untie(r)
	local tie = r.tie
	if not tie then return end
	local x, y = tie.x, tie.y
	local top, offset = width(y.roll) - 1, math.max(tie.first - width(y.roll) + 1, 0) - 1
	local function rest(steps) return math.max(tie.first - steps, 0), math.min(tie.last - steps, top) end
	local chances = setmetatable({}, { __index = function(_, taken)
		local first, last = rest(offset + taken)
		return (last - first + 1) / tie.ways
	end })
	local steps = offset + turning_of(r, math.min(tie.last, width(x.roll) - 1) - offset, chances)
	x.roll.tie, y.roll.tie = nil, nil
	narrow(x, steps, steps)
	narrow(y, rest(steps))
end

-- Plays all but the widest few of a sum's rolls. Gives the least that the sum can be, and the terms that are left.
local function reduced(x, kept)
	local least, left = x.constant, {}
	for _, term in ipairs(x.terms) do
		untie(term.roll)
		local at = #left + 1
		while at > 1 and width(left[at - 1].roll) < width(term.roll) do at = at - 1 end
		table.insert(left, at, term)
	end
	for i = #left, 1, -1 do
		local r, factor = left[i].roll, left[i].factor
		if width(r) > 1 and (i > kept or r.path ~= current) then
			r.lo = r.lo + turning_of(r, width(r)) - 1
			r.hi = r.lo
		end
		least = least + factor * integer(factor.n > 0 and r.lo or r.hi)
		if width(r) == 1 then table.remove(left, i) end
	end
	return least, left
end

function Number.__index(x, digits)
	if not is_open(x) then return nil end
	local played = reduced(x, 0)
	x.constant, x.terms, x.n, x.d, x.lo, x.hi = nil, nil, played.n, played.d, played.lo, played.hi
	return rawget(x, digits)
end

local add, multiply, negate, played_order = Number.__add, Number.__mul, Number.__unm, order

function Number.__add(a, b)
	a, b = N(a), N(b)
	if not is_open(a) then a, b = b, a end
	if not is_open(a) then return add(a, b) end
	if not is_open(b) then return open(a.constant + b, a.terms) end
	local factors, terms = {}, {}
	local both = flatten({ a.terms, b.terms })
	for _, term in ipairs(both) do factors[term.roll] = term.factor + (factors[term.roll] or 0) end
	for _, term in ipairs(both) do
		local factor = factors[term.roll]
		if factor and not factor.d then return add(a, b) end
		if factor and factor.n ~= 0 then terms[#terms + 1] = { roll = term.roll, factor = factor } end
		factors[term.roll] = nil
	end
	return open(a.constant + b.constant, terms)
end

function Number.__mul(a, b)
	a, b = N(a), N(b)
	if not is_open(a) then a, b = b, a end
	if not (is_open(a) and b.d and b.n ~= 0 and is_open(a)) then return multiply(a, b) end -- b may have been a itself
	local terms = {}
	for i, term in ipairs(a.terms) do
		terms[i] = { roll = term.roll, factor = term.factor * b }
		if not terms[i].factor.d then return multiply(a, b) end
	end
	return open(a.constant * b, terms)
end

function Number.__unm(a) return is_open(a) and a * -1 or negate(a) end

-- Counts the ways in which the steps of one or two rolls add up to at most a number.
local function ways_up_to(steps, x, y)
	local a = integer(width(x.roll))
	if not y then return min(max(steps + 1, 0), a) end
	local b = integer(width(y.roll))
	local function triangle(side) return side < N(0) and N(0) or (side + 1) * (side + 2) / 2 end
	return triangle(N(steps)) - triangle(steps - a) - triangle(steps - b) + triangle(steps - a - b)
end

function order(a, b)
	if not (is_open(a) or is_open(b)) then return played_order(a, b) end
	local difference = a - b
	if not is_open(difference) then return played_order(difference, N(0)) end
	local least, terms = reduced(difference, 2)
	if #terms == 2 and abs(terms[1].factor) ~= abs(terms[2].factor) then least, terms = reduced(difference, 1) end
	local x, y = terms[1], terms[2]
	if not x then return played_order(least, N(0)) end
	local top = width(x.roll) - 1 + (y and width(y.roll) - 1 or 0)
	local level = clamp(-least / abs(x.factor), -1, top + 1) -- the steps at which the two sides are equal
	local ranges, chances, all = {}, {}, ways_up_to(top, x, y)
	for side, range in ipairs({ { 0, ceil(level).n - 1 }, { ceil(level).n, floor(level).n }, { floor(level).n + 1, top } }) do
		local first, last = math.max(range[1], 0), math.min(range[2], top)
		if first <= last then
			local ways = ways_up_to(last, x, y) - ways_up_to(first - 1, x, y)
			ranges[#ranges + 1], chances[#chances + 1] = { side = side - 2, first = first, last = last, ways = ways, x = y, y = x }, ways / all
		end
	end
	if #ranges == 1 then return ranges[1].side end
	local taken = ranges[turning(#ranges, chances)]
	if y then x.roll.tie, y.roll.tie = taken, taken else narrow(x, taken.first, taken.last) end
	return taken.side
end

local function choosing(side, played)
	return function(first, ...)
		local options = select("#", ...) == 0 and first or { first, ... }
		if not any(each(options, function(x) return is_open(N(x)) end)) then return played(options) end
		local best = N(options[1])
		for i = 2, #options do
			if order(N(options[i]), best) == side then best = N(options[i]) end
		end
		return best
	end
end

min, max = choosing(-1, min), choosing(1, max)

-- A mean needs only the middle of each roll.
local played_mean = statistic.mean

function statistic.mean(m, play)
	return played_mean(m, function(fresh)
		local v = play(fresh)
		if getmetatable(v) ~= Number or not is_open(v) then return v end
		local mean, terms = reduced(v, math.huge)
		for _, term in ipairs(terms) do mean = mean + abs(term.factor) * (width(term.roll) - 1) / 2 end
		return mean
	end)
end
