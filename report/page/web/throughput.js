// Throughput against size. All the benchmarks in one chart or table have one measure.

/** @typedef {{name: string, bench: Bench, rows: Row[]}} Track One back end's benchmarks. */

/** The workloads that differ only in size, and so can be joined by a line. */
const SIZE_WORKLOADS = ['tiny', 'l1', 'l2', 'dram'];

/**
 * @param {Bench} bench
 * @param {string} prefix Of each name.
 * @return {Track[]}
 */
function tracksOf(bench, prefix = '') {
  return distinct(bench.rows.map(row => row.backend)).map(backend => {
    const role = backend === 'copy' ? ' limit' : bench.peers.includes(backend) ? ' (peer)' : '';
    const rows = bench.rows.filter(row => row.backend === backend);
    return {name: prefix + backend + role, bench, rows};
  });
}

/** @param {Track[]} tracks @param {string} cell */
function throughputChart(tracks, cell) {
  const {bench} = tracks[0];
  const unit = UNITS[bench.measure].rate;
  const measured = tracks.map(({rows}) => rows.filter(row => row.cell === cell && row.least > 0));
  const joined = measured.flat().some(row => SIZE_WORKLOADS.includes(row.workload));
  const drawn = measured.map(
      rows =>
          rows.filter(row => row.bytes > 0 && SIZE_WORKLOADS.includes(row.workload) === joined));
  const sizes = drawn.flat().map(row => row.bytes);
  if (sizes.length === 0) return hint('Nothing was measured in this cell.');
  const datasets = tracks.flatMap(({name}, i) => {
    const points = drawn[i].sort((a, b) => a.bytes - b.bytes).map(row => {
      const tip = `${name}, ${row.workload}: ${figure(rateOf(row))} ${unit}`;
      return {x: row.bytes, y: rateOf(row), tip};
    });
    if (points.length === 0) return [];
    const alone = tracks.every(track => track.bench === bench);
    const line = alone && drawn[i][0].backend === 'copy' ? limitSeries(name, points) :
                                                           series(i, name, points);
    return [{...line, showLine: joined}];
  });
  return chart(`${cell}: throughput against size, ${measureText(bench)}`, datasets, {
    x: logAxis('Size of all tensors', sizeText, sizes, 4),
    y: axis(`${unit}, ${measureText(bench)}`, figure, {min: 0}),
  });
}

/** @param {Row|undefined} row */
function rateEntry(row) {
  if (!row) return '';
  const remark = row.remark !== '' && element('small', row.remark);
  return element('span', row.least > 0 && figure(rateOf(row)), remark, {title: row.kernel});
}

/**
 * A column for each track.
 * @param {Track[]} tracks
 * @param {string} heading
 * @param {(row: Row) => boolean} wanted
 * @param {(row: Row) => string} nameOf The line that a row belongs in.
 */
function rateTable(tracks, heading, wanted, nameOf) {
  const {bench} = tracks[0];
  const columns =
      tracks.map(({rows}) => new Map(rows.filter(wanted).map(row => [nameOf(row), row])));
  const place = (/** @type {Row} */ row) => [...SIZE_WORKLOADS, row.workload].indexOf(row.workload);
  const all = columns.flatMap(column => [...column.values()]);
  const names = distinct(all.sort((a, b) => place(a) - place(b)).map(nameOf));
  const rows = names.map(name => [name, ...columns.map(column => rateEntry(column.get(name)))]);
  return element(
      'figure', element('figcaption', `In ${UNITS[bench.measure].rate}, ${measureText(bench)}`),
      table([heading, ...tracks.map(({name}) => name)], rows, tracks.map((_, i) => i + 1)));
}

/**
 * A chart and a table for one cell, at first the one with most sizes.
 * @param {Track[]} tracks
 */
function throughputView(tracks) {
  const rows = tracks.flatMap(track => track.rows);
  if (rows.length === 0) return hint('There are no benchmarks.');
  const cells = orderedCells(rows.map(row => row.cell));
  const sizes = new Map(cells.map(cell => [cell, new Set()]));
  for (const row of rows) sizes.get(row.cell)?.add(row.workload);
  const countOf = (/** @type {string} */ cell) => sizes.get(cell)?.size ?? 0;
  const richest = cells.reduce((best, cell) => countOf(cell) > countOf(best) ? cell : best);
  /** @param {Row} row */
  const nameOf = row => `${row.workload}, ${sizeText(row.bytes)}`;
  /** @param {string} cell */
  const view = cell => [element(
      'div.pair', throughputChart(tracks, cell),
      rateTable(tracks, 'Workload', row => row.cell === cell, nameOf))];
  return chooser('Cell', cells, view, richest);
}
