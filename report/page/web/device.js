// The view of one device.

/** @param {Sweep} sweep @return {Child[]} */
function sweepView(sweep) {
  const findings = sweep.findings.length;
  return [
    element('p.lead', verdictBadge(sweep.verdict), `Cells: ${sweep.tally}`, hint(sweep.scope)),
    !sweep.complete &&
        warning('This run was interrupted, so it is incomplete. Cases not reached are skipped.'),
    sweep.cells.length > 0 && matrix(sweep),
    sweep.unoffered !== '' && element('p.unoffered', sweep.unoffered),
    outcomeLegend(),
    hint(
        'A number is the worst error: in ULP for floats, and otherwise in steps. Choose a cell ' +
        'for its findings; the arrow keys move between cells. A blank was not offered, or was ' +
        'not part of the run.'),
    findings > 0 && element('h3', counted(findings, 'finding'), element('small', sweep.severities)),
    findings > 0 && findingList(sweep),
    sweep.shortfalls.length > 0 && table(['Cell', 'Not fully checked'], sweep.shortfalls),
    disclosure('How this was run', () => factList(sweep.facts)),
  ];
}

/** @param {Bench} bench @return {Child[]} */
function benchView(bench) {
  const wrong = bench.rows.filter(row => row.remark.startsWith('failed'));
  const causes = wrong.map(row => [`${row.backend}/${row.cell}/${row.workload}`, row.remark]);
  return [
    hint(UNITS[bench.measure].meaning),
    ...bench.warnings.map(warning),
    wrong.length > 0 && table(['Benchmark', 'Cause'], causes),
    element('h3', 'Throughput against size'),
    throughputView(tracksOf(bench)),
    element('h3', 'Over the fastest peer'),
    ...ratioView(bench),
    disclosure('How this was measured', () => factList(bench.facts)),
  ];
}

/** @param {Device} device @param {URLSearchParams} route @return {Child[]} */
function deviceView(device, route) {
  const {sweeps, benches} = detailOf(device);
  const worst = sweeps.findIndex(sweep => sweep.verdict === device.verdict);
  /** @param {Sweep} sweep */
  const caption = sweep => [verdictSign(sweep.verdict), sweep.name];
  const speed = benches.length > 0 &&
      section('Speed', tabs(benches, b => [measureTag(b)], benchView, Number(route.get('bench'))));
  if (speed && route.has('bench')) speed.classList.add('target');
  return [
    element('h1', device.name, verdictBadge(device.verdict)),
    ...device.notes.map(warning),
    element('section.about', factList(device.facts)),
    sweeps.length > 0 &&
        section(
            'Conformance', tabs(sweeps, caption, sweepView, Number(route.get('sweep') ?? worst))),
    accuracySection(sweeps, sweep => sweep.name),
    speed,
  ];
}
