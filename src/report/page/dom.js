// Building the page. Text enters it only through `fill`, so it is never read as markup.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number | undefined>} Attributes */

const UNSEEN = /[^\P{Cc}\t\n]|[\u2028-\u202e\u2066-\u2069]/gu;

/** Spells out the characters that would hide or reorder text. @param {string} text */
export function printable(text) {
  return text.replace(UNSEEN, (unseen) => `\\u{${unseen.charCodeAt(0).toString(16)}}`);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  element.replaceChildren();
  for (const child of children) {
    if (child) element.append(typeof child === "string" ? printable(child) : child);
  }
  return element;
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 */
function decorate(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, printable(String(value)));
  }
  return element;
}

/** @type {(tag: string, attributes?: Attributes, children?: Child[]) => HTMLElement} */
export const html = (tag, attributes = {}, children = []) =>
  fill(decorate(document.createElement(tag), attributes), children);

/** @type {(tag: string, attributes?: Attributes, children?: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, children = []) =>
  fill(decorate(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function field(id) {
  return /** @type {HTMLInputElement | HTMLSelectElement} */ (part(id));
}

/** A sentence whose quotations in backticks become code. @param {string} text */
export function prose(text) {
  const pieces = text.split(/`(.+?)`(?=$|[ ,;:.)])/su);
  return pieces.map((piece, index) => (index % 2 ? html("code", {}, [piece]) : piece));
}

/** A long id that may wrap after each slash. @param {string} id */
export function breakable(id) {
  return id.split(/(?<=\/)/u).flatMap((piece) => [piece, html("wbr")]);
}

/** @param {number} count */
export function numeral(count) {
  return count.toLocaleString("en");
}
