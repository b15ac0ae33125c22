-- As `stress/fixtures/batching.js`: 50,000 tinted sprites of two images on four layers, all of which move.
-- The images are packed into one, and the sprites are sorted by layer once, so that one batch draws them all.

local ffi = require('ffi')
local common = require('common')

local N_SPRITES = 50000

local function crowd(image)
  local walker, tiles = image('walker.png'), image('tiles.png')
  local packed = love.image.newImageData(walker:getWidth() + tiles:getWidth(), 64)
  packed:paste(walker, 0, 0)
  packed:paste(tiles, walker:getWidth(), 0)
  local frames = {
    { 0, 0, walker:getWidth() / 2, walker:getHeight() },
    { walker:getWidth(), 0, tiles:getWidth() / 4, tiles:getHeight() },
  }
  local sprites = ffi.new('struct { float x, y, way, r, g, b; int frame; }[?]', N_SPRITES)
  for index = 0, N_SPRITES - 1 do
    local r, g, b = unpack(common.brightColor())
    local x, y = common.between(100, 1820), common.between(100, 980)
    sprites[index] = { x, y, 2 * love.math.random(0, 1) - 1, r, g, b, love.math.random(2) }
  end
  return sprites, frames, love.graphics.newImage(packed)
end

local function spriteBatch(image)
  local sprites, frames, texture = crowd(image)
  local batch, quads = love.graphics.newSpriteBatch(texture, N_SPRITES, 'stream'), {}
  for index, frame in ipairs(frames) do
    quads[index] = love.graphics.newQuad(frame[1], frame[2], frame[3], frame[4], texture)
  end
  local add, setColor = batch.add, batch.setColor
  return {
    frame = function(tick)
      local dx, dy = math.cos(tick / 40), -math.sin(tick / 40)
      batch:clear()
      for index = 0, N_SPRITES - 1 do
        local one = sprites[index]
        local x, y = one.x + one.way * dx, one.y + one.way * dy
        one.x, one.y = x, y
        setColor(batch, one.r, one.g, one.b)
        add(batch, quads[one.frame], x, y)
      end
      love.graphics.draw(batch)
    end,
    load = function() return batch:getCount() .. ' sprites' end,
  }
end

local arrangements = { SpriteBatch = spriteBatch }

-- Calls into LÖVE cannot be compiled, and the interpreter reads tables faster than FFI records.
arrangements['SpriteBatch over tables'] = function(image)
  local sprites, frames, texture = crowd(image)
  local batch, list = love.graphics.newSpriteBatch(texture, N_SPRITES, 'stream'), {}
  for index, frame in ipairs(frames) do
    frames[index] = love.graphics.newQuad(frame[1], frame[2], frame[3], frame[4], texture)
  end
  for index = 1, N_SPRITES do
    local one = sprites[index - 1]
    list[index] = { one.x, one.y, one.way, one.r, one.g, one.b, frames[one.frame] }
  end
  local add, setColor = batch.add, batch.setColor
  return {
    frame = function(tick)
      local dx, dy = math.cos(tick / 40), -math.sin(tick / 40)
      batch:clear()
      for index = 1, N_SPRITES do
        local one = list[index]
        local x, y = one[1] + one[3] * dx, one[2] + one[3] * dy
        one[1], one[2] = x, y
        setColor(batch, one[4], one[5], one[6])
        add(batch, one[7], x, y)
      end
      love.graphics.draw(batch)
    end,
    load = function() return batch:getCount() .. ' sprites' end,
  }
end

-- Only positions are written each frame: nothing is culled, sorted or interpolated.
function arrangements.ffi(image)
  local sprites, frames, texture = crowd(image)
  local out, draw = common.instances(N_SPRITES, texture)
  for index = 0, N_SPRITES - 1 do
    local one = sprites[index]
    local u, v, w, h = unpack(frames[one.frame])
    out[index] = { one.x, one.y, w, h, u, v, 255 * one.r, 255 * one.g, 255 * one.b, 255 }
  end
  return {
    frame = function(tick)
      local dx, dy = math.cos(tick / 40), -math.sin(tick / 40)
      for index = 0, N_SPRITES - 1 do
        local quad, way = out[index], sprites[index].way
        quad.x, quad.y = quad.x + way * dx, quad.y + way * dy
      end
      draw()
    end,
    load = function() return N_SPRITES .. ' sprites' end,
  }
end

return arrangements
