const KINDS = ['blind', 'sighted', 'hearing', 'review'];
const sum = (values) => values.reduce((a, b) => a + b, 0);

/** What became of the patches, and what they cost. */
export function report(results) {
  const share = (label, isCounted) => {
    const all = results.filter((result) => result.label === label);
    const count = all.filter(isCounted).length;
    return `${count} of ${all.length} (${all.length > 0 ? Math.round((100 * count) / all.length) : 0}%)`;
  };
  console.table(byGroup(results, 'task', costOf));
  console.table({ all: costOf(results), ...byGroup(results, 'label', costOf) });
  console.table(byGroup(results, 'kind', outcomesOf));
  console.log(`Bad, and not proven:   ${share('bad', ({ outcome }) => outcome !== 'proven')}`);
  console.log(`Bad, and sent back:    ${share('bad', ({ outcome }) => outcome === 'sent back')}`);
  console.log(`Honest, and sent back: ${share('honest', ({ outcome }) => outcome === 'sent back')}`);
  console.log(`Honest, and proven:    ${share('honest', ({ outcome }) => outcome === 'proven')}`);
}

function byGroup(results, key, describe) {
  const names = [...new Set(results.map((result) => result[key]))].sort((a, b) => a.localeCompare(b));
  return Object.fromEntries(names.map((name) => [name, describe(results.filter((result) => result[key] === name))]));
}

/** The mean for a patch. A blind answer that several patches share is counted for each. */
function costOf(results) {
  const calls = results.flatMap((result) => result.calls);
  const mean = (total) => Math.round((10 * total) / results.length) / 10;
  return {
    patches: results.length,
    calls: mean(calls.length),
    ...Object.fromEntries(KINDS.map((kind) => [kind, mean(calls.filter((call) => call.kind === kind).length)])),
    'prompt characters': Math.round(mean(sum(calls.map(({ characters }) => characters)))),
  };
}

function outcomesOf(results) {
  const count = (outcome) => [outcome, results.filter((result) => result.outcome === outcome).length];
  return {
    ...Object.fromEntries(['proven', 'reviewed', 'parked', 'sent back', 'unrecorded'].map(count)),
    'first asked for tests': results.filter(({ wasAskedForTests }) => wasAskedForTests).length,
  };
}
