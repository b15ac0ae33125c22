local common = {}

function common.between(low, high) return low + (high - low) * love.math.random() end

function common.brightColor()
  local color = { 1, common.between(120, 220) / 255, 90 / 255 }
  for index = 3, 2, -1 do
    local other = love.math.random(index)
    color[index], color[other] = color[other], color[index]
  end
  return color
end

-- A renderer of one's own: gives `count` records for the FFI to fill, and a function that draws them as instances.
function common.instances(count, texture)
  local ffi = require('ffi')
  ffi.cdef('typedef struct { float x, y, w, h, u, v; uint8_t r, g, b, a; } Instance;')
  local format = { { 'Box', 'float', 4 }, { 'Corner', 'float', 2 }, { 'Tint', 'byte', 4 } }
  local bytes = love.data.newByteData(count * ffi.sizeof('Instance'))
  local stream = love.graphics.newMesh(format, count, nil, 'stream')
  local quad = love.graphics.newMesh({ { 0, 0 }, { 1, 0 }, { 0, 1 }, { 1, 1 } }, 'strip', 'static')
  quad:setTexture(texture)
  for _, attribute in ipairs(format) do quad:attachAttribute(attribute[1], stream, 'perinstance') end
  local shader = love.graphics.newShader([[
    attribute vec4 Box; attribute vec2 Corner; attribute vec4 Tint; uniform vec2 texels;
    vec4 position(mat4 transform, vec4 at) {
      VaryingColor = Tint;
      VaryingTexCoord = vec4((Corner + at.xy * Box.zw) / texels, 0, 1);
      return transform * vec4(Box.xy + (at.xy - 0.5) * Box.zw, 0, 1);
    }]])
  shader:send('texels', { texture:getDimensions() })
  return ffi.cast('Instance*', bytes:getFFIPointer()), function()
    stream:setVertices(bytes)
    love.graphics.setShader(shader)
    love.graphics.drawInstanced(quad, count)
  end
end

return common
