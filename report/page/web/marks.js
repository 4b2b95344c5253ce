// How outcomes, verdicts and measures look. Each has a sign or a word as well as a colour.

/** @type {Record<Outcome, {sign: string, meaning: string}>} */
const OUTCOMES = {
  passed: {sign: '✓', meaning: 'passed'},
  partial: {sign: '✓*', meaning: 'passed, but some cases unsupported'},
  failed: {sign: 'FAIL', meaning: 'failed'},
  expected: {sign: 'known', meaning: 'known findings only'},
  skipped: {sign: 'skip', meaning: 'skipped, wholly or in part'},
  unsupported: {sign: 'n/a', meaning: 'unsupported'},
};

/** @type {Record<Verdict, {sign: string, word: string}>} Worst first. */
const VERDICTS = {
  failed: {sign: '✕', word: 'Failed'},
  incomplete: {sign: '?', word: 'Incomplete'},
  unchecked: {sign: '–', word: 'Not checked'},
  expected: {sign: '!', word: 'Known findings'},
  passed: {sign: '✓', word: 'Passed'},
};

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
