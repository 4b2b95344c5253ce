// Building blocks. Text enters the page only through `element`, as text nodes and attribute values.

/** @typedef {Node|string|number|false|undefined} Child False and undefined are left out. */
/** @typedef {Record<string, string|number|boolean>} Attributes */

/**
 * @param {string} spec A tag and its classes, such as 'p.note'.
 * @param {(Child|(Child|Child[])[]|Attributes)[]} content
 * @return {HTMLElement}
 */
function element(spec, ...content) {
  const [tag, ...classes] = spec.split('.');
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const part of content.flat(2)) {
    if (part === false || part === undefined) continue;
    if (part instanceof Node || typeof part !== 'object') {
      made.append(part instanceof Node ? part : String(part));
    } else {
      for (const [name, value] of Object.entries(part)) made.setAttribute(name, String(value));
    }
  }
  return made;
}

/** @param {string} spec @param {Child[]} children @param {() => void} action */
function button(spec, children, action) {
  const made = element(spec, children, {type: 'button'});
  made.addEventListener('click', action);
  return made;
}

/** @param {string} title @param {(Child|Child[])[]} children */
function section(title, ...children) {
  return element('section', element('h2', title), ...children);
}

/** @param {string} text */
function hint(text) {
  return element('p.hint', text);
}

/** @param {string} text */
function warning(text) {
  return element('p.warning', element('strong', 'Note: '), text);
}

/** @param {Facts} facts */
function factList(facts) {
  const entries = facts.map(([name, value]) => [element('dt', name), element('dd', value)]);
  return element('dl.facts', entries.map(entry => element('div', entry)));
}

/**
 * @param {Child[]} headings
 * @param {(Child|Child[])[][]} rows The first entry of each is its heading.
 * @param {number[]} numeric The columns to align to the right.
 */
function table(headings, rows, numeric = []) {
  /** @type {(tag: string, content: Child|Child[], column: number, scope?: string) => Node} */
  const entry = (tag, content, column, scope) =>
      element(numeric.includes(column) ? `${tag}.number` : tag, content, scope ? {scope} : {});
  /** @param {(Child|Child[])[]} row */
  const line = row => element(
      'tr', row.map((content, i) => i ? entry('td', content, i) : entry('th', content, 0, 'row')));
  const whole = element(
      'table',
      element('thead', element('tr', headings.map((text, i) => entry('th', text, i, 'col')))),
      element('tbody', rows.map(line)));
  return element('div.scroller', whole);
}

/**
 * Its content is made when it first opens.
 * @param {string} summary
 * @param {() => Node} make
 */
function disclosure(summary, make) {
  const details = element('details', element('summary', summary));
  details.addEventListener('toggle', () => details.append(make()), {once: true});
  return details;
}

/**
 * A menu, and below it the view of the item that is chosen.
 * @param {string} label
 * @param {string[]} options
 * @param {(option: string) => Child[]} view
 * @param {string} preferred Shown first, if it is among the options.
 */
function chooser(label, options, view, preferred = '') {
  const menu = document.createElement('select');
  menu.append(...options.map(option => new Option(option)));
  menu.selectedIndex = Math.max(0, options.indexOf(preferred));
  const shown = element('div');
  const show = () => shown.replaceChildren(element('div', view(options[menu.selectedIndex])));
  menu.addEventListener('change', show);
  show();
  return element('div', element('label.chooser', label, menu), shown);
}

/**
 * A row of buttons, and below it the view of the one that is pressed.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Child[]} caption
 * @param {(item: T) => Child[]} view
 * @param {number} first
 */
function tabs(items, caption, view, first = 0) {
  const shown = element('div');
  /** @param {number} chosen */
  const show = chosen => {
    buttons.forEach((tab, i) => tab.setAttribute('aria-pressed', String(i === chosen)));
    shown.replaceChildren(element('div', view(items[chosen])));
  };
  const buttons = items.map((item, i) => button('button.tab', caption(item), () => show(i)));
  show(first in items ? first : 0);
  return element('div', element('div.tabs', buttons), shown);
}
