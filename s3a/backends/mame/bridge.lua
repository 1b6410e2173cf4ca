-- Runs inside MAME. Obeys one line of standard input at a time, and answers each with one line.
-- Emulated time passes only in `run`. Arguments are whole numbers or hexadecimal bytes.

local lfs = require("lfs")
local machine = manager.machine
local cpu = machine.devices[":asic9:v30"]
local function item(device, name) return emu.item(machine.devices[device].items["0/" .. name]) end

local ram = item(":ram", "m_pointer")
local control = item(":asic9", "m_a9_control")
local ip = item(":asic9:v30", "m_ip")
local pages = { [6] = item(":asic9", "m_a9_psel_6000"), [7] = item(":asic9", "m_a9_psel_7000") }
local STEP = 1 / 257 -- out of step with the machine's own interrupts
local PROCESSES, ENTRY_SIZE, STATE, READY, ASLEEP = 24, 62, 10, 2, 3 -- EPOC's process table

local function hex(bytes)
  local parts = {}
  for at = 1, #bytes, 256 do
    local part = bytes:sub(at, at + 255)
    parts[#parts + 1] = (("%02x"):rep(#part)):format(part:byte(1, -1))
  end
  return table.concat(parts)
end

local function unhex(text)
  return (text:gsub("..", function(digits) return string.char(tonumber(digits, 16)) end))
end

local function word(address) return ram:read(address) | ram:read(address + 1) << 8 end
local function microseconds() return machine.time:as_ticks(1000000) end

-- System calls are software interrupts, so a tap on the vector table sees each one. The processes
-- up to the window server are EPOC's own, and are left out.
local kernel, current_process, null_process, window_server
local rewrite, camera, photograph
local taps, calls = {}, {}
local busy, busy_since = 0, nil
local function work_done() return busy + (busy_since and microseconds() - busy_since or 0) end
local registers = {}
for _, name in ipairs({ "AW", "BW", "CW", "DW", "IX", "IY", "SP", "PS", "DS0" }) do
  registers[name] = cpu.state[name]
end

local function address_in(register)
  local address = registers.DS0.value * 16 + registers[register].value
  local page = pages[address >> 16]
  return page and page:read(0) << 16 | address & 0xffff or address
end

local function pointed_at(register, size)
  return hex(ram:read_block(math.min(address_in(register), ram.count - size), size))
end

local function poke(address, bytes)
  for i = 1, #bytes do ram:write(address + i - 1, bytes:byte(i)) end
end

local function note_call(vector)
  local r = registers
  local service = vector << 8 | r.AW.value >> 8
  if rewrite and rewrite.service == service then
    poke(address_in("BW"), rewrite.at_bx)
    poke(address_in("CW"), rewrite.at_cx)
    rewrite = nil
  end
  if camera and camera.service == service and camera.pid == word(current_process) & 0xfff then
    photograph = ram:read_block(camera.address, camera.size)
  end
  calls[#calls + 1] = table.concat({
    microseconds(), work_done(), word(current_process), vector, r.AW.value, r.BW.value, r.IY.value,
    r.SP.value, r.PS.value, ip:read(0), word(math.max(address_in("IX") - 1, 0)),
    pointed_at("BW", 80), pointed_at("CW", 256), pointed_at("DW", 80),
  }, ",")
end

local verbs = {}

function verbs.kernel(address, current, null, server)
  kernel, null_process, window_server = tonumber(address), tonumber(null), tonumber(server)
  current_process = kernel + tonumber(current)
end

-- Changes the arguments of the next call of one service.
function verbs.rewrite(service, at_bx, at_cx)
  rewrite = { service = tonumber(service), at_bx = unhex(at_bx), at_cx = unhex(at_cx) }
end

-- Keeps a copy of some memory each time that one process calls one service.
function verbs.camera(service, pid, address, size)
  camera = {
    service = tonumber(service), pid = tonumber(pid),
    address = tonumber(address), size = tonumber(size),
  }
end

function verbs.photograph() return hex(photograph or "") end

function verbs.trace(vector, services)
  local wanted = {}
  for _, service in ipairs({ unhex(services):byte(1, -1) }) do wanted[service] = true end
  vector = tonumber(vector)
  taps[vector] = cpu.spaces.program:install_read_tap(vector * 4, vector * 4 + 1, "s3a", function()
    if wanted[registers.AW.value >> 8] and word(current_process) & 0xfff > window_server then
      note_call(vector)
    end
  end)
end

-- Microseconds in which any process but the null one has run, since the first call of this.
function verbs.busy()
  if not taps.busy then
    taps.busy = cpu.spaces.program:install_write_tap(
      current_process, current_process + 1, "s3a-busy", function(_, process)
        busy = work_done()
        busy_since = process ~= null_process and microseconds() or nil
      end)
  end
  return work_done()
end

-- The window server sleeps only in the middle of an animation.
local function is_idle()
  if word(current_process) ~= null_process then return false end
  for pid = null_process, null_process + (PROCESSES - 1) * ENTRY_SIZE, ENTRY_SIZE do
    local state = ram:read(kernel + pid + STATE)
    if state == READY or (state == ASLEEP and pid == window_server) then return false end
  end
  return true
end

-- Stops early once the word at `watched` changes, or the machine is idle after a traced call.
function verbs.run(limit, watched)
  local finish = microseconds() + tonumber(limit)
  watched = tonumber(watched)
  local before, idle = watched and word(watched)
  repeat
    emu.wait(math.min(STEP, math.max(finish - microseconds(), 1) / 1e6))
    idle = is_idle()
  until microseconds() >= finish or (idle and #calls > 0) or (watched and word(watched) ~= before)
  local answer = ("%d %d %d %s"):format(
    microseconds(), idle and 1 or 0, control:read(0), table.concat(calls, " "))
  calls = {}
  return answer
end

function verbs.peek(address, size) return hex(ram:read_block(tonumber(address), tonumber(size))) end

function verbs.poke(address, bytes) poke(tonumber(address), unhex(bytes)) end

function verbs.find(address, size, bytes)
  return (ram:read_block(tonumber(address), tonumber(size)):find(unhex(bytes), 1, true) or 0) - 1
end

-- MAME starts both free-running counters at 512 kHz whatever the control register says, and then
-- spends most of its time on them. It takes the register's rates once they have changed.
function verbs.settle_counters()
  local value = control:read(0)
  cpu.spaces.io:write_u16(2, value ~ 0xa000)
  cpu.spaces.io:write_u16(2, value)
end

function verbs.set_clock(low, high)
  cpu.spaces.io:write_u16(0x80, tonumber(low))
  cpu.spaces.io:write_u16(0x82, tonumber(high))
end

function verbs.key(column, row, down)
  local field = machine.ioport.ports[":COL" .. column]:field(1 << tonumber(row))
  if down == "1" then field:set_value(1) else field:clear_value() end
end

local function slot(name)
  for _, image in pairs(machine.images) do
    if image.brief_instance_name == unhex(name) then return image end
  end
end

function verbs.insert(name) assert(not slot(name):load(unhex(name) .. ".bin")) end
function verbs.eject(name) slot(name):unload() end -- which writes the disk back

function verbs.save()
  machine:save("booted")
  emu.wait(0.1)
end

function verbs.load()
  machine:load("booted")
  emu.wait(0.1) -- cut short by the load
end

function verbs.real_time()
  machine.video.throttled = true
  machine.video.frameskip = 0
end

local function remove(path)
  if lfs.symlinkattributes(path, "mode") ~= "directory" then return os.remove(path) end
  for name in lfs.dir(path) do
    if name ~= "." and name ~= ".." then remove(path .. "/" .. name) end
  end
  lfs.rmdir(path)
end

local function tidy_up_alone()
  lfs.chdir("..")
  remove(os.getenv("S3A_MAME_FOLDER"))
  os.exit(1)
end

-- Should a wait never return, nothing reads the input, and its end would go unnoticed.
local LONGEST_VERB, heard = 90, os.time() -- real seconds: Python gives up sooner
emu.register_periodic(function()
  if os.time() > heard + LONGEST_VERB then tidy_up_alone() end
end)

for line in io.lines() do
  heard = os.time()
  local words = {}
  for text in line:gmatch("%S+") do words[#words + 1] = text end
  if words[1] == "quit" then return machine:exit() end
  local worked, answer = pcall(verbs[words[1]], table.unpack(words, 2))
  io.write("\ns3a:", worked and "ok " or "failed ", tostring(answer or ""), "\n")
  io.flush()
end

tidy_up_alone() -- the input ended without `quit`, so Python was killed
