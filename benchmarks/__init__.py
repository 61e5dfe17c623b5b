"""Speed, memory and size, as ratios from one run: `python -m benchmarks`."""
