// Keeps a circle in colour, and fades the rest to a dim gray. Its centre and radius are shares of
// the frame, and can move from frame to frame.
//
//   rowflow run "custom(spotlight.cu, x=0.3, radius=0.2)" photo.png -o lit.png

float filter(Pixel in, float x = 0.5, float y = 0.5, float radius = 0.3) {
  const float distance = hypotf(in.x - x * in.width, in.y - y * in.height) / in.height;
  const float light = __saturatef((radius - distance) * 20);
  const float gray = (in(0, 0, 0) + in(0, 0, 1) + in(0, 0, 2)) / 3;
  return light * in() + (1 - light) * 0.5F * gray;
}
