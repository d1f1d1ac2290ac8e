/**
 * An element of the page's own markup.
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`the page has no #${id}`);
  }
  return found;
}

/** @param {string} id */
export function elementOf(id) {
  return byId(id, HTMLElement);
}

/**
 * @param {string} selector
 * @param {ParentNode} root
 */
export function all(selector, root = document) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector))];
}

/**
 * A new element. Strings among its children stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {boolean} pressed
 */
export function press(element, pressed) {
  element.setAttribute("aria-pressed", String(pressed));
}

/**
 * Brings a row into view in its list, which must be positioned. The page does not scroll.
 * @param {HTMLElement | null | undefined} row
 */
export function scrollListTo(row) {
  const list = row?.parentElement;
  if (row && list) {
    const least = row.offsetTop + row.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, least), row.offsetTop);
  }
}

/**
 * Copies what an element says, and confirms it on the button that asked.
 * @param {HTMLElement} source
 * @param {HTMLElement} button
 */
export async function copyText(source, button) {
  try {
    await navigator.clipboard.writeText(source.textContent ?? "");
  } catch {
    // A page that is served over plain http has no clipboard, but may copy its selection.
    getSelection()?.selectAllChildren(source);
    if (!document.execCommand("copy")) {
      return;
    }
  }
  button.classList.add("copied");
  setTimeout(() => button.classList.remove("copied"), 1500);
}
