-- As `stress/fixtures/particles.js`: 100,000 particles with respawn, gravity, damping, and ramps of colour and size.

local common = require('common')
local between = common.between

local N_EMITTERS, AMOUNT, DT = 50, 2000, 1 / 60
local SIZES = { 2, 5, 1 }

local function place() return 960 + between(-800, 800), 540 + between(-300, 400) end
local function colors() return { { 1, 1, 1, 1 }, common.brightColor(), { 0x20 / 255, 0x10 / 255, 0x60 / 255, 0 } } end

local function dot()
  local pixels = love.image.newImageData(1, 1)
  pixels:setPixel(0, 0, 1, 1, 1, 1)
  love.graphics.setBlendMode('add')
  return love.graphics.newImage(pixels)
end

local arrangements = {}

function arrangements.ParticleSystem()
  local systems, texture = {}, dot()
  for index = 1, N_EMITTERS do
    local system = love.graphics.newParticleSystem(texture, AMOUNT)
    system:setPosition(place())
    system:setEmissionRate(2 * AMOUNT)
    system:setParticleLifetime(0.6, 1.4)
    system:setSpeed(80, 260)
    system:setDirection(-math.pi / 2)
    system:setSpread(math.rad(70))
    system:setLinearAcceleration(0, 240, 0, 240)
    system:setLinearDamping(0.4)
    system:setSizes(unpack(SIZES))
    system:setColors(unpack(colors()))
    systems[index] = system
  end
  return {
    frame = function()
      for _, system in ipairs(systems) do
        system:update(DT)
        love.graphics.draw(system)
      end
    end,
    load = function()
      local count = 0
      for _, system in ipairs(systems) do count = count + system:getCount() end
      assert(count >= 0.98 * N_EMITTERS * AMOUNT, 'the load did not happen')
      return count .. ' particles'
    end,
  }
end

-- The ramps are baked into tables, and a particle is born again in its own slot.
function arrangements.ffi()
  local ffi = require('ffi')
  local count = N_EMITTERS * AMOUNT
  local out, draw = common.instances(count, dot())
  local particles = ffi.new('struct { float x, y, vx, vy, t, pace; }[?]', count)
  local emitters = {}
  for index = 1, N_EMITTERS do
    local x, y = place()
    local stops, shades = colors(), ffi.new('Instance[256]')
    for step = 0, 255 do
      local from, share = math.floor(step / 128) + 1, step % 128 / 128
      local function mix(a, b) return (a or 1) + ((b or 1) - (a or 1)) * share end
      for channel, name in ipairs({ 'r', 'g', 'b', 'a' }) do
        shades[step][name] = 255 * mix(stops[from][channel], stops[from + 1][channel])
      end
      shades[step].w = mix(SIZES[from], SIZES[from + 1])
    end
    emitters[index] = { x = x, y = y, shades = shades }
  end
  for index = 0, count - 1 do particles[index].t, particles[index].pace = love.math.random(), DT end
  local drag, random, sin, cos = math.exp(-0.4 * DT), math.random, math.sin, math.cos
  return {
    frame = function()
      for nth, emitter in ipairs(emitters) do
        local shades = emitter.shades
        for index = (nth - 1) * AMOUNT, nth * AMOUNT - 1 do
          local one, quad = particles[index], out[index]
          local x, y, vx, vy, t = one.x, one.y, one.vx * drag, one.vy * drag + 240 * DT, one.t + one.pace
          if t >= 1 then
            local heading, speed = (random() - 0.5) * math.rad(70), 80 + 180 * random()
            x, y, vx, vy, t = emitter.x, emitter.y, speed * sin(heading), -speed * cos(heading), 0
            one.pace = DT / (0.6 + 0.8 * random())
          end
          x, y = x + vx * DT, y + vy * DT
          one.x, one.y, one.vx, one.vy, one.t = x, y, vx, vy, t
          local shade = shades[t * 255]
          quad.x, quad.y, quad.w, quad.h = x, y, shade.w, shade.w
          quad.r, quad.g, quad.b, quad.a = shade.r, shade.g, shade.b, shade.a
        end
      end
      draw()
    end,
    load = function() return count .. ' particles' end,
  }
end

return arrangements
