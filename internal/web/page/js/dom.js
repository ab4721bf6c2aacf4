// Everything on the page is built here, from elements and text nodes. No string is ever read as markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes a function listens for the event after "on"; false leaves an attribute out
 * @param {Child[]} children
 * @returns {E}
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name.slice('on'.length), value);
    } else if (value !== false && value !== undefined) {
      element.setAttribute(name, value === true ? '' : String(value));
    }
  }
  for (const child of children) {
    if (child) element.append(child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

let lastId = 0;

/** @returns {string} */
export function uniqueId() {
  return `id${++lastId}`;
}

/**
 * @param {Element | null} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement}
 */
function isTextBox(element) {
  return element?.matches('input[type=text], textarea') ?? false;
}

/**
 * Runs a change to an element's content. If the focus was on a named control there, it goes to the new one of that name,
 * along with any typing that has not been reported yet.
 * @param {Element} parent
 * @param {() => void} change
 */
export function keepingFocus(parent, change) {
  const focused = document.activeElement;
  const name = parent.contains(focused) && focused?.getAttribute('name');
  const typing = isTextBox(focused) && focused.hasAttribute('data-typing') && { text: focused.value, caret: focused.selectionEnd };
  change();
  const heir = name && parent.querySelector(`[name="${CSS.escape(name)}"]`);
  if (!(heir instanceof HTMLElement) || heir === focused) return;
  heir.focus({ preventScroll: true });
  if (typing && isTextBox(heir)) {
    heir.value = typing.text;
    heir.setSelectionRange(typing.caret, typing.caret);
    heir.dispatchEvent(new Event('input'));
  }
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function replace(parent, ...children) {
  keepingFocus(parent, () => {
    parent.replaceChildren();
    fill(parent, {}, children);
  });
}

/** @type {WeakMap<Element, string>} */
const lastPatch = new WeakMap();

/**
 * Like replace, unless the children are just as they were last time. What is typed in a box does not count,
 * so typing is never interrupted; and since old listeners stay, they must read the state when they are called.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, ...children) {
  const fresh = h('div', {}, ...children);
  const look = fresh.outerHTML;
  if (lastPatch.get(parent) !== look) {
    lastPatch.set(parent, look);
    replace(parent, ...fresh.childNodes);
  }
}

const ICONS = {
  check: 'M5 12.5l4.5 4.5L19 7.5',
  chevron: 'M9 6l6 6-6 6',
  close: 'M6 6l12 12M18 6L6 18',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  download: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  edit: 'M4 20l1-4L16 5l3 3L8 19zM14 7l3 3',
  folder: 'M3 6h6l2 2h10v11H3z',
  history: 'M12 4a8 8 0 100 16 8 8 0 000-16zM12 8v4l3 2',
  link: 'M10 14a4 4 0 005.7 0l3-3A4 4 0 0013 5.3l-1 1M14 10a4 4 0 00-5.7 0l-3 3a4 4 0 005.7 5.7l1-1',
  pin: 'M9 4h6l-1 6 3 4H7l3-4zM12 14v6',
  plus: 'M12 5v14M5 12h14',
  reset: 'M4 5v5h5M5 10a7.5 7.5 0 111 6.5',
  table: 'M4 5h16v14H4zM4 10h16M10 5v14',
  trash: 'M5 7h14M10 4h4M7 7l1 13h8l1-13',
  upload: 'M12 16V5M7 9l5-5 5 5M5 20h14',
};

/**
 * @param {keyof typeof ICONS} name
 * @returns {SVGElement}
 */
export function icon(name) {
  return svg('svg', { class: `icon icon-${name}`, viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: ICONS[name] }));
}
