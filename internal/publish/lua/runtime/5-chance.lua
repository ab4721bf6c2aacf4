-- Chance, for what has too many inputs for a look-up table. A formula is played once for each way
-- that its rolls can fall. Every play follows the last one's path, and takes the next turning.

-- Most wikis give all the modules of a page 7 seconds together. Playing stops short of that, so that the others still run.
local MOST_PLAYS, MOST_SECONDS = 30000, 6
local current, plays, is_on_a_page = nil, 0, false

local function spend(count)
	if is_on_a_page and plays % 256 < count and os.clock() > MOST_SECONDS then
		fail("this page has used up its time for Lua; ask for fewer results that roll dice, or export them as look-up tables")
	end
	plays = plays + count
	if plays > MOST_PLAYS then fail("these dice can fall in too many ways for a wiki page") end
end

-- Gives which of some outcomes this play takes. Without their chances, they are equally likely.
-- Each step of the path keeps the chance of coming that far, which holds until an earlier step changes.
local function turning(count, chances)
	local depth = current.depth + 1
	local step = current[depth] or { taken = 1, count = count, is_even = not chances }
	step.chance = step.chance or (chances and current.chance * chances[step.taken] or current.chance / count)
	current[depth], current.depth, current.chance = step, depth, step.chance
	return step.taken
end

-- Moves a path on to its next play, or empties it after the last.
local function advance(path)
	local last = path[#path]
	while last and last.taken == last.count do
		path[#path] = nil
		last = path[#path]
	end
	if last then last.taken, last.chance = last.taken + 1, last.is_even and last.chance end
end

-- Lists the values that play gives, with their chances. A play that gives nil is ruled out by a condition.
-- Plays in a row often have one chance, so they are counted, and the fractions are added only when it changes.
local function outcomes(play)
	local outer, path, values, chances, places, total, is_cut = current, {}, {}, {}, {}, N(0), false
	local certain, counts, chance_of_each = N(1), {}, N(0)
	local function add_up()
		for place, times in pairs(counts) do chances[place] = chances[place] + chance_of_each * times end
		counts, chance_of_each = {}, path.chance
	end
	if not outer then plays = 0 end
	repeat
		spend(1)
		current, path.depth, path.chance = path, 0, certain
		local v = stored(play())
		local key = v ~= nil and exactly(v) -- which may take more turnings
		if not is_exactly(path.chance, chance_of_each) then add_up() end
		if v == nil then
			is_cut = true
		else
			if not places[key] then
				places[key] = #values + 1
				values[places[key]], chances[places[key]] = v, N(0)
			end
			counts[places[key]] = (counts[places[key]] or 0) + 1
		end
		advance(path)
	until #path == 0
	add_up()
	current = outer
	if #values == 0 then fail("the condition can never hold") end
	for _, chance in ipairs(is_cut and chances or {}) do total = total + chance end
	for i, chance in ipairs(is_cut and chances or {}) do chances[i] = chance / total end
	return values, #values == 1 and { N(1) } or chances
end

-- Rolls something whose outcomes are worked out only once.
local function one_of(known, key, work)
	known[key] = known[key] or { work() }
	local values, chances = unpack(known[key])
	return values[turning(#values, chances)]
end

-- Gives a model in which every random name is rolled anew. At [3] it keeps the one that knows the others.
local function afresh(m) return setmetatable({ m[1], m[2], rawget(m, 3) or m }, Model) end

local function whole(x, least)
	x = N(x)
	return x.d == 1 and x.n >= least and x.n or fail(text("a roll cannot take ", x, " here"))
end

local function probability(p)
	p = N(p)
	return N(0) <= p and p <= N(1) and p or fail(text("a chance must be from 0 to 1, but this is ", p))
end

-- Lists the sums of some dice, each with faces from first up that have these chances.
local function sums(count, first, faces)
	spend((count * #faces) ^ 2 / 10)
	local values, chances = {}, { N(1) }
	for _ = 1, count do
		local longer = {}
		for i, chance in ipairs(chances) do
			for j, face in ipairs(faces) do longer[i + j - 1] = chance * face + (longer[i + j - 1] or 0) end
		end
		chances = longer
	end
	for i in ipairs(chances) do values[i] = N(count * first + i - 1) end
	return values, chances
end

local known_dice = {}

roll = {}

function roll.uniform(lo, hi)
	lo = whole(lo, -LIMIT)
	local count = whole(hi, lo) - lo + 1
	if count > MOST_PLAYS then spend(count) end
	return integer(lo + turning(count) - 1)
end

function roll.dice(count, sides)
	count, sides = whole(count, 0), whole(sides, 1)
	if count <= 1 then return count == 0 and N(0) or roll.uniform(1, sides) end
	if sides > MOST_PLAYS then spend(sides) end
	return one_of(known_dice, text(count, "d", sides), function()
		return sums(count, 1, each(range(1, sides), function() return N(1) / sides end))
	end)
end

local function keeping(name, side)
	return function(count, sides, kept)
		count, sides, kept = whole(count, 0), whole(sides, 1), whole(kept, 0)
		if kept > count then fail(text("this keeps ", kept, " dice, but rolls only ", count)) end
		return one_of(known_dice, text(count, "d", sides, name, kept), function()
			if sides ^ count > MOST_PLAYS then spend(MOST_PLAYS) end
			return outcomes(function()
				local faces, total = {}, 0
				for i = 1, count do faces[i] = turning(sides) end
				table.sort(faces, function(a, b) return side * a > side * b end)
				for i = 1, kept do total = total + faces[i] end
				return total
			end)
		end)
	end
end

roll.highest, roll.lowest = keeping("kh", 1), keeping("kl", -1)

function roll.chance(p)
	p = probability(p)
	if p.d == 1 then return p.n == 1 end
	return turning(2, { p, 1 - p }) == 1
end

function roll.binomial(count, p)
	count, p = whole(count, 0), probability(p)
	if p.d == 1 then return count * p end
	return one_of(known_dice, text(count, " at ", exactly(p)), function() return sums(count, 0, { 1 - p, p }) end)
end

function roll.pick(within)
	if #within == 0 then fail("there is nothing to pick: this list is empty") end
	return rawget(within, turning(#within))
end

-- Gives the chance of each arm of a pick, given that no earlier arm was taken.
function roll.shares(chances, has_else)
	local left = N(1)
	local shares = each(chances, function(p)
		local share = left.n == 0 and N(0) or min(probability(p) / left, 1)
		left = left - probability(p)
		return share
	end)
	if left < N(0) or not has_else and left > N(0) then fail(text("these chances add up to ", 100 - 100 * left, "%")) end
	return shares
end

-- Gives an independent copy of a random name.
function roll.again(m, name)
	return one_of(m[2], "again " .. name, function()
		return outcomes(function() return value_of(afresh(m), name) end)
	end)
end

roll.afresh = afresh

local function mean_of(values, chances, of)
	local total = N(0)
	for i, v in ipairs(values) do total = total + chances[i] * (of and of(v) or N(v)) end
	return total
end

local measures = {
	mean = mean_of,
	least = function(values) return min(values) end,
	most = function(values) return max(values) end,
}

function measures.prob(values, chances)
	return mean_of(values, chances, function(v) return N(truth(v)) end)
end

function measures.variance(values, chances)
	local mean = mean_of(values, chances)
	return mean_of(values, chances, function(v) return (N(v) - mean) ^ 2 end)
end

function measures.stddev(values, chances) return sqrt(measures.variance(values, chances)) end

function measures.quantile(values, chances, q)
	local sorted, so_far = sort(each(range(1, #values), function(i) return list{ N(values[i.n]), chances[i.n] } end)), N(0)
	q = probability(q)
	for i, outcome in ipairs(sorted) do
		so_far = so_far + outcome[2]
		if i == #sorted or so_far >= q then return outcome[1] end
	end
end

statistic = {}
for name, measure in pairs(measures) do
	statistic[name] = function(m, play, q)
		local values, chances = outcomes(function() return play(afresh(m)) end)
		return measure(values, chances, q)
	end
end

-- Sums a random result up as a look-up table does. A figure that is rounded gets a sign before it.
function statistic.summary(m, name, kind, places)
	local function is_in_full(x, shown)
		local back = parse((shown:gsub(",", ""):gsub("^1 in ", "1/")))
		return x.n == 0 or x.d and back and is_exactly(x, back)
	end
	local function marked(x, shown) return is_in_full(x, shown) and shown or "\226\137\136" .. shown end
	local function figure(x) return marked(x, kind == "plain" and plainly(x, 6) or formats[kind](x, places)) end
	local function outcome(x)
		if kind ~= "plain" then return formats[kind](x, places) end
		return x.d and not is_in_full(x, plainly(x, 6)) and #in_full(x) <= 12 and in_full(x) or figure(x)
	end
	local values, chances = outcomes(function() return value_of(afresh(m), name) end)
	if #values == 1 then return values[1] end
	local all = { mean = mean_of(values, chances), least = min(values), most = max(values) }
	if #values == 2 and type(values[1]) == "boolean" and type(values[2]) == "boolean" then
		local shown = formats.percent(all.mean, 2)
		if not is_in_full(all.mean, shown) and all.mean < N(0.001) then shown = significant(100 * all.mean, 2) .. "%" end
		all.summary = "true " .. (shown == "100.00%" and ">99.99%" or marked(all.mean, shown))
	else
		all.summary = "mean " .. figure(all.mean) .. " (" .. outcome(all.least) .. " to " .. outcome(all.most) .. ")"
	end
	return all
end

-- An error leaves a play unfinished.
function statistic.reset(frame) current, is_on_a_page = nil, frame ~= nil and frame.getTitle ~= nil end
