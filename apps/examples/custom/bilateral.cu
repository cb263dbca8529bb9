// Smooths noise and keeps edges: a neighbour counts for less the more it differs. `range` is the
// difference, as a share of white, at which its weight has fallen to 0.6.
//
//   rowflow run "custom(bilateral.cu, range=0.05)" noisy.png -o smooth.png

float filter(Window<3> in, float range = 0.1, float spread = 2) {
  const float per_level = 1 / (range * in.white);
  const float per_pixel = 1 / (spread * spread);
  float sum = 0;
  float weights = 0;
  for (int dy = -in.radius; dy <= in.radius; ++dy) {
    for (int dx = -in.radius; dx <= in.radius; ++dx) {
      const float difference = (in(dx, dy) - in()) * per_level;
      const float weight =
          __expf(-0.5F * (difference * difference + (dx * dx + dy * dy) * per_pixel));
      sum += weight * in(dx, dy);
      weights += weight;
    }
  }
  return sum / weights;
}
