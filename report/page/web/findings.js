// The dialog that a cell opens: its counts, findings and worst element.

const COUNT_NAMES = ['passed', 'failed', 'expected', 'unsupported', 'skipped'];

/**
 * A column for each, so that the bits of `got` lie under those of `expected`.
 * @param {Example[]} examples
 */
function exampleTable(examples) {
  /** @type {('a'|'b'|'expected'|'got')[]} */
  const fields = ['a', 'b', 'expected', 'got'];
  const rows =
      fields.filter(field => examples.some(example => example[field] !== ''))
          .map(field => [field, ...examples.map(example => element('code', example[field]))]);
  const errors = ['error', ...examples.map(({error}) => errorText(error))];
  return table(['Element', ...examples.map(({index}) => `[${index}]`)], [...rows, errors]);
}

/** @param {string} command */
function commandBox(command) {
  const code = element('code', command);
  // If the browser refuses the clipboard, the command is at least selected.
  const copy = button('button.plain', ['Copy'], () => {
    getSelection()?.selectAllChildren(code);
    navigator.clipboard?.writeText(command).then(
        () => copy.textContent = 'Copied', () => copy.textContent = 'Selected');
  });
  return element('div.command', code, copy);
}

/** @param {Finding} finding */
function findingCard(finding) {
  /** @type {Facts} */
  const facts = [
    ['Diagnosis', finding.diagnosis.join('; ')],
    ['Seen in', `${counted(finding.cases, 'case')}, ${counted(finding.elements, 'element')}`],
    ['Smallest case', finding.detail],
    ['Note', finding.note],
    ['Saved in', finding.files],
  ];
  return element(
      'article.finding',
      element('h3', verdictBadge(finding.expected ? 'expected' : 'failed'), finding.key),
      factList(facts.filter(([, value]) => value !== '')),
      finding.examples.length > 0 && exampleTable(finding.examples),
      finding.replay !== '' && [element('h4', 'Replay'), commandBox(finding.replay)]);
}

/** @param {Cell} cell @return {Facts} */
function cellFacts(cell) {
  /** @type {Facts} */
  const facts = [
    ['Outcome', OUTCOMES[cell.outcome].meaning],
    ['Cases', cell.counts.flatMap((n, i) => n ? [`${n} ${COUNT_NAMES[i]}`] : []).join(', ')],
    ['Kernels', cell.kernels.join(', ')],
    ['Declined', cell.declined ?? ''],
    ['Findings gone', cell.gone?.join(', ') ?? ''],
  ];
  return facts.filter(([, value]) => value !== '');
}

/**
 * @param {Sweep} sweep
 * @param {string} name The cell's.
 */
function openCell(sweep, name) {
  const cell = sweep.cells.find(candidate => candidate.cell === name);
  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector('dialog'));
  const title = element('h2', name, element('small', `${sweep.name} on ${sweep.device}`));
  title.id = 'dialog-title';
  const body = element(
      'div.dialog-body', cell && factList(cellFacts(cell)),
      sweep.findings.filter(finding => finding.cell === name).map(findingCard),
      cell?.worst &&
          element(
              'article.finding', element('h3', 'The worst element'),
              hint(`In case ${cell.worstCase}`), exampleTable([cell.worst])));
  const close = button('button.plain', ['Close'], () => dialog.close());
  dialog.replaceChildren(element('div.dialog-head', title, close), body);
  dialog.onclick = event => event.target === dialog && dialog.close();
  dialog.showModal();
}

/**
 * Each finding in a line, with new ones first.
 * @param {Sweep} sweep
 */
function findingList(sweep) {
  const sorted = [...sweep.findings].sort((a, b) => Number(a.expected) - Number(b.expected));
  const rows = sorted.map(finding => {
    const open = button('button.link', [finding.cell], () => openCell(sweep, finding.cell));
    const sign = verdictSign(finding.expected ? 'expected' : 'failed');
    return [[sign, open], finding.label, figure(finding.cases), finding.diagnosis.join('; ')];
  });
  return table(['Cell', 'Finding', 'Cases', 'Diagnosis'], rows, [2]);
}
