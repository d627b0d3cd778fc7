export function time(work) {
  const started = performance.now();
  work();
  return performance.now() - started;
}

export function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[Math.floor(numbers.length / 2)];
}

/**
 * Prints the median time of each entry, and its ratio to `node -e 0`, and returns the medians. An entry is a function
 * that does the work once and gives its time. They take turns, so that a busy spell slows them all alike.
 */
export function compare(lab, title, rounds, entries) {
  const samples = new Map(Object.keys(entries).map((name) => [name, []]));
  const bare = [];
  for (let round = 0; round < rounds; round++) {
    for (let each = 0; each < 3; each++) bare.push(time(() => lab.run(['node', '-e', '0'])));
    for (const [name, times] of samples) times.push(entries[name]());
  }
  console.log(`\n${title} (median of ${rounds}; node -e 0 takes ${median(bare).toFixed(0)} ms)`);
  const medians = Object.fromEntries([...samples].map(([name, times]) => [name, median(times)]));
  for (const [name, ms] of Object.entries(medians)) {
    console.log(`  ${name.padEnd(12)} ${ms.toFixed(0).padStart(7)} ms ${(ms / median(bare)).toFixed(1).padStart(7)}×`);
  }
  return medians;
}
