// How outcomes, verdicts and measures look. Each has a sign or a word as well as a colour.

/** @type {Record<Outcome, {sign: string, meaning: string}>} */
const OUTCOMES = {
  passed: {sign: '✓', meaning: 'passed'},
  partial: {sign: '✓*', meaning: 'passed, but some cases unsupported'},
  failed: {sign: 'FAIL', meaning: 'failed'},
  tolerated: {sign: 'tol.', meaning: 'tolerated: below --fail-on, so it does not fail'},
  expected: {sign: 'known', meaning: 'known findings only'},
  skipped: {sign: 'skip', meaning: 'skipped, wholly or in part'},
  unsupported: {sign: 'n/a', meaning: 'unsupported'},
};

/** @type {Record<Verdict, {sign: string, word: string}>} Worst first. */
const VERDICTS = {
  failed: {sign: '✕', word: 'Failed'},
  incomplete: {sign: '?', word: 'Incomplete'},
  unchecked: {sign: '–', word: 'Not checked'},
  tolerated: {sign: '~', word: 'Tolerated findings'},
  expected: {sign: '!', word: 'Known findings'},
  passed: {sign: '✓', word: 'Passed'},
};

/** @type {Record<Severity, string>} */
const SEVERITIES = {
  unsafe: 'A crash, a hang, or damage to memory or to the state of the CPU',
  wrong: 'A gross error or a failure on ordinary inputs',
  edge: 'A gross error or a failure, but only on unusual inputs or scales',
  rounding: 'A step or a few ULP, the sign of a zero, or bits that depend on position',
};

/** @param {Severity} severity */
function severityTag(severity) {
  return element(`span.severity.${severity}`, severity, {title: SEVERITIES[severity]});
}

/** @param {Verdict} verdict */
function verdictBadge(verdict) {
  const {sign, word} = VERDICTS[verdict];
  return element(`span.badge.${verdict}`, element('span', sign, {'aria-hidden': true}), word);
}

/**
 * The sign alone, beside a name.
 * @param {Verdict} verdict
 */
function verdictSign(verdict) {
  const {sign, word} = VERDICTS[verdict];
  return element(`span.sign.${verdict}`, sign, {role: 'img', 'aria-label': word, title: word});
}

/** @param {BenchSummary} bench */
function measureTag(bench) {
  return element(`span.measure.${bench.emulated ? 'emulated' : bench.measure}`, bench.name);
}

function outcomeLegend() {
  const entries = Object.entries(OUTCOMES).map(
      ([outcome, {sign, meaning}]) =>
          element('li', element(`span.mark.${outcome}`, sign), meaning));
  return element('ul.legend', entries);
}
