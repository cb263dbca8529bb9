# Prints a scene as plain netpbm, as seen by `camera`:
#   ideal, visitor  a colour chart, and the same with a disc in front
#   lens            the chart through docs/recipes/camera.yaml
#   raw             the chart on an RGGB sensor in warm light, whose colours leak into each other
#   shade           the chart in gray, with light from the right
#   thermal         warm discs in few of 16 bits, with dead pixels
#   depth           millimetres to a ball before a wall, with no reading in its shadow
#   web, web-flat   material with two flaws under an uneven lamp, and one blank row of it

function shade(x, y, channel,    column, row) {
  x += 640; y += 640
  if (x % 40 < 4 || y % 40 < 4) return 40
  column = int(x / 40); row = int(y / 40)
  return 70 + 80 * (int((column * 5 + row * 7) / 3 ^ channel) % 3)
}

function through_lens(x, y, channel,    u, v, scale, i, squared) {
  u = (x - 319.5) / 400; v = (y - 179.5) / 400; scale = 1
  for (i = 0; i < 30; i++) {
    squared = (u * u + v * v) / (scale * scale)
    scale = 1 - 0.25 * squared + 0.05 * squared * squared
  }
  return shade(400 * u / scale + 319.5, 400 * v / scale + 179.5, channel)
}

function on_sensor(x, y,    own, channel, light) {
  own = x % 2 + y % 2
  for (channel = 0; channel < 3; channel++)
    light += (channel == own ? 0.7 : 0.15) * (shade(x, y, channel) / 255) ^ 2.2
  return int(16.5 + 239 * light * (own == 2 ? 0.45 : own == 0 ? 0.7 : 1))
}

function squared_distance(x, y, from_x, from_y) { return (x - from_x) ^ 2 + (y - from_y) ^ 2 }

function heat(x, y) {
  if ((x * 7919 + y * 104729) % 4001 == 0) return 65535
  return 29000 + int(y / 8) * 4 + int(60 / (1 + squared_distance(x, y, 220, 190) / 5000)) * 12 \
    + int(40 / (1 + squared_distance(x, y, 480, 120) / 1200)) * 12
}

function depth(x, y,    from_centre) {
  from_centre = squared_distance(x, y, 260, 180)
  if ((x * 7919 + y * 104729) % 61 == 0) return 0
  if (from_centre < 10000) return 2100 - 2 * int(sqrt(10000 - from_centre))
  return squared_distance(x, y, 225, 180) < 10000 ? 0 : 2100 + int(x / 2)
}

function on_web(x, y,    is_flaw) {
  is_flaw = camera == "web" && (squared_distance(x, y, 470, 250) < 150 || \
    (y > 60 && y < 240 && (x - 150 - y / 6) ^ 2 < 4))
  return int((is_flaw ? 0.6 : 1) * (220 - (x - 320) ^ 2 / 900) * (int(x / 5) % 7 == 3 ? 0.8 : 1))
}

function in_colour(x, y, channel) {
  if (camera == "lens") return through_lens(x, y, channel)
  return camera == "visitor" && squared_distance(x, y, 420, 190) < 3600 ? 255 : shade(x, y, channel)
}

function in_gray(x, y) {
  if (camera == "raw") return on_sensor(x, y)
  if (camera == "shade") return int(shade(x, y, 1) * (0.04 + (x / 640) ^ 3))
  if (camera == "depth") return depth(x, y)
  return camera == "thermal" ? heat(x, y) : on_web(x, y)
}

BEGIN {
  is_colour = camera ~ /^(ideal|visitor|lens)$/
  height = camera == "web-flat" ? 1 : 360
  print (is_colour ? "P3" : "P2"), 640, height, (camera ~ /^(thermal|depth)$/ ? 65535 : 255)
  for (y = 0; y < height; y++)
    for (x = 0; x < 640; x++)
      if (is_colour)
        for (c = 0; c < 3; c++) print in_colour(x, y, c)
      else print in_gray(x, y)
}
