"""Interleaved measurements, and their medians and spread as Markdown."""

import random
import statistics


def interleave(rounds, measures):
    """Takes each measure once a round, in a seeded random order, after one round of warm-up."""
    order = list(measures)
    samples = {name: [] for name in order}
    shuffler = random.Random(1)
    for _ in range(rounds + 1):
        shuffler.shuffle(order)
        for name in order:
            samples[name].append(measures[name]())
    return {name: values[1:] for name, values in samples.items()}


def summary(values, scale=1):
    """The median, and half the distance between the quartiles."""
    low, middle, high = (value * scale for value in statistics.quantiles(values, n=4, method="inclusive"))
    digits = 0 if abs(middle) >= 200 else 1 if abs(middle) >= 10 else 2
    return f"{middle:.{digits}f} ± {(high - low) / 2:.{digits}f}"


def compared(values, baseline, scale=1):
    """Adds the median difference within a round, which cancels the machine's drift."""
    if values is baseline:
        return summary(values, scale)
    added = statistics.median(value - base for value, base in zip(values, baseline))
    return f"{summary(values, scale)} ({added / statistics.median(baseline):+.1%})"


def print_table(header, rows):
    print()
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |", flush=True)
