-- The fixtures `particles` and `batching` in LÖVE: `love . FIXTURE ARRANGEMENT WARMUP FRAMES ART_FOLDER`.
-- Prints the median milliseconds of a frame's update and draw, and then the load.

function love.errorhandler(message)
  io.stderr:write(debug.traceback(message), '\n')
  os.exit(1)
end

function love.run()
  local fixture, arrangement, warmup, frames, art = unpack(love.arg.parseGameArguments(arg))
  local function image(name)
    local file = assert(io.open(art .. '/' .. name, 'rb'))
    return love.image.newImageData(love.filesystem.newFileData(file:read('*a'), name))
  end
  love.math.setRandomSeed(1)
  local scene = require(fixture)[arrangement](image)
  local ms = {}
  for tick = 1, warmup + frames do
    local start = love.timer.getTime()
    love.graphics.clear()
    scene.frame(tick)
    love.graphics.flushBatch()
    if tick > tonumber(warmup) then ms[#ms + 1] = (love.timer.getTime() - start) * 1000 end
    -- Showing the picture is left out of the time.
    love.graphics.present()
  end
  table.sort(ms)
  print(ms[math.floor(#ms / 2) + 1], scene.load())
  return function() return 0 end
end
