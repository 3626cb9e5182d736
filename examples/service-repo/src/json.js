// JSON whose whole numbers are bigints. JSON.parse would round them above 2^53.

import { isInteger, parse, stringify } from "lossless-json";

/**
 * @param {string} text
 * @returns {unknown}
 */
export function readJson(text) {
  return parse(text, null, (digits) => (isInteger(digits) ? BigInt(digits) : Number(digits)));
}

/**
 * @param {object} value
 * @returns {string}
 */
export function writeJson(value) {
  return String(stringify(value));
}
