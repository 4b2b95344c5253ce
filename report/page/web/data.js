// The data that page_data.cpp puts in the page. A device's detail is parsed when first shown.

/**
 * @typedef {'failed'|'skipped'|'tolerated'|'expected'|'unsupported'|'partial'|'passed'} Outcome
 * @typedef {'failed'|'incomplete'|'unchecked'|'tolerated'|'expected'|'passed'} Verdict
 * @typedef {'unsafe'|'wrong'|'edge'|'rounding'} Severity
 * @typedef {'timed'|'counted'|'modelled'} Measure
 * @typedef {[string, string][]} Facts
 * @typedef {number|null} Distance An error; null is infinite.
 * @typedef {[number, Distance][]} Binades By exponent.
 *
 * @typedef {{index: number, a: string, b: string, c: string, expected: string, got: string,
 *   error: Distance}} Example
 * @typedef {{cell: string, outcome: Outcome, counts: number[], kernels: string[],
 *   declined?: string, gone?: string[], worst?: Example, worstCase?: string,
 *   positive?: Binades, negative?: Binades}} Cell
 * @typedef {{key: string, cell: string, label: string, cases: number, elements: number,
 *   diagnosis: string[], detail: string, examples: Example[], replay: string, files: string,
 *   severity: Severity, outcome: 'failed'|'tolerated'|'expected', joined: string[], grown: string,
 *   note: string}} Finding
 * @typedef {{name: string, verdict: Verdict, complete: boolean, tally: string, severities: string,
 *   scope: string}} SweepSummary
 * @typedef {SweepSummary & {device: string, facts: Facts, cells: Cell[], unoffered: string,
 *   shortfalls: Facts, findings: Finding[]}} Sweep The findings come worst first.
 *
 * @typedef {{backend: string, cell: string, workload: string, kernel: string, remark: string,
 *   elements: number, bytes: number, least: number, median: number, peer?: string,
 *   peerRemark: string, ratio: number, low: number, high: number}} Row
 *   A benchmark. `least` is 0 if it was not measured, and the last four need a `peer`.
 * @typedef {{backend: string, workload: string, count: number, slower: number, mean: number,
 *   lowest: number, lowestCell: string, highest: number}} Standing
 * @typedef {{backend: string, count: number, rate: number, ratio: number}} Speed
 *   `ratio` is over the fastest other back end, and 0 if there was none.
 * @typedef {{name: string, measure: Measure, emulated: boolean, wrong: number,
 *   warnings: string[], peers: string[], speeds: Speed[], overall: Standing[]}} BenchSummary
 * @typedef {BenchSummary & {device: string, facts: Facts, standings: Standing[],
 *   rows: Row[]}} Bench
 *
 * @typedef {{name: string, hardware: string, verdict: Verdict, notes: string[], facts: Facts,
 *   sweeps: SweepSummary[], benches: BenchSummary[]}} Device
 * @typedef {{sweeps: Sweep[], benches: Bench[]}} Detail
 */

/** @param {string} id */
function readData(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? '');
}

/** @type {{version: string, cells: string[], devices: Device[]}} */
const report = readData('index');

/** @param {any[]} packed @return {Row} */
function unpackRow(packed) {
  const [backend, cell, workload, kernel, remark, elements, bytes, least, median] = packed;
  const [peer, peerRemark, ratio, low, high] = packed.slice(9);
  const measured = {backend, cell, workload, kernel, remark, elements, bytes, least, median};
  return {...measured, peer, peerRemark, ratio, low, high};
}

/** @type {Map<Device, Detail>} */
const parsedDetails = new Map();

/** @param {Device} device @return {Detail} */
function detailOf(device) {
  const known = parsedDetails.get(device);
  if (known) return known;
  const {sweeps, benches} = readData(`device-${report.devices.indexOf(device)}`);
  const detail = {
    sweeps: device.sweeps.map((summary, i) => ({...summary, ...sweeps[i], device: device.name})),
    benches: device.benches.map((summary, i) => {
      const {packed, ...rest} = benches[i];
      return {...summary, ...rest, device: device.name, rows: packed.map(unpackRow)};
    }),
  };
  parsedDetails.set(device, detail);
  return detail;
}

/**
 * @template T
 * @param {T[]} items
 * @return {T[]} In the order of first appearance.
 */
function distinct(items) {
  return [...new Set(items)];
}

/**
 * @param {string[]} cells
 * @return {string[]} In ewcheck's order, then those it does not know.
 */
function orderedCells(cells) {
  const present = new Set(cells);
  return distinct([...report.cells.filter(cell => present.has(cell)), ...cells]);
}
