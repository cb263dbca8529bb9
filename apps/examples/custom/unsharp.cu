// Sharpens by adding back what a blur would take away.
//
//   rowflow run "custom(unsharp.cu, strength=2)" photo.png -o sharp.png

float filter(Window<1> in, float strength = 1) {
  float sum = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      sum += in(dx, dy);
    }
  }
  return in() + strength * (in() - sum * (1.0F / 9));
}
