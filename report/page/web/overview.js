// The first view: every device in a line, worst first.

/**
 * @param {number} device
 * @param {Child[]} children
 * @param {string} more Further parameters.
 */
function deviceLink(device, children, more = '') {
  return element('a', children, {href: `#device=${device}${more}`});
}

/** @param {Verdict} verdict */
function devicesWith(verdict) {
  return report.devices.filter(device => device.verdict === verdict).length;
}

function verdictTiles() {
  const verdicts = /** @type {Verdict[]} */ (Object.keys(VERDICTS));
  return element('div.tiles', verdicts.map(verdict => {
    const count = devicesWith(verdict);
    const {sign, word} = VERDICTS[verdict];
    return count > 0 && element(`div.tile.${verdict}`, element('strong', count), `${sign} ${word}`);
  }));
}

/** @param {SweepSummary} sweep @param {number} device @param {number} index */
function sweepLine(sweep, device, index) {
  return element(
      'li', deviceLink(device, [verdictSign(sweep.verdict), sweep.name], `&sweep=${index}`),
      element(
          'span', sweep.tally,
          sweep.severities !== '' && element('strong', `Findings: ${sweep.severities}`),
          element('small', sweep.scope)));
}

/** @param {BenchSummary} bench @param {Speed} speed */
function peerSpeed(bench, {backend, count, rate, ratio}) {
  const compared = ratio > 0 ? `, ${ratioText(ratio)} the fastest other back end` : '';
  return element(
      'span.peer', `${backend} `, element('strong', `${figure(rate)} ${UNITS[bench.measure].rate}`),
      element('small', ` in ${counted(count, 'benchmark')}${compared}`));
}

/** @param {BenchSummary} bench @param {number} device @param {number} index */
function benchLine(bench, device, index) {
  const own = bench.overall.filter(({backend}) => !bench.peers.includes(backend));
  const ratios = own.map(({backend, mean, count}) => {
    const over = element('small', ` the fastest peer, in ${counted(count, 'benchmark')}`);
    return element('span', `${backend} `, element('strong', ratioText(mean)), over);
  });
  const means = [...ratios, ...bench.speeds.map(speed => peerSpeed(bench, speed))];
  return element(
      'li', deviceLink(device, [measureTag(bench)], `&bench=${index}`),
      means.length > 0 ? means : element('small', 'no peer'),
      bench.wrong > 0 && element('span', verdictSign('failed'), `${bench.wrong} wrong`),
      bench.warnings.length > 0 &&
          element('small.caution', counted(bench.warnings.length, 'warning')));
}

/** @param {Device} device @param {number} index */
function deviceCard(device, index) {
  const sweeps = device.sweeps.map((sweep, i) => sweepLine(sweep, index, i));
  const benches = device.benches.map((bench, i) => benchLine(bench, index, i));
  return element(
      `article.device.is-${device.verdict}`,
      element(
          'div', element('h2', deviceLink(index, [device.name]), verdictBadge(device.verdict)),
          element('small', device.hardware),
          device.notes.map(note => element('small.caution', note))),
      sweeps.length > 0 ? element('ul.sweeps', sweeps) : element('small', 'Not swept'),
      benches.length > 0 ? element('ul.benches', benches) : element('small', 'No benchmarks'));
}

/** How many devices share the worst verdict. */
function headline() {
  const {verdict} = report.devices[0];
  const {word} = VERDICTS[verdict];
  const outcome = word.endsWith('findings') ? `with ${word}` : word;
  const all = counted(report.devices.length, 'device');
  return `${devicesWith(verdict)} of ${all} ${outcome.toLowerCase()}`;
}

/** @return {Child[]} */
function overviewView() {
  const columns = ['Device', 'Cells of each back end', 'Speed'];
  return [
    element('div.summary', element('h1', headline()), verdictTiles()),
    element('div.columns', columns.map(name => element('span', name)), {'aria-hidden': true}),
    ...report.devices.map(deviceCard),
    hint(
        'A cell is one op on one type. A speed is a geometric mean.  ' +
        `Written by ewcheck ${report.version}.`),
  ];
}
