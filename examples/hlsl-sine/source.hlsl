// A sine wave with its lower half cut off.
float wave(float angle) {
  return saturate(sin(angle));
}
