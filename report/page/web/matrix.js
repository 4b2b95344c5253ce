// Grids of cells: one back end's by op and type, and several back ends' side by side.

/** @param {Sweep} sweep @param {Cell|undefined} cell */
function cellButton(sweep, cell) {
  if (!cell) return undefined;
  const {sign, meaning} = OUTCOMES[cell.outcome];
  const error = cell.worst ? errorText(cell.worst.error) : '';
  const made = button(
      `button.mark.${cell.outcome}`, [`${sign} ${error}`.trim()], () => openCell(sweep, cell.cell));
  made.title = `${cell.cell}: ${meaning}${error && `, worst error ${error}`}`;
  made.setAttribute('aria-label', made.title);
  made.tabIndex = -1;
  return made;
}

/** @type {Map<string, number[]>} Rows and columns to move by. */
const ARROWS = new Map(
    [['ArrowUp', [-1, 0]], ['ArrowDown', [1, 0]], ['ArrowLeft', [0, -1]], ['ArrowRight', [0, 1]]]);

/**
 * The grid is one tab stop, at first its first failure, and the arrow keys move inside it.
 * @param {HTMLElement} grid
 * @param {(HTMLElement|undefined)[][]} buttons
 */
function addArrowKeys(grid, buttons) {
  const all = buttons.flat();
  let stop = all.find(entry => entry?.matches('.failed')) ?? all.find(entry => entry);
  if (stop) stop.tabIndex = 0;
  grid.addEventListener('focusin', event => {
    const focused = all.find(entry => entry === event.target);
    if (!stop || !focused) return;
    stop.tabIndex = -1;
    stop = focused;
    stop.tabIndex = 0;
  });
  grid.addEventListener('keydown', event => {
    const step = ARROWS.get(event.key);
    if (!step || event.altKey) return;
    event.preventDefault();
    let row = buttons.findIndex(line => line.includes(stop));
    let column = buttons[row].indexOf(stop);
    do {
      row += step[0];
      column += step[1];
    } while (column in (buttons[row] ?? []) && !buttons[row][column]);
    buttons[row]?.[column]?.focus();
  });
}

/**
 * @param {Child[]} headings
 * @param {string[]} rowNames
 * @param {(HTMLElement|undefined)[][]} buttons
 */
function cellGrid(headings, rowNames, buttons) {
  const grid = table(headings, rowNames.map((name, i) => [name, ...buttons[i]]));
  grid.classList.add('grid');
  addArrowKeys(grid, buttons);
  return grid;
}

/**
 * @param {string} cell
 * @return {string[]} Its op and its type.
 */
function splitCell(cell) {
  const [op, ...type] = cell.split('/');
  return [op, type.join('/')];
}

/**
 * @param {string} cell
 * @return {string[]} The row and the column of a cast, which are its two types.
 */
function splitCast(cell) {
  const [op, types] = splitCell(cell);
  const [from, to] = types.split('.');
  return [op === 'cast' ? from : `${from}, saturating`, to ?? ''];
}

/**
 * @param {Sweep} sweep
 * @param {Cell[]} cells
 * @param {string} corner
 * @param {(cell: string) => string[]} place
 */
function cellTable(sweep, cells, corner, place) {
  const places = orderedCells(cells.map(cell => cell.cell)).map(place);
  const present = new Set(places.map(([, column]) => column));
  const rows = distinct(places.map(([row]) => row));
  const columns = distinct([
                    ...report.cells.map(cell => splitCell(cell)[1]), ...present
                  ]).filter(column => present.has(column));
  const byPlace = new Map(cells.map(cell => [place(cell.cell).join('/'), cell]));
  const buttons =
      rows.map(row => columns.map(column => cellButton(sweep, byPlace.get(`${row}/${column}`))));
  const headings =
      columns.map(type => element('span', type.split(/(?=_)/).map(part => [part, element('wbr')])));
  return cellGrid([corner, ...headings], rows, buttons);
}

/** @param {Sweep} sweep */
function matrix(sweep) {
  const casts = sweep.cells.filter(cell => /^cast[./]/.test(cell.cell));
  const others = sweep.cells.filter(cell => !casts.includes(cell));
  return [
    (others.length > 0 || casts.length === 0) && cellTable(sweep, others, 'Op', splitCell),
    casts.length > 0 && cellTable(sweep, casts, 'Cast from', splitCast)
  ];
}

/** @type {Record<string, (cells: (Cell|undefined)[]) => boolean>} */
const CELL_FILTERS = {
  'with findings': cells =>
      cells.some(cell => ['failed', 'tolerated', 'expected'].includes(cell?.outcome ?? '')),
  'whose outcomes differ': cells => distinct(cells.map(cell => cell?.outcome)).length > 1,
  'with any error': cells => cells.some(cell => cell?.worst),
  'of every kind': () => true,
};

/** @param {Sweep[]} sweeps */
function sideBySideCells(sweeps) {
  const byName = sweeps.map(sweep => new Map(sweep.cells.map(cell => [cell.cell, cell])));
  const names = orderedCells(byName.flatMap(cells => [...cells.keys()]));
  /** @param {string} name */
  const across = name => byName.map(cells => cells.get(name));
  /** @param {string} filter */
  const matching = filter => names.filter(name => CELL_FILTERS[filter](across(name)));
  const filters = Object.keys(CELL_FILTERS);
  return chooser('Show cells', filters, filter => {
    const shown = matching(filter);
    if (shown.length === 0) return [hint('There are none.')];
    const headings = sweeps.map(
        sweep => element(
            'span', element('small', sweep.device), verdictSign(sweep.verdict), sweep.name,
            element('small', sweep.scope)));
    const buttons = shown.map(name => across(name).map((cell, i) => cellButton(sweeps[i], cell)));
    const grid = cellGrid(['Cell', ...headings], shown, buttons);
    grid.classList.add('tall');
    return [grid, outcomeLegend(), hint('A blank was not offered, or was not part of that run.')];
  }, filters.find(filter => matching(filter).length > 0));
}
