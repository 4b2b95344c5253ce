// Charts, through Chart.js. A series has a dash and a point shape as well as a colour.

/** @type {any} Undefined in a build without the library. */
const ChartLibrary = Reflect.get(window, 'Chart');

const SERIES_COLOURS =
    ['#0b62b0', '#c2500a', '#0a7d5a', '#8e44ad', '#8a6d00', '#b3265e', '#2b8fb3'];
const SERIES_POINTS = ['circle', 'rect', 'triangle', 'rectRot', 'star'];
const SERIES_DASHES = [[], [8, 4], [2, 3], [10, 3, 2, 3]];
const INK = '#1c2430';

/** @param {number} index @param {string} label @param {object[]} data */
function series(index, label, data) {
  const colour = SERIES_COLOURS[index % SERIES_COLOURS.length];
  return {
    label,
    data,
    showLine: true,
    borderWidth: 2,
    borderColor: colour,
    backgroundColor: colour,
    borderDash: SERIES_DASHES[index % SERIES_DASHES.length],
    pointStyle: SERIES_POINTS[index % SERIES_POINTS.length],
    pointRadius: 4.5,
  };
}

/**
 * A grey line that others are held against.
 * @param {string} label
 * @param {object[]} data
 */
function limitSeries(label, data) {
  const grey = '#7b8594';
  const look = {borderColor: grey, backgroundColor: grey, borderWidth: 3, borderDash: [3, 3]};
  return {...series(0, label, data), ...look, pointStyle: 'line', pointRadius: 9, order: 1};
}

/**
 * @param {string} title
 * @param {(value: number) => string} text
 * @param {object} options More of Chart.js's.
 */
function axis(title, text, options = {}) {
  const ticks = {callback: text, maxRotation: 0, autoSkipPadding: 12, includeBounds: false};
  return {title: {display: true, text: title}, grid: {color: '#e8ebf0'}, ticks, ...options};
}

/**
 * A logarithmic axis that holds the values, with ticks at powers of `base`.
 * @param {string} title
 * @param {(value: number) => string} text
 * @param {number[]} values
 * @param {number} base
 */
function logAxis(title, text, values, base) {
  const powers = values.map(value => Math.log2(value) / Math.log2(base)).sort((a, b) => a - b);
  const first = Math.ceil(powers[0] - 1.05);
  const length = Math.floor(powers[powers.length - 1] + 1.05) - first + 1;
  const ticks = Array.from({length}, (_, i) => ({value: base ** (first + i)}));
  return axis(title, text, {
    type: 'logarithmic',
    min: base ** first,
    max: base ** (first + length - 1),
    afterBuildTicks: (/** @type {any} */ scale) => scale.ticks = [...ticks],
  });
}

/** @type {Set<any>} */
const liveCharts = new Set();

/** @param {HTMLElement} canvas @param {object} config */
function drawChart(canvas, config) {
  for (const old of liveCharts) {
    if (old.canvas.isConnected) continue;
    old.destroy();
    liveCharts.delete(old);
  }
  if (canvas.isConnected) liveCharts.add(new ChartLibrary(canvas, config));
}

/**
 * Drawn once it is in the page.
 * @param {string} title
 * @param {object[]} datasets Each point has `x`, `y` and the `tip` to show for it.
 * @param {{x: object, y: object}} scales
 */
function chart(title, datasets, scales) {
  if (!ChartLibrary) return hint('No chart: this ewcheck was built without Chart.js.');
  const canvas = element('canvas', {role: 'img', 'aria-label': title});

  const plugins = {
    legend: {position: 'bottom', labels: {usePointStyle: true, boxHeight: 8}},
    tooltip: {callbacks: {label: (/** @type {any} */ item) => item.raw.tip}},
  };
  const interaction = {mode: 'nearest', intersect: false};
  const options = {scales, plugins, interaction, animation: false, maintainAspectRatio: false};
  queueMicrotask(() => drawChart(canvas, {type: 'scatter', data: {datasets}, options}));
  return element('figure', element('figcaption', title), element('div.plot', canvas));
}

if (ChartLibrary) {
  ChartLibrary.defaults.color = INK;
  ChartLibrary.defaults.font.family = getComputedStyle(document.body).fontFamily;
}
