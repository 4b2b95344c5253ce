// The view of several devices side by side.

/** How many devices are chosen at first. */
const FIRST_COMPARED = 3;

/** @param {Device[]} devices */
function deviceTable(devices) {
  const facts = devices.map(device => new Map(device.facts));
  const names = distinct(facts.flatMap(each => [...each.keys()]));
  return table(['Device', ...devices.map(device => device.name)], [
    ['Verdict', ...devices.map(device => verdictBadge(device.verdict))],
    ...names.map(name => [name, ...facts.map(each => each.get(name))]),
  ]);
}

/**
 * @param {Bench[]} benches Of one measure.
 * @return {Child[]}
 */
function comparedSpeeds(benches) {
  /** @param {Bench} bench */
  const prefixOf = ({device, name, measure}) =>
      name === measure ? `${device}: ` : `${device}, ${name}: `;
  const all = benches.flatMap(bench => tracksOf(bench, prefixOf(bench)));
  const own = all.filter(({bench, rows}) => ![...bench.peers, 'copy'].includes(rows[0].backend));
  /** @param {Track[]} tracks */
  const view = tracks => {
    const workloads = distinct(tracks.flatMap(({rows}) => rows.map(row => row.workload)));
    /** @param {string} name */
    const cellsOf =
        name => [rateTable(tracks, 'Cell', row => row.workload === name, row => row.cell)];
    return [throughputView(tracks), tracks.length > 0 && chooser('Workload', workloads, cellsOf)];
  };
  const choices = [...(own.length > 0 ? ['built in'] : []), 'all, with peers and copies'];
  return [
    hint(UNITS[benches[0].measure].meaning),
    ...benches.flatMap(({device, warnings}) => warnings.map(text => warning(`${device}: ${text}`))),
    chooser('Back ends', choices, choice => view(choice === 'built in' ? own : all)),
  ];
}

/**
 * Each measure has its own tab, and so do timings under emulation.
 * @param {Bench[]} benches
 */
function comparedSpeedSection(benches) {
  const groups = distinct(benches.map(measureText))
                     .map(kind => benches.filter(bench => measureText(bench) === kind));
  /** @param {Bench[]} group */
  const caption = ([first]) => [measureTag({...first, name: measureText(first)})];
  return groups.length > 0 && section('Speed', tabs(groups, caption, comparedSpeeds));
}

/** @param {Device[]} devices @return {Child[]} */
function comparison(devices) {
  if (devices.length === 0) return [hint('Choose some devices.')];
  const sweeps = devices.flatMap(device => detailOf(device).sweeps);
  return [
    section('Devices', deviceTable(devices)),
    sweeps.length > 0 && section('Conformance', sideBySideCells(sweeps)),
    accuracySection(sweeps, sweep => `${sweep.device}: ${sweep.name}`),
    comparedSpeedSection(devices.flatMap(device => detailOf(device).benches)),
  ];
}

/**
 * @param {string} listed Indices with commas between, or nothing.
 * @return {Child[]}
 */
function compareView(listed) {
  const shown = element('div');
  const boxes = report.devices.map((_, i) => {
    const box = /** @type {HTMLInputElement} */ (element('input', {type: 'checkbox'}));
    box.checked = listed ? listed.split(',').includes(String(i)) : i < FIRST_COMPARED;
    return box;
  });
  const show = () => {
    const chosen = boxes.flatMap((box, i) => box.checked ? [i] : []);
    history.replaceState(null, '', `#compare=${chosen}`);
    shown.replaceChildren(element('div', comparison(chosen.map(i => report.devices[i]))));
  };
  const labels = report.devices.map(
      (device, i) => element('label', boxes[i], verdictSign(device.verdict), device.name));
  const picker = element('div.picker', labels, {role: 'group', 'aria-label': 'Devices'});
  picker.addEventListener('change', show);
  show();
  return [element('h1', 'Compare devices'), picker, shown];
}
