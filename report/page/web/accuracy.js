// Error in ULP against the input's binade, for the approximate cells.

/** @typedef {{name: string, cell: Cell}} Curve */
/** @typedef {'negative'|'positive'} Side */

/** @type {Side[]} */
const SIDES = ['negative', 'positive'];

/** Above this error the axis is logarithmic, and draws smaller ones than its floor there. */
const LINEAR_ULP = 8;
const FLOOR_ULP = 0.1;

/** @param {number} exponent */
function powerText(exponent) {
  const raise = (/** @type {string} */ digit) => digit === '-' ? '⁻' : '⁰¹²³⁴⁵⁶⁷⁸⁹'[Number(digit)];
  return Number.isInteger(exponent) ? `2${[...String(exponent)].map(raise).join('')}` : '';
}

/**
 * Most binades of most ops are exact, so the axis holds only those with an error, and a margin.
 * @param {Binades} binades
 */
function exponentRange(binades) {
  const erring = binades.filter(([, error]) => error !== 0);
  const exponents = distinct((erring.length > 0 ? erring : binades).map(([exponent]) => exponent));
  return [Math.min(...exponents) - 2, Math.max(...exponents) + 2];
}

/** @param {Curve[]} curves @param {Side} side */
function errorChart(curves, side) {
  const all = curves.flatMap(({cell}) => SIDES.flatMap(each => cell[each] ?? []));
  const largest = all.reduce((most, [, error]) => Math.max(most, error ?? 0), 0.5);
  const [min, max] = exponentRange(all);
  const logarithmic = largest > LINEAR_ULP;
  const top = logarithmic ? largest * 10 : largest * 1.15;
  const sign = side === 'negative' ? '−' : '';
  /** @type {object[]} */
  const infinite = [];
  /** @type {object[]} */
  const datasets = curves.map(({name, cell}, i) => {
    const points = (cell[side] ?? []).map(([x, error]) => {
      const tip = `${name}: ${errorText(error)} ULP from ${sign}${powerText(x)}`;
      if (error === null) infinite.push({x, y: top, tip});
      return {x, y: error === null ? NaN : Math.max(error, logarithmic ? FLOOR_ULP : 0), tip};
    });
    // Hollow and of several sizes, since back ends often agree exactly.
    const pointRadius = (max - min > 64 ? 1 : 2) + i % 3 * 1.5;
    return {...series(i, name, points), borderWidth: 1.25, pointRadius, backgroundColor: '#0000'};
  });
  if (infinite.length > 0) {
    const look = {showLine: false, pointStyle: 'crossRot', borderColor: INK, clip: false};
    datasets.push({...series(0, 'infinite error', infinite), ...look});
  }
  const title = 'Worst error, ULP';
  const floored = (/** @type {number} */ error) =>
      (error > FLOOR_ULP ? '' : '≤') + errorText(error);
  const y = logarithmic ? logAxis(title, floored, [FLOOR_ULP * 1.2, top], 10) :
                          axis(title, errorText, {min: 0, suggestedMax: top});
  const x = axis(
      'First input', value => sign + powerText(value), {min, max, reverse: side === 'negative'});
  return chart(`${curves[0].cell.cell}, ${side} inputs`, datasets, {x, y});
}

/** @param {Curve[]} curves */
function binadeTable(curves) {
  const rows = SIDES.flatMap(side => {
    const errors = curves.map(({cell}) => new Map(cell[side]));
    const order = side === 'negative' ? -1 : 1;
    const exponents = distinct(errors.flatMap(map => [...map.keys()]));
    return exponents.sort((a, b) => order * (a - b)).map(exponent => {
      const found = errors.map(map => map.get(exponent));
      const texts = found.map(error => error === undefined ? '' : errorText(error));
      return [(order < 0 ? '−' : '') + powerText(exponent), ...texts];
    });
  });
  return table(['From', ...curves.map(({name}) => name)], rows, curves.map((_, i) => i + 1));
}

/** @param {Sweep[]} sweeps @param {(sweep: Sweep) => string} nameOf */
function accuracySection(sweeps, nameOf) {
  const curves = sweeps.flatMap(
      sweep => sweep.cells.filter(cell => cell.positive || cell.negative)
                   .map(cell => ({name: nameOf(sweep), cell})));
  if (curves.length === 0) return undefined;
  /** @param {string} name */
  const view = name => {
    const shown = curves.filter(({cell}) => cell.cell === name);
    return [
      element('div.pair', SIDES.map(side => errorChart(shown, side))),
      disclosure('These errors as a table', () => binadeTable(shown)),
    ];
  };
  return section(
      'Error against input',
      hint(
          'The worst error in each binade of the first input; beyond the axis, all are under 0.0001. ' +
          'A type’s lowest binade stands for zero and subnormals, and its highest for infinity ' +
          'and NaN.'),
      chooser('Cell', orderedCells(curves.map(({cell}) => cell.cell)), view, 'exp/f32'));
}
