// The address holds all of the page's state, so every view and mutant has a link.

/** @type {Route} */
const BLANK = { view: "", id: "", show: "", class: "", domain: "", search: "", file: "" };

/** @returns {Route} */
export function currentRoute() {
  return { ...BLANK, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
}

/** @param {Partial<Route>} route */
export function linkTo(route) {
  const members = Object.entries(route).filter(([, value]) => value);
  return `#${new URLSearchParams(members).toString().replaceAll("%2F", "/")}`;
}

/** The present route with some members changed. @param {Partial<Route>} changes */
export function linkWith(changes) {
  return linkTo({ ...currentRoute(), ...changes });
}

/** Moves without adding to the history, as typing and stepping do. @param {Partial<Route>} changes */
export function adjust(changes) {
  history.replaceState(null, "", linkWith(changes));
  dispatchEvent(new HashChangeEvent("hashchange"));
}
