// Speed over the fastest peer: a summary, and every cell of one back end and workload.

/** @param {Standing} standing */
function standingName({backend, workload}) {
  return `${backend}, ${workload}`;
}

/** @param {Bench} bench */
function standingTable(bench) {
  const rows = bench.standings.map(standing => {
    const name = standingName(standing) + (bench.peers.includes(standing.backend) ? ' (peer)' : '');
    const {mean, slower, count, highest, lowest, lowestCell} = standing;
    const extremes = [ratioText(highest), ratioText(lowest), lowestCell];
    return [name, element('strong', ratioText(mean)), `${slower} of ${count}`, ...extremes];
  });
  const mean = `Geometric mean, ${measureText(bench)}`;
  const headings = ['Back end', mean, 'Slower cells', 'Highest', 'Lowest', 'Lowest in'];
  return table(headings, rows, [1, 2, 3, 4]);
}

/**
 * A count has none, nor has a single timing.
 * @param {Row} row
 */
function spreadText(row) {
  return row.low < row.high ? `${row.low.toFixed(2)} to ${row.high.toFixed(2)}` : 'n/a';
}

/**
 * @param {Bench} bench
 * @param {Row[]} rows Slowest first.
 * @param {string} name
 */
function ratioChart(bench, rows, name) {
  const tipOf = (/** @type {Row} */ row) =>
      `${row.cell}: ${ratioText(row.ratio)} ${row.peer}, spread ${spreadText(row)}`;
  const points = rows.map((row, i) => ({x: i + 1, y: row.ratio, tip: tipOf(row)}));
  const dots = {showLine: false, pointRadius: rows.length > 60 ? 2.5 : 4.5};
  const even = [0, rows.length + 1].map(x => ({x, y: 1, tip: 'as fast as the peer'}));
  /** @type {object[]} */
  const datasets = [
    {...series(0, 'faster', points.filter(({y}) => y >= 1)), ...dots},
    {...series(1, 'slower', points.filter(({y}) => y < 1)), ...dots},
    {...limitSeries('the fastest peer', even), borderWidth: 2, pointRadius: 0},
  ];
  if (bench.measure === 'timed') {
    // One line, broken after each cell's bar.
    const bars = rows.flatMap((row, i) => [row.low, row.high, NaN].map(y => ({...points[i], y})));
    const look = {borderWidth: 1.5, borderDash: [], pointRadius: 0, rotation: 90};
    datasets.push({...limitSeries('spread', bars), ...look});
  }
  const values = [1, ...rows.flatMap(row => [row.low, row.high]).filter(value => value > 0)];
  const rank = (/** @type {number} */ x) => x - 1 in rows ? String(x) : '';
  return chart(`${name}: over the fastest peer, ${measureText(bench)}`, datasets, {
    x: axis('Cells, slowest first', rank, {min: 0, max: rows.length + 1}),
    y: logAxis(`Ratio, ${measureText(bench)}`, value => `${figure(value)}×`, values, 2),
  });
}

/** @param {Bench} bench @param {Row[]} rows */
function ratioTable(bench, rows) {
  const lines = rows.map(row => {
    const peer = [row.peer, row.peerRemark !== '' && element('small', row.peerRemark)];
    return [row.cell, ratioText(row.ratio), spreadText(row), figure(row.least), peer];
  });
  const headings = ['Cell', 'Ratio', 'Spread', UNITS[bench.measure].cost, 'Peer'];
  return element(
      'figure', element('figcaption', 'Each cell, slowest first'),
      table(headings, lines, [1, 2, 3]));
}

/** @param {Bench} bench @return {Child[]} */
function ratioView(bench) {
  if (bench.standings.length === 0) return [hint('No kernel was measured beside a peer.')];
  const names = bench.standings.map(standingName);
  /** @param {string} name */
  const view = name => {
    const {backend, workload} = bench.standings[names.indexOf(name)];
    const rows = bench.rows.filter(row => row.backend === backend && row.workload === workload)
                     .filter(row => row.peer !== undefined)
                     .sort((a, b) => a.ratio - b.ratio);
    return [element('div.pair', ratioChart(bench, rows, name), ratioTable(bench, rows))];
  };
  const spread = bench.measure === 'timed' ?
      'The spread puts either side’s median repetition in place of its fastest.' :
      'These figures repeat exactly, so they have no spread.';
  return [
    hint(`Above 1, the back end is faster. ${spread}`),
    standingTable(bench),
    chooser('Back end and workload', names, view),
  ];
}
