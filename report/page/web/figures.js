// Numbers as text, and the units of each measure.

/** @param {number} value */
function figure(value) {
  const digits =
      Math.abs(value) < 1000 ? {maximumSignificantDigits: 3} : {maximumFractionDigits: 0};
  return Math.abs(value) < 1e9 ? value.toLocaleString('en', digits) : value.toExponential(1);
}

/**
 * Short enough for a matrix.
 * @param {Distance} error
 */
function errorText(error) {
  if (error === null) return '∞';
  return error < 1000 ? String(Number(error.toPrecision(3))) :
                        error.toExponential(0).replace('+', '');
}

/** @param {number} ratio */
function ratioText(ratio) {
  return `${ratio.toFixed(2)}×`;
}

/** @param {number} bytes */
function sizeText(bytes) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${figure(bytes / 1024 ** power)} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * No two measures share a unit.
 * @type {Record<Measure, {cost: string, rate: string, meaning: string}>}
 */
const UNITS = {
  timed: {cost: 'ns', rate: 'GB/s', meaning: 'Wall time, in the fastest repetition.'},
  counted: {
    cost: 'instructions',
    rate: 'bytes per instruction',
    meaning: 'Arm instructions executed under QEMU. This is not a time.',
  },
  modelled: {
    cost: 'modelled cycles',
    rate: 'bytes per cycle',
    meaning: 'Cycles on a model of an Arm core, where every load hits. This is not a time.',
  },
};

/**
 * In the unit of `UNITS[measure].rate`.
 * @param {Row} row
 */
function rateOf(row) {
  return row.bytes / row.least;
}

/**
 * The measure, for a title or an axis.
 * @param {BenchSummary} bench
 */
function measureText(bench) {
  return bench.emulated ? 'timed under emulation' : bench.measure;
}
