// The dialog that a cell opens: its counts, findings and worst element.

const COUNT_NAMES = ['passed', 'failed', 'expected', 'unsupported', 'skipped'];

/**
 * A column for each, so that the bits of `got` lie under those of `expected`.
 * @param {Example[]} examples
 */
function exampleTable(examples) {
  /** @type {('a'|'b'|'c'|'expected'|'got')[]} */
  const fields = ['a', 'b', 'c', 'expected', 'got'];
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
    ['Outcome', finding.outcome === 'tolerated' ? OUTCOMES.tolerated.meaning : ''],
    ['Known, but grown', finding.grown],
    ['Diagnosis', finding.diagnosis.join('; ')],
    ['Seen in', `${counted(finding.cases, 'case')}, ${counted(finding.elements, 'element')}`],
    ['Smallest case', finding.detail],
    ['Other keys', finding.joined.join(', ')],
    ['Note', finding.note],
    ['Saved in', finding.files],
  ];
  return element(
      'article.finding',
      element('h3', verdictBadge(finding.outcome), severityTag(finding.severity), finding.key),
      factList(facts.filter(([, value]) => value !== '')),
      finding.examples.length > 0 && exampleTable(finding.examples),
      finding.replay !== '' && [element('h4', 'Replay'), commandBox(finding.replay)]);
}

/** @param {Sweep} sweep @param {Cell} cell @return {Facts} */
function cellFacts(sweep, cell) {
  const shortfalls = sweep.shortfalls.filter(([name]) => name === cell.cell);
  /** @type {Facts} */
  const facts = [
    ['Outcome', OUTCOMES[cell.outcome].meaning],
    ['Cases', cell.counts.flatMap((n, i) => n ? [`${n} ${COUNT_NAMES[i]}`] : []).join(', ')],
    ['Not fully checked', shortfalls.map(([, how]) => how).join('; ')],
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
      'div.dialog-body', cell && factList(cellFacts(sweep, cell)),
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
 * The value, with its bits under it if it is a float.
 * @param {string} text Such as '1 (0x3f800000)'.
 */
function valueEntry(text = '') {
  const [value, ...bits] = text.split(' ');
  return [element('code', value), bits.length > 0 && element('small', bits.join(' '))];
}

/**
 * Each finding in a line, with the first wrong element of its smallest case.
 * @param {Sweep} sweep
 */
function findingList(sweep) {
  const rows = sweep.findings.map(finding => {
    const open = button('button.link', [finding.cell], () => openCell(sweep, finding.cell));
    const [first] = finding.examples;
    const inputs =
        first ? [first.a, first.b, first.c].filter(Boolean).map(text => text.split(' ')[0]) : [];
    const grown = finding.grown !== '' && element('small', `Known, but grown: ${finding.grown}`);
    return [
      [verdictSign(finding.outcome), open], severityTag(finding.severity), [finding.label, grown],
      figure(finding.cases), element('code', inputs.join(', ')), valueEntry(first?.got),
      valueEntry(first?.expected), finding.diagnosis.join('; ')
    ];
  });
  const headings =
      ['Cell', 'Severity', 'Finding', 'Cases', 'Inputs', 'Got', 'Expected', 'Diagnosis'];
  return element('div.findings', table(headings, rows, [3]));
}
