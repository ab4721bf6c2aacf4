-- Runs a module with no mw library and no globals of its own. Each line of input is a result's name and
-- its arguments, parted by tabs; each line of output is what #invoke gives, or "error: " and the message.
local chunk = assert(loadfile(arg[1]))
local allowed = {}
for name in ("error getmetatable ipairs math pairs rawget rawset select setmetatable string table tonumber tostring type unpack"):gmatch("%S+") do
	allowed[name] = _G[name]
end
-- Scribunto hides addresses.
function allowed.tostring(v) return (type(v) == "table" or type(v) == "function") and type(v) or tostring(v) end
-- The clock counts instructions, so that it runs alike on every machine. A wiki does 200 million in a second, and this a twentieth.
local seconds = 0
debug.sethook(function() seconds = seconds + 0.001 end, "", 10000)
allowed.os = { clock = function() return seconds end }
local function refuse(_, name) error("the module uses the global " .. name, 2) end
local module = setfenv(chunk, setmetatable(allowed, { __index = refuse, __newindex = refuse }))()

for line in io.lines() do
	local frame, inherited = { args = {} }, {}
	for name, text in line:gmatch("\t([^\t=]*)=([^\t]*)") do
		if name:sub(1, 1) == "^" then -- an argument of the template
			inherited[name:sub(2)] = text
			function frame.getParent() return { args = inherited } end
		else
			frame.args[tonumber(name) or name] = text
		end
	end
	if line:find("\ton a page$") then function frame.getTitle() end end
	if line:find("\tbare$") then frame = frame.args end -- as another module would call it
	local ok, answer = pcall(module[line:match("^[^\t]*")], frame)
	print(((ok and answer or "error: " .. answer):gsub("\n", " ")))
end
